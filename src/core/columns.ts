import { eastAsianWidth } from "get-east-asian-width";

/**
 * Pads the cells of a column to the widest of them, or to `maxWidth` where one is wider still. A Chinese character
 * takes two places in a terminal, so `alignColumn(["单据", "id"])` is ["单据", "id  "].
 */
export function alignColumn(cells: readonly string[], maxWidth = Number.POSITIVE_INFINITY): string[] {
  const width = Math.min(maxWidth, Math.max(...cells.map(measureWidth)));
  return cells.map((cell) => cell + " ".repeat(Math.max(0, width - measureWidth(cell))));
}

function measureWidth(text: string): number {
  let width = 0;
  for (const character of text) width += eastAsianWidth(character.codePointAt(0) ?? 0);
  return width;
}
