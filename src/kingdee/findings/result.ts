import { type Language, localize } from "../../core/language.ts";
import { toSarif } from "../../core/sarif.ts";
import type { Caller, ToolResult } from "../../core/tool.ts";
import type { ReportFormat } from "./format.ts";
import { byPlace, type FindingsReport, isPassing } from "./report.ts";
import { describeReport, summariseReport } from "./text.ts";

/** A legacy project has thousands of findings; a model gets the gravest. */
const MAX_FOR_A_MODEL = 40;

/** A report as a tool's result. It fails on an error or an unchecked file. A model always gets bounded text. */
export function toFindingsResult(
  report: FindingsReport,
  { format = "text", origin, language }: { format?: ReportFormat; origin: Caller["origin"]; language: Language },
): ToolResult {
  const sorted = { ...report, findings: [...report.findings].sort(byPlace) };
  const data = format === "sarif" ? toSarif(sorted, language) : toJson(sorted, language);
  const describeForPerson = () => (format === "text" ? describeReport(sorted) : JSON.stringify(data, undefined, 2));
  return {
    text: origin === "model" ? describeReport(sorted, MAX_FOR_A_MODEL) : describeForPerson(),
    summary: summariseReport(report),
    data,
    failed: !isPassing(report),
  };
}

function toJson(
  { checked, findings, unchecked = [], uncheckedRules = [], skipped, suppressed = 0 }: FindingsReport,
  language: Language,
) {
  return {
    findings: findings.map(({ rule, severity, path, line, column, message, fix, isMinor }) => ({
      rule,
      severity,
      path,
      line,
      column,
      message: localize(message, language),
      fix: localize(fix, language),
      minor: isMinor || undefined,
    })),
    checked,
    suppressed,
    skipped,
    unchecked: unchecked.map(({ path, reason }) => ({ path, reason: localize(reason, language) })),
    uncheckedRules: uncheckedRules.map(({ rule, reason }) => ({ rule, reason: localize(reason, language) })),
  };
}
