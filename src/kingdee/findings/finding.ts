import type { SourceFinding } from "../../core/sarif.ts";

/** What `kd_check` and `kd_ksql_lint` report. */
export interface CheckFinding extends SourceFinding {
  /** A report on many files counts such a finding, and does not list it. */
  isMinor?: boolean;
}
