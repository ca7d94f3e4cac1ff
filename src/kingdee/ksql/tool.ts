import { Failure } from "../../core/failure.ts";
import { MAX_FILE_BYTES, readText } from "../../core/text.ts";
import type { ToolContext, ToolResult } from "../../core/tool.ts";
import type { CheckFinding } from "../findings/finding.ts";
import type { ReportFormat } from "../findings/format.ts";
import { type FindingsReport, isPassing, type UncheckedFile, type UncheckedRule } from "../findings/report.ts";
import { toFindingsResult } from "../findings/result.ts";
import { describeReport } from "../findings/text.ts";
import { readEach } from "../inputs/each.ts";
import { type InputFile, listInputFiles } from "../inputs/files.ts";
import type { KingdeeContext } from "../module.ts";
import type { Product } from "../product.ts";
import { openSchema } from "../tables/schema.ts";
import { SCRIPT_ENDINGS } from "./endings.ts";
import { lintScript } from "./lint.ts";
import { m } from "./messages.ts";
import { KSQL_RULES } from "./rules/rule.ts";
import { listUncheckedRules } from "./unchecked.ts";

interface Arguments {
  path: string;
  product?: Product;
  format?: ReportFormat;
  dryRun?: boolean;
}

/** `kd_ksql_lint`. */
export async function lintPath(
  { project, target }: KingdeeContext,
  { path, product, format, dryRun }: Arguments,
  { signal, origin }: ToolContext,
): Promise<ToolResult> {
  const { folder, files } = await listInputFiles(project, path, { signal, extensions: SCRIPT_ENDINGS });
  if (!files.length) throw new Failure("not_found", m.noScripts(path));
  if (dryRun) return { text: m.wouldLint(files.map(({ label }) => label)) };

  const { family } = await target(product);
  const schema = await openSchema(project, family);
  const found: CheckFinding[][] = [];
  const scripts: { path: string; text: string }[] = [];
  async function lint(file: InputFile): Promise<void> {
    const { text } = await readText(file.path, MAX_FILE_BYTES, project.settings.encoding);
    found.push(lintScript(file.label, text, schema));
    scripts.push({ path: file.label, text });
  }
  let unchecked: UncheckedFile[];
  let uncheckedRules: UncheckedRule[];
  try {
    unchecked = await readEach(files, signal, lint);
    uncheckedRules = listUncheckedRules(scripts, schema, family);
  } finally {
    schema.close();
  }
  if (!folder && unchecked[0]) throw new Failure("invalid_input", unchecked[0].reason);

  const reasons = new Map(Object.entries(KSQL_RULES).map(([rule, { reason }]) => [rule, reason]));
  const report: FindingsReport = {
    tool: "kd_ksql_lint",
    checked: found.length,
    findings: found.flat(),
    unchecked,
    uncheckedRules,
    reasons,
  };
  return {
    ...toFindingsResult(report, { format, origin, language: project.language }),
    evidence: {
      kind: "ksql-lint",
      file: "ksql-lint.txt",
      content: describeReport(report),
      passed: isPassing(report),
      subjects: files.map(({ label }) => label),
      // The script is what is judged, not what the judgement rests on: it counts though the model wrote it.
      inputs: [],
      unchecked: uncheckedRules.map(({ reason }) => m.notChecked(reason)),
    },
  };
}
