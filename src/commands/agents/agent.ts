// Turns an agent's definition into the agent of one execution, with a guard that enforces its limits.
import { Failure } from "../../core/failure.ts";
import type { Agent, Host } from "../../core/feature.ts";
import type { Project } from "../../core/project.ts";
import { runUnderRules } from "../../core/setup/in-force.ts";
import { findToolNames } from "../../core/setup/tool-names.ts";
import { type Guard, onlyLooks, type Tool, type ToolCall } from "../../core/tool.ts";
import { locate } from "../../workspace/locate.ts";
import { m } from "../messages.ts";
import { chooseUsableModel } from "../model.ts";
import type { AgentDefinition } from "./load.ts";
import { listPathRules, namesPaths } from "./path-rules.ts";
import { type AgentRule, type AgentRuleAction, allowsAnyCall, decideAgentAction } from "./rules.ts";

/** They would hand the work to something that has none of this agent's limits. */
const DELEGATING_TOOLS = ["task", "kd_subagent", "kd_advance"];

/** The agent for one execution. Its limits come before kcode's own guards, and never stand in for them. */
export async function createExecutionAgent(definition: AgentDefinition, host: Host): Promise<Agent> {
  const { name, prompt, model, steps, readOnly, limits } = definition;
  const agent = {
    name,
    instructions: prompt && host.project.redactor.mask(prompt.trim()),
    model: await chooseUsableModel(model, host),
    maxModelCalls: steps,
  };
  if (!readOnly && limits.length === 0) return agent;

  function permits(tool: Tool): boolean {
    if (DELEGATING_TOOLS.includes(tool.name)) return false;
    // A read-only agent keeps `bash`, and its guard judges each command.
    if (readOnly && tool.effect !== "read" && tool.name !== "bash") return false;
    return limits.every(({ rules }) => allowsAnyCall(rules, tool.name));
  }
  return { ...agent, permits, guard: createAgentGuard(definition, host) };
}

/** It judges the tool and its commands. The rules about paths go on with the call, and hold as the settings' do. */
function createAgentGuard({ name, readOnly, limits }: AgentDefinition, host: Host): Guard {
  const pathRules = limits.flatMap((limit) => listPathRules(limit, host.project));

  async function isAllowed(call: ToolCall): Promise<boolean> {
    if (readOnly && !(await isReadOnlyCall(call, host.project))) return false;
    const actions = (await Promise.all(limits.map(({ rules }) => listActions(call, rules, host.project)))).flat();
    if (actions.includes("deny")) return false;
    return !actions.includes("ask") || askUser(name, call, host);
  }

  return async (call, next) => {
    if (await isAllowed(call)) return pathRules.length > 0 ? runUnderRules(pathRules, () => next(call)) : next(call);
    const what = [call.tool.name, call.tool.subject?.(call.args)].filter(Boolean).join(" ");
    throw new Failure("not_allowed", m.beyondAgent(name, what.slice(0, 200)));
  };
}

/** Where nobody can be asked, the answer is no. */
async function askUser(agent: string, call: ToolCall, { ask }: Host): Promise<boolean> {
  const options = [
    { value: "once", label: m.yes },
    { value: "no", label: m.no },
  ];
  const body = { format: "text", text: JSON.stringify(call.args, null, 2) } as const;
  const answer = await ask?.({ title: m.agentAsks(agent, call.tool.name), call: call.id, body, options }, call.signal);
  return answer?.[0] === "once";
}

const loadShellJudge = () => import("../../workspace/shell/judge.ts");

async function isReadOnlyCall(call: ToolCall, project: Project): Promise<boolean> {
  for (const need of call.needs) {
    if (onlyLooks(need)) continue;
    if (need.kind !== "shell") return false;
    const { isReadOnlyCommand } = await loadShellJudge();
    if (!(await isReadOnlyCommand(project, need.command, call))) return false;
  }
  return true;
}

/** What the rules for a call's tool say of each path, command and address in it. */
async function listActions(call: ToolCall, rules: AgentRule[], project: Project): Promise<AgentRuleAction[]> {
  const tool = call.tool.name;
  if (call.needs.length === 0) {
    // A tool that touches nothing, such as `skill`, is judged by the name that it is given.
    const { name = "" } = call.args as { name?: unknown };
    return [decideAgentAction(rules, tool, String(name))];
  }
  // `listPathRules` has these, and judging them here too would ask the user twice.
  const ruleName = findToolNames(tool)?.rule;
  if ((ruleName === "read" || ruleName === "edit") && namesPaths(rules, tool)) return [];

  const actions: AgentRuleAction[] = [];
  for (const need of call.needs) {
    if ("command" in need) {
      const { listSimpleCommands } = await loadShellJudge();
      const commands = await listSimpleCommands(project, need.command, call);
      const lines = commands?.map((words) => words.join(" "));
      actions.push(...judgeCommands(rules, tool, lines));
    } else if ("path" in need) {
      const { path, real } = await locate(project.dir, need.path);
      actions.push(decideAgentAction(rules, tool, path, real));
    } else {
      actions.push(decideAgentAction(rules, tool, need.kind === "web" ? need.url : ""));
    }
  }
  return actions;
}

/** `commands` is undefined for a line that cannot be taken apart, which could hold any command that a rule names. */
function judgeCommands(allRules: AgentRule[], tool: string, commands: string[] | undefined): AgentRuleAction[] {
  // Another tool's command, such as a build, is held to the rules that name bash.
  const rules = tool === "bash" ? allRules : allRules.filter((rule) => rule.tool === "bash");
  const subjects = commands ?? ["", ...rules.map(({ subject }) => subject)];
  return subjects.map((subject) => decideAgentAction(rules, "bash", subject));
}
