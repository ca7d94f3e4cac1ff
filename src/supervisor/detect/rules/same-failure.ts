import { say } from "../../../core/language.ts";
import type { StepOutcome } from "../outcome.ts";
import type { LoopRule, RepeatCounter } from "../rule.ts";

/** A failure that has not shown for this many steps is over. */
const MEMORY = 40;
/** After this many, the same words from another call are another failure. */
const SAME_EFFORT = 15;

interface Unsolved {
  repeats: number;
  lastSeen: number;
  /** The tool that refused the call. A program's failure has none. */
  refusedBy?: StepOutcome["tool"];
  /** It was last seen in a mere rerun that the user asked for. */
  rerun: boolean;
  context: string;
  /** The last few calls that showed it. One of them succeeding solves it. */
  calls: string[];
  /** What the agent has done since. */
  since: Partial<Record<"changed" | "undone" | "waited" | "asked" | "printed" | "corrected", boolean>>;
}

/** The same failure comes back, whatever was tried in between and whichever call shows it. */
export const sameFailure: LoopRule = {
  describe: (repeats) =>
    say(`陷入循环：同一个错误已出现 ${repeats} 次。`, `A loop: the same failure has appeared ${repeats} times.`),
  advise: (repeats) =>
    `You are in a loop: the same failure has now appeared ${repeats} times, so nothing you tried has reached its cause. Do not try another variation of the last attempt. Read the error again, name the assumption that all your attempts shared, and check it against the source, the docs or a small experiment. Then take a different approach.`,
  createCounter,
};

function createCounter(): RepeatCounter {
  const unsolved = new Map<string, Unsolved>();

  function note(outcome: StepOutcome, step: number) {
    for (const [signature, { calls, lastSeen, refusedBy, since }] of unsolved) {
      const again = calls.includes(outcome.call);
      if ((again && !outcome.failure) || step - lastSeen > MEMORY) unsolved.delete(signature);
      since.changed ||= outcome.changes && !again;
      if (outcome.changes && !again) since.undone = outcome.undoes;
      since.waited ||= outcome.waits;
      since.printed ||= outcome.prints && outcome.changes && !again;
      since.corrected ||= !outcome.failure && corrects(outcome, refusedBy);
    }
  }

  return {
    // "It is still broken" goes on with the same effort, but a mere rerun that the user asks for is not the agent's.
    userSpoke() {
      for (const { since } of unsolved.values()) since.asked = true;
    },
    see(outcome, step) {
      note(outcome, step);
      const { failure, call, tool, runs } = outcome;
      if (!failure) return undefined;
      const { signature, context } = failure;
      const found = unsolved.get(signature);
      const unrelated =
        found &&
        !found.calls.includes(call) &&
        ((found.since.corrected && found.refusedBy === tool) || step - found.lastSeen > SAME_EFFORT);
      const before = unrelated ? undefined : found;
      const { changed, undone, waited, asked, printed } = before?.since ?? {};
      const polling = waited && !changed;
      const rerun = Boolean(asked && !changed && !waited);
      const debugging = printed && before?.calls.includes(call) && context !== before.context;
      const counts = !polling && !rerun && !debugging && !undone;
      // The rerun counts after all once the agent goes on repeating it unasked.
      const repeats = (before?.repeats ?? 0) + (counts ? 1 + Number(before?.rerun ?? false) : 0);
      const calls = [...(before?.calls.slice(-4) ?? []), call];
      unsolved.set(signature, {
        repeats,
        lastSeen: step,
        refusedBy: runs ? undefined : tool,
        rerun,
        context,
        calls,
        since: {},
      });
      return counts ? { key: signature, repeats } : undefined;
    },
  };
}

/** A refused edit or a malformed call is a slip where the next one works. A failing command is not mended so easily. */
function corrects(worked: StepOutcome, refused: Unsolved["refusedBy"]): boolean {
  if (refused === "edit" || refused === "write") return worked.changes;
  return refused !== undefined;
}
