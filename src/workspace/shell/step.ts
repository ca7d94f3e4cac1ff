// The types with which a command line is proved only to read. judge.ts has the steps of that proof.
import type { Project } from "../../core/project.ts";
import type { Location } from "../locate.ts";

/** One simple command of a list or pipeline, with every word known. */
export interface ShellStep {
  /** What joins it to the step before. */
  joiner: ";" | "&&" | "||" | "|";
  words: Word[];
  /** The source text of its redirections. Only those that write no file are accepted, such as `2>&1`. */
  redirects: string[];
  /** The file that it reads through `<`. */
  input?: string;
}

export interface Word {
  text: string;
  /** No part of it was quoted. */
  bare: boolean;
}

/** Where a step would run. */
export interface ShellContext {
  project: Project;
  cwd: string;
  signal: AbortSignal;
  /** The line cuts or rewrites what it reads, so a password would come out in a form that no mask knows. */
  reshaped?: boolean;
  /** Whether a place outside the project is free to read too. */
  isFree?(location: Location, path: string): Promise<boolean>;
}

/** A step that only reads, written out again so that the shell can take it in no other way. */
export interface ReadOnlyStep {
  source: string;
  /** The proof holds only for the files as they are now, since it used a glob's matches or what git would print. */
  dependsOnFiles?: boolean;
  /** The folder that it changes to. */
  cwd?: string;
}

export interface ShellDialect {
  /** Undefined for anything beyond plain commands with known words. */
  parse(command: string, variables: Record<string, string>): ShellStep[] | undefined;
  /** `pipeline` holds the steps that feed this one. */
  prove(step: ShellStep, context: ShellContext, pipeline: readonly ShellStep[]): Promise<ReadOnlyStep | undefined>;
  /** A program's call with every word as a literal, or undefined where that cannot be written. */
  call(words: readonly Word[]): string | undefined;
}
