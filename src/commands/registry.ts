import type { McpServer } from "../mcp/server.ts";
import { listBuiltInCommands } from "./builtin/index.ts";
import type { CommandProperties, LocalCommand, PromptCommand, ServerCommand } from "./command.ts";
import { m } from "./messages.ts";
import type { Setup } from "./setup.ts";
import { type CommandDefinition, findCommandIn, listCommandsIn } from "./sources/commands.ts";

/** Every command, by name. Later wins: skills, those built in, MCP prompts, then each source in its order. */
export async function listCommands(setup: Setup): Promise<PromptCommand[]> {
  const { project, sources, servers, report } = setup;
  const [skills, local] = await Promise.all([
    listSkillCommands(setup),
    Promise.all(sources.map((source) => listCommandsIn(source, report))),
  ]);
  const commands = new Map<string, PromptCommand>();
  for (const entry of [
    ...skills,
    ...listBuiltInCommands(project),
    ...servers.flatMap(listServerCommands),
    ...local.flat(),
  ]) {
    const command = isCompleteCommand(entry) ? entry : applyAdjustment(commands.get(entry.name), entry, setup);
    if (command) commands.set(command.name, command);
  }
  return [...commands.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** Gives the same command as `listCommands`, but reads few files and starts no server but that command's own. */
export async function findCommand(
  setup: Setup,
  name: string,
  signal?: AbortSignal,
): Promise<PromptCommand | undefined> {
  const { project, sources, report } = setup;

  /** The sources come winner first. Below the last of them are the commands that no source defines. */
  async function findAmong([source, ...earlier]: typeof sources): Promise<PromptCommand | undefined> {
    if (!source) {
      const server = findPromptServer(setup, name);
      await server?.connect(signal);
      const findNamed = (commands: PromptCommand[]) => commands.find((command) => command.name === name);
      return (
        findNamed(server ? listServerCommands(server) : listBuiltInCommands(project)) ??
        findNamed(await listSkillCommands(setup))
      );
    }
    const entry = await findCommandIn(source, name, report);
    if (!entry) return findAmong(earlier);
    return isCompleteCommand(entry) ? entry : applyAdjustment(await findAmong(earlier), entry, setup);
  }

  const found = await findAmong(sources.toReversed());
  // Claude Code's users know git/commit.md as /git:commit.
  return found ?? (name.includes(":") ? findCommand(setup, name.replaceAll(":", "/"), signal) : undefined);
}

export const findPromptServer = ({ servers }: Setup, command: string): McpServer | undefined =>
  servers.find(({ name }) => command.startsWith(`${name}:`));

const isCompleteCommand = (entry: CommandDefinition | PromptCommand): entry is PromptCommand =>
  "prompt" in entry || entry.template !== undefined;

/** A settings entry with no template changes the properties of the command that it would replace. */
function applyAdjustment(earlier: PromptCommand | undefined, entry: CommandProperties, { report }: Setup) {
  if (!earlier) report({ path: entry.source, message: m.noTemplate(entry.name) });
  return earlier && { ...earlier, ...entry };
}

const listServerCommands = (server: McpServer): ServerCommand[] =>
  server.prompts.map((prompt) => ({
    name: prompt.name,
    source: `mcp:${server.name}`,
    description: prompt.description,
    argumentHint: prompt.parameters.map(({ name, required }) => (required ? `<${name}>` : `[${name}]`)).join(" "),
    prompt,
  }));

const listSkillCommands = async ({ skills }: Setup): Promise<LocalCommand[]> =>
  (await skills()).flatMap(({ command }) => command ?? []);
