import { diffArrays } from "diff";

/** Beyond this many differences a file has been rewritten, and a shortest diff would take too long. */
const MAX_EDITS = 2000;

/**
 * For each line that the new text has kept, where it was in the old one, both from 1. Line ends and trailing spaces
 * do not count.
 */
export function mapKeptLines(before: string, after: string): Map<number, number> {
  const [was, is] = [linesOf(before), linesOf(after)];
  // A line that only one text has needs no diff, which keeps large additions cheap.
  const [old, now] = [sharedLines(was, is), sharedLines(is, was)];
  const parts = diffArrays(old, now, { maxEditLength: MAX_EDITS, comparator: (a, b) => a.text === b.text }) ?? [];
  const kept = new Map<number, number>();
  let [from, to] = [0, 0];
  for (const { added, removed, count } of parts) {
    const same = added || removed ? [] : now.slice(to, to + count);
    for (const [index, { line }] of same.entries()) kept.set(line, old[from + index]?.line ?? 0);
    if (!added) from += count;
    if (!removed) to += count;
  }
  return kept;
}

function sharedLines(lines: string[], others: string[]) {
  const known = new Set(others);
  return lines.flatMap((text, index) => (known.has(text) ? { text, line: index + 1 } : []));
}

const linesOf = (text: string) =>
  text
    .replace(/^\ufeff/, "")
    .split(/\r?\n|\r/)
    .map((line) => line.trimEnd());
