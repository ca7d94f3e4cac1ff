// Masks text that arrives in pieces, such as a command's output, without ever showing half of a secret.
import type { Scan } from "./scan.ts";
import { replaceSpans, type TextSpan } from "./spans.ts";

export interface MaskingStream {
  /** Takes the next piece, and gives back what no later text can turn into a secret. */
  push(chunk: string): string;
  flush(): string;
}

/** Finds the secrets of a text, and remembers those that lie in its settled part from `from` on. */
export type FindSecrets = (text: string, from: number, final: boolean) => Omit<Scan, "found"> & { spans: TextSpan[] };

/** How much text that has been passed on is searched again: as far as a rule looks back. */
const CONTEXT = 1500;
/** No value is longer, so of an endless line no more than this is held. */
const MOST_HELD = 20_000;
/** Searching a longer held line again for each small piece would take quadratic time. */
const LONG_HELD_LINE = 500;

export function createStream(search: FindSecrets, mask: string): MaskingStream {
  /** The end of what has been passed on, followed by what is held back. */
  let text = "";
  /** The offset in `text` at which the held part begins. */
  let sent = 0;
  let heldAtLastSearch = 0;

  function releaseSettledText(final: boolean): string {
    const { spans, unsettled, openTrigger } = search(text, sent, final);
    const settledEnd = final ? text.length : Math.max(sent, unsettled, text.length - MOST_HELD);
    const secretAcrossEnd = spans.find((span) => span.start < settledEnd && settledEnd < span.end);
    const end = Math.max(sent, secretAcrossEnd?.start ?? settledEnd);

    const newSpans = spans
      .filter((span) => span.end > sent && span.start < end)
      .map((span) => ({ start: Math.max(0, span.start - sent), end: span.end - sent }));
    const released = replaceSpans(text.slice(sent, end), newSpans, () => mask);

    const keepFrom = Math.max(0, Math.min(end, openTrigger) - CONTEXT);
    text = text.slice(keepFrom);
    sent = end - keepFrom;
    heldAtLastSearch = text.length - sent;
    return released;
  }

  return {
    push(chunk) {
      text += chunk;
      const hasGrownLittle = heldAtLastSearch > LONG_HELD_LINE && text.length - sent < heldAtLastSearch * 1.25;
      const endsLine = /[\r\n]/.test(chunk);
      return hasGrownLittle && !endsLine ? "" : releaseSettledText(false);
    },
    flush: () => releaseSettledText(true),
  };
}
