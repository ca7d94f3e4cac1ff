import { countBefore } from "../../../core/sorted.ts";
import { cachedPerFile } from "./cached.ts";
import type { SourceFile } from "./tree.ts";

export const findLineEnds = cachedPerFile(({ text }): number[] => {
  const ends: number[] = [];
  for (let end = text.indexOf("\n"); end >= 0; end = text.indexOf("\n", end + 1)) ends.push(end);
  return ends;
});

/** The line of an offset, from 1. */
export const getLineNumber = (file: SourceFile, offset: number): number => countBefore(findLineEnds(file), offset) + 1;
