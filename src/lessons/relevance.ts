import type { Lesson } from "./lesson.ts";
import { splitIntoWords } from "./terms.ts";

const ENOUGH_COVER = 0.6;
/** In ordinary words, which weigh 1, as does a pair of Chinese characters. */
const ENOUGH_WEIGHT = 3.5;
const WEIGHTS = { name: 3, generic: 0.25 };

const setOf = (words: string) => new Set(words.split(/\s+/));

const FILLER = setOf(`a an the of to in on at for with by from and or is are was be it its this that i we you my me do
  does did how why what when please can after again 怎么 如何 什么 为什 帮我 一下 一个 这个 那个 我们 可以 的时 时候`);

/** Words that every error has. Two errors that share only these are not the same error. */
const GENERIC = setOf(`error errors exception failed fail fails failure cannot could not no such find found symbol file
  files directory module named command exit exited code line undefined defined unknown invalid missing expected
  unexpected get set name value type java lang py test tests build run fix has have object attribute
  错误 失败 异常 报错 问题 无法 不能 找不 不到 没有 符号`);

export const isFiller = (word: string): boolean => FILLER.has(word);

/** `loadSingleFromCache`, `MSB3027`, `EADDRINUSE`: a name that few other problems have. An exception's class is not one. */
const NAME =
  /\b(?!\w{0,80}(?:Error|Exception)\b)(?:[A-Za-z][a-z\d]{1,30}(?:[A-Z][a-z\d]{1,30}){2,10}|[A-Z]{1,4}\d{3,6}|E[A-Z]{7,20})\b/g;

/**
 * How surely a text is about a lesson, or 0 where that is not sure enough to interrupt a model with it. It is sure
 * enough where the text has most of the title, most of the problem or all the names in it, or where the lesson has
 * most of one of the text's `lines`.
 */
export function scoreRelevance(lesson: Lesson, text: ReadonlySet<string>, lines: readonly string[][]): number {
  const [title, problem] = [listContentWords(lesson.title), listContentWords(lesson.problem)];
  const own = new Set([...title, ...problem, ...splitIntoWords(lesson.tags.join(" "))]);
  const names = lesson.problem.match(NAME)?.map((name) => name.toLowerCase()) ?? [];
  const weightOf = (words: readonly string[]) =>
    words.reduce(
      (sum, word) => sum + (names.includes(word) ? WEIGHTS.name : GENERIC.has(word) ? WEIGHTS.generic : 1),
      0,
    );

  /** `whole` is the least weight at which having every word is enough. */
  function cover(words: readonly string[], other: ReadonlySet<string>, whole: number): number {
    const shared = weightOf(words.filter((word) => other.has(word)));
    if (shared < whole) return 0;
    const share = shared / weightOf(words);
    return share === 1 || (share >= ENOUGH_COVER && shared >= ENOUGH_WEIGHT) ? share : 0;
  }

  return Math.max(
    cover(title, text, 2),
    cover(problem, text, 3 * WEIGHTS.generic),
    names.length > 0 && names.every((name) => text.has(name)) ? ENOUGH_COVER : 0,
    ...lines.map((line) => cover(line, own, 3)),
  );
}

export const listContentWords = (text: string): string[] => splitIntoWords(text).filter((word) => !isFiller(word));
