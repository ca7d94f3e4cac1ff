// Reads Claude Code's MCP servers.
import { resolve } from "node:path";
import { Failure } from "../../core/failure.ts";
import type { Project } from "../../core/project.ts";
import { parseJson } from "../../core/records.ts";
import { arr, bool, isRecord, map, obj, opt, type Static, str } from "../../core/schema.ts";
import { OAUTH_ENTRY, type ServerEntry } from "../../core/settings/extensions.ts";
import { SECRET_NAME } from "../../core/settings/file.ts";
import { readText } from "../../core/text.ts";
import { m } from "../messages.ts";

export const CLAUDE_SERVER = obj(
  {
    command: opt(str()),
    args: opt(arr(str())),
    env: opt(map(str())),
    url: opt(str()),
    headers: opt(map(str())),
    oauth: opt(OAUTH_ENTRY),
    disabled: opt(bool()),
  },
  { open: true },
);

/** Claude Code has other names for the same things, and writes `${NAME}` or `${NAME:-default}` for a variable. */
export function convertClaudeServer(entry: Static<typeof CLAUDE_SERVER>, { env, redactor }: Project): ServerEntry {
  const fill = (text: string) =>
    text.replace(/\$\{(\w+)(?::-([^}]*))?\}/g, (_, name, otherwise = "") => {
      if (SECRET_NAME.test(name)) redactor.add(env[name] ?? "");
      return env[name] || otherwise;
    });
  const fillAll = (values = {}) =>
    Object.fromEntries(Object.entries<string>(values).map(([key, value]) => [key, fill(value)]));
  return {
    command: entry.command ? [entry.command, ...(entry.args ?? [])].map(fill) : undefined,
    url: entry.url && fill(entry.url),
    environment: fillAll(entry.env),
    headers: fillAll(entry.headers),
    oauth: entry.oauth,
    enabled: !entry.disabled,
  };
}

/** From `~/.claude.json`: the servers for every project and those for this one, less those switched off here. */
export async function readClaudeServers(path: string, folders: readonly string[]): Promise<Record<string, unknown>> {
  const state = parseJson((await readText(path)).text);
  if (!isRecord(state)) throw new Failure("invalid_project_config", m.notJson);

  const projects = Object.entries(toRecord(state.projects));
  const ownProjects = folders.flatMap((folder) => projects.filter(([dir]) => resolve(dir) === folder));
  const scopes = [state, ...ownProjects.map(([, scope]) => toRecord(scope))];
  const disabled = scopes.flatMap((scope) => scope.disabledMcpServers);
  const servers = scopes.flatMap((scope) => Object.entries(toRecord(scope.mcpServers)));
  return Object.fromEntries(servers.filter(([name]) => !disabled.includes(name)));
}

const toRecord = (value: unknown) => (isRecord(value) ? value : {});
