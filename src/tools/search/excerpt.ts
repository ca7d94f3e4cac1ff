import { shortenWithCount } from "../../core/shorten.ts";

export const MAX_CHARS = 300;
const CHARS_BEFORE = 100;
/** Further than any secret reaches, so that none is cut before it is masked. */
export const MASK_REACH = 3000;

/** A matching line as it is shown. Of a long one, such as a form's whole XML, that is the part around the match. */
export function excerptMatch(line: string, bytesBefore: number, mask: (text: string) => string): string {
  const before = Buffer.from(line).toString("utf8", 0, bytesBefore);
  const end = before.length + MASK_REACH;
  // What lies further on is only counted.
  const text = mask(line.slice(0, end)).trimStart() + "…".repeat(Math.max(0, line.length - end));
  const at = mask(before).trimStart().length;
  if (text.length <= MAX_CHARS || at < MAX_CHARS - CHARS_BEFORE) return shortenWithCount(text.trimEnd(), MAX_CHARS);
  const rest = text.slice(at - CHARS_BEFORE).replace(/^[\udc00-\udfff]/, "");
  return `[… ${text.length - rest.length} more characters]${shortenWithCount(rest.trimEnd(), MAX_CHARS)}`;
}
