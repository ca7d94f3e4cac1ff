// The rules of the goal loop: when kcode verifies, when the model gets a repair, and when it all ends.
// `stepLoop` is pure; goal/drive.ts carries out its effects.

export interface GoalLoop {
  /** The goal command runs at the end of the model's current step, when the model stops, or not at all. */
  verify: "now" | "whenStopped" | "no";
  /** How many repairs this input has had. */
  repairs: number;
  /** A fingerprint of the change when the last repair was asked for. If it comes again, that repair changed nothing. */
  lastAttempt: string | undefined;
  /** What ends the execution after the model's current step. */
  ending: { type: "end" } | { type: "giveUp"; reason: string } | undefined;
}

export type LoopAction =
  /** The user typed a line. A retry goes on with the same work, and has its repairs anew. */
  | { type: "input"; retry: boolean }
  /** There is work to verify: the model changed an approved file, or a `/kd` command set it going. */
  | { type: "workBegun" }
  /** The model called `kd_advance` in execute or verify. */
  | { type: "verificationRequested" }
  | { type: "planDeclined" }
  | { type: "gaveUp"; reason: string }
  /** `canVerify` is false with no goal command, outside execute and verify, and while a question is open. */
  | { type: "stepEnded"; stopped: boolean; canVerify: boolean }
  /** A verification left nothing for the model to do. */
  | { type: "settled" }
  /** A verification found something for the model to mend. */
  | { type: "fellShort"; attempt: string; maxRepairs: number };

export type LoopEffect =
  | { type: "verify" }
  | { type: "repair"; number: number }
  | { type: "stopRepairing"; because: "limit" | "unchanged"; repairs: number }
  | { type: "giveUp"; reason: string }
  | { type: "end" };

export const IDLE_LOOP: GoalLoop = { verify: "no", repairs: 0, lastAttempt: undefined, ending: undefined };

export function stepGoalLoop(loop: GoalLoop, action: LoopAction): { loop: GoalLoop; effect?: LoopEffect } {
  switch (action.type) {
    case "input":
      return { loop: { ...IDLE_LOOP, verify: action.retry && loop.verify !== "no" ? "whenStopped" : "no" } };
    case "workBegun":
      return { loop: loop.verify === "no" ? { ...loop, verify: "whenStopped" } : loop };
    case "verificationRequested":
      return { loop: { ...loop, verify: "now" } };
    case "planDeclined":
      return { loop: { ...loop, ending: loop.ending ?? { type: "end" } } };
    case "gaveUp":
      return { loop: { ...loop, ending: { type: "giveUp", reason: action.reason } } };
    case "stepEnded":
      return endStep(loop, action);
    case "settled":
      return { loop: { ...loop, verify: "no" }, effect: { type: "end" } };
    case "fellShort":
      return seekRepair(loop, action);
  }
}

function endStep(loop: GoalLoop, { stopped, canVerify }: Extract<LoopAction, { type: "stepEnded" }>) {
  if (loop.ending) return { loop: { ...loop, verify: "no", ending: undefined } as const, effect: loop.ending };
  if (loop.verify === "no") return { loop };
  const waiting: GoalLoop = { ...loop, verify: "whenStopped" };
  const isDue = stopped || loop.verify === "now";
  return isDue && canVerify ? { loop: waiting, effect: { type: "verify" } as const } : { loop: waiting };
}

function seekRepair(loop: GoalLoop, { attempt, maxRepairs }: Extract<LoopAction, { type: "fellShort" }>) {
  const { repairs } = loop;
  if (attempt === loop.lastAttempt) {
    return { loop, effect: { type: "stopRepairing", because: "unchanged", repairs } as const };
  }
  if (repairs >= maxRepairs) return { loop, effect: { type: "stopRepairing", because: "limit", repairs } as const };
  const repairing: GoalLoop = { ...loop, verify: "whenStopped", repairs: repairs + 1, lastAttempt: attempt };
  return { loop: repairing, effect: { type: "repair", number: repairs + 1 } as const };
}
