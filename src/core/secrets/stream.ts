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
const LONG_WAIT = 500;

export function createStream(search: FindSecrets, mask: string): MaskingStream {
  let text = "";
  let sent = 0;
  let waiting = 0;

  function take(final: boolean): string {
    const { spans, unsettled, openTrigger } = search(text, sent, final);
    let end = final ? text.length : Math.max(sent, unsettled, text.length - MOST_HELD);
    end = Math.max(sent, spans.find((span) => span.start < end && end < span.end)?.start ?? end);
    const fresh = spans
      .filter((span) => span.end > sent && span.start < end)
      .map((span) => ({ start: Math.max(0, span.start - sent), end: span.end - sent }));
    const shown = replaceSpans(text.slice(sent, end), fresh, () => mask);
    const keepFrom = Math.max(0, Math.min(end, openTrigger) - CONTEXT);
    text = text.slice(keepFrom);
    sent = end - keepFrom;
    waiting = text.length - sent;
    return shown;
  }

  return {
    push(chunk) {
      text += chunk;
      // Searching a long held line again for each small piece would take quadratic time.
      const hasGrownLittle = waiting > LONG_WAIT && text.length - sent < waiting * 1.25;
      return hasGrownLittle && !/[\r\n]/.test(chunk) ? "" : take(false);
    },
    flush: () => take(true),
  };
}
