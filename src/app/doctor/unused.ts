// What the user has set up for Claude Code or OpenCode and kcode does not use.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { loadAgents } from "../../commands/agents/load.ts";
import { listCommandsIn } from "../../commands/sources/commands.ts";
import { listMarkdownFiles, readMarkdown } from "../../commands/sources/files.ts";
import { parseDocument } from "../../commands/sources/header.ts";
import { describeProblem, type ReportProblem } from "../../commands/sources/layers.ts";
import { loadSources } from "../../commands/sources/settings.ts";
import { loadSkills } from "../../commands/sources/skills.ts";
import { groupBy } from "../../core/groups.ts";
import type { Phrase } from "../../core/language.ts";
import type { Project } from "../../core/project.ts";
import { getClaudeFolder, listFoldersFromRoot, listOpencodeFolders } from "../../core/setup/files.ts";
import { InstructionReader } from "../instructions/reader.ts";
import { m } from "./messages.ts";

const CLAUDE_ENTRIES = ["output-styles", "plugins/installed_plugins.json", "keybindings.json", "workflows"];
const OPENCODE_ENTRIES = ["plugin", "plugins", "tool", "tools", "mode", "modes", "themes", "tui.json"];

/** Keys in the header of a command, an agent or a skill that would change what it may do, or how it runs. */
const HEADER_KEYS = ["hooks", "mcpServers", "allowed-tools", "skills", "memory", "isolation", "temperature"];

export async function listUnused(project: Project): Promise<Phrase[]> {
  const { dir, env, setup } = project;
  const folders = listFoldersFromRoot(dir);

  /** For the user's folders and each project folder called `name`: which of the entries exist there. */
  function findEntries(userFolders: string[], name: string, entries: string[]) {
    const paths = new Set([...userFolders, ...folders.map((folder) => join(folder, name))]);
    return [...paths]
      .map((path) => ({ path, keys: entries.filter((entry) => existsSync(join(path, entry))) }))
      .filter(({ keys }) => keys.length > 0);
  }

  const unused = [
    ...(setup?.unused ?? []),
    ...findEntries([getClaudeFolder(env)], ".claude", CLAUDE_ENTRIES),
    ...findEntries(listOpencodeFolders(env), ".opencode", OPENCODE_ENTRIES),
  ];
  const messages: Phrase[] = unused.map(({ path, keys }) => m.unused(path, project.redactor.mask(keys.join(", "))));
  messages.push(...(await listUnusedInMarkdown(project)));

  // Reading the instructions gives a notice for each that is left out.
  const reader = new InstructionReader(project, (event) => {
    if (event.type === "notice") messages.push(event.message);
  });
  await reader.readAtStart();
  return messages;
}

/** The commands, agents and skills that cannot be loaded, and for each unused header key the files that have it. */
async function listUnusedInMarkdown(project: Project): Promise<Phrase[]> {
  const messages: Phrase[] = [];
  const report: ReportProblem = (problem) => messages.push(describeProblem(problem, project.dir));
  const sources = await loadSources(project, report);
  await Promise.all([
    loadAgents(sources, report),
    loadSkills(sources, report),
    ...sources.map((source) => listCommandsIn(source, report)),
  ]);

  // The loaders above have reported each file that cannot be listed or read.
  const kinds = ["command", "agent", "skill"] as const;
  const files = await Promise.all(
    sources.flatMap((source) => kinds.map((kind) => listMarkdownFiles(source, kind, () => {}))),
  );
  const found: { key: string; path: string }[] = [];
  for (const { path } of files.flat()) {
    const { header } = await parseDocument(await readMarkdown(path).catch(() => ""), []);
    found.push(...HEADER_KEYS.filter((key) => key in header).map((key) => ({ key, path })));
  }
  for (const [key, uses] of groupBy(found, (use) => use.key))
    messages.push(m.unusedHeader(key, uses[0]?.path ?? "", uses.length - 1));
  return messages;
}
