// The part of the workflow's state that lives only in memory. This file is loaded on every start.
import type { Failure } from "../../core/failure.ts";
import type { AuthorshipEntry } from "./authorship.ts";
import { IDLE_LOOP, type LoopAction, type LoopEffect, stepGoalLoop } from "./goal-loop.ts";

const MAX_LINES = 200;

/** What the workflow knows of this session alone. None of it is stored. */
export class SessionState {
  /** What the user really typed, which is all that the model may record as their answer. */
  typed: { line: string; at: number }[] = [];
  /** What this conversation has added to the record of authorship, in case a command deletes that. */
  readonly authored: AuthorshipEntry[] = [];
  /** Set while the model's programs run in the background: the time up to which that record has them. */
  inBackgroundSince: number | undefined;
  /** Files under evidence/ that the user has been told count for nothing. */
  readonly foreignEvidence = new Set<string>();
  /** Goal commands whose experiments the user has allowed outside the sandbox. */
  readonly mayRunOutside = new Set<string>();
  /** The model has been told of a run, so it must be told when the gates lift. */
  hasToldModelAboutRun = false;
  /** A command of the model's has left something running in the background. */
  leftRunning = false;
  input: InputState = {};
  #loop = IDLE_LOOP;

  beginInput(line: string): void {
    this.recordTyped(line);
    this.input = {};
    this.updateGoalLoop({ type: "input", retry: line.trim() === "/retry" });
  }

  recordTyped(line: string): void {
    this.typed = [...this.typed.slice(-MAX_LINES), { line, at: Date.now() }];
  }

  updateGoalLoop(action: LoopAction): LoopEffect | undefined {
    const { loop, effect } = stepGoalLoop(this.#loop, action);
    this.#loop = loop;
    return effect;
  }
}

/** What holds for the line that is being handled. */
interface InputState {
  /** It is a `/kd` command, which shows the outcome itself. */
  isKdCommand?: boolean;
  /** Set where the goal loop ended with the gate still blocked. */
  blocked?: Failure;
  /** Once the model has changed a file, it is told what the product's gate finds before the user is, and only once. */
  productFindings?: "due" | "told";
  /** Where the run stood when the model came back to it. Empty where there was nothing to tell. */
  recap?: string;
}
