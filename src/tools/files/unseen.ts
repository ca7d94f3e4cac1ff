// Which lines of a file an agent has not been shown, so that a whole-file write cannot drop them.
import { Failure } from "../../core/failure.ts";
import { m } from "../messages.ts";
import type { LineRange } from "./file-reads.ts";
import { countLineEnds } from "./lines.ts";
import type { Replacement } from "./replacements.ts";

/** The ranges that remain once these lines, given in order, have been shown whole. */
export function removeShownLines(unseen: readonly LineRange[], shown: readonly number[]): LineRange[] {
  return unseen.flatMap(({ first, last }) => {
    const inside = shown.filter((line) => line >= first && line <= last);
    const gaps = [first - 1, ...inside].map((line, index) => ({
      first: line + 1,
      last: (inside[index] ?? last + 1) - 1,
    }));
    return gaps.filter((gap) => gap.first <= gap.last);
  });
}

/** Where the unseen lines stand after a text's edits. */
export function shiftRanges(unseen: readonly LineRange[], text: string, edits: readonly Replacement[]): LineRange[] {
  if (unseen.length === 0) return [];
  const moves: { oldLine: number; newLine: number; removed: number; added: number }[] = [];
  let offset = 0;
  let oldLine = 1;
  let newLine = 1;
  for (const edit of edits) {
    const kept = countLineEnds(text, offset, edit.start);
    const removed = countLineEnds(text, edit.start, edit.end);
    const added = countLineEnds(edit.text);
    moves.push({ oldLine: oldLine + kept, newLine: newLine + kept, removed, added });
    offset = edit.end;
    oldLine += kept + removed;
    newLine += kept + added;
  }

  function shift(line: number, move: (typeof moves)[number] | undefined): number {
    if (!move) return line;
    return move.newLine + move.added + Math.max(0, line - move.oldLine - move.removed);
  }

  // A line that an edit touches may still hold unseen text, so a range grows to take in the edit's new lines.
  return unseen.map(({ first, last }) => {
    const moveBeforeFirst = moves.findLast((move) => move.oldLine < first);
    const moveUpToLast = moves.findLast((move) => move.oldLine <= last);
    return { first: shift(first, moveBeforeFirst), last: shift(last, moveUpToLast) };
  });
}

/** Throws unless the new text keeps every unseen line, as many times as the old text has it. */
export function refuseUnseenLoss(path: string, unseen: readonly LineRange[], before: string, after: string): void {
  if (unseen.length === 0) return;

  // For each line's text: how many more times the new text has it than the old.
  const oldLines = before.split("\n");
  const surplus = new Map<string, number>();
  for (const line of after.split("\n")) surplus.set(line, (surplus.get(line) ?? 0) + 1);
  for (const line of oldLines) surplus.set(line, (surplus.get(line) ?? 0) - 1);

  const isLost = (line: string) => line.trim() !== "" && (surplus.get(line) ?? 0) < 0;
  const lost = unseen.find(({ first, last }) => oldLines.slice(first - 1, last).some(isLost));
  if (lost) throw new Failure("not_read", m.unseenLines(path, lost.first, lost.last));
}
