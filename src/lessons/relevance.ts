// Recall by quotation: whether a text repeats enough of a lesson's own words.
import type { Lesson } from "./lesson.ts";
import { splitIntoWords } from "./terms.ts";

/** Where not all words match, this part of them must, with this weight. */
const ENOUGH_COVERAGE = 0.6;
const ENOUGH_WEIGHT = 3.5;
/** A pair of Chinese characters weighs as much as an ordinary word. */
const WEIGHTS = { rareName: 3, ordinary: 1, generic: 0.25 };
/** Where all words match, they must still weigh this much. A title of one ordinary word would match too often. */
const LEAST_WEIGHTS = { title: 2, problem: 3 * WEIGHTS.generic, line: 3 };

export const MOST_KEYWORDS = 32;

const splitIntoSet = (words: string) => new Set(words.split(/\s+/));

const FILLER_WORDS =
  splitIntoSet(`a an the of to in on at for with by from and or is are was be it its this that i we you my me do
  does did how why what when please can after again 怎么 如何 什么 为什 帮我 一下 一个 这个 那个 我们 可以 的时 时候`);

/** Words that every error has. Two errors that share only these are not the same error. */
const GENERIC_WORDS =
  splitIntoSet(`error errors exception failed fail fails failure cannot could not no such find found symbol file
  files directory module named command exit exited code line undefined defined unknown invalid missing expected
  unexpected get set name value type java lang py test tests build run fix has have object attribute
  错误 失败 异常 报错 问题 无法 不能 找不 不到 没有 符号`);

/** `loadSingleFromCache`, `MSB3027`, `EADDRINUSE`: a name that few other problems have. An exception's class is not one. */
const RARE_NAME =
  /\b(?!\w{0,80}(?:Error|Exception)\b)(?:[A-Za-z][a-z\d]{1,30}(?:[A-Z][a-z\d]{1,30}){2,10}|[A-Z]{1,4}\d{3,6}|E[A-Z]{7,20})\b/g;

/**
 * How surely a text is about a lesson, or 0 where that is not sure enough to interrupt a model with it. It is sure
 * enough where the text has most of the title, most of the problem or all the names in it, or where the lesson has
 * most of one of the text's `lines`.
 */
export function scoreRelevance(lesson: Lesson, text: ReadonlySet<string>, lines: readonly string[][]): number {
  const title = listContentWords(lesson.title);
  const problem = listContentWords(lesson.problem);
  const lessonWords = new Set([...title, ...problem, ...splitIntoWords(lesson.tags.join(" "))]);
  const rareNames = lesson.problem.match(RARE_NAME)?.map((name) => name.toLowerCase()) ?? [];

  function weighWord(word: string): number {
    if (rareNames.includes(word)) return WEIGHTS.rareName;
    return GENERIC_WORDS.has(word) ? WEIGHTS.generic : WEIGHTS.ordinary;
  }
  const weigh = (words: readonly string[]) => words.reduce((sum, word) => sum + weighWord(word), 0);

  /** The part of `words`, by weight, that `other` has too, or 0 where that is too little. */
  function measureCoverage(words: readonly string[], other: ReadonlySet<string>, leastWeight: number): number {
    const matched = weigh(words.filter((word) => other.has(word)));
    if (matched < leastWeight) return 0;
    const coverage = matched / weigh(words);
    const isMost = coverage >= ENOUGH_COVERAGE && matched >= ENOUGH_WEIGHT;
    return coverage === 1 || isMost ? coverage : 0;
  }

  const hasAllNames = rareNames.length > 0 && rareNames.every((name) => text.has(name));
  return Math.max(
    measureCoverage(title, text, LEAST_WEIGHTS.title),
    measureCoverage(problem, text, LEAST_WEIGHTS.problem),
    hasAllNames ? ENOUGH_COVERAGE : 0,
    ...lines.map((line) => measureCoverage(line, lessonWords, LEAST_WEIGHTS.line)),
  );
}

export const listContentWords = (text: string): string[] =>
  splitIntoWords(text).filter((word) => !FILLER_WORDS.has(word));

/** The words of a text that are worth asking the index for. */
export const listKeywords = (text: string): string[] => listContentWords(text).slice(0, MOST_KEYWORDS);
