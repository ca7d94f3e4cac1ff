import { escapeControls } from "./escape.ts";
import { m } from "./messages.ts";
import type { Paint, Theme } from "./theme.ts";

/** One harmless, coloured line. Where it has to be wrapped, the rest hangs below `text`. */
export interface ScreenRow {
  mark: string;
  text: string;
  /** Cut off at the edge of the screen instead. */
  cut?: boolean;
}

export const noPaint: Paint = (text) => text;

/** Text with a one-cell mark before its first line. */
export const markRows = (mark: string, text: string, paint = noPaint): ScreenRow[] =>
  splitEscapedLines(text).map((line, index) => ({ mark: index ? "  " : `${mark} `, text: paint(line) }));

export const indentRows = (rows: readonly ScreenRow[]): ScreenRow[] =>
  rows.map((row) => ({ ...row, mark: `  ${row.mark}` }));

/** Cuts lines that nobody would read to their end, such as those of a minified file. */
export const shortenLongLines = (text: string): string =>
  text.replace(/^(.{1000}).+/gm, (_, start) => `${start.toWellFormed()}…`);

export const limitRows = (rows: ScreenRow[], limit: number, { t, muted }: Theme): ScreenRow[] =>
  rows.length <= limit + 1
    ? rows
    : [...rows.slice(0, limit), ...markRows("…", t(m.moreLines(rows.length - limit)), muted)];

/** The first lines of a text of any length, and how many more there are. */
export function drawFirstLines(
  mark: string,
  text: string,
  limit: number,
  paint: Paint,
  { t, muted }: Theme,
): ScreenRow[] {
  const more = countLines(text) - limit;
  const rows = markRows(mark, shortenLongLines(text.split("\n", more > 1 ? limit : limit + 1).join("\n")), paint);
  return more > 1 ? [...rows, ...markRows("…", t(m.moreLines(more)), muted)] : rows;
}

export function countLines(text: string): number {
  let count = 1;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

export const joinRows = (rows: readonly ScreenRow[]): string =>
  rows.map(({ mark, text }) => `${mark}${text}\n`).join("");

export const splitEscapedLines = (text: string): string[] => escapeControls(text).replace(/\n$/, "").split("\n");
