import { stemmer } from "stemmer";
import type { Lesson } from "./lesson.ts";
import { isFiller } from "./relevance.ts";
import { findRowIdsWithin, type LessonDatabase, pickLikeliest, splitIntoWords } from "./terms.ts";

const MOST_WORDS = 32;

// Reading only a word's newest lessons is what keeps a search fast when the word is in half the store.
const PLACES_A_WORD = 300;
const SPARE = 30;

/** Each costs a pass over the index's words. */
const MOST_PARTS = 3;
const TERMS_A_PART = 20;
/** A lesson must hold this much of what was searched for. */
const ENOUGH_WORDS = 1 / 4;

/**
 * A person's or a model's search. A word may be part of an identifier: `onPrep` finds `onPreparePropertys`.
 * An identifier counts only as a whole, so `getText` does not find every lesson that has a `get`.
 */
export async function searchLessons(
  shelf: LessonDatabase,
  query: string,
  prefixes: readonly string[],
  limit: number,
): Promise<Lesson[]> {
  const wanted = listWanted(query);
  const words = [...wanted, ...(await completeWords(shelf, wanted))];
  const holdsEnough = ({ title, problem, wrong, fix, tags }: Lesson) => {
    const text = [title, problem, wrong, fix, ...tags].join("\n").normalize("NFKC");
    return weigh(wanted.filter((word) => holdsWord(text, trimEnding(word)))) >= weigh(wanted) * ENOUGH_WORDS;
  };
  return (await rankLessons(shelf, words, prefixes, limit + SPARE)).filter(holdsEnough).slice(0, limit);
}

/** The words of a text that are worth asking the index for. */
export const listTellingWords = (text: string): string[] =>
  splitIntoWords(text)
    .filter((word) => !isFiller(word))
    .slice(0, MOST_WORDS);

/** Lessons with any of the words, best first: rare words count for more, and a title for more than the rest. */
export async function rankLessons(
  shelf: LessonDatabase,
  words: readonly string[],
  prefixes: readonly string[],
  limit: number,
): Promise<Lesson[]> {
  if (words.length === 0) return [];
  const most = Math.max(PLACES_A_WORD, limit);
  const lists = await findRowIdsWithin(
    shelf,
    prefixes,
    words.map((word) => [word]),
    most,
  );
  const found = words
    .map((word, index) => ({ word, count: lists[index]?.length ?? 0 }))
    .filter(({ count }) => count > 0);
  // An older lesson is beyond a common word's list, but not beyond that of several such words together.
  const common = found.filter(({ count }) => count === most).map(({ word }) => word);
  const together =
    common.length > 1
      ? await findRowIdsWithin(shelf, prefixes, groupsOf(common, found.length - common.length), most)
      : [];
  const candidates = await shelf.readRows(pickLikeliest([...together, ...lists], limit + SPARE));

  function score(lesson: Lesson): number {
    const fields = listFields(lesson);
    return found.reduce((sum, { word, count }) => {
      const field = fields.findIndex((text) => text.includes(word));
      return field < 0 ? sum : sum + (4 - field) * Math.log(1 + most / count);
    }, 0);
  }

  return candidates
    .map(({ place, lesson }) => ({ place, lesson, score: score(lesson) }))
    .sort((a, b) => b.score - a.score || b.place - a.place)
    .slice(0, limit)
    .map(({ lesson }) => lesson);
}

/** In lower case first, so that an identifier is not split. Filler counts only where there is nothing else. */
function listWanted(query: string): string[] {
  const whole = query.normalize("NFKC").toLowerCase();
  const telling = listTellingWords(whole);
  return telling.length ? telling : splitIntoWords(whole).slice(0, MOST_WORDS);
}

/** The index's longer words that hold a word which it does not have itself, or which is all that was searched for. */
async function completeWords(shelf: LessonDatabase, words: readonly string[]): Promise<string[]> {
  const latin = words.filter((word) => /^[a-z\d]{3,}$/.test(word));
  const places = await shelf.findRowIds(
    latin.map((word) => [word]),
    1,
  );
  const parts = latin.filter((_, index) => words.length === 1 || !places[index]?.length).slice(0, MOST_PARTS);
  const longer = await Promise.all(parts.map((part) => shelf.findTermsContaining(trimEnding(part), TERMS_A_PART)));
  return [...new Set(longer.flat())].filter((term) => !words.includes(term));
}

/** A short word must start a word or a part of an identifier: "prep" is in `onPrepare`, but "all" is not in "install". */
function holdsWord(text: string, word: string): boolean {
  if (!/^[a-z]{1,4}$/.test(word)) return text.toLowerCase().includes(word);
  const starts = text.matchAll(/(?<![A-Za-z])[a-z]|[A-Z]/g);
  return [...starts].some(({ index }) => text.slice(index, index + word.length).toLowerCase() === word);
}

/** Chinese is searched for in overlapping pairs, about two for each word. */
const weigh = (words: readonly string[]) =>
  words.reduce((sum, word) => sum + (/\p{Script=Han}/u.test(word) ? 0.5 : 1), 0);

/** "hanging" is looked for as "hang". A stem that is short, or is spelt otherwise than its word, would find too much. */
function trimEnding(word: string): string {
  const stem = stemmer(word);
  return stem.length >= 4 && word.startsWith(stem) ? stem : word;
}

const listFields = ({ title, problem, wrong, fix, tags }: Lesson) =>
  [`${title} ${tags.join(" ")}`, problem, `${wrong} ${fix}`].map((text) => text.normalize("NFKC").toLowerCase());

/** All the common words, and where few rare ones lead the way, also the first runs of three. */
function groupsOf(words: string[], rare: number): string[][] {
  const runs = words.length > 3 && rare < 3 ? [0, 3, 6].map((start) => words.slice(start, start + 3)) : [];
  return [words, ...runs.filter((run) => run.length > 1)];
}
