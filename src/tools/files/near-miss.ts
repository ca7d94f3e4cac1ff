// An edit whose oldText differs from the file only in white space or in the kind of its quotes.
import { diffArrays } from "diff";
import { straightenQuotes } from "../near-path.ts";
import type { Replacement } from "./edits.ts";

export type Mismatch = "indentation" | "spaces" | "quotes";

const BLANK = String.raw`[\t \u00a0\u202f\u3000]`;
const CHINESE = String.raw`[\u2018-\u201d\u3001-\u9fff\uff00-\uffef"']`;
const BLANKS = new RegExp(`${BLANK}+`, "g");
const PIECE = new RegExp(`.{1,20000}${BLANK}*`, "gs");
const IS_BLANK = new RegExp(BLANK);
const INDENT = new RegExp(`^${BLANK}*`);
/** Beside one of these, a space may be missing altogether. Elsewhere only its width may differ. */
const OPTIONAL_BESIDE = new RegExp(`^$|\\n|${CHINESE}`);
/** One visible character with the white space before it, or the white space that ends a line. */
const TOKEN = new RegExp(`${BLANK}*(?:.|$)`, "gsu");
const TAB_WIDTHS = [4, 2, 8, 3];

const foldBlanks = (text: string, blanks: string, at: number) =>
  OPTIONAL_BESIDE.test(text.charAt(at - 1)) || OPTIONAL_BESIDE.test(text.charAt(at + blanks.length)) ? "" : " ";

const foldPiece = (text: string, piece: string, start: number) =>
  straightenQuotes(piece).replace(BLANKS, (blanks, at: number) => foldBlanks(text, blanks, start + at));

/** The form in which two texts are compared. It is made piece by piece, since `replace` holds all its matches at once. */
export const normalizeSpacing = (text: string): string =>
  text.replace(PIECE, (piece, start: number) => foldPiece(text, piece, start));

/**
 * Each offset of `folded` in the text's folded form, with the characters on both sides. That form is never held whole,
 * since it would be one more copy of a file of many megabytes.
 */
function* searchFolded(text: string, folded: string) {
  let window = "";
  let dropped = 0;
  let from = 0;
  for (const { 0: piece, index } of text.matchAll(PIECE)) {
    window += foldPiece(text, piece, index);
    const isLast = index + piece.length === text.length;
    for (let at = window.indexOf(folded, from); at >= 0; at = window.indexOf(folded, at + 1)) {
      const after = window.charAt(at + folded.length);
      // A match at the window's end is found again once the next character is known.
      if (after || isLast) yield { at: dropped + at, before: window.charAt(at - 1), after };
    }
    const next = Math.max(0, window.length - folded.length);
    from = Math.min(next, 1);
    dropped += next - from;
    window = window.slice(next - from);
  }
}

/** The offset in a text of the visible character or line end at an offset in its folded form. */
function unfoldOffset(text: string, foldedOffset: number): number {
  let offset = foldedOffset;
  for (const { 0: blanks, index } of text.matchAll(BLANKS)) {
    if (index > offset) break;
    offset += blanks.length - foldBlanks(text, blanks, index).length;
  }
  return offset;
}

/** Up to two stretches of the text that fit `wanted`: enough to tell whether exactly one does. */
export function findNearMisses(text: string, wanted: string): { start: number; end: number }[] {
  const folded = normalizeSpacing(wanted);
  if (!folded.trim()) return [];
  // An indented line must not fit the end of another, such as a comment or a one-line `if`.
  const isIndented = /^(?:\t| {2})\s*?\S/.test(wanted.split("\n", 1)[0] ?? "");
  const places = [];
  for (const { at, before, after } of searchFolded(text, folded)) {
    if (isIndented && before !== "" && before !== "\n") continue;
    if (cutsWord(wanted.charAt(0), folded.charAt(0), before)) continue;
    if (cutsWord(wanted.slice(-1), folded.slice(-1), after)) continue;
    let [start, end] = [unfoldOffset(text, at), unfoldOffset(text, at + folded.length - 1) + 1];
    while (IS_BLANK.test(wanted.charAt(0)) && IS_BLANK.test(text.charAt(start - 1))) start--;
    while (IS_BLANK.test(wanted.slice(-1)) && IS_BLANK.test(text.charAt(end))) end++;
    places.push({ start, end });
    if (places.length === 2) break;
  }
  return places;
}

/**
 * Neither "a " nor "a" may fit the start of "ab". `typed` is the wanted text's character at one end, `own` the visible
 * one there, and `beside` the file's next.
 */
function cutsWord(typed: string, own: string, beside: string): boolean {
  if (!IS_BLANK.test(typed)) return /\w/.test(own) && /\w/.test(beside);
  return beside !== " " && !OPTIONAL_BESIDE.test(beside) && !OPTIONAL_BESIDE.test(own);
}

/**
 * Makes the model's change to the text as the file has it. What the model left alone keeps the file's own spelling, and
 * new lines take the file's indentation. Undefined where the lines are nested differently, which can change a meaning.
 */
