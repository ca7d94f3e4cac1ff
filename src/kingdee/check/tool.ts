import { Failure } from "../../core/failure.ts";
import type { Evidence } from "../../core/profile.ts";
import type { ToolContext, ToolResult } from "../../core/tool.ts";
import { type FindingsReport, isPassing } from "../findings/report.ts";
import { toFindingsResult } from "../findings/result.ts";
import { describeGaps, describeReport } from "../findings/text.ts";
import type { KingdeeContext } from "../module.ts";
import { FORM } from "../profile/labels.ts";
import { checkFiles } from "./checker.ts";
import { m } from "./messages.ts";
import type { CheckArguments } from "./parameters.ts";
import { createSnippetJob, listFilesToCheck } from "./sources.ts";

const MAX_IN_EVIDENCE = 500;

export async function runCheck(args: CheckArguments, context: KingdeeContext, call: ToolContext): Promise<ToolResult> {
  const { path, code, changed, base, form, format } = args;
  const onlyChanges = changed || base !== undefined;
  if (code !== undefined && (path || onlyChanges)) throw new Failure("invalid_call", m.codeAlone);
  if (code === undefined && !path && !onlyChanges) throw new Failure("invalid_call", m.nothingNamed);

  const jobs =
    code === undefined ? await listFilesToCheck(args, context, call.signal) : [await createSnippetJob(args, context)];
  // The run's form says nothing about a whole folder of older plugins.
  const formHint = jobs.length === 1 || onlyChanges ? (await context.facts())[FORM] : undefined;
  const checked = await checkFiles(jobs, context.project, {
    signal: call.signal,
    progress: call.progress,
    form,
    formHint,
  });
  // In one file or one change every finding is worth a line. In a whole project the minor ones would bury the rest.
  const report = { ...checked, foldsMinor: jobs.length > 1 && !onlyChanges && !args.all };
  const result = toFindingsResult(report, { format, origin: call.origin, language: context.project.language });
  return code === undefined ? { ...result, evidence: createEvidence(report, path ?? ".") } : result;
}

/** The evidence lists no inputs, because the model is meant to change the code that it is about. */
const createEvidence = (report: FindingsReport, path: string): Evidence => ({
  kind: "check",
  file: "check.md",
  content: describeReport(report, MAX_IN_EVIDENCE),
  passed: isPassing(report),
  subjects: [path],
  inputs: [],
  unchecked: describeGaps(report, MAX_IN_EVIDENCE),
});
