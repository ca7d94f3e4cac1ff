import { diffLines } from "../../workspace/snapshots/line-diff.ts";

export interface ChangedLines {
  /** Lines of code that are new or rewritten, from 1. */
  written: Set<number>;
  /** The line that follows each place where code was only deleted. */
  afterDeletion: Set<number>;
}

const BLANK_OR_COMMENT = /^\s*(?:$|\/\/|#|\/\*|\*(?:\s|\/|$)|--\s|<!--)/;

export const splitTrimmed = (text: string): string[] => text.split("\n").map((line) => line.trimEnd());

export const isCodeLine = (line: string): boolean => !BLANK_OR_COMMENT.test(line);

export function findChangedLines(before: string, after: string): ChangedLines {
  const [oldLines, newLines] = [splitTrimmed(before), splitTrimmed(after)];
  const changed: ChangedLines = { written: new Set(), afterDeletion: new Set() };
  for (const { oldStart, oldEnd, newStart, newEnd } of diffLines(oldLines, newLines)) {
    const written = newLines.slice(newStart, newEnd).flatMap((text, at) => (isCodeLine(text) ? newStart + at + 1 : []));
    for (const line of written) changed.written.add(line);
    const lostCode = oldLines.slice(oldStart, oldEnd).some(isCodeLine);
    if (written.length === 0 && lostCode) changed.afterDeletion.add(newStart + 1);
  }
  return changed;
}
