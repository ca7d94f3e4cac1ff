import { FILE_HEADERS_ONLY, formatPatch, type StructuredPatchHunk, structuredPatch } from "diff";
import { countCommonEnds } from "./common-ends.ts";
import { countLineEnds } from "./lines.ts";
import { abridgeHunk, elideMiddle } from "./long-lines.ts";

/** The search for the shortest diff costs the square of this. */
const MAX_EDIT_LENGTH = 1000;

const CONTEXT = 3;

/** A unified diff of two texts with LF line ends. `before` is undefined for a new file. */
export function buildUnifiedDiff(path: string, before: string | undefined, after: string) {
  const { skipped, old, changed } = trimCommonEnds(before ?? "", after);
  const options = { context: CONTEXT, maxEditLength: MAX_EDIT_LENGTH };

  // The search gives up on a near-total rewrite, which is then shown as one hunk.
  const shortest = before === undefined ? undefined : structuredPatch("", "", old, changed, "", "", options);
  const hunks = (shortest?.hunks ?? [buildSingleHunk(splitIntoLines(old), splitIntoLines(changed))]).map((hunk) => ({
    ...hunk,
    lines: abridgeHunk(hunk.lines),
    oldStart: hunk.oldStart + skipped,
    newStart: hunk.newStart + skipped,
  }));

  const body = formatPatch(
    { oldFileName: "a", newFileName: "b", oldHeader: undefined, newHeader: undefined, hunks },
    FILE_HEADERS_ONLY,
  );
  const count = (sign: string) => hunks.flatMap(({ lines }) => lines).filter((line) => line[0] === sign).length;
  const header = `--- ${before === undefined ? "/dev/null" : `a/${path}`}\n+++ b/${path}\n`;
  const diff = header + body.slice(Math.max(0, body.indexOf("@@")));
  return { diff, hunks, added: count("+"), removed: count("-") };
}

/** Comparing lines takes many times their size in memory, so those far from any change are left out first. */
function trimCommonEnds(before: string, after: string) {
  const { head, tail } = countCommonEnds(before, after);

  // From the changed part, go out to the ends of its lines, and then by the lines of context.
  let start = head + 1;
  let end = before.length - tail;
  for (let line = 0; line <= CONTEXT; line++) {
    start = start > 1 ? before.lastIndexOf("\n", start - 2) + 1 : 0;
    end = before.indexOf("\n", end) + 1 || before.length;
  }
  const skipped = countLineEnds(before, 0, start);

  // A long line is abridged before it is compared, since each step of that would copy it.
  const lineStart = head > 0 ? before.lastIndexOf("\n", head - 1) + 1 : 0;
  const changeEnd = before.length - tail;
  const lineEnd = before.indexOf("\n", changeEnd) + 1 || before.length;
  const lead = before.slice(start, lineStart) + elideMiddle(before.slice(lineStart, head));
  const trail = elideMiddle(before.slice(changeEnd, lineEnd)) + before.slice(lineEnd, end);
  return {
    skipped,
    old: lead + before.slice(head, changeEnd) + trail,
    changed: lead + after.slice(head, after.length - tail) + trail,
  };
}

const splitIntoLines = (text: string) => (text ? text.replace(/\n$/, "").split("\n") : []);

/** Everything between the lines that the two share at their start and their end. */
function buildSingleHunk(before: string[], after: string[]): StructuredPatchHunk {
  const { head, tail } = countCommonEnds(before, after);
  const removed = before.slice(head, before.length - tail).map((line) => `-${line}`);
  const added = after.slice(head, after.length - tail).map((line) => `+${line}`);
  const start = head + 1;
  return {
    oldStart: start,
    oldLines: removed.length,
    newStart: start,
    newLines: added.length,
    lines: [...removed, ...added],
  };
}
