// A person's or a model's search. A word may be part of an identifier: `onPrep` finds `onPreparePropertys`.
// An identifier counts only as a whole, so `getText` does not find every lesson that has a `get`.
import { stemmer } from "stemmer";
import type { LessonDatabase } from "./database.ts";
import { joinLessonText, LESSON_ID, type Lesson } from "./lesson.ts";
import { rankLessons, SPARE_CANDIDATES } from "./ranking.ts";
import { listKeywords, MOST_KEYWORDS } from "./relevance.ts";
import { choosePrefix, NO_PREFIX, splitIntoWords } from "./terms.ts";

/** Each partial word costs a pass over the index's words. */
const MOST_PARTIAL_WORDS = 3;
const COMPLETIONS_PER_WORD = 20;
/** A lesson must hold this much of what was searched for. */
const ENOUGH_WORDS = 1 / 4;

/** Best first. A query that is a lesson's id gives that lesson first. */
export async function searchLessons(
  database: LessonDatabase,
  query: string,
  prefixes: readonly string[],
  limit: number,
): Promise<Lesson[]> {
  const found = await searchByWords(database, query, prefixes, limit);
  const named = LESSON_ID.test(query) ? (await database.findById(query))?.lesson : undefined;
  if (!named) return found;

  const isInScope = prefixes.includes(NO_PREFIX) || prefixes.includes(choosePrefix(named));
  return isInScope ? [named, ...found.filter(({ id }) => id !== named.id)].slice(0, limit) : found;
}

async function searchByWords(database: LessonDatabase, query: string, prefixes: readonly string[], limit: number) {
  const wanted = splitQuery(query);
  const completions = await completeWords(database, wanted);
  const ranked = await rankLessons(database, [...wanted, ...completions], prefixes, limit + SPARE_CANDIDATES);

  function hasEnoughWords(lesson: Lesson): boolean {
    const text = joinLessonText(lesson).normalize("NFKC");
    const present = wanted.filter((word) => hasWord(text, trimEnding(word)));
    return countWords(present) >= countWords(wanted) * ENOUGH_WORDS;
  }
  return ranked.filter(hasEnoughWords).slice(0, limit);
}

/** In lower case first, so that an identifier is not split. Words such as "how" count only where there are no others. */
function splitQuery(query: string): string[] {
  const lowerCase = query.normalize("NFKC").toLowerCase();
  const keywords = listKeywords(lowerCase);
  return keywords.length > 0 ? keywords : splitIntoWords(lowerCase).slice(0, MOST_KEYWORDS);
}

/**
 * The index's longer words that hold a searched word: `onprep` gives `onpreparepropertys`.
 * A word that the index has as it stands is completed only where it is the whole query.
 */
async function completeWords(database: LessonDatabase, words: readonly string[]): Promise<string[]> {
  const latin = words.filter((word) => /^[a-z\d]{3,}$/.test(word));
  const groups = latin.map((word) => [word]);
  const rowsByWord = await database.findRowIds(groups, 1);
  const partial = latin.filter((_, index) => words.length === 1 || !rowsByWord[index]?.length);

  const longer = await Promise.all(
    partial
      .slice(0, MOST_PARTIAL_WORDS)
      .map((word) => database.findTermsContaining(trimEnding(word), COMPLETIONS_PER_WORD)),
  );
  return [...new Set(longer.flat())].filter((term) => !words.includes(term));
}

/** A short word must start a word or a part of an identifier: "prep" is in `onPrepare`, but "all" is not in "install". */
function hasWord(text: string, word: string): boolean {
  if (!/^[a-z]{1,4}$/.test(word)) return text.toLowerCase().includes(word);
  const starts = text.matchAll(/(?<![A-Za-z])[a-z]|[A-Z]/g);
  return [...starts].some(({ index }) => text.slice(index, index + word.length).toLowerCase() === word);
}

/** Chinese is searched for in overlapping pairs, about two for each word. */
const countWords = (terms: readonly string[]) =>
  terms.reduce((sum, term) => sum + (/\p{Script=Han}/u.test(term) ? 0.5 : 1), 0);

/** "hanging" is looked for as "hang". A stem that is short, or is spelt otherwise than its word, would find too much. */
function trimEnding(word: string): string {
  const stem = stemmer(word);
  return stem.length >= 4 && word.startsWith(stem) ? stem : word;
}
