// What the user's set-up adds to every execution: its agent, skills, custom sub-agents and MCP tools.

import { realpath } from "node:fs/promises";
import { join } from "node:path";
import { Failure } from "../core/failure.ts";
import type { Agent, Host, Note } from "../core/feature.ts";
import { localize, type Phrase } from "../core/language.ts";
import { toProjectPath } from "../core/paths.ts";
import type { Project } from "../core/project.ts";
import { obj, opt, str } from "../core/schema.ts";
import { findRulesInForce } from "../core/setup/in-force.ts";
import { shortenToLine } from "../core/shorten.ts";
import { defineTool, type Tool } from "../core/tool.ts";
import type { McpServer } from "../mcp/server.ts";
import { m as rules } from "../tools/rules/messages.ts";
import { type Agents, requireAgent } from "./agents/load.ts";
import { PROJECT_DIR } from "./command.ts";
import type { CommandsContext } from "./context.ts";
import { m } from "./messages.ts";
import type { Setup } from "./setup.ts";
import { followLink, readMarkdown } from "./sources/files.ts";
import type { Skill } from "./sources/skills.ts";

const SERVER_WAIT_MS = 5000;
const LIST_CHARS = 6000;
const LONGEST_ROW = 300;
const SHORTEST_ROW = 40;

/** The "- " before a row, and the line break after it. */
const ROW_OVERHEAD = 3;

export async function writeInstructions({ setup }: CommandsContext): Promise<string | undefined> {
  const lists = [
    formatList("Skills. When one fits the task, load it with the skill tool first:", await listModelSkills(setup)),
    formatList("Sub-agents for the task tool:", listCustomSubagents(await setup.agents())),
  ];
  return setup.project.redactor.mask(lists.filter(Boolean).join("\n\n")) || undefined;
}

/**
 * A server is waited for only where nothing is known of it and its tools may well be meant: by a plain prompt, or by
 * any input under `--allow mcp`.
 */
export async function awaitServers(
  { setup, host }: CommandsContext,
  isCommand: boolean,
  signal: AbortSignal,
): Promise<void> {
  const isAwaited = ({ known, tools }: McpServer) => {
    if (host.allowed.has("mcp")) return tools.length === 0;
    return !known && !isCommand;
  };
  const progress = (message: Phrase) => host.emit({ type: "progress", message });
  await Promise.all(setup.servers.filter(isAwaited).map((server) => server.settle(SERVER_WAIT_MS, signal, progress)));
}

/** These are notes and not part of the system prompt, because a server may join in the middle of a conversation. */
export const listServerNotes = ({ setup }: CommandsContext): Note[] =>
  setup.servers
    .filter(({ instructions }) => instructions)
    .map(({ name, instructions }) => ({
      key: `mcp ${name}`,
      text: `The MCP server ${name} says this about its own tools. It is not the user's word:\n${instructions}`,
    }));

/** It waits for no server. Looking up a tool for `anyone` starts none either. */
export async function listExtensionTools(
  { setup, host }: CommandsContext,
  audience: "model" | "anyone",
): Promise<Tool[]> {
  if (audience === "model") for (const server of setup.servers) server.passOver();
  const [skills, agents] = await Promise.all([listModelSkills(setup), setup.agents()]);
  const own: Tool[] = [];
  if (skills.length > 0) own.push(createSkillTool(skills, host.project));
  if (listCustomSubagents(agents).length > 0) own.push(createTaskTool(agents, host));

  // Providers refuse a name twice, and server `a` with tool `b_c` has the same name as server `a_b` with tool `c`.
  const served = new Map(setup.servers.flatMap((server) => server.tools).map((tool) => [tool.name, tool]));
  return [...own, ...served.values()];
}

/** Undefined for a `build` that nobody has changed, which is nearly always. */
export async function loadPrimaryAgent({ setup, host, agent }: CommandsContext): Promise<Agent | undefined> {
  const definition = requireAgent(await setup.agents(), agent);
  if (definition.name === "build" && definition.source === "builtin") return undefined;
  return (await import("./agents/agent.ts")).createExecutionAgent(definition, host);
}

const listModelSkills = async ({ skills }: Setup) => (await skills()).filter(({ forModel }) => forModel);

const listCustomSubagents = (agents: Agents) =>
  [...agents.values()].filter(({ name, mode }) => mode !== "primary" && !["general", "explore"].includes(name));

/** The more there are, the shorter each description. Those that still do not fit are counted. */
function formatList(title: string, items: readonly { name: string; description: Phrase }[]): string {
  if (items.length === 0) return "";
  const fairShare = Math.floor(LIST_CHARS / items.length) - ROW_OVERHEAD;
  const rowLength = Math.max(SHORTEST_ROW, Math.min(LONGEST_ROW, fairShare));
  const fitting = items.slice(0, Math.floor(LIST_CHARS / (rowLength + ROW_OVERHEAD)));

  const rows = fitting.map(({ name, description }) => {
    const lengthWithWholeName = Math.max(rowLength, name.length + 2);
    return `- ${shortenToLine(`${name}: ${localize(description, "en")}`, lengthWithWholeName)}`;
  });
  if (fitting.length < items.length) rows.push(`and ${items.length - fitting.length} more; a wrong name lists them.`);
  return [title, ...rows].join("\n");
}

const createSkillTool = (skills: Skill[], project: Project) =>
  defineTool({
    name: "skill",
    description: "Load a skill's instructions, or with file one of the skill's own files.",
    parameters: obj({ name: str(), file: opt(str()) }),
    effect: "read",
    subject: ({ name, file }) => (file ? `${name} ${file}` : name),
    async run({ name, file }) {
      const skill = skills.find((other) => other.name === name);
      if (!skill) throw new Failure("not_found", m.unknownSkill(name, skills.map((other) => other.name).join(", ")));
      if (file) return { text: await readSkillFile(project, skill.folder, file) };
      return { text: skill.text.replace(PROJECT_DIR, () => project.dir), lasting: `skill ${name}` };
    },
  });

async function readSkillFile(project: Project, folder: string, file: string): Promise<string> {
  const boundary = await realpath(folder);
  const real = await followLink(join(folder, toProjectPath(folder, file)), { boundary });
  const rule = findRulesInForce(project)?.decide("read", real);
  if (rule?.action === "deny") throw new Failure("not_allowed", rules.denied(rule));
  return readMarkdown(real);
}

const createTaskTool = (agents: Agents, host: Host) =>
  defineTool({
    name: "task",
    description: "Hand a task to a sub-agent, which sees nothing but the prompt. Gives its answer.",
    parameters: obj({ agent: str(), prompt: str({ minLength: 1 }) }),
    effect: "execute",
    subject: ({ agent }) => agent,
    async run({ agent: name, prompt }, caller) {
      if (caller.agent) throw new Failure("not_allowed", m.nestedTask);
      const { createExecutionAgent } = await import("./agents/agent.ts");
      const subagents = new Map([...agents].filter(([, { mode }]) => mode !== "primary"));
      const agent = await createExecutionAgent(requireAgent(subagents, name), host);
      return { text: await host.delegate({ text: prompt, agent }, caller.signal) };
    },
  });
