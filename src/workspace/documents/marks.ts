// Text that a document's readers would not take as a live rule is kept, and marked as what it is.
export type Mark = "struck out" | "deleted" | "hidden";

export interface MarkedText {
  text: string;
  mark?: Mark;
}

/** `live [struck out: no longer] live`. Neighbours with the same mark share one pair of brackets. */
export function formatSpans(spans: readonly MarkedText[]): string {
  const merged: MarkedText[] = [];
  for (const span of spans.filter(({ text }) => text)) {
    const last = merged.at(-1);
    if (last && last.mark === span.mark) last.text += span.text;
    else merged.push({ ...span });
  }
  return merged.map(({ text, mark }) => (mark && text.trim() ? `[${mark}: ${text}]` : text)).join("");
}

/** The mark that all of the text has, if there is one. */
export function findCommonMark(spans: readonly MarkedText[]): Mark | undefined {
  const marks = new Set(spans.filter(({ text }) => text.trim()).map(({ mark }) => mark));
  return marks.size === 1 ? [...marks][0] : undefined;
}

/** A table's row on one line. A mark that all of its cells have stands once, before it. */
export function formatRow(cells: readonly MarkedText[][]): string {
  const mark = findCommonMark(cells.flat());
  const texts = cells.map((spans) => (mark ? spans.map(({ text }) => text).join("") : formatSpans(spans)));
  const row = texts.map((text) => text.trim().replace(/\r?\n/g, "<br>")).join(" | ");
  return mark ? `[${mark} row] ${row}` : row;
}
