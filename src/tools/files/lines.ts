/** Counts without splitting, which would take many times a large text's size. */
export function countLineEnds(text: string, start = 0, end = text.length): number {
  const part = text.slice(start, end);
  let count = 0;
  for (let at = part.indexOf("\n"); at >= 0; at = part.indexOf("\n", at + 1)) count++;
  return count;
}

/** The line, from 1, that holds an offset. */
export const findLineNumber = (text: string, offset: number): number => countLineEnds(text, 0, offset) + 1;
