import { shortenWithCount } from "../../core/shorten.ts";
import { normalizeSpacing } from "./near-miss.ts";

const MAX_SHOWN_LINES = 30;
const MAX_LINE_CHARS = 2000;
const SHOWN_LINE_CHARS = 400;
/** The share of the wanted text that the nearest lines must have, to be worth showing. */
const LEAST_LIKENESS = 0.4;
/** What a piece that is not in the wanted text costs, so that of two lines that hold it the shorter wins. */
const EXTRA_TRIGRAM_COST = 0.1;

/** Overlapping runs of three characters, which serve Chinese as well as code. */
function listTrigrams(line: string): Set<string> {
  const folded = ` ${normalizeSpacing(line).toLowerCase()} `;
  return new Set(Array.from({ length: folded.length - 2 }, (_, at) => folded.slice(at, at + 3)));
}

/** The lines of a text that are most like `wanted`, with the number of the first. Undefined where none is near. */
export function findNearestText(text: string, wanted: string): { line: number; text: string } | undefined {
  const wantedLines = wanted.trim().split("\n");
  const pieces = wantedLines.flatMap((line) => [...listTrigrams(line)]);
  const known = new Set(pieces);

  const lines = text.split("\n");
  const scores = lines.map((line) => {
    const own = line.length > MAX_LINE_CHARS ? [] : [...listTrigrams(line)];
    const shared = own.filter((piece) => known.has(piece)).length;
    return shared - EXTRA_TRIGRAM_COST * (own.length - shared);
  });

  // Slide a window with as many lines as `wanted` has over the scores, and keep the best.
  let best = { start: 0, score: 0 };
  let score = 0;
  for (const [index, added] of scores.entries()) {
    score += added - (scores[index - wantedLines.length] ?? 0);
    if (score > best.score) best = { start: Math.max(0, index - wantedLines.length + 1), score };
  }
  if (best.score <= LEAST_LIKENESS * pieces.length) return undefined;

  const shown = lines.slice(best.start, best.start + Math.min(wantedLines.length, MAX_SHOWN_LINES));
  return { line: best.start + 1, text: shown.map((line) => shortenWithCount(line, SHOWN_LINE_CHARS)).join("\n") };
}
