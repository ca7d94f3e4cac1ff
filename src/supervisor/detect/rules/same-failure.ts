import { say } from "../../../core/language.ts";
import type { LoopRule, RepeatCounter, StepOutcome } from "../rule.ts";

/** A failure that has not shown for this many steps is over. */
const FORGOTTEN_AFTER = 40;

/** After this many steps, the same words from another call are another failure. */
const LONGEST_GAP = 15;

interface UnsolvedFailure {
  repeats: number;
  lastSeen: number;
  /** The tool that refused the call. A program's failure has none. */
  refusedBy?: StepOutcome["tool"];
  /** It was last seen in a mere rerun that the user asked for. */
  wasRequested: boolean;
  context: string;
  /** The last few calls that showed it. It is solved once one of them succeeds. */
  calls: string[];
  /** What has happened since it was last seen. */
  since: {
    changed?: boolean;
    /** The latest change took earlier ones back. */
    undone?: boolean;
    addedPrints?: boolean;
    waited?: boolean;
    correctedSlip?: boolean;
    userSpoke?: boolean;
  };
}

/** The same failure comes back, whatever was tried in between and whichever call shows it. */
export const sameFailure: LoopRule = {
  name: "same-failure",
  describe: (repeats) =>
    say(`陷入循环：同一个错误已出现 ${repeats} 次。`, `A loop: the same failure has appeared ${repeats} times.`),
  advise: (repeats) =>
    `You are in a loop: the same failure has now appeared ${repeats} times, so nothing you tried has reached its cause. Do not try another variation of the last attempt. Read the error again, name the assumption that all your attempts shared, and check it against the source, the docs or a small experiment. Then take a different approach.`,
  createCounter,
};

function createCounter(): RepeatCounter {
  const unsolved = new Map<string, UnsolvedFailure>();

  return {
    // "It is still broken" goes on with the same effort, so the counts stay.
    seeUserMessage() {
      for (const { since } of unsolved.values()) since.userSpoke = true;
    },
    see(outcome, step) {
      for (const [signature, earlier] of unsolved) {
        const isSolved = earlier.calls.includes(outcome.call) && !outcome.failure;
        if (isSolved || step - earlier.lastSeen > FORGOTTEN_AFTER) unsolved.delete(signature);
        else noteActivity(earlier, outcome);
      }

      const { failure, call, tool, runs } = outcome;
      if (!failure) return undefined;

      const found = unsolved.get(failure.signature);
      const earlier = found && isSameEffort(found, outcome, step) ? found : undefined;
      const excuse = earlier && findExcuse(earlier, outcome);

      let repeats = earlier?.repeats ?? 0;
      // A rerun that the user asked for counts after all once the agent goes on repeating it unasked.
      if (!excuse) repeats += earlier?.wasRequested ? 2 : 1;

      unsolved.set(failure.signature, {
        repeats,
        lastSeen: step,
        refusedBy: runs ? undefined : tool,
        wasRequested: excuse === "requested",
        context: failure.context,
        calls: [...(earlier?.calls.slice(-4) ?? []), call],
        since: {},
      });
      return excuse ? undefined : { key: failure.signature, repeats };
    },
  };
}

function noteActivity({ since, calls, refusedBy }: UnsolvedFailure, outcome: StepOutcome): void {
  if (outcome.changes && !calls.includes(outcome.call)) {
    since.changed = true;
    since.undone = outcome.undoes;
    since.addedPrints ||= outcome.prints;
  }
  since.waited ||= outcome.waits;
  since.correctedSlip ||= correctsSlip(outcome, refusedBy);
}

/** A refused edit or a malformed call is a slip where the next one works. A failing command is not mended so easily. */
function correctsSlip(outcome: StepOutcome, refusedBy: UnsolvedFailure["refusedBy"]): boolean {
  if (outcome.failure || refusedBy === undefined) return false;
  const wasEdit = refusedBy === "edit" || refusedBy === "write";
  return wasEdit ? outcome.changes : true;
}

/** The same words from another call are a new failure where they come much later, or after the slip was corrected. */
function isSameEffort(earlier: UnsolvedFailure, { call, tool }: StepOutcome, step: number): boolean {
  if (earlier.calls.includes(call)) return true;
  const isNewSlip = earlier.since.correctedSlip && earlier.refusedBy === tool;
  return !isNewSlip && step - earlier.lastSeen <= LONGEST_GAP;
}

/** Why meeting the failure again was no failed attempt, if there is such a reason. */
function findExcuse({ since, calls, context }: UnsolvedFailure, { call, failure }: StepOutcome) {
  if (!since.changed && since.waited) return "polling";
  if (!since.changed && since.userSpoke) return "requested";
  if (since.undone) return "comparing with the old code";
  if (since.addedPrints && calls.includes(call) && failure?.context !== context) return "debugging";
  return undefined;
}
