import type { Settings } from "../../core/settings/schema.ts";
import { SUPERVISOR_DEFAULTS } from "../../core/settings/supervisor.ts";
import type { Happening } from "../happening.ts";
import { doubtIn } from "./doubt.ts";
import { readOutcome, type StepOutcome } from "./outcome.ts";
import { type LoopRule, remember } from "./rule.ts";
import { LOOP_RULES } from "./rules/index.ts";

/** The repeats between the last warning and the stop. */
const GRACE = 2;

export interface Loop {
  rule: LoopRule;
  /** The same for every repeat of one loop. */
  key: string;
  repeats: number;
  /** The failure that repeats, if there is one. */
  signature?: string;
}

export interface LoopAlarm extends Loop {
  response: "advise" | "warn" | "stop";
  /** It is one call with one result over and over, and no file has changed. That needs no second opinion. */
  isExact: boolean;
}

export type Detection =
  | { kind: "doubt"; sentence: string }
  /** `pitfall` where the same failure was solved earlier. */
  | { kind: "failure" | "pitfall"; signature: string }
  | ({ kind: "loop" } & LoopAlarm)
  /** A known loop has gone round again. Only its count is news. */
  | ({ kind: "repeat" } & Loop);

/** A happening with the outcome that an earlier process worked out, which spares reading its output again. */
export type Digested = Happening & { outcome?: StepOutcome };

/** Model-free, and a pure function of what it has seen: showing it the same happenings again rebuilds its state. */
export function createDetector(settings: NonNullable<Settings["supervisor"]>["loops"] = {}) {
  const { enabled = true, repeats: adviseAt, stopAfter } = { ...SUPERVISOR_DEFAULTS, ...settings };
  const patience = Math.max(GRACE, stopAfter - adviseAt);
  const counters = enabled ? LOOP_RULES.map((rule) => ({ rule, counter: rule.createCounter() })) : [];
  /** For each loop that was advised in this turn, at which repeat. */
  const advised = new Map<string, number>();
  const announced = new Map<string, true>();
  /** How often each call has given each result since a file last changed. */
  const exactRepeats = new Map<string, number>();
  const lastFailures = new Map<string, string>();
  const solved = new Map<string, true>();
  let lastAlarm: { step: number; response: string } | undefined;
  let lastAttempt: StepOutcome | undefined;
  let step = -1;

  function detectFailure({ failure, call, tool, looks, waits }: StepOutcome): Detection[] {
    const before = lastFailures.get(call);
    if (!failure) {
      if (before) remember(solved, before, true);
      lastFailures.delete(call);
      return [];
    }
    // A search that finds nothing has not failed.
    if (tool === "read" || (looks && failure.silent)) return [];
    const { signature, silent } = failure;
    if (tool === "bash" && !waits && !silent) remember(lastFailures, call, signature);
    return [{ kind: solved.delete(signature) ? "pitfall" : "failure", signature }];
  }

  function countExactRepeats({ changes, call, failure, result }: StepOutcome): number {
    if (changes) exactRepeats.clear();
    const key = failure ? call + failure.signature : result;
    const count = (exactRepeats.get(key) ?? 0) + 1;
    remember(exactRepeats, key, count);
    return count;
  }

  /**
   * `ignored` counts the repeats since the advice. By default the 3rd repeat is advised and the 6th warned. The 8th is
   * stopped if the last six were exact; a model that keeps trying other edits is only warned again at every 5th.
   */
  function chooseResponse(rule: LoopRule, ignored: number, exact: number): LoopAlarm["response"] | undefined {
    if (ignored === 0) return "advise";
    if (rule.advisesOnce) return undefined;
    if (ignored >= patience && exact > patience) return "stop";
    return ignored % patience === patience - GRACE ? "warn" : undefined;
  }

  function detectLoop(outcome: StepOutcome): Detection[] {
    const exact = countExactRepeats(outcome);
    const counts = counters.map(({ rule, counter }) => ({ rule, ...counter.see(outcome, step) }));
    const { rule, key, repeats } = counts.find((count) => (count.repeats ?? 0) >= adviseAt) ?? {};
    if (!rule || !key || !repeats) return [];
    const loop = { rule, key, repeats, signature: outcome.failure?.signature };
    // A count that has started again belongs to a new loop, which gets advice of its own.
    const first = Math.min(advised.get(key) ?? repeats, repeats);
    remember(advised, key, first);
    const response = chooseResponse(rule, repeats - first, exact);
    // Each call of a cycle reaches the same count in turn, and one word for the lap is enough.
    const isSameLap = lastAlarm?.step === step - 1 && lastAlarm.response === response && response !== "stop";
    if (response) lastAlarm = { step, response };
    if (!response || isSameLap) return announced.has(key) ? [{ kind: "repeat", ...loop }] : [];
    remember(announced, key, true);
    return [{ kind: "loop", ...loop, response, isExact: exact >= adviseAt }];
  }

  return {
    /** The last step's number, counted from 0. */
    step: () => Math.max(0, step),
    /** The last step that failed or did more than look. Advice on any failure but this one's may be out of date. */
    lastAttempt: () => lastAttempt,
    see(happening: Digested): Detection[] {
      if (happening.type === "step") {
        step++;
        const outcome = happening.outcome ?? readOutcome(happening.step);
        const detections = [...detectFailure(outcome), ...detectLoop(outcome)];
        if (!outcome.looks || detections.length > 0) lastAttempt = outcome;
        return detections;
      }
      if (happening.type === "user") {
        advised.clear();
        lastAlarm = undefined;
        for (const { counter } of counters) counter.userSpoke();
      }
      const sentence = happening.type === "answer" && doubtIn(happening.text);
      return sentence ? [{ kind: "doubt", sentence }] : [];
    },
  };
}
