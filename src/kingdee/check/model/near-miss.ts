import { distance } from "fastest-levenshtein";
import { findNearest } from "../../../core/nearest.ts";

/**
 * The known name that another differs from by no more than a slip of the hand: its case, one letter, or in a long
 * name two. Where the list of names is incomplete, only such a slip is worth a warning.
 */
export function findNearMiss(name: string, known: Iterable<string>): string | undefined {
  const [closest] = findNearest(name, known, 1);
  if (!closest) return undefined;

  const [wrong, right] = [name.toLowerCase(), closest.toLowerCase()];
  // A getter and its setter are two members, not two spellings.
  if (/^[gs]et/.test(wrong) && wrong !== right && wrong.slice(1) === right.slice(1)) return undefined;

  const edits = distance(wrong, right);
  const isSwap = edits === 2 && [...wrong].sort().join() === [...right].sort().join();
  const slips = isSwap ? 1 : edits;
  return slips <= countAllowedSlips(name) ? closest : undefined;
}

function countAllowedSlips({ length }: string): number {
  if (length >= 10) return 2;
  return length >= 4 ? 1 : 0;
}
