// Makes an edit at a place that near-miss.ts has found. The model "typed" its text one way, and the file spells it
// another. What the model left alone keeps the file's spelling, and new lines take the file's indentation.
import { diffArrays } from "diff";
import { straightenQuotes } from "../near-path.ts";
import { countCommonEnds } from "./common-ends.ts";
import { BLANK, BLANKS } from "./near-miss.ts";

/** A way in which the model's text differed from the file's. */
export type Mismatch = "indentation" | "spaces" | "quotes";

/** Gives tokens the file's spelling. */
type Respell = (tokens: string[]) => string[];

const INDENT = new RegExp(`^${BLANK}*`);
/** One visible character with the white space before it, or the white space that ends a line. */
const TOKEN = new RegExp(`${BLANK}*(?:.|$)`, "gsu");
/** The likeliest comes first. */
const TAB_WIDTHS = [4, 2, 8, 3];

/** The new text for `place`. It is undefined where the lines are nested differently, which can change their meaning. */
export function transferEdit(
  text: string,
  place: { start: number; end: number },
  { oldText, newText }: { oldText: string; newText: string },
): { text: string; mismatches: Mismatch[] } | undefined {
  const actual = text.slice(place.start, place.end);
  const oldLines = oldText.split("\n");
  const fileLines = actual.split("\n");

  // A blank line has no indentation to learn from, and neither has a first line that begins in the middle of the file's.
  const startsLine = place.start === 0 || text[place.start - 1] === "\n";
  const hasIndentation = (line: string, index: number) => line.trim() !== "" && (index > 0 || startsLine);
  const indents = oldLines.flatMap((line, index) =>
    hasIndentation(line, index) ? [{ typed: readIndentation(line), real: readIndentation(fileLines[index]) }] : [],
  );
  const reindent = learnIndentation(indents);
  if (!reindent) return undefined;
  const respell = learnSpelling(oldLines, fileLines);

  const result: string[] = [];
  let oldIndex = 0;
  /** The old lines that were just removed. Each added line that follows is taken as a changed form of the next one. */
  let replaced: number[] = [];
  for (const { added, removed, value: lines } of diffArrays(oldLines, newText.split("\n"))) {
    if (!added) {
      const indexes = lines.map(() => oldIndex++);
      replaced = removed ? indexes : [];
      if (!removed) for (const index of indexes) result.push(fileLines[index] ?? "");
      continue;
    }

    for (const line of lines) {
      const index = replaced.shift();
      const body =
        index === undefined
          ? respell(tokenize(line)).join("")
          : transferLine(oldLines[index] ?? "", line, fileLines[index] ?? "", respell);
      const isIndented = hasIndentation(line, result.length);
      result.push(isIndented ? reindent(readIndentation(line)) + body.replace(INDENT, "") : body);
    }
  }
  return { text: result.join("\n"), mismatches: listMismatches(oldText, actual) };
}

const readIndentation = (line = "") => INDENT.exec(line)?.[0] ?? "";

/**
 * Works out how the model's indentation becomes the file's. One width of a tab and one shift must explain every line:
 * 4 and 8 spaces for one and two tabs fit, with tabs of 4 and no shift. 4 and 4 spaces for one and two tabs do not.
 */
function learnIndentation(indents: { typed: string; real: string }[]): ((typed: string) => string) | undefined {
  const measure = (indent: string, tab: number) => indent.replaceAll("\t", " ".repeat(tab)).length;
  const fits = TAB_WIDTHS.flatMap((tab) => {
    const shifts = new Set(indents.map(({ typed, real }) => measure(real, tab) - measure(typed, tab)));
    return shifts.size > 1 ? [] : [{ tab, shift: [...shifts][0] ?? 0 }];
  });
  const fit = fits.find(({ shift }) => shift === 0) ?? fits[0];
  if (!fit) return undefined;
  if (indents.every(({ typed, real }) => typed === real)) return (typed) => typed;

  const usesTabs = indents.some(({ real }) => real.includes("\t"));
  return (typed) => {
    const known = indents.find((indent) => indent.typed === typed);
    if (known) return known.real;
    const columns = Math.max(0, measure(typed, fit.tab) + fit.shift);
    return usesTabs ? "\t".repeat(Math.floor(columns / fit.tab)) + " ".repeat(columns % fit.tab) : " ".repeat(columns);
  };
}

/**
 * Gives a quote or a gap the file's spelling wherever it still stands between the same two characters. Otherwise a
 * string with “quotes” in it would break when its line is changed at both ends.
 */
function learnSpelling(oldLines: string[], fileLines: string[]): Respell {
  const withNeighbours = (tokens: string[], at: number) =>
    `${tokens[at - 1]?.trim()}${tokens[at]}${tokens[at + 1]?.trim()}`;

  /** A value is undefined where the file spells the same characters in two ways. */
  const spellings = new Map<string, string | undefined>();
  for (const [index, line] of oldLines.entries()) {
    const typed = tokenize(line);
    const actual = tokenize(fileLines[index] ?? "");
    // The first token holds the indentation, and the last the white space at the end.
    for (let at = 1; at < typed.length - 1; at++) {
      const key = withNeighbours(typed, at);
      const isAmbiguous = spellings.has(key) && spellings.get(key) !== actual[at];
      spellings.set(key, isAmbiguous ? undefined : actual[at]);
    }
  }
  return (tokens) => tokens.map((token, at) => spellings.get(withNeighbours(tokens, at)) ?? token);
}

/** A changed line, with the file's own spelling of its unchanged start and end. */
function transferLine(oldLine: string, newLine: string, fileLine: string, respell: Respell): string {
  const before = tokenize(oldLine);
  const after = tokenize(newLine);
  const actual = tokenize(fileLine);
  const { head, tail } = countCommonEnds(before, after);

  const changedTokens = respell(after).slice(head, after.length - tail);
  let changed = changedTokens.join("");
  // Where the model kept the gap before its change, so does the file.
  const keepsGap = changed !== "" && readIndentation(after[head]) === readIndentation(before[head]);
  if (keepsGap) changed = readIndentation(actual[head]) + changed.replace(INDENT, "");

  return actual.slice(0, head).join("") + changed + actual.slice(actual.length - tail).join("");
}

/**
 * "a = 1" gives "a", " =", " 1" and "". The last token is always the white space at the end, empty or not, so two lines
 * that differ only in white space have equally many.
 */
function tokenize(line: string): string[] {
  const tokens: string[] = (line.match(TOKEN) ?? []).filter(Boolean);
  const last = tokens.at(-1);
  const endsInBlanks = last !== undefined && readIndentation(last) === last;
  return endsInBlanks ? tokens : [...tokens, ""];
}

function listMismatches(typed: string, actual: string): Mismatch[] {
  // Each function keeps only one aspect of a text.
  const aspects: [Mismatch, (text: string) => string][] = [
    ["indentation", (text) => text.match(/^[\t ]*(?=\S)/gm)?.join("\n") ?? ""],
    ["spaces", (text) => straightenQuotes(text).replace(/^[\t ]+(?=\S)/gm, "")],
    ["quotes", (text) => text.replace(BLANKS, "")],
  ];
  return aspects.filter(([, aspect]) => aspect(typed) !== aspect(actual)).map(([mismatch]) => mismatch);
}
