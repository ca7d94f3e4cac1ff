import { countBefore } from "../sorted.ts";

/** A stretch of a text. */
export interface TextSpan {
  start: number;
  end: number;
}

/** Sorts the spans, and joins those that overlap. */
export function mergeSpans(spans: readonly TextSpan[]): TextSpan[] {
  const merged: TextSpan[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else merged.push({ start, end });
  }
  return merged;
}

export function replaceSpans(text: string, spans: readonly TextSpan[], replace: (value: string) => string): string {
  let result = "";
  let copied = 0;
  for (const { start, end } of spans) {
    result += text.slice(copied, start) + replace(text.slice(start, end));
    copied = end;
  }
  return result + text.slice(copied);
}

/** A text without the line breaks that a console put into it, and the way back to the original. */
export interface Unwrapped {
  text: string;
  toOriginal(offset: number): number;
  /** One span for each line of the original, so that masking never joins two lines. */
  split(span: TextSpan): TextSpan[];
}

/** PowerShell indents the rest of a wrapped line in a list, and puts a bar before it in an error. */
const BREAK = /(?:\r?\n|\r$)[ \t]*(?:\| ?)?/g;

/** Joins each line for which `isFull` holds to the next one. */
export function unwrapLines(original: string, isFull: (line: string) => boolean): Unwrapped {
  const pieces: string[] = [];
  /** The offsets in the joined text at which a line break was taken out. */
  const joints: number[] = [];
  /** How many characters have been taken out after no joint, after one, after two, and so on. */
  const removed = [0];
  let copied = 0;
  let lineStart = 0;
  let joinedLength = 0;

  for (const { index, 0: lineBreak } of original.matchAll(BREAK)) {
    if (isFull(original.slice(lineStart, index))) {
      pieces.push(original.slice(copied, index));
      joinedLength += index - copied;
      joints.push(joinedLength);
      copied = index + lineBreak.length;
      removed.push(copied - joinedLength);
    }
    lineStart = index + lineBreak.indexOf("\n") + 1;
  }

  const toOriginal = (offset: number) => offset + (removed[countBefore(joints, offset + 1)] ?? 0);

  function split({ start, end }: TextSpan): TextSpan[] {
    const jointsInside = joints.slice(countBefore(joints, start + 1), countBefore(joints, end));
    const spans: TextSpan[] = [];
    let from = start;
    for (const to of [...jointsInside, end]) {
      spans.push({ start: toOriginal(from), end: toOriginal(to - 1) + 1 });
      from = to;
    }
    return spans;
  }

  return { text: pieces.join("") + original.slice(copied), toOriginal, split };
}
