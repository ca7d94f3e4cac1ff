// Finds and ranks lessons by words, for both search and recall.
import type { LessonReader } from "./database.ts";
import type { Lesson } from "./lesson.ts";
import { findRowIdsWithin, pickLikeliest } from "./terms.ts";

/** Reading only a word's newest lessons is what keeps a search fast when the word is in half the store. */
const ROWS_PER_WORD = 300;
/** The index ranks only roughly, so this many more lessons are read than were asked for. */
export const SPARE_CANDIDATES = 30;

/** Lessons with any of the words, best first: rare words count for more, and a title for more than the rest. */
export async function rankLessons(
  database: LessonReader,
  words: readonly string[],
  prefixes: readonly string[],
  limit: number,
): Promise<Lesson[]> {
  if (words.length === 0) return [];
  const mostRows = Math.max(ROWS_PER_WORD, limit);
  const findRowIds = (groups: string[][]) => findRowIdsWithin(database, prefixes, groups, mostRows);

  const rowsByWord = await findRowIds(words.map((word) => [word]));
  const found = words
    .map((word, index) => ({ word, count: rowsByWord[index]?.length ?? 0 }))
    .filter(({ count }) => count > 0);

  // An older lesson is beyond a common word's list, but not beyond that of several such words together.
  const common = found.filter(({ count }) => count === mostRows).map(({ word }) => word);
  const rareCount = found.length - common.length;
  const rowsByGroup = common.length > 1 ? await findRowIds(groupCommonWords(common, rareCount)) : [];
  const candidates = await database.readRows(pickLikeliest([...rowsByGroup, ...rowsByWord], limit + SPARE_CANDIDATES));

  function score(lesson: Lesson): number {
    const fields = weighFields(lesson);
    let total = 0;
    for (const { word, count } of found) {
      const weight = fields.find(({ text }) => text.includes(word))?.weight ?? 0;
      total += weight * Math.log(1 + mostRows / count);
    }
    return total;
  }

  return candidates
    .map((row) => ({ ...row, score: score(row.lesson) }))
    .sort((a, b) => b.score - a.score || b.rowId - a.rowId)
    .slice(0, limit)
    .map(({ lesson }) => lesson);
}

/** A word counts for the first of these that holds it. */
function weighFields({ title, problem, wrong, fix, tags }: Lesson) {
  const fields = [
    { text: `${title} ${tags.join(" ")}`, weight: 4 },
    { text: problem, weight: 3 },
    { text: `${wrong} ${fix}`, weight: 2 },
  ];
  return fields.map(({ text, weight }) => ({ text: text.normalize("NFKC").toLowerCase(), weight }));
}

/**
 * All the common words are one group. Where few rare words narrow the search, the first runs of three are groups too:
 * `a b c d e` gives `a b c d e`, `a b c` and `d e`.
 */
function groupCommonWords(words: string[], rareCount: number): string[][] {
  if (words.length <= 3 || rareCount >= 3) return [words];
  const runs = [0, 3, 6].map((start) => words.slice(start, start + 3));
  return [words, ...runs.filter((run) => run.length > 1)];
}
