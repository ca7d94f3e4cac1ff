// Runs the loop rules, and decides what their counts lead to: advice, a warning, a stop, or a question for the side model.
import type { Settings } from "../../core/settings/schema.ts";
import { SUPERVISOR_DEFAULTS } from "../../core/settings/supervisor.ts";
import { type LoopRule, type RepeatCount, remember, type StepOutcome } from "./rule.ts";
import { LOOP_RULES } from "./rules/index.ts";

const REPEATS_FROM_WARNING_TO_STOP = 2;

/** How many steps back a loop's earlier rounds are looked for. */
const HISTORY_LENGTH = 60;

/** Each suspicion costs a request, so they come ever further apart: 2 steps, then 3, 5, 8 and so on up to 40. */
const SUSPICION_GAP = { first: 2, growth: 1.5, longest: 40 };

export interface Loop extends RepeatCount {
  rule: LoopRule;
  /** The failure that repeats, if there is one. */
  signature?: string;
  /** The steps that the rule took for the same, as distances from the latest one: `[4, 2, 0]`. */
  stepsAgo: number[];
}

export interface LoopAlarm extends Loop {
  kind: "loop";
  response: "advise" | "warn" | "stop";
  /** It is one call with one result over and over, and no file has changed. That needs no second opinion. */
  isExact: boolean;
}

/** It may be a loop. Only a side model's yes makes it one. */
export interface LoopSuspicion extends Loop {
  kind: "suspicion";
  /** The keys under which its steps may have been reported already. */
  relatedKeys: string[];
}

/** A `repeat` says that a known loop has gone round again. Only its count is news. */
export type LoopDetection = LoopAlarm | LoopSuspicion | (Loop & { kind: "repeat" });

export function createLoopDetector(settings: NonNullable<Settings["supervisor"]>["loops"] = {}) {
  const { enabled = true, repeats: adviseAt, stopAfter } = { ...SUPERVISOR_DEFAULTS, ...settings };
  const repeatsFromAdviceToStop = Math.max(REPEATS_FROM_WARNING_TO_STOP, stopAfter - adviseAt);
  const counters = enabled ? LOOP_RULES.map((rule) => ({ rule, counter: rule.createCounter() })) : [];

  /** The latest steps, oldest first. */
  const history: StepOutcome[] = [];
  /** For each loop that was advised in this turn, at which repeat. */
  const advisedAt = new Map<string, number>();
  const reportedKeys = new Map<string, true>();
  /** How often each call has given each result since a file last changed. */
  const exactRepeats = new Map<string, number>();
  let lastAlarm: { step: number; response: LoopAlarm["response"] } | undefined;
  let nextSuspicionStep = 0;
  let suspicionGap = SUSPICION_GAP.first;

  function countExactRepeats({ changes, call, failure, result }: StepOutcome): number {
    if (changes) exactRepeats.clear();
    const key = failure ? call + failure.signature : result;
    const count = (exactRepeats.get(key) ?? 0) + 1;
    remember(exactRepeats, key, count);
    return count;
  }

  /** Every counter sees every step. The loop is that of the first rule whose count is high enough. */
  function findLoop(outcome: StepOutcome, step: number): Loop | undefined {
    let loop: Loop | undefined;
    for (const { rule, counter } of counters) {
      const count = counter.see(outcome, step, getClues(outcome, rule));
      if (loop || !count || count.repeats < adviseAt) continue;
      const stepsAgo = history.flatMap((earlier, index) =>
        hasKey(earlier, rule, count.key) ? [history.length - 1 - index] : [],
      );
      loop = { rule, ...count, signature: outcome.failure?.signature, stepsAgo };
    }
    return loop;
  }

  /**
   * By default the 3rd repeat is advised and the 6th warned. The 8th is stopped if the last six were exact.
   * A model that keeps trying other edits is only warned again at every 5th.
   */
  function chooseResponse({ rule, key, repeats }: Loop, exactCount: number): LoopAlarm["response"] | undefined {
    // A count that has started again belongs to a new loop, which gets advice of its own.
    const firstAdvice = Math.min(advisedAt.get(key) ?? repeats, repeats);
    remember(advisedAt, key, firstAdvice);

    const sinceAdvice = repeats - firstAdvice;
    if (sinceAdvice === 0) return "advise";
    if (rule.advisesOnce) return undefined;
    if (sinceAdvice >= repeatsFromAdviceToStop && exactCount > repeatsFromAdviceToStop) return "stop";
    const isWarningDue = (sinceAdvice + REPEATS_FROM_WARNING_TO_STOP) % repeatsFromAdviceToStop === 0;
    return isWarningDue ? "warn" : undefined;
  }

  function raiseAlarm(loop: Loop, step: number, exactCount: number): LoopAlarm | undefined {
    const response = chooseResponse(loop, exactCount);
    if (!response) return undefined;

    // Each call of a cycle reaches the same count in turn, and one alarm for the whole round is enough.
    const isSameRound = lastAlarm?.step === step - 1 && lastAlarm.response === response && response !== "stop";
    lastAlarm = { step, response };
    nextSuspicionStep = step + suspicionGap;
    if (isSameRound) return undefined;

    remember(reportedKeys, loop.key, true);
    return { kind: "loop", ...loop, response, isExact: exactCount >= adviseAt };
  }

  function raiseSuspicion(loop: Loop, step: number): LoopSuspicion[] {
    if (step < nextSuspicionStep) return [];
    nextSuspicionStep = step + suspicionGap;
    suspicionGap = Math.min(Math.ceil(suspicionGap * SUSPICION_GAP.growth), SUSPICION_GAP.longest);

    // It takes the key that a stricter rule would give its last step, so that the two report one loop.
    const stepKeys = history.filter((earlier) => hasKey(earlier, loop.rule, loop.key)).map(getMainKey);
    const key = loop.rule.needsConfirmation ? (stepKeys.at(-1) ?? loop.key) : loop.key;
    return [{ kind: "suspicion", ...loop, key, relatedKeys: [key, ...stepKeys] }];
  }

  return {
    see(outcome: StepOutcome, step: number): LoopDetection[] {
      history.push(outcome);
      if (history.length > HISTORY_LENGTH) history.shift();
      const exactCount = countExactRepeats(outcome);

      const loop = findLoop(outcome, step);
      if (!loop) return [];
      if (loop.rule.needsConfirmation) return raiseSuspicion(loop, step);

      const alarm = raiseAlarm(loop, step, exactCount);
      if (alarm) return [alarm];
      if (!reportedKeys.has(loop.key)) return [];
      // The side model may have dismissed the alarm, and then one more round is a reason to ask again.
      return [{ kind: "repeat", ...loop }, ...raiseSuspicion(loop, step)];
    },
    seeUserMessage(): void {
      advisedAt.clear();
      lastAlarm = undefined;
      suspicionGap = SUSPICION_GAP.first;
      for (const { counter } of counters) counter.seeUserMessage();
    },
  };
}

const getClues = (outcome: StepOutcome, rule: LoopRule): string[] => outcome.clues?.[rule.name] ?? [];

const getMainKey = (outcome: StepOutcome): string => outcome.failure?.signature ?? outcome.result;

function hasKey(outcome: StepOutcome, rule: LoopRule, key: string): boolean {
  return outcome.result === key || outcome.failure?.signature === key || getClues(outcome, rule).includes(key);
}
