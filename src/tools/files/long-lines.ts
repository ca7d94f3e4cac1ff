// A minified script or a form's XML is one line of many megabytes. A diff shows such a line only round its changes.
import { describeOmission, shortenMiddle, shortenWithCount } from "../../core/shorten.ts";

/** Characters shown on each side of a change. */
const MARGIN = 1000;
const PROBE_CHARS = 100;
/** How much longer a change may make a line, for the two to be lined up again after it. */
const REACH = 20_000;

/** The lines of a hunk, without the long stretches that did not change. Every changed character stays. */
export function abridgeHunk(lines: readonly string[]): string[] {
  const abridged = lines.map((line) => (line[0] === " " ? shortenWithCount(line, 2 * MARGIN) : line));

  // Each long added line is compared with the first long removed line of its change that has no partner yet.
  let removed: number[] = [];
  for (const [index, line] of lines.entries()) {
    if (line[0] === " ") removed = [];
    if (line[0] === "-" && line.length > 2 * MARGIN) removed.push(index);
    const partner = line[0] === "+" && line.length > 2 * MARGIN ? removed.shift() : undefined;
    if (partner === undefined) continue;

    const [before, after] = abridgePair((lines[partner] ?? "").slice(1), line.slice(1));
    abridged[partner] = `-${before}`;
    abridged[index] = `+${after}`;
  }
  return abridged;
}

/** Walks two versions of a line side by side. It shortens each stretch that they share, and keeps what differs. */
function abridgePair(before: string, after: string): [string, string] {
  let sameAtEnd = 0;
  while (sameAtEnd < before.length && before.at(-1 - sameAtEnd) === after.at(-1 - sameAtEnd)) sameAtEnd++;

  let shownBefore = "";
  let shownAfter = "";
  let oldAt = 0;
  let newAt = 0;
  while (oldAt < before.length || newAt < after.length) {
    let same = 0;
    while (oldAt + same < before.length && before.charCodeAt(oldAt + same) === after.charCodeAt(newAt + same)) same++;
    const common = elideMiddle(before.slice(oldAt, oldAt + same));

    const [oldEnd, newEnd] = lineUpAgain(before, after, oldAt + same, newAt + same, sameAtEnd);
    shownBefore += common + before.slice(oldAt + same, oldEnd);
    shownAfter += common + after.slice(newAt + same, newEnd);
    oldAt = oldEnd;
    newAt = newEnd;
  }
  return [shownBefore, shownAfter];
}

/** Offsets past a difference from which the two texts agree again, or else their ends. */
function lineUpAgain(before: string, after: string, oldAt: number, newAt: number, sameAtEnd: number): [number, number] {
  // After the last change, the rest of one is the end of the other.
  const rest = Math.min(before.length - oldAt, after.length - newAt, sameAtEnd);
  if (before.length - rest - oldAt < MARGIN && rest > 0) return [before.length - rest, after.length - rest];

  // Otherwise take a short piece of the old text from ever further on, until the new text has it too.
  for (let skipped = PROBE_CHARS; oldAt + skipped + PROBE_CHARS <= before.length; skipped *= 2) {
    const probe = before.slice(oldAt + skipped, oldAt + skipped + PROBE_CHARS);
    const found = after.slice(newAt, newAt + skipped + REACH).indexOf(probe);
    if (found >= 0) return [oldAt + skipped, newAt + found];
  }
  return [before.length, after.length];
}

export function elideMiddle(text: string): string {
  if (text.length <= 3 * MARGIN) return text;
  return shortenMiddle(text, MARGIN, MARGIN, describeOmission);
}
