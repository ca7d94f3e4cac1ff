import { countBefore } from "../sorted.ts";

/** A stretch of a text. */
export interface TextSpan {
  start: number;
  end: number;
}

/** In order, and with those that overlap made one. */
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
  const joints: number[] = [];
  const removed = [0];
  let [copied, lineStart, length] = [0, 0, 0];
  for (const { index, 0: gap } of original.matchAll(BREAK)) {
    if (isFull(original.slice(lineStart, index))) {
      pieces.push(original.slice(copied, index));
      length += index - copied;
      joints.push(length);
      copied = index + gap.length;
      removed.push(copied - length);
    }
    lineStart = index + gap.indexOf("\n") + 1;
  }
  const toOriginal = (offset: number) => offset + (removed[countBefore(joints, offset + 1)] ?? 0);

  function split({ start, end }: TextSpan): TextSpan[] {
    const cuts = [start, ...joints.slice(countBefore(joints, start + 1), countBefore(joints, end)), end];
    return cuts.slice(1).map((cut, at) => ({ start: toOriginal(cuts[at] ?? start), end: toOriginal(cut - 1) + 1 }));
  }
  return { text: pieces.join("") + original.slice(copied), toOriginal, split };
}
