import { distance } from "fastest-levenshtein";

/** The known names that a wrong one was probably meant to be, best first. */
export function findNearest(wrong: string, known: Iterable<string>, most = 3): string[] {
  const wanted = wrong.toLowerCase();
  const allowed = Math.max(2, Math.floor(wanted.length / 3));
  return [...new Set(known)]
    .filter((name) => Math.abs(name.length - wanted.length) <= allowed)
    .map((name) => ({ name, edits: distance(wanted, name.toLowerCase()) }))
    .filter(({ edits }) => edits <= allowed)
    .sort((a, b) => a.edits - b.edits)
    .slice(0, most)
    .map(({ name }) => name);
}
