// What SQLite and PostgreSQL must each do. Ranking, duplicates and every other rule are written once, above this.
import type { Lesson } from "./lesson.ts";

/** Row ids grow with time, and a changed lesson takes a new one. So the highest is the last added or changed. */
export interface LessonRow {
  rowId: number;
  lesson: Lesson;
}

export interface LessonReader {
  /** For each group of terms, the newest rows that have them all. */
  findRowIds(groups: readonly string[][], most: number): Promise<number[][]>;
  readRows(rowIds: readonly number[]): Promise<LessonRow[]>;
  findById(id: string): Promise<LessonRow | undefined>;
  /** Oldest first. */
  readRowsAfter(rowId: number, most: number): Promise<LessonRow[]>;
}

export interface LessonWriter extends LessonReader {
  /** Gives the id of the last new row. */
  insert(lessons: readonly Lesson[]): Promise<number>;
  remove(rowId: number): Promise<void>;
}

export interface LessonDatabase extends LessonReader {
  count(): Promise<number>;
  /** The index's shortest words that hold these letters or digits. It reads all the words. */
  findTermsContaining(part: string, most: number): Promise<string[]>;
  listProjects(): Promise<string[]>;
  /** One transaction, with no other writer. It is on disk when this settles. */
  write<T>(work: (writer: LessonWriter) => Promise<T>): Promise<T>;
  /** `erase` also clears away what is left of removed text, which takes longer the larger the store is. */
  close(options: { erase: boolean }): Promise<void>;
}

/** A row as both databases give it. The column `place` holds the row id. */
export interface StoredLessonRow {
  place: number | string;
  lesson: string;
}

export const parseLessonRow = ({ place, lesson }: StoredLessonRow): LessonRow => ({
  rowId: Number(place),
  lesson: JSON.parse(lesson),
});
