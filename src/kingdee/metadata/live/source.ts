import type { Failure } from "../../../core/failure.ts";
import type { Phrase } from "../../../core/language.ts";
import type { Family } from "../../product.ts";
import type { Design } from "../design.ts";

/** A running system that can be asked for a form. */
export interface LiveSource {
  /** What it is and where, with no secret. */
  label: Phrase;
  /** What would be sent for this form, for a dry run. */
  request(form: string): string;
  /** Throws a Failure where the system cannot be asked. */
  ask(form: string, signal: AbortSignal): Promise<LiveAnswer>;
}

/** Where one platform's forms can be asked for, besides the catalogue. */
export interface LiveSources {
  family: Family;
  /** In the order that they are asked. */
  live: LiveSource[];
  /** Why a source that is configured is not among them. */
  obstacle?: Failure;
  /** The step that gives a source, where there is none. */
  howToConnect: Phrase;
}

export interface Candidate {
  formId: string;
  formName: string | null;
}

/** `id` is the wanted form's, among the designs. */
export type LiveAnswer = { id: string; designs: Design[] } | { candidates: Candidate[] };

export const isChineseName = (form: string): boolean => /\p{Script=Han}/u.test(form);
