import type { Frame } from "./frame.ts";
import { copyShortened } from "./lines.ts";
import type { ProjectCode } from "./own-code.ts";
import type { Trace } from "./traces.ts";

/** One error, however often the log repeats it. */
export interface ErrorGroup {
  kind: Trace["kind"] | "compiler";
  rootCause: string;
  /** The exceptions around the root cause, the outermost first. */
  wrappers: string[];
  thrownAt?: string;
  firstOwnFrame?: string;
  /** The own frame's place in the project. */
  file?: string;
  line?: number;
  count: number;
  /** The lines of the log on which it was first and last seen. A compiler's message has neither. */
  firstSeen?: number;
  lastSeen?: number;
}

const MAX_GROUPS_OF_A_KIND = 500;
const MAX_WRAPPERS = 5;

/** Groups traces by their root cause, ids and numbers aside, and by where it was thrown. */
export function createTraceGrouper(code: ProjectCode) {
  // Kept apart, so that a flood of the platform's noise leaves room for an error in the user's code.
  const kinds = {
    own: new Map<string, ErrorGroup>(),
    exception: new Map<string, ErrorGroup>(),
    logged: new Map<string, ErrorGroup>(),
  };
  let ungrouped = 0;

  function findOwnFrame(frames: Frame[]): { frame?: Frame; file?: string } {
    let first: Frame | undefined;
    for (const frame of frames) {
      const owner = code.findOwner(frame);
      // A script has no file to find, yet is nearer the fault than whatever ran it.
      if (owner.file || (frame.runtime === "python" && owner.own)) return { frame, file: owner.file };
      if (owner.own) first ??= frame;
    }
    return { frame: first };
  }

  return {
    add({ kind, line, causes }: Trace) {
      // The deepest cause comes first. `concat` is several times as fast as `flatMap`, and this runs for every trace.
      const frames = ([] as Frame[]).concat(...causes.toReversed().map((cause) => cause.frames));
      const rootCause = causes.at(-1)?.text || frames[0]?.text;
      if (!rootCause) return;

      const { frame, file } = findOwnFrame(frames);
      const groups = kinds[frame ? "own" : kind];
      const key = [withoutIds(rootCause), frames[0]?.text, frame?.text].join("\n");
      const group = groups.get(key);
      if (group) {
        group.count++;
        // The traces of different threads need not end in the order in which they began.
        group.firstSeen = Math.min(group.firstSeen ?? line, line);
        group.lastSeen = Math.max(group.lastSeen ?? line, line);
        return;
      }
      if (groups.size === MAX_GROUPS_OF_A_KIND) {
        ungrouped++;
        return;
      }

      const wrappers = causes.slice(0, -1).slice(0, MAX_WRAPPERS);
      groups.set(copyShortened(key, Infinity), {
        kind,
        rootCause: copyShortened(rootCause),
        wrappers: wrappers.map(({ text }) => copyShortened(text, 200)),
        thrownAt: frames[0] && copyShortened(frames[0].text),
        firstOwnFrame: frame && copyShortened(frame.text),
        file,
        line: file ? frame?.line : undefined,
        count: 1,
        firstSeen: line,
        lastSeen: line,
      });
    },
    end() {
      const groups = Object.values(kinds).flatMap((ofKind) => [...ofKind.values()]);
      return { groups: groups.sort((a, b) => (a.firstSeen ?? 0) - (b.firstSeen ?? 0)), ungrouped };
    },
  };
}

/** A hexadecimal id, or a number. One or two digits at the end of a name, as in `demo_qty2`, are part of the name. */
const ID_OR_NUMBER = /\b[\da-f][\da-f-]{7,}\b|\d{3,}|\b\d+/gi;

/** "Bill XS001234 has 2 rows" becomes "Bill XS# has # rows". */
function withoutIds(message: string): string {
  const [firstLine = ""] = message.split("\n", 1);
  return firstLine.slice(0, 300).replace(ID_OR_NUMBER, "#");
}
