// Compares lines in bounded time. The result is always correct; only for a near-total rewrite is it not the shortest.
import { diffArrays } from "diff";

/** The old lines from `oldStart` up to `oldEnd` became the new ones from `newStart` up to `newEnd`. All count from 0. */
export interface LineEdit {
  oldStart: number;
  oldEnd: number;
  newStart: number;
  newEnd: number;
}

/** The search for the shortest diff costs the square of this. */
const MAX_EDIT_LENGTH = 300;
/** How often a stretch that differs too much is cut into smaller ones. */
const MAX_SPLITS = 3;

export function diffLines(before: readonly string[], after: readonly string[]): LineEdit[] {
  const whole = { oldStart: 0, oldEnd: before.length, newStart: 0, newEnd: after.length };
  return [...findEdits(before, after, whole, MAX_SPLITS)];
}

/** Each line keeps its end, so the lines join to the text again. */
export const splitLines = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

function* findEdits(
  before: readonly string[],
  after: readonly string[],
  { oldStart, oldEnd, newStart, newEnd }: LineEdit,
  splitsLeft: number,
): Generator<LineEdit> {
  const hasBothSides = () => oldStart < oldEnd && newStart < newEnd;
  while (hasBothSides() && before[oldStart] === after[newStart]) {
    oldStart++;
    newStart++;
  }
  while (hasBothSides() && before[oldEnd - 1] === after[newEnd - 1]) {
    oldEnd--;
    newEnd--;
  }
  const stretch = { oldStart, oldEnd, newStart, newEnd };
  if (!hasBothSides()) {
    if (oldStart < oldEnd || newStart < newEnd) yield stretch;
    return;
  }

  const [oldLines, newLines] = [before.slice(oldStart, oldEnd), after.slice(newStart, newEnd)];
  const shortest = findShortestEdits(oldLines, newLines, stretch);
  if (shortest) {
    yield* shortest;
    return;
  }

  // The stretch differs too much for one search, so it is cut at lines that both sides share.
  const anchors = splitsLeft > 0 ? findAnchors(oldLines, newLines) : [];
  if (anchors.length === 0) {
    yield stretch;
    return;
  }

  let from = { oldStart, newStart };
  for (const anchor of anchors) {
    const gap = { ...from, oldEnd: oldStart + anchor.oldLine, newEnd: newStart + anchor.newLine };
    yield* findEdits(before, after, gap, splitsLeft - 1);
    from = { oldStart: gap.oldEnd + 1, newStart: gap.newEnd + 1 };
  }
  yield* findEdits(before, after, { ...from, oldEnd, newEnd }, splitsLeft - 1);
}

function findShortestEdits(oldLines: string[], newLines: string[], { oldStart, newStart }: LineEdit) {
  const parts = diffArrays(oldLines, newLines, { maxEditLength: MAX_EDIT_LENGTH });
  if (!parts) return undefined;
  const edits: LineEdit[] = [];
  let edit = { oldStart, oldEnd: oldStart, newStart, newEnd: newStart };
  for (const { added, removed, count } of parts) {
    if (added) edit.newEnd += count;
    else if (removed) edit.oldEnd += count;
    else {
      edits.push(edit);
      const [oldLine, newLine] = [edit.oldEnd + count, edit.newEnd + count];
      edit = { oldStart: oldLine, oldEnd: oldLine, newStart: newLine, newEnd: newLine };
    }
  }
  return [...edits, edit].filter((found) => found.oldStart < found.oldEnd || found.newStart < found.newEnd);
}

interface Anchor {
  oldLine: number;
  newLine: number;
  previous?: Anchor;
}

/** As in patience diff: the longest series of lines that occur once on each side, and in the same order. */
function findAnchors(oldLines: string[], newLines: string[]): Anchor[] {
  const inNew = indexUniqueLines(newLines);
  /** At index n, the anchor with the lowest new line that ends a series of n + 1. */
  const ends: Anchor[] = [];
  for (const [line, oldLine] of indexUniqueLines(oldLines)) {
    const newLine = inNew.get(line);
    if (newLine === undefined) continue;
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((ends[middle] as Anchor).newLine < newLine) low = middle + 1;
      else high = middle;
    }
    ends[low] = { oldLine, newLine, previous: ends[low - 1] };
  }
  const anchors: Anchor[] = [];
  for (let anchor = ends.at(-1); anchor; anchor = anchor.previous) anchors.push(anchor);
  return anchors.reverse();
}

function indexUniqueLines(lines: string[]): Map<string, number> {
  const unique = new Map<string, number>();
  const seen = new Set<string>();
  for (const [index, line] of lines.entries()) {
    if (seen.has(line)) unique.delete(line);
    else unique.set(line, index);
    seen.add(line);
  }
  return unique;
}
