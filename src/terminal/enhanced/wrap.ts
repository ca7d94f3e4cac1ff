import { truncateToWidth, visibleWidth, wrapTextWithAnsi } from "@earendil-works/pi-tui/dist/utils.js";
import type { ScreenRow } from "../rows.ts";

/** Rows as lines of the screen, with each row's later lines hanging below its text. */
export const wrapRows = (rows: readonly ScreenRow[], width: number): string[] =>
  rows.flatMap((row) => {
    if (row.cut) return fitToWidth(row.mark + row.text.replaceAll("\t", "    "), width);

    const isMarkTooWide = visibleWidth(row.mark) > width / 2;
    const { mark, text } = isMarkTooWide ? { mark: "", text: row.mark + row.text } : row;
    const indent = visibleWidth(mark);
    const lines = wrapTextWithAnsi(text.replaceAll("\t", "    "), Math.max(2, width - indent));
    return lines.map((line, index) => (index ? " ".repeat(indent) : mark) + line);
  });

export const fitToWidth = (line: string, width: number): string =>
  visibleWidth(line) > width ? truncateToWidth(line, width, "…") : line;
