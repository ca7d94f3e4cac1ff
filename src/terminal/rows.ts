import { escapeControls } from "./escape.ts";
import { m } from "./messages.ts";
import type { Paint, Theme } from "./theme.ts";

/** One line for the screen, escaped and coloured. Where it has to be wrapped, the rest hangs below `text`. */
export interface ScreenRow {
  mark: string;
  text: string;
  /** It is cut off at the edge of the screen, and not wrapped. */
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

/** Keeps the first rows, and says how many more there are. One more is shown, since saying so would take a row too. */
export function limitRows(rows: ScreenRow[], limit: number, theme: Theme): ScreenRow[] {
  const more = rows.length - limit;
  return more > 1 ? [...rows.slice(0, limit), ...drawMoreLines(more, theme)] : rows;
}

/** The same for a text, which may be too long to turn all of it into rows. */
export function drawFirstLines(mark: string, text: string, limit: number, paint: Paint, theme: Theme): ScreenRow[] {
  const more = countLines(text) - limit;
  const shown = more > 1 ? text.split("\n", limit).join("\n") : text;
  const rows = markRows(mark, shortenLongLines(shown), paint);
  return more > 1 ? [...rows, ...drawMoreLines(more, theme)] : rows;
}

const drawMoreLines = (count: number, { t, muted }: Theme) => markRows("…", t(m.moreLines(count)), muted);

export function countLines(text: string): number {
  let count = 1;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

export const joinRows = (rows: readonly ScreenRow[]): string =>
  rows.map(({ mark, text }) => `${mark}${text}\n`).join("");

export const splitEscapedLines = (text: string): string[] => escapeControls(text).replace(/\n$/, "").split("\n");
