import { shortenWithCount } from "../../core/shorten.ts";

export const MAX_CHARS = 300;
const CHARS_BEFORE = 100;
/** Further than any secret reaches, so that none is cut before it is masked. */
export const MASK_REACH = 3000;

/** Masks a long line, such as a form's whole XML, and cuts it down to the part around the match. */
export function excerptMatch(line: string, bytesBefore: number, mask: (text: string) => string): string {
  const before = Buffer.from(line).toString("utf8", 0, bytesBefore);
  const end = before.length + MASK_REACH;
  // The rest of the line is never shown. Dots stand in for it, so that the count of omitted characters is right.
  const text = mask(line.slice(0, end)).trimStart() + "…".repeat(Math.max(0, line.length - end));
  const at = mask(before).trimStart().length;
  if (text.length <= MAX_CHARS || at < MAX_CHARS - CHARS_BEFORE) return shortenWithCount(text.trimEnd(), MAX_CHARS);

  // A cut through a surrogate pair would leave half a character at the start.
  const rest = text.slice(at - CHARS_BEFORE).replace(/^[\udc00-\udfff]/, "");
  return `[… ${text.length - rest.length} more characters]${shortenWithCount(rest.trimEnd(), MAX_CHARS)}`;
}
