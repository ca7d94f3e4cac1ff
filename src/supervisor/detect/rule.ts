import type { Phrase } from "../../core/language.ts";
import type { StepOutcome } from "./outcome.ts";

/** One way of going round in circles, with all that is said about it. The rules are listed in `rules/index.ts`. */
export interface LoopRule {
  /** For people. It never quotes the conversation. */
  describe(repeats: number): Phrase;
  /** For the model. */
  advise(repeats: number): string;
  /** What it finds may be no mistake at all, so it gets advice once, and never a warning or a stop. */
  advisesOnce?: boolean;
  /** Each conversation gets a counter of its own. */
  createCounter(): RepeatCounter;
}

/** It only counts. The detector decides what a count leads to. */
export interface RepeatCounter {
  /**
   * What this step repeats, as a hash, and for which time, the first included. The hooks report a count only for a step
   * that fails or that has an earlier step's `result`. They show any other step later.
   */
  see(outcome: StepOutcome, step: number): { key: string; repeats: number } | undefined;
  userSpoke(): void;
}

/** Keeps only the latest `most` entries, so that a long conversation costs no more than a short one. */
export function remember<Value>(map: Map<string, Value>, key: string, value: Value, most = 200): void {
  map.delete(key);
  map.set(key, value);
  if (map.size > most) map.delete(map.keys().next().value ?? "");
}
