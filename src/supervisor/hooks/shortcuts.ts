// Two small files for each conversation, with which most hooks need neither the settings nor the database.
// The flag is there while advice may be waiting. The trail takes the steps that cannot be a finding, until a hook that
// does open the database moves them there. It holds hashes and no text, so nothing in it has to be masked.
import {
  appendFileSync,
  closeSync,
  constants,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
} from "node:fs";
import { join } from "node:path";
import { ifMissing } from "../../core/failure.ts";
import { sha256 } from "../../core/hash.ts";
import { parseJson } from "../../core/records.ts";
import { isRecord } from "../../core/schema.ts";
import type { StepOutcome } from "../detect/outcome.ts";

/** Room for about 150 steps. Every hook reads the whole trail. */
const LONGEST_TRAIL = 64 * 1024;

const locateFolder = (home: string) => join(home, "cache", "hooks");

export function openShortcuts(home: string, conversation: string) {
  const name = join(locateFolder(home), sha256(conversation).slice(0, 24));
  const [flag, trail] = [`${name}.advice`, `${name}.jsonl`];

  function append(path: string, text: string): void {
    mkdirSync(locateFolder(home), { recursive: true, mode: 0o700 });
    appendFileSync(path, text, { mode: 0o600 });
  }

  /** Undefined where there is no trail: only `startTrail` makes one. */
  function withTrail<T>(work: (descriptor: number) => T): T | undefined {
    let descriptor: number;
    try {
      descriptor = openSync(trail, constants.O_RDWR | constants.O_APPEND);
    } catch (error) {
      return ifMissing(error);
    }
    try {
      return work(descriptor);
    } finally {
      closeSync(descriptor);
    }
  }

  return {
    isFlagRaised: () => existsSync(flag),
    raiseFlag: () => append(flag, "\n"),
    lowerFlag: () => rmSync(flag, { force: true }),
    /** `results` are those of the steps that the database holds. */
    startTrail: (results: string[]) => append(trail, `${JSON.stringify(results)}\n`),
    /** False where the supervisor must see the step now: it failed, or it repeats an earlier one. */
    addToTrail(outcome: StepOutcome): boolean {
      const add = (descriptor: number) => {
        const earlier = readFileSync(descriptor, "utf8");
        if (earlier.length > LONGEST_TRAIL || earlier.includes(outcome.result)) return false;
        appendFileSync(descriptor, `${JSON.stringify(outcome)}\n`);
        return true;
      };
      return !outcome.failure && withTrail(add) === true;
    },
    /** Ends the trail, and gives its steps. */
    takeTrail(): StepOutcome[] {
      const text = withTrail((descriptor) => {
        rmSync(trail, { force: true });
        return readFileSync(descriptor, "utf8");
      });
      return (text?.split("\n").map(parseJson).filter(isRecord) ?? []) as unknown as StepOutcome[];
    },
  };
}

/** Removes, for all conversations, the files that were last written before this time. */
export function removeOldShortcuts(home: string, time: number): void {
  const folder = locateFolder(home);
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    const stats = statSync(join(folder, name), { throwIfNoEntry: false });
    if (stats && stats.mtimeMs < time) rmSync(join(folder, name), { force: true });
  }
}
