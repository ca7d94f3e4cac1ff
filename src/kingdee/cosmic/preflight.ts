import { existsSync } from "node:fs";
import { composeText, joinPhrases, localize } from "../../core/language.ts";
import { toProjectPath } from "../../core/paths.ts";
import type { ToolResult } from "../../core/tool.ts";
import { m as sources } from "../metadata/live/messages.ts";
import type { Product, SubjectContext } from "../subject.ts";
import { CONFIG_FILE } from "./config.ts";
import { isThisMachine } from "./encryption.ts";
import { m } from "./messages.ts";
import type { Remark } from "./sections.ts";
import { openCosmicSources, requireCosmic } from "./sources.ts";

/** `kd_cosmic_config`. It contacts nothing. */
export async function checkCosmicConfig(
  context: SubjectContext,
  { product, config: given, dryRun }: { product?: Product; config?: string; dryRun?: boolean },
): Promise<ToolResult> {
  const { project } = context;
  await requireCosmic(context, product);
  if (dryRun) return { text: m.wouldCheck(given ?? CONFIG_FILE) };
  const { config, live } = await openCosmicSources(project, given);
  const path = toProjectPath(project.dir, config.path);
  const warning = (key: string, message: Remark["message"]): Remark => ({ level: "WARNING", key, message });
  const { graphPath, withheld, endpoint } = config;
  const namesAnEndpoint =
    endpoint || [...withheld, ...config.remarks.map(({ key }) => key)].some((key) => /apiUrl|^file$/.test(key));
  const exposed =
    endpoint?.url.protocol === "http:" && (endpoint.token || endpoint.sign) && !isThisMachine(endpoint.url.hostname);
  const remarks = [
    ...config.remarks,
    ...(graphPath && !existsSync(graphPath) ? [warning("graph.dbPath", m.noGraph(graphPath))] : []),
    ...(namesAnEndpoint ? [] : [warning("route.apiUrl", m.noUrl)]),
    ...(exposed ? [warning("route.apiUrl", m.plainHttp)] : []),
    ...(withheld.length ? [warning("trust", m.untrusted(path, withheld))] : []),
  ];
  const at = (level: Remark["level"]) =>
    remarks
      .filter((remark) => remark.level === level)
      .map(({ key, message }) => ({ key, message: localize(message, project.language) }));
  const [errors, warnings] = [at("ERROR"), at("WARNING")];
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
