import { diffArrays } from "diff";

/** Beyond this many differences a file has been rewritten, and a shortest diff would take too long. */
const MAX_EDITS = 2000;

/**
 * For each line that the new text has kept, where it was in the old one, both from 1. Line ends and trailing spaces
 * do not count.
 */
export function mapKeptLines(before: string, after: string): Map<number, number> {
  const oldLines = splitLines(before);
  const newLines = splitLines(after);
  // A line that only one text has needs no diff, which keeps large additions cheap.
  const oldShared = listSharedLines(oldLines, newLines);
  const newShared = listSharedLines(newLines, oldLines);
  const parts = diffArrays(oldShared, newShared, { maxEditLength: MAX_EDITS, comparator: (a, b) => a.text === b.text });

  const kept = new Map<number, number>();
  let oldIndex = 0;
  let newIndex = 0;
  for (const { added, removed, count } of parts ?? []) {
    const unchanged = added || removed ? [] : newShared.slice(newIndex, newIndex + count);
    for (const [index, { line }] of unchanged.entries()) kept.set(line, oldShared[oldIndex + index]?.line ?? 0);
    if (!added) oldIndex += count;
    if (!removed) newIndex += count;
  }
  return kept;
}

function listSharedLines(lines: string[], others: string[]) {
  const known = new Set(others);
  return lines.flatMap((text, index) => (known.has(text) ? { text, line: index + 1 } : []));
}

const splitLines = (text: string) =>
  text
    .replace(/^\ufeff/, "")
    .split(/\r?\n|\r/)
    .map((line) => line.trimEnd());
