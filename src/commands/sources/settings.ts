import { existsSync } from "node:fs";
import { basename } from "node:path";
import type { Project } from "../../core/project.ts";
import { compile, map, obj, opt, type Schema, type Static, unknown } from "../../core/schema.ts";
import { readSettingsFile } from "../../core/settings/file.ts";
import { needsTrust } from "../../core/settings/needs-trust.ts";
import { listFoldersFromRoot } from "../../core/setup/files.ts";
import { describeValidationErrors } from "../../core/validation-errors.ts";
import { m } from "../messages.ts";
import { readClaudeServers } from "./claude.ts";
import { createErrorReporter, followLink } from "./files.ts";
import { CLAUDE_STATE, type ConfigLayer, findLayers, type ReportProblem } from "./layers.ts";

// Entries are checked one by one later, so that a wrong one does not take the others with it.
const entries = () => map(unknown());
const EXTENSION_SETTINGS = obj(
  {
    command: opt(entries()),
    agent: opt(entries()),
    mcp: opt(needsTrust(entries())),
    mcpServers: opt(needsTrust(entries())),
  },
  { open: true },
);

/** A layer, with what its settings file says. */
export interface CommandSource extends ConfigLayer {
  settings: Static<typeof EXTENSION_SETTINGS>;
}

/** The layers that exist. kcode's own files are read again, since merged settings no longer say who set what. */
export async function loadSources(project: Project, report: ReportProblem): Promise<CommandSource[]> {
  async function read(layer: ConfigLayer): Promise<CommandSource> {
    const { path, boundary } = layer;
    if (basename(path) === CLAUDE_STATE) {
      return { ...layer, settings: { mcpServers: await readClaudeServers(path, listFoldersFromRoot(project.dir)) } };
    }
    await followLink(path, layer);
    const file = await readSettingsFile(project, path, EXTENSION_SETTINGS, boundary ? "project" : "user");
    // The notices about kcode.jsonc were given when the project was opened.
    const notices = basename(path) === "kcode.jsonc" ? [] : (file?.notices ?? []);
    for (const message of notices) report({ path, message });
    return { ...layer, settings: file?.value ?? {} };
  }

  const layers = (await findLayers(project)).filter(({ path }) => existsSync(path));
  const sources = await Promise.all(
    layers.map((layer) =>
      layer.kind === "folder" ? { ...layer, settings: {} } : read(layer).catch(createErrorReporter(layer.path, report)),
    ),
  );
  const given: CommandSource = { kind: "settings", path: "options", settings: project.overrides };
  return [...sources.filter((source) => source !== undefined), given];
}

/** Gives the entry where it has the right shape, and otherwise reports what is wrong with it. */
export function checkEntry<T>(schema: Schema<T>, entry: unknown, key: string, path: string, report: ReportProblem) {
  const result = compile(schema).validate(entry);
  if (!result.ok) report({ path, message: m.wrongEntry(key, describeValidationErrors(result.errors)) });
  return result.ok ? result.value : undefined;
}
