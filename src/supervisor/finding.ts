import type { Phrase } from "../core/language.ts";

export type FindingKind =
  // Found with no model.
  | "failure"
  | "doubt"
  /** An error that was solved earlier, or that a lesson describes, is back. */
  | "pitfall"
  /** A lesson on the topic of the user's prompt. */
  | "recall"
  | "loop"
  // Found by the side model.
  | "risk"
  | "frustration"
  /** A loop's root cause, and the way out. */
  | "intervention"
  /** A lesson was stored. */
  | "lesson";

export interface SupervisorFinding {
  kind: FindingKind;
  /** The step that it came at or after, counted from 0. */
  step: number;
  /** For people. A model-free finding's message never quotes the conversation. */
  message: Phrase;
  /** For the supervised model: deliver it as it is, or offer it for copying. */
  advice?: string;
  /** The call and its error, or the sentence: raw conversation text, masked. A loop has one line of each. */
  excerpt?: string;
  /** A hash of the error, by which later conversations find this one. */
  signature?: string;
  /** Names one loop within its conversation. The loop and its root cause (an `intervention`) both carry it. */
  loop?: string;
  /** How often the loop has gone round. Its message has the same count. */
  repeats?: number;
  /** The ids of the lessons that were recalled or stored. */
  lessons?: string[];
}

/** The user sees a failed command and a hedge anyway, so these go to the panel without a notice. */
export const isQuiet = ({ kind }: Pick<SupervisorFinding, "kind">): boolean => kind === "failure" || kind === "doubt";
