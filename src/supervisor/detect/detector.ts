// Finds failures, doubt and loops in one conversation, with no model.
import type { Settings } from "../../core/settings/schema.ts";
import type { SupervisedEvent } from "../event.ts";
import { findDoubt } from "./doubt.ts";
import { createLoopDetector, type LoopDetection } from "./loops.ts";
import { readOutcome } from "./outcome.ts";
import { remember, type StepOutcome } from "./rule.ts";

export interface FailureDetection {
  /** `pitfall` where the same failure was solved earlier. */
  kind: "failure" | "pitfall";
  signature: string;
}

export type StepDetection = FailureDetection | LoopDetection;

export type Detection = { kind: "doubt"; sentence: string } | StepDetection;

/** An event with the outcome that an earlier process worked out, which spares reading its output again. */
export type AnalysedEvent = SupervisedEvent & { outcome?: StepOutcome };

export type Detector = ReturnType<typeof createDetector>;

/** Its state depends only on what it has seen, so showing it the same events again rebuilds it. */
export function createDetector(settings: NonNullable<Settings["supervisor"]>["loops"] = {}) {
  const loops = createLoopDetector(settings);
  /** The signature of each command's latest failure, by the call. */
  const lastFailures = new Map<string, string>();
  const solvedSignatures = new Map<string, true>();
  let lastAttempt: StepOutcome | undefined;
  let step = -1;

  function detectFailure({ failure, call, tool, looks, waits }: StepOutcome): FailureDetection[] {
    if (!failure) {
      const solved = lastFailures.get(call);
      if (solved) remember(solvedSignatures, solved, true);
      lastFailures.delete(call);
      return [];
    }

    // A search that finds nothing has not failed.
    const { signature, silent } = failure;
    if (tool === "read" || (looks && silent)) return [];

    if (tool === "bash" && !waits && !silent) remember(lastFailures, call, signature);
    const wasSolved = solvedSignatures.delete(signature);
    return [{ kind: wasSolved ? "pitfall" : "failure", signature }];
  }

  function seeStep(outcome: StepOutcome): Detection[] {
    step++;
    const detections = [...detectFailure(outcome), ...loops.see(outcome, step)];
    const hasFinding = detections.some(({ kind }) => kind !== "suspicion");
    if (!outcome.looks || hasFinding) lastAttempt = outcome;
    return detections;
  }

  return {
    /** The last step's number, counted from 0. */
    step: () => Math.max(0, step),
    /** The last step that failed or did more than look. Advice on any failure but this one's may be out of date. */
    lastAttempt: () => lastAttempt,
    see(event: AnalysedEvent): Detection[] {
      if (event.type === "step") return seeStep(event.outcome ?? readOutcome(event.step));
      if (event.type === "user") loops.seeUserMessage();
      if (event.type !== "answer") return [];
      const sentence = findDoubt(event.text);
      return sentence ? [{ kind: "doubt", sentence }] : [];
    },
  };
}
