// What a loop rule is given, and what it gives. The rules are listed in `rules/index.ts`.
import type { Phrase } from "../../core/language.ts";
import type { AgentStep } from "../event.ts";

/** One way of going round in circles, with all that is said about it. */
export interface LoopRule {
  /** Its clues are stored under this name. */
  name: string;
  /** For people. It never quotes the conversation. */
  describe(repeats: number): Phrase;
  /** For the model. */
  advise(repeats: number): string;
  /** What it finds may be no mistake at all, so it gets advice once, and never a warning or a stop. */
  advisesOnce?: boolean;
  /** It is often wrong, so what it finds counts only where a side model confirms it. */
  needsConfirmation?: boolean;
  /**
   * Picks texts from a step, for a rule that compares something that the outcome lacks, such as a file's name.
   * The counter is given their hashes, so they may hold secrets.
   */
  findClues?(step: AgentStep, outcome: StepOutcome): string[];
  /** Each conversation gets a counter of its own. */
  createCounter(): RepeatCounter;
}

/** It only counts. The detector decides what a count leads to. */
export interface RepeatCounter {
  /** `step` is the step's number. Gives nothing where the step repeats nothing. */
  see(outcome: StepOutcome, step: number, clues: readonly string[]): RepeatCount | undefined;
  seeUserMessage(): void;
}

export interface RepeatCount {
  /** What repeats: the outcome's `result`, its failure's `signature`, or one of its clues. */
  key: string;
  /** How often it has come, the first time included. */
  repeats: number;
}

/** A step as the rules compare it. It holds no text, and the hooks store it as it is. */
export interface StepOutcome {
  tool: AgentStep["tool"];
  /** A hash of the call. */
  call: string;
  /** A hash of the call with its output. */
  result: string;
  failure?: StepFailure;
  /** It ran a program. Any other call that fails was refused by its tool. */
  runs: boolean;
  /** It runs a script, which prints something that is neither an error nor a success. */
  probes: boolean;
  /** It only reads or searches. */
  looks: boolean;
  /** It sleeps, or says that something is still under way. */
  waits: boolean;
  /** It changes files or the environment, as the disk shows or else its text. */
  changes: boolean;
  /** It takes changes back, as one does to see whether a failure was there before them. */
  undoes: boolean;
  /** It has code that prints, as debugging does. */
  prints: boolean;
  /** The hashes of each rule's clues, by the rule's name. */
  clues?: Record<string, string[]>;
}

export interface StepFailure {
  /** A hash of the error. */
  signature: string;
  /** A hash of the error with the output around it. */
  context: string;
  /** It printed nothing. */
  silent: boolean;
}

/** Sets an entry, and drops the oldest past `maxSize`, so that a long conversation costs no more than a short one. */
export function remember<Value>(map: Map<string, Value>, key: string, value: Value, maxSize = 200): void {
  map.delete(key);
  map.set(key, value);
  if (map.size > maxSize) map.delete(map.keys().next().value ?? "");
}
