import type { Phrase } from "../../core/language.ts";
import type { CheckFinding } from "./finding.ts";

/** A file that could not be checked. It never counts as clean. */
export interface UncheckedFile {
  path: string;
  reason: Phrase;
}

/** A rule that could not run, for want of an SDK or metadata. */
export interface UncheckedRule {
  rule: string;
  /** What was lacking, and the step that would supply it. */
  reason: Phrase;
  /** It ran, and could not judge everything that it met. */
  isPartial?: boolean;
}

export interface FindingsReport {
  /** The tool's name, such as "kd_check". */
  tool: string;
  /** How many files were checked. */
  checked: number;
  findings: readonly CheckFinding[];
  unchecked?: readonly UncheckedFile[];
  uncheckedRules?: readonly UncheckedRule[];
  /** The files of a folder that were passed over, as not being of the kind that the tool checks. */
  skipped?: readonly string[];
  /** Its text counts the minor findings by rule, and does not list them. */
  foldsMinor?: boolean;
  /** How many findings comments turned off. */
  suppressed?: number;
  /** Why each rule exists, by its name, for SARIF. */
  reasons?: ReadonlyMap<string, Phrase>;
}

export const SEVERITIES = ["error", "warning", "note"] as const;

/** A report passes if it has no error and every file could be checked. */
export const isPassing = ({ findings, unchecked = [] }: FindingsReport): boolean =>
  unchecked.length === 0 && findings.every(({ severity }) => severity !== "error");

type Place = Pick<CheckFinding, "path" | "line" | "column">;

export function byPlace(a: Place, b: Place): number {
  if (a.path !== b.path) return a.path < b.path ? -1 : 1;
  return a.line - b.line || a.column - b.column;
}
