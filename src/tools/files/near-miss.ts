// Finds an edit's oldText where it differs from the file only in white space or in the kind of its quotes.
// Both texts are compared in a normalized form, which `normalizeSpacing` makes. transfer-edit.ts then makes the edit.
import { straightenQuotes } from "../near-path.ts";

/** A tab, or a space of any width. */
export const BLANK = String.raw`[\t \u00a0\u202f\u3000]`;
export const BLANKS = new RegExp(`${BLANK}+`, "g");
const IS_BLANK = new RegExp(BLANK);
const CHINESE_OR_QUOTE = String.raw`[\u2018-\u201d\u3001-\u9fff\uff00-\uffef"']`;
/** Beside Chinese, a quote or the end of a line, a space may be missing altogether. Elsewhere only its width may differ. */
const MAKES_SPACE_OPTIONAL = new RegExp(`^$|\\n|${CHINESE_OR_QUOTE}`);
/** A long text is normalized piece by piece, since `replace` holds all its matches at once. No piece ends within blanks. */
const PIECE = new RegExp(`.{1,20000}${BLANK}*`, "gs");

/** The form in which two texts are compared: `\tqty  = “数量 1”` becomes `qty ="数量1"`. */
export const normalizeSpacing = (text: string): string =>
  text.replace(PIECE, (piece, start: number) => normalizePiece(text, piece, start));

function normalizePiece(text: string, piece: string, start: number): string {
  return straightenQuotes(piece).replace(BLANKS, (blanks, at: number) => normalizeBlanks(text, blanks, start + at));
}

/** A run of blanks, at an offset in a text, becomes one space or none. */
function normalizeBlanks(text: string, blanks: string, at: number): string {
  const before = text.charAt(at - 1);
  const after = text.charAt(at + blanks.length);
  return MAKES_SPACE_OPTIONAL.test(before) || MAKES_SPACE_OPTIONAL.test(after) ? "" : " ";
}

/** Up to two stretches of the text that fit `wanted`, which is enough to tell whether exactly one does. */
export function findNearMisses(text: string, wanted: string): { start: number; end: number }[] {
  const normalized = normalizeSpacing(wanted);
  if (!normalized.trim()) return [];

  const isIndented = /^(?:\t| {2})\s*?\S/.test(wanted.split("\n", 1)[0] ?? "");
  const places = [];
  for (const { at, before, after } of searchNormalized(text, normalized)) {
    // An indented line must not fit the end of another, such as a comment or a one-line `if`.
    const startsLine = before === "" || before === "\n";
    if (isIndented && !startsLine) continue;
    if (cutsWord(wanted.charAt(0), normalized.charAt(0), before)) continue;
    if (cutsWord(wanted.slice(-1), normalized.slice(-1), after)) continue;

    // Where the wanted text has blanks at one end, the file's blanks there belong to the match.
    let start = toOriginalOffset(text, at);
    let end = toOriginalOffset(text, at + normalized.length - 1) + 1;
    while (IS_BLANK.test(wanted.charAt(0)) && IS_BLANK.test(text.charAt(start - 1))) start--;
    while (IS_BLANK.test(wanted.slice(-1)) && IS_BLANK.test(text.charAt(end))) end++;

    places.push({ start, end });
    if (places.length === 2) break;
  }
  return places;
}

/**
 * Gives each offset of `wanted` in the text's normalized form, with the characters on both sides. That form is never
 * held whole, since it would be one more copy of a file of many megabytes. Only a window on it is.
 */
function* searchNormalized(text: string, wanted: string) {
  let window = "";
  let windowStart = 0;
  let searchFrom = 0;
  for (const { 0: piece, index } of text.matchAll(PIECE)) {
    window += normalizePiece(text, piece, index);
    const isLast = index + piece.length === text.length;
    for (let at = window.indexOf(wanted, searchFrom); at >= 0; at = window.indexOf(wanted, at + 1)) {
      const after = window.charAt(at + wanted.length);
      // A match at the window's end is found again once the next character is known.
      if (after || isLast) yield { at: windowStart + at, before: window.charAt(at - 1), after };
    }

    // Keep the end of the window, where a match may yet begin, and the one character before it.
    const nextMatchFrom = Math.max(0, window.length - wanted.length);
    searchFrom = Math.min(nextMatchFrom, 1);
    windowStart += nextMatchFrom - searchFrom;
    window = window.slice(nextMatchFrom - searchFrom);
  }
}

/** Turns the offset of a visible character or a line end in the normalized form into its offset in the text. */
function toOriginalOffset(text: string, normalizedOffset: number): number {
  let offset = normalizedOffset;
  for (const { 0: blanks, index } of text.matchAll(BLANKS)) {
    if (index > offset) break;
    offset += blanks.length - normalizeBlanks(text, blanks, index).length;
  }
  return offset;
}

/**
 * Whether a match ends in the middle of a word: neither "a " nor "a" may fit the start of "ab". At one end of the wanted
 * text, `typed` is its last character, `visible` its last visible one, and `beside` the file's next character.
 */
function cutsWord(typed: string, visible: string, beside: string): boolean {
  if (!IS_BLANK.test(typed)) return /\w/.test(visible) && /\w/.test(beside);
  return beside !== " " && !MAKES_SPACE_OPTIONAL.test(beside) && !MAKES_SPACE_OPTIONAL.test(visible);
}
