import { dirname } from "node:path";
import type { Project } from "../../core/project.ts";
import { SERVER_ENTRY, type ServerEntry } from "../../core/settings/extensions.ts";
import { SECRET_NAME } from "../../core/settings/file.ts";
import { mergeSettings } from "../../core/settings/load.ts";
import type { ServerConfig } from "../../mcp/config.ts";
import { m } from "../messages.ts";
import { CLAUDE_SERVER, convertClaudeServer } from "./claude.ts";
import type { ReportProblem } from "./layers.ts";
import { type CommandSource, checkEntry } from "./settings.ts";

const TIMEOUT_MS = 60_000;

/** `kcode mcp`, set up for another agent in a file that kcode reads too, would only offer kcode's own tools again. */
const KCODE_ITSELF = /(?:^|[\s\\/])kcode(?:\.cmd|\.js)? mcp$/;

/** `base` is the folder that a relative command starts from. */
type MergedEntry = ServerEntry & { source: string; base?: string };

/** The servers that are switched on. Entries of one name merge field by field. */
export function listConfiguredServers(
  project: Project,
  sources: readonly CommandSource[],
  report: ReportProblem,
): ServerConfig[] {
  const merged = new Map<string, MergedEntry>();
  for (const { settings, path, boundary } of sources) {
    const add = (name: string, entry: ServerEntry | undefined) => {
      if (!entry) return;
      // A server that goes elsewhere is another server, and gets none of the earlier one's secrets.
      const earlier = entry.command || entry.url ? {} : merged.get(name);
      const base = entry.command && (boundary ? project.dir : dirname(path));
      merged.set(name, mergeSettings(earlier, { ...entry, source: path, base }) as MergedEntry);
    };
    for (const [name, raw] of Object.entries(settings.mcpServers ?? {})) {
      const entry = checkEntry(CLAUDE_SERVER, raw, `mcpServers.${name}`, path, report);
      add(name, entry && convertClaudeServer(entry, project));
    }
    for (const [name, entry] of Object.entries(settings.mcp ?? {})) {
      add(name, checkEntry(SERVER_ENTRY, entry, `mcp.${name}`, path, report));
    }
  }
  return [...merged].flatMap(([name, entry]) => toServerConfig(name, entry, project, report) ?? []);
}

function toServerConfig(
  name: string,
  entry: MergedEntry,
  { redactor, dir }: Project,
  report: ReportProblem,
): ServerConfig | undefined {
  const { type, command, url, environment = {}, headers = {}, source, base = dir } = entry;
  for (const [key, value] of Object.entries({ ...environment, ...headers })) {
    const isSecret = SECRET_NAME.test(key) || /cookie/i.test(key);
    if (isSecret) redactor.add(value.replace(/^(?:bearer|basic|token) +/i, ""));
  }
  const oauth = entry.oauth === true ? undefined : entry.oauth;
  if (oauth) redactor.add(oauth.clientSecret);

  if (entry.enabled === false || KCODE_ITSELF.test(command?.join(" ") ?? "")) return undefined;
  const common = { name, source, timeoutMs: entry.timeout ?? TIMEOUT_MS, maxTimeMs: entry.maxTime };
  if (command && type !== "remote") return { ...common, type: "local", command, environment, base };
  if (url && /^https?:/i.test(url) && URL.canParse(url)) return { ...common, type: "remote", url, headers, oauth };
  report({ path: source, message: m.noServerAddress(name) });
  return undefined;
}
