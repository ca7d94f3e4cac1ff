import { existsSync } from "node:fs";
import { isThisMachine } from "../../core/encryption.ts";
import { composeText, joinPhrases, localize } from "../../core/language.ts";
import { toProjectPath } from "../../core/paths.ts";
import type { ToolResult } from "../../core/tool.ts";
import { m as sources } from "../metadata/live/messages.ts";
import type { KingdeeContext } from "../module.ts";
import type { Product } from "../product.ts";
import type { CosmicConfig } from "./config.ts";
import { CONFIG_FILE } from "./config.ts";
import { m } from "./messages.ts";
import type { Remark } from "./sections.ts";
import { openCosmicSources, requireCosmic } from "./sources.ts";

/** `kd_cosmic_config`. It contacts nothing. */
export async function checkCosmicConfig(
  context: KingdeeContext,
  { product, config: given, dryRun }: { product?: Product; config?: string; dryRun?: boolean },
): Promise<ToolResult> {
  const { project } = context;
  await requireCosmic(context, product);
  if (dryRun) return { text: m.wouldCheck(given ?? CONFIG_FILE) };
  const { config, live } = await openCosmicSources(project, given);
  const path = toProjectPath(project.dir, config.path);
  const remarks = [...config.remarks, ...listWarnings(config, path)];

  const listRemarks = (level: Remark["level"]) =>
    remarks
      .filter((remark) => remark.level === level)
      .map(({ key, message }) => ({ key, message: localize(message, project.language) }));
  const errors = listRemarks("ERROR");
  const warnings = listRemarks("WARNING");

  const summary = m.checked(path, errors.length, warnings.length);
  const text = joinPhrases([
    ...remarks.map(({ level, key, message }) => composeText((t) => `[${level}] ${key}: ${t(message)}`)),
    !errors.length && m.order(joinPhrases([...live.map(({ label }) => label), sources.catalogue([])], " → ")),
    summary,
  ]);
  const result = {
    text,
    summary,
    failed: errors.length > 0,
    data: { ok: !errors.length, configPath: path, errors, warnings },
  };
  if (errors.length) return result;
  const evidence = { file: "cosmic-config.txt", content: text, passed: true, subjects: [path], inputs: [config.path] };
  return { ...result, evidence: { kind: "config", ...evidence } };
}

/** What is well formed, and still unlikely to be what the user wants. */
function listWarnings({ graphPath, withheld, endpoint, remarks }: CosmicConfig, path: string): Remark[] {
  const warnings: Remark[] = [];
  const warn = (key: string, message: Remark["message"]) => warnings.push({ level: "WARNING", key, message });
  if (graphPath && !existsSync(graphPath)) warn("graph.dbPath", m.noGraph(graphPath));

  const reportedKeys = [...withheld, ...remarks.map(({ key }) => key)];
  const isAbsenceExplained = reportedKeys.some((key) => key === "file" || key.includes("apiUrl"));
  if (!endpoint && !isAbsenceExplained) warn("route.apiUrl", m.noUrl);

  const isUnencrypted = endpoint?.url.protocol === "http:" && !isThisMachine(endpoint.url.hostname);
  if (isUnencrypted && (endpoint.token || endpoint.sign)) warn("route.apiUrl", m.plainHttp);
  if (withheld.length > 0) warn("trust", m.untrusted(path, withheld));
  return warnings;
}