export function transferEdit(
  text: string,
  place: { start: number; end: number },
  { oldText, newText }: { oldText: string; newText: string },
): { replacement: Replacement; slips: Mismatch[] } | undefined {
  const actual = text.slice(place.start, place.end);
  const [oldLines, fileLines] = [oldText.split("\n"), actual.split("\n")];
  const startsLine = place.start === 0 || text[place.start - 1] === "\n";
  const indents = oldLines.flatMap((line, index) =>
    line.trim() && (index > 0 || startsLine)
      ? [{ typed: readIndentation(line), real: readIndentation(fileLines[index]) }]
      : [],
  );
  const reindent = learnIndentation(indents);
  if (!reindent) return undefined;

  const respell = learnSpelling(oldLines, fileLines);
  const result: string[] = [];
  let oldIndex = 0;
  let replaced: number[] = [];
  for (const { added, removed, value } of diffArrays(oldLines, newText.split("\n"))) {
    if (added) {
      for (const line of value) {
        const index = replaced.shift();
        const isIndented = line.trim() !== "" && (result.length > 0 || startsLine);
        const body =
          index === undefined
            ? respell(tokenize(line)).join("")
            : transferLine(oldLines[index] ?? "", line, fileLines[index] ?? "", respell);
        result.push(isIndented ? reindent(readIndentation(line)) + body.replace(INDENT, "") : body);
      }
      continue;
    }
    const indexes = value.map(() => oldIndex++);
    replaced = removed ? indexes : [];
    if (!removed) for (const index of indexes) result.push(fileLines[index] ?? "");
  }
  return { replacement: { ...place, text: result.join("\n") }, slips: listMismatches(oldText, actual) };
}

const readIndentation = (line = "") => INDENT.exec(line)?.[0] ?? "";

/** How the model's indentation becomes the file's: one width of a tab and one shift must explain every line. */
function learnIndentation(indents: { typed: string; real: string }[]): ((typed: string) => string) | undefined {
  const width = (indent: string, tab: number) => indent.replaceAll("\t", " ".repeat(tab)).length;
  const fits = TAB_WIDTHS.flatMap((tab) => {
    const shifts = new Set(indents.map(({ typed, real }) => width(real, tab) - width(typed, tab)));
    return shifts.size > 1 ? [] : [{ tab, shift: [...shifts][0] ?? 0 }];
  });
  const fit = fits.find(({ shift }) => shift === 0) ?? fits[0];
  if (!fit) return undefined;
  if (indents.every(({ typed, real }) => typed === real)) return (typed) => typed;
  const usesTabs = indents.some(({ real }) => real.includes("\t"));
  return (typed) => {
    const known = indents.find((indent) => indent.typed === typed);
    if (known) return known.real;
    const columns = Math.max(0, width(typed, fit.tab) + fit.shift);
    return usesTabs ? "\t".repeat(Math.floor(columns / fit.tab)) + " ".repeat(columns % fit.tab) : " ".repeat(columns);
  };
}

type Respell = (tokens: string[]) => string[];

/**
 * Gives a quote or a gap the file's spelling wherever it still stands between the same two characters. Otherwise a
 * string with “quotes” in it would break when its line is changed at both ends.
 */
function learnSpelling(oldLines: string[], fileLines: string[]): Respell {
  const withNeighbours = (tokens: string[], at: number) =>
    `${tokens[at - 1]?.trim()}${tokens[at]}${tokens[at + 1]?.trim()}`;
  /** Undefined where the file spells the same characters in two ways. */
  const spellings = new Map<string, string | undefined>();
  for (const [index, line] of oldLines.entries()) {
    const [typed, actual] = [tokenize(line), tokenize(fileLines[index] ?? "")];
    // The first token holds the indentation, and the last the white space at the end.
    for (let at = 1; at < typed.length - 1; at++) {
      const key = withNeighbours(typed, at);
      spellings.set(key, spellings.has(key) && spellings.get(key) !== actual[at] ? undefined : actual[at]);
    }
  }
  return (tokens) => tokens.map((token, at) => spellings.get(withNeighbours(tokens, at)) ?? token);
}

/** A changed line, with the file's own spelling of what did not change. */
function transferLine(oldLine: string, newLine: string, fileLine: string, respell: Respell): string {
  const [before, after, actual] = [tokenize(oldLine), tokenize(newLine), tokenize(fileLine)];
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const middle = respell(after)
    .slice(head, after.length - tail)
    .join("");
  const keepsGap = middle !== "" && readIndentation(after[head]) === readIndentation(before[head]);
  const changed = keepsGap ? readIndentation(actual[head]) + middle.replace(INDENT, "") : middle;
  return actual.slice(0, head).join("") + changed + actual.slice(actual.length - tail).join("");
}

/** The last token is always the white space at the end, empty or not, so lines that fit have equally many. */
function tokenize(line: string): string[] {
  const tokens: string[] = (line.match(TOKEN) ?? []).filter(Boolean);
  const last = tokens.at(-1);
  return last && readIndentation(last) === last ? tokens : [...tokens, ""];
}

function listMismatches(typed: string, actual: string): Mismatch[] {
  const aspects: [Mismatch, (text: string) => string][] = [
    ["indentation", (text) => text.match(/^[\t ]*(?=\S)/gm)?.join("\n") ?? ""],
    ["spaces", (text) => straightenQuotes(text).replace(/^[\t ]+(?=\S)/gm, "")],
    ["quotes", (text) => text.replace(BLANKS, "")],
  ];
  return aspects.filter(([, aspect]) => aspect(typed) !== aspect(actual)).map(([slip]) => slip);
}
