import { sha256 } from "../core/hash.ts";
import { searchTerms } from "../store/terms.ts";
import type { Lesson } from "./lesson.ts";
import { computeLikenessKeys, normaliseLesson } from "./likeness.ts";

/** A lesson and its place. Places grow with time, and a changed lesson takes a new one. */
export interface LessonRow {
  place: number;
  lesson: Lesson;
}

/** What a database must do. Ranking, duplicates and every other rule are written once, above this. */
export interface LessonDatabase {
  /** For each group of terms, the newest places that have them all. */
  findRowIds(groups: readonly string[][], most: number): Promise<number[][]>;
  readRows(places: readonly number[]): Promise<LessonRow[]>;
  findById(id: string): Promise<LessonRow | undefined>;
  /** Oldest first. */
  readRowsAfter(place: number, most: number): Promise<LessonRow[]>;
  count(): Promise<number>;
  /** The index's shortest words that hold these letters or digits. It reads all the words. */
  findTermsContaining(part: string, most: number): Promise<string[]>;
  listProjects(): Promise<string[]>;
  /** One transaction, with no other writer. It is on disk when this settles. */
  write<T>(work: (writer: LessonWriter) => Promise<T>): Promise<T>;
  /** `erase` also clears away what is left of removed text, which takes longer the larger the store is. */
  close(options: { erase: boolean }): Promise<void>;
}

export interface LessonWriter extends Pick<LessonDatabase, "findRowIds" | "readRows" | "findById" | "readRowsAfter"> {
  /** Gives the last new place. */
  insert(lessons: readonly Lesson[]): Promise<number>;
  remove(place: number): Promise<void>;
}

export const parseLessonRow = (row: { place: number | string; lesson: string }): LessonRow => ({
  place: Number(row.place),
  lesson: JSON.parse(row.lesson),
});

// No word starts with an underscore, so these share the index with the words.
export const EVERY_LESSON = "_all";
/** Each word is indexed twice: bare, and behind its lesson's prefix. Filtering the bare word's lessons is far slower. */
export const NO_PREFIX = "";
export const SHARED_PREFIX = "_s_";
export const toProjectPrefix = (project: string): string => `_p${sha256(project).slice(0, 16)}_`;
export const choosePrefix = ({ shared, project }: Lesson): string =>
  shared ? SHARED_PREFIX : toProjectPrefix(project);
export const toLikenessTerm = (key: number): string => `_k${key.toString(36)}`;

const LONGEST_WORD = 80;

export const splitIntoWords = (text: string): string[] =>
  [...new Set(searchTerms(text))].filter((word) => word.length <= LONGEST_WORD);

/** All that a lesson is found by. */
export function listLessonTerms(lesson: Lesson): string[] {
  const { title, problem, wrong, fix, tags } = lesson;
  const text = [title, problem, wrong, fix, ...tags].join("\n");
  // The index holds pairs of Chinese characters; these let a search for a single one find it too.
  const characters = new Set(`${title}${problem}`.match(/\p{Script=Han}/gu));
  const keys = computeLikenessKeys(normaliseLesson(lesson)).map(toLikenessTerm);
  const words = [EVERY_LESSON, ...splitIntoWords(text), ...characters];
  const prefix = choosePrefix(lesson);
  return [...words, ...words.map((word) => prefix + word), ...keys];
}

/** For each group of words, the newest places that have them all behind one of the prefixes. */
export async function findRowIdsWithin(
  shelf: LessonDatabase,
  prefixes: readonly string[],
  groups: readonly string[][],
  most: number,
) {
  const lists = await shelf.findRowIds(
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

/** The places that are in most lists, where a short list counts for more than a long one. */
export function pickLikeliest(lists: readonly (readonly number[])[], most: number): number[] {
  const scores = new Map<number, number>();
  for (const list of lists) {
    const weight = 1 / Math.log2(1 + list.length);
    for (const place of list) scores.set(place, (scores.get(place) ?? 0) + weight);
  }
  const best: [place: number, score: number][] = [];
  for (const entry of scores) {
    if (entry[1] <= (best[most - 1]?.[1] ?? 0)) continue;
    best.splice(best.findLastIndex((other) => other[1] >= entry[1]) + 1, 0, entry);
    if (best.length > most) best.pop();
  }
  return best.map(([place]) => place);
}
