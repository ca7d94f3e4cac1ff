// The terms under which a lesson is indexed, and look-ups in that index.
import { sha256 } from "../core/hash.ts";
import { searchTerms } from "../store/terms.ts";
import type { LessonReader } from "./database.ts";
import { joinLessonText, type Lesson } from "./lesson.ts";
import { computeLikenessKeys, normaliseLesson } from "./likeness.ts";

// Each word is indexed twice: bare, and behind a prefix that says who may see its lesson. So `jar` in a shared lesson is
// `jar` and `_s_jar`. That is far faster than filtering the bare word's lessons.
// No word starts with an underscore, so the terms that do cannot be taken for one.
export const NO_PREFIX = "";
export const SHARED_PREFIX = "_s_";
export const toProjectPrefix = (project: string): string => `_p${sha256(project).slice(0, 16)}_`;
export const choosePrefix = ({ shared, project }: Lesson): string =>
  shared ? SHARED_PREFIX : toProjectPrefix(project);

/** Every lesson has this term, so that listing is a search for it. */
export const EVERY_LESSON = "_all";
export const toLikenessTerm = (key: number): string => `_k${key.toString(36)}`;

const LONGEST_WORD = 80;

export const splitIntoWords = (text: string): string[] =>
  [...new Set(searchTerms(text))].filter((word) => word.length <= LONGEST_WORD);

/** All that a lesson is found by. */
export function listLessonTerms(lesson: Lesson): string[] {
  const { title, problem } = lesson;
  // The index holds pairs of Chinese characters; these let a search for a single one find it too.
  const characters = new Set(`${title}${problem}`.match(/\p{Script=Han}/gu));
  const keys = computeLikenessKeys(normaliseLesson(lesson)).map(toLikenessTerm);
  const words = [EVERY_LESSON, ...splitIntoWords(joinLessonText(lesson)), ...characters];
  const prefix = choosePrefix(lesson);
  return [...words, ...words.map((word) => prefix + word), ...keys];
}

/** For each group of words, the newest rows that have them all behind one of the prefixes. */
export async function findRowIdsWithin(
  database: LessonReader,
  prefixes: readonly string[],
  groups: readonly string[][],
  most: number,
) {
  const lists = await database.findRowIds(
    groups.flatMap((group) => prefixes.map((prefix) => group.map((word) => prefix + word))),
    most,
  );
  return groups.map((_, index) =>
    lists
      .slice(index * prefixes.length, (index + 1) * prefixes.length)
      .flat()
      .sort((a, b) => b - a)
      .slice(0, most),
  );
}

/** The ids that are in the most lists, where a short list counts for more than a long one. */
export function pickLikeliest(lists: readonly (readonly number[])[], most: number): number[] {
  const scores = new Map<number, number>();
  for (const list of lists) {
    const weight = 1 / Math.log2(1 + list.length);
    for (const id of list) scores.set(id, (scores.get(id) ?? 0) + weight);
  }

  // There may be thousands of scores, and only a few are wanted, so those few are kept in order instead of sorting all.
  const best: { id: number; score: number }[] = [];
  for (const [id, score] of scores) {
    if (score <= (best[most - 1]?.score ?? 0)) continue;
    const position = best.findLastIndex((other) => other.score >= score) + 1;
    best.splice(position, 0, { id, score });
    if (best.length > most) best.pop();
  }
  return best.map(({ id }) => id);
}
