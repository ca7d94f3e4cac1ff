// Finds an import's duplicates in memory: reading the store once costs less than asking it about every line.
import type { LessonReader } from "./database.ts";
import { classifyDuplicates, type LessonOwnership, ROWS_PER_KEY } from "./duplicates.ts";
import type { Lesson } from "./lesson.ts";
import { areNearDuplicates, computeLikenessKeys, type NormalisedLesson, normaliseLesson } from "./likeness.ts";
import { pickLikeliest } from "./terms.ts";

const CANDIDATES = 8;
const PAGE_ROWS = 5000;

const joinTexts = ({ title, problem, fix }: NormalisedLesson) => `${title} ${problem} ${fix}`;

/** `projectNames` all stand for the current project. */
export function createImportFilter(projectNames: readonly string[]) {
  const known: (LessonOwnership & { normalised: NormalisedLesson })[] = [];
  const indexesByKey = new Map<number, number[]>();
  /** Many lessons may share a title, and so all their keys. This finds the very same one among them. */
  const indexesByText = new Map<string, number[]>();
  const ids = new Set<string>();
  let lastRowId = 0;

  function remember({ id, project, shared, twinOf }: Lesson, normalised: NormalisedLesson, keys: number[]): void {
    const index = known.length;
    known.push({ id, project, shared, twinOf, normalised });
    ids.add(id);

    const text = joinTexts(normalised);
    indexesByText.set(text, [...(indexesByText.get(text) ?? []), index]);
    for (const key of keys) {
      const indexes = indexesByKey.get(key);
      if (!indexes) indexesByKey.set(key, [index]);
      else if (indexes.length < ROWS_PER_KEY) indexes.push(index);
    }
  }

  /** A key that very many lessons have says little, so the rarest keys are taken first, until there are enough. */
  function lookUpRarestKeys(keys: number[]): number[][] {
    const lists = keys.map((key) => indexesByKey.get(key) ?? []).sort((a, b) => a.length - b.length);
    let room = ROWS_PER_KEY * 2;
    return lists.filter(({ length }) => {
      room -= length;
      return room >= 0;
    });
  }

  return {
    /** Reads what has been stored since the last time. */
    async catchUp(database: LessonReader): Promise<void> {
      for (;;) {
        const page = await database.readRowsAfter(lastRowId, PAGE_ROWS);
        if (page.length === 0) return;
        for (const { rowId, lesson } of page) {
          const normalised = normaliseLesson(lesson);
          remember(lesson, normalised, computeLikenessKeys(normalised));
          lastRowId = rowId;
        }
      }
    },
    /** Skips the rows of lessons that this filter has admitted itself. */
    skipTo(rowId: number): void {
      lastRowId = Math.max(lastRowId, rowId);
    },
    hasId: (id: string) => ids.has(id),
    /** Gives the lesson as it is to be stored, and remembers it. A duplicate gives nothing. */
    admit(lesson: Lesson): Lesson | undefined {
      const normalised = normaliseLesson(lesson);
      const keys = computeLikenessKeys(normalised);
      const identical = indexesByText.get(joinTexts(normalised)) ?? [];
      const near = [...identical, ...pickLikeliest(lookUpRarestKeys(keys), CANDIDATES)]
        .flatMap((index) => known[index] ?? [])
        .filter((other) => areNearDuplicates(normalised, other.normalised));

      const { duplicate, twinOf } = classifyDuplicates(lesson, near, projectNames);
      if (duplicate) return undefined;
      const admitted = { ...lesson, twinOf };
      remember(admitted, normalised, keys);
      return admitted;
    },
  };
}
