// What a rule is. To add one, write a file like rules/errors/plain-runtime-exception.ts and list it in rules/index.ts.
// docs/kingdee-check.md walks through it, and lists the functions that find things in a file.
import type { BilingualText } from "../../core/language.ts";
import type { CheckFinding } from "../findings/finding.ts";
import type { Schema } from "../tables/schema.ts";
import type { GapKind } from "./gaps.ts";
import type { CodeLanguage } from "./languages.ts";
import type { Node, SourceFile } from "./model/tree.ts";
import type { ConstantReader } from "./platform/constants.ts";
import type { Forms } from "./platform/forms.ts";
import type { SdkLookup } from "./platform/sdk-lookup.ts";

export interface CheckRule {
  /** Lower-case words with hyphens, such as `query-in-loop`. Reports and `kd-check-ignore` comments use it. */
  name: string;
  /** An error fails the check and blocks a run. A warning and a note do not. */
  severity: CheckFinding["severity"];
  /** Set it if the findings are seldom worth changing old code for. A folder's report then only counts them. */
  isMinor?: boolean;
  /** Without this the rule does not run, and the report says so. With it, `context.sdk` or `context.forms` is set. */
  needs?: "sdk" | "metadata";
  /** Why such code is wrong. It is shown in the reference and in SARIF. */
  reason: BilingualText;
  /** What to write instead. A report shows it once for each rule. */
  fix: BilingualText;
  /** The text of one finding. It gets the hit's `what`, or an empty string. */
  message(what: string): BilingualText;
  /**
   * For each language, a snippet that the rule reports and one that it does not. The tests try them, and the reference
   * shows them. The rule runs only on the languages that have examples.
   */
  examples: Partial<Record<CodeLanguage, { failing: string; clean: string }>>;
  /** Finds the places to report in one file. The checker adds lines and columns, and applies suppressions. */
  check(file: SourceFile, context: RuleContext): Hit[];
}

/** One place that a rule reports. Most rules give only `at` and `what`. */
export interface Hit {
  /** The finding points to the start of this node. */
  at: Node;
  /** What the message names, such as a call, a key or a type. */
  what?: string;
  /** A more exact offset in the file, for a place inside a long string. */
  offset?: number;
  /** Replaces the rule's severity for this finding. */
  severity?: CheckFinding["severity"];
  /** Replaces the rule's message for this finding. */
  message?: BilingualText;
  /** Replaces the rule's `isMinor` for this finding. */
  isMinor?: boolean;
  /** Set it if the rule could not judge `what`. The hit is then listed as unchecked, for this reason, and is no finding. */
  gap?: GapKind;
  /** Other places that are part of the fault. A change to one of them makes the finding count as new. */
  related?: Node[];
}

/** What a rule can know beyond the file. All of it is optional, because a project may lack any of it. */
export interface RuleContext {
  /** The setting `kingdee.deployment`. */
  deployment?: "public" | "private";
  /** Whether the folder of the file at `path` has a file with this name or relative path. */
  existsBeside?(path: string, name: string): boolean;
  /** The types and members of the SDK. */
  sdk?: SdkLookup;
  /** The forms that have been imported. */
  forms?: Forms;
  /** The tables and columns of those forms. */
  schema?: Schema;
  /** Reads a constant string, also from another class of the project. It is set together with `forms`. */
  readConstant?: ConstantReader;
}
