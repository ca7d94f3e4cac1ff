import { readdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { toFailure } from "../../core/failure.ts";
import { joinPhrases, type Phrase } from "../../core/language.ts";
import type { Project } from "../../core/project.ts";
import { MAX_FILE_BYTES, readText } from "../../core/text.ts";
import type { ToolResult } from "../../core/tool.ts";
import type { CheckFinding } from "../findings/finding.ts";
import { describeFindings } from "../findings/text.ts";
import type { KingdeeContext } from "../module.ts";
import { openSchema } from "../tables/schema.ts";
import { isSqlScript } from "./endings.ts";
import { lintScript } from "./lint.ts";
import { m } from "./messages.ts";
import { findCreatedTable } from "./rules/tables.ts";
import { parseScript } from "./syntax/script.ts";
import { listUncheckedRules } from "./unchecked.ts";

const MOST_FINDINGS = 15;
const MOST_NEIGHBOURS = 50;
const MAX_NEIGHBOUR_BYTES = 100_000;

/** Adds the lint of the scripts that a call has written to its result. A script runs whole, so all of it counts. */
export async function addLint(
  { project, target }: KingdeeContext,
  paths: readonly string[],
  result: ToolResult,
): Promise<ToolResult> {
  const findings: CheckFinding[] = [];
  const remarks: Phrase[] = [];
  const { family } = await target();
  for (const path of paths) {
    try {
      const { text } = await readText(join(project.dir, path), MAX_FILE_BYTES, project.settings.encoding);
      const backups = await listTablesMadeBeside(project, path);
      const schema = await openSchema(project, family);
      try {
        findings.push(...lintScript(path, text, schema));
        remarks.push(
          ...listUncheckedRules([{ path, text }], schema, family, backups).map(({ reason }) => m.notChecked(reason)),
        );
      } finally {
        schema.close();
      }
    } catch (error) {
      // The file is written, and the result must say so whatever became of the check.
      remarks.push(m.notChecked(toFailure(error).text));
    }
  }
  if (findings.length === 0) return { ...result, text: joinPhrases([result.text, ...remarks]) };
  return {
    ...result,
    summary: joinPhrases([result.summary, m.findingCount(findings.length)], " · "),
    text: joinPhrases([result.text, "kd_ksql_lint:", describeFindings(findings, MOST_FINDINGS), ...remarks]),
  };
}

/** A rollback reads the backup that the repair beside it makes, and no export could have that table. */
async function listTablesMadeBeside({ dir, settings }: Project, path: string): Promise<string[]> {
  const folder = dirname(join(dir, path));
  const entries = await readdir(folder, { withFileTypes: true });
  const scripts = entries.filter((entry) => entry.isFile() && isSqlScript(entry.name)).slice(0, MOST_NEIGHBOURS);
  const contents = await Promise.allSettled(
    scripts.map(({ name }) => readText(join(folder, name), MAX_NEIGHBOUR_BYTES, settings.encoding)),
  );
  return contents
    .flatMap((content) => (content.status === "fulfilled" ? parseScript(content.value.text).statements : []))
    .flatMap((statement) => findCreatedTable(statement) ?? []);
}
