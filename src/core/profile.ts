// What the workflow and a product, such as a Kingdee platform, know of each other. Neither imports the other.
import type { Phrase } from "./language.ts";

export type Mode = "quick" | "normal";
export type Phase = "discuss" | "spec" | "plan" | "execute" | "verify" | "ship" | "done";

/** What a tool found out. A guard of the workflow stores it in the active run. Snippets and dry runs return none. */
export interface Evidence {
  kind: "data-source" | "sdk-signature" | "config" | "check" | "ksql-lint" | "rehearsal" | "build";
  /** Its name under evidence/, such as "sdk-signature.md". */
  file: string;
  content: Phrase;
  passed: boolean;
  /** What it is about: form ids, fully qualified types, checked paths. */
  subjects: string[];
  /** Absolute paths of the files that it was derived from. It counts for nothing where the model wrote one. */
  inputs: string[];
  /** What the tool could not check, each with the step that would allow it. A report shows these beside `passed`. */
  unchecked?: Phrase[];
  /** Facts that it settles, by label. */
  facts?: Record<string, string>;
  /**
   * What a fact could list, by label, such as every field of a form. The fact gets the values that the user has named,
   * by any of their `names`, and stays unsettled where they have named none.
   */
  factChoices?: Record<string, { value: string; names: string[] }[]>;
  /** Only for a build that ran tests: how to run the same build and tests again, in the current folder. */
  rerun?: {
    /** A line for the project's shell. It fails where a test does. */
    command: string;
    /** For the sandbox's option of that name: the SDK's folders, into which the build may copy its results. */
    discardWrites: string[];
  };
}

/** One reason why a run cannot pass a gate. */
export interface Blocker {
  code:
    | "product_missing"
    | "question_open"
    | "fact_missing"
    | "doc_missing"
    | "plan_unapproved"
    | "unapproved_change"
    | "check_failed"
    | "evidence_missing"
    | "evidence_failed"
    | "evidence_stale"
    | "tests_weakened"
    | "unproved"
    | "review_objected"
    | "risk_missing";
  message: Phrase;
  /** The one step that clears it. */
  next: Phrase;
  /** Where that step is a look-up: its tool and subject, and the step to give once it has failed. */
  lookUp?: { tool: string; subject?: string; afterFailure: Phrase };
}

/** Something that a run will need, and that only the user can supply. */
export interface MissingInput {
  /** What it is, and how to supply it. */
  message: Phrase;
  /** Tries to take it from a path that the user typed, and says whether that worked. */
  supply(
    path: string,
    callTool: (name: string, args: object) => Promise<{ state: string }>,
    signal: AbortSignal,
  ): Promise<boolean>;
  /** What the user should know once it has. */
  afterSupply?: Phrase;
}

/** The name of a fact that a run may need, such as the target form, with the other names that people use for it. */
export interface FactLabel {
  label: string;
  group: string;
  aliases: readonly string[];
}

/** A file that a run changed. A side is undefined where the file does not exist, or is not text. */
export interface ChangedFile {
  /** Relative to the project, with forward slashes. */
  path: string;
  before: string | undefined;
  after: string | undefined;
}

/** As much of a run as a product's checks may see. */
export interface RunUnderCheck {
  product: string;
  requirement: string;
  mode: Mode;
  phase: Phase;
  facts: Readonly<Record<string, string>>;
  /** `at` is when it was found, in milliseconds. */
  evidence: readonly (Omit<Evidence, "content"> & { at: number })[];
  /** The files that the plan lists. */
  planned: readonly string[];
  changes(): Promise<ChangedFile[]>;
}

/** The products that the workflow can choose from, besides its own `generic`. */
export interface Products {
  profiles: readonly Profile[];
  labels: readonly FactLabel[];
  /** The tool that builds a product's project. Of the products' tools, it alone can run tests. */
  buildTool: string;
  /** The ids of the profiles that the requirement and the checkout point to: none, one, or several that only the user can tell apart. */
  detect(requirement: string): Promise<string[]>;
}

/** Gives the workflow a product's facts and checks. */
export interface Profile {
  id: string;
  title: Phrase;
  aliases: readonly string[];
  defaultMode: Mode;
  /** Folders that a build fills, in gitignore syntax. */
  buildOutputs: readonly string[];
  /** The labels of the facts that this requirement needs in normal mode. */
  demands(requirement: string): string[];
  /** What a run in normal mode will need and cannot find. It is asked once, at the start. */
  listMissing?(run: RunUnderCheck, signal: AbortSignal): Promise<MissingInput[]>;
  /** What the model should know in this phase, in English. */
  guidance(run: RunUnderCheck): string;
  /** The product's own blockers at the run's current gate. */
  check(run: RunUnderCheck, signal: AbortSignal): Promise<Blocker[]>;
  /** The product's part of the delivery report. */
  report(run: RunUnderCheck): Promise<Phrase | undefined>;
}
