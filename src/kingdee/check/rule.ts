import type { BilingualText } from "../../core/language.ts";
import type { Schema } from "../ksql/rules/names.ts";
import type { CheckFinding } from "../subject.ts";
import type { GapKind } from "./gaps.ts";
import type { CodeLanguage } from "./languages.ts";
import type { SourceFile } from "./model/file.ts";
import type { Node } from "./model/node.ts";
import type { ConstantReader } from "./platform/constants.ts";
import type { Forms } from "./platform/forms.ts";
import type { SdkLookup } from "./platform/library.ts";

export interface CheckRule {
  name: string;
  severity: CheckFinding["severity"];
  /** Its findings are seldom worth changing old code for, so a folder's report folds them, as it does all notes. */
  isMinor?: boolean;
  /** Without it the rule does not run, and the report says so. */
  needs?: "sdk" | "metadata";
  /** Why the code is wrong. */
  reason: BilingualText;
  fix: BilingualText;
  /** A finding's own words, from its hit's `what`. */
  message(what: string): BilingualText;
  /** They are the rule's test and its docs. The rule runs on the languages that it has examples for. */
  examples: Partial<Record<CodeLanguage, { failing: string; clean: string }>>;
  check(file: SourceFile, context: RuleContext): Hit[];
}

export interface Hit {
  at: Node;
  /** What the message names: a call, a key, a type. */
  what?: string;
  /** The exact place, where the node is a string of several lines. */
  offset?: number;
  /** Where the case is milder than the rule's own severity, or needs other words. */
  severity?: CheckFinding["severity"];
  message?: BilingualText;
  /** It is no finding: `what` could not be judged, for this reason. */
  gap?: GapKind;
  /** Overrides the rule's. */
  isMinor?: boolean;
  /** Other places that are part of the fault, so that changing one of them makes it new. */
  related?: Node[];
}

/** What is known beyond the file. */
export interface RuleContext {
  deployment?: "public" | "private";
  /** Whether there is a file of this name, or at this relative path, in the folder of another. */
  isBeside?(path: string, name: string): boolean;
  library?: SdkLookup;
  forms?: Forms;
  readConstant?: ConstantReader;
  schema?: Schema;
}
