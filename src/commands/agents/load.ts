// The built-in agents, and those that Markdown files and settings define.
import { Failure } from "../../core/failure.ts";
import { type Phrase, say } from "../../core/language.ts";
import { getProperties, isRecord } from "../../core/schema.ts";
import { AGENT_ENTRY, type AgentEntry } from "../../core/settings/extensions.ts";
import { toWantedModel, type WantedModel } from "../command.ts";
import { m } from "../messages.ts";
import { createErrorReporter, listMarkdownFiles, type MarkdownFile, readMarkdown } from "../sources/files.ts";
import { parseDocument, parseFlag, parseList, parseText } from "../sources/header.ts";
import type { ReportProblem } from "../sources/layers.ts";
import { type CommandSource, checkEntry } from "../sources/settings.ts";
import EXPLORE from "./explore.md";
import PLAN from "./plan.md";
import { type AgentLimit, readAgentLimits } from "./rules.ts";

export interface AgentDefinition {
  name: string;
  /** `builtin` or a file's path. */
  source: string;
  description: Phrase;
  mode: "primary" | "subagent" | "all";
  prompt?: string;
  model?: WantedModel;
  steps?: number;
  readOnly?: boolean;
  /** Each is judged by itself, and the strictest answer holds. */
  limits: AgentLimit[];
}

export type Agents = ReadonlyMap<string, AgentDefinition>;

const BUILT_IN: Omit<AgentDefinition, "source" | "limits">[] = [
  { name: "build", mode: "primary", description: say("默认代理，可用全部工具", "The default, with every tool") },
  {
    name: "plan",
    mode: "primary",
    description: say("只读：分析并给出计划", "Read-only: studies the code and proposes a plan"),
    prompt: PLAN,
    readOnly: true,
  },
  { name: "general", mode: "subagent", description: say("在全新上下文中完成任务", "Does one task in a fresh context") },
  {
    name: "explore",
    mode: "subagent",
    description: say("只读：在代码中查找答案", "Read-only: finds answers in the code"),
    prompt: EXPLORE,
    readOnly: true,
  },
];

const KEYS = [...Object.keys(getProperties(AGENT_ENTRY)), "name", "permissionMode", "maxSteps", "maxTurns"];

/** `entry` is undefined where the definition cannot be read. */
type FoundAgent = { name: string; path: string; entry: AgentEntry | undefined };

/** A later definition changes the fields that it gives. Limits add up, so that none is ever lifted. */
export async function loadAgents(sources: readonly CommandSource[], report: ReportProblem): Promise<Agents> {
  const agents = new Map<string, AgentDefinition>(
    BUILT_IN.map((agent) => [agent.name, { ...agent, source: "builtin", limits: [] }]),
  );
  const disabled = new Set<string>();
  for (const source of sources) {
    for (const { name, path, entry } of await listAgentsIn(source, report)) {
      // One whose limits cannot be read must not run without them.
      if (!entry || entry.disable) disabled.add(name);
      if (!entry) continue;
      const earlier = agents.get(name);
      agents.set(name, {
        name,
        source: path,
        description: entry.description ?? earlier?.description ?? "",
        mode: entry.mode ?? earlier?.mode ?? "all",
        prompt: entry.prompt ?? earlier?.prompt,
        model: toWantedModel(entry.model, source.boundary && path) ?? earlier?.model,
        steps: entry.steps ?? earlier?.steps,
        readOnly: earlier?.readOnly || ("permissionMode" in entry && entry.permissionMode === "plan"),
        limits: [...(earlier?.limits ?? []), ...readAgentLimits(entry, path)],
      });
    }
  }
  return new Map([...agents].filter(([name]) => !disabled.has(name)));
}

/** Claude Code writes `Plan`, `Explore` and `general-purpose`. */
export const findAgent = (agents: Agents, name: string): AgentDefinition | undefined =>
  agents.get(name) ?? agents.get(name.toLowerCase().replace(/^general-purpose$/, "general"));

/** With no name, the default: `build`, or where that is switched off the first other primary agent. */
export function requireAgent(agents: Agents, name: string | undefined): AgentDefinition {
  const agent = name ? findAgent(agents, name) : [...agents.values()].find(({ mode }) => mode !== "subagent");
  if (!agent) throw new Failure("invalid_call", m.unknownAgent(name ?? "build", [...agents.keys()].join(", ")));
  return agent;
}

async function listAgentsIn(source: CommandSource, report: ReportProblem): Promise<FoundAgent[]> {
  const { path, settings } = source;
  const files = await listMarkdownFiles(source, "agent", report);
  const fromFiles = await Promise.all(
    files.map((file) =>
      readAgentFile(file, report).catch((error): FoundAgent => {
        createErrorReporter(file.path, report)(error);
        return { name: file.name, path: file.path, entry: undefined };
      }),
    ),
  );
  const fromSettings = Object.entries(settings.agent ?? {}).map(([name, raw]) => {
    return { name, path, entry: checkEntry(AGENT_ENTRY, raw, `agent.${name}`, path, report) };
  });
  return [...fromFiles, ...fromSettings];
}

async function readAgentFile({ path, ...file }: MarkdownFile, report: ReportProblem): Promise<FoundAgent> {
  const { header, body, unreadable } = await parseDocument(await readMarkdown(path), KEYS);
  const name = parseText(header.name) ?? file.name;

  // Claude Code writes descriptions of many lines, with examples and no quotes. Only the limits must be exact.
  const unreadableLimits = unreadable.filter((line) => /^(?:tools|disallowedTools|permission|\W)/.test(line));
  if (unreadableLimits.length) {
    report({ path, message: m.unreadableAgent(unreadableLimits.join("; ")) });
    return { name, path, entry: undefined };
  }

  // A header's values are all strings, so they are converted before they are checked like an entry of the settings.
  const steps = header.steps ?? header.maxSteps ?? header.maxTurns;
  const parseSwitches = (tools: object) => Object.entries(tools).map(([tool, on]) => [tool, parseFlag(on) ?? on]);
  const raw = {
    ...header,
    prompt: body || undefined,
    tools: isRecord(header.tools)
      ? Object.fromEntries(parseSwitches(header.tools))
      : parseList(header.tools || undefined),
    disallowedTools: parseList(header.disallowedTools),
    permission: header.permission || undefined,
    steps: steps ? Number(steps) : undefined,
    disable: parseFlag(header.disable),
  };
  return { name, path, entry: checkEntry(AGENT_ENTRY, raw, name, path, report) };
}
