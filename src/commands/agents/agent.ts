import { Failure } from "../../core/failure.ts";
import type { Agent, Host } from "../../core/feature.ts";
import type { Project } from "../../core/project.ts";
import { type Guard, onlyLooks, type Tool, type ToolCall } from "../../core/tool.ts";
import { locate } from "../../workspace/locate.ts";
import { m } from "../messages.ts";
import { chooseUsableModel } from "../model.ts";
import type { AgentDefinition } from "./load.ts";
import { type AgentRule, type AgentRuleAction, allowsAnyCall, decideAgentAction } from "./rules.ts";

/** They would hand the work to something that has none of this agent's limits. */
const WAYS_ROUND = ["task", "kd_subagent", "kd_advance"];
/** OpenCode's name for the rules about paths outside the project. */
const OUTSIDE = "external_directory";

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
  const permits = (tool: Tool) =>
    !WAYS_ROUND.includes(tool.name) &&
    (!readOnly || tool.effect === "read" || tool.name === "bash") &&
    limits.every((rules) => allowsAnyCall(rules, getNameInRules(tool)));
  return { ...agent, permits, guard: createAgentGuard(definition, host) };
}

const getNameInRules = ({ name }: Tool) => (name === "kd_anchor_read" ? "read" : name);

const createAgentGuard =
  ({ name, readOnly, limits }: AgentDefinition, { project, ask }: Host): Guard =>
  async (call, next) => {
    const what = [call.tool.name, call.tool.subject?.(call.args)].filter(Boolean).join(" ");
    const refusal = new Failure("not_allowed", m.beyondAgent(name, what.slice(0, 200)));
    if (readOnly && !(await onlyReads(call, project))) throw refusal;
    const actions = limits.length ? await actionsFor(call, limits, project) : [];
    if (actions.includes("deny")) throw refusal;
    if (actions.includes("ask")) {
      const options = [
        { value: "once", label: m.yes },
        { value: "no", label: m.no },
      ];
      const body = { format: "text", text: JSON.stringify(call.args, null, 2) } as const;
      const answer = await ask?.(
        { title: m.agentAsks(name, call.tool.name), call: call.id, body, options },
        call.signal,
      );
      if (answer?.[0] !== "once") throw refusal;
    }
    return next(call);
  };

const shellJudge = () => import("../../workspace/shell/judge.ts");

async function onlyReads(call: ToolCall, project: Project): Promise<boolean> {
  for (const need of call.needs) {
    if (onlyLooks(need)) continue;
    if (need.kind !== "shell" || !(await (await shellJudge()).isReadOnlyCommand(project, need.command, call)))
      return false;
  }
  return true;
}

/** What each list of rules says of each path and command in a call. */
async function actionsFor(call: ToolCall, limits: AgentRule[][], project: Project): Promise<AgentRuleAction[]> {
  const tool = getNameInRules(call.tool);
  // A tool that touches nothing, such as `skill`, is judged by the name that it is given.
  const { name = "" } = call.args as { name?: unknown };
  const actions: AgentRuleAction[] = call.needs.length
    ? []
    : limits.map((rules) => decideAgentAction(rules, tool, String(name)));
  for (const need of call.needs) {
    if (!("command" in need)) {
      const { path = "", real = "", inside = true } = "path" in need ? await locate(project.dir, need.path) : {};
      for (const rules of limits) {
        actions.push(decideAgentAction(rules, tool, path, real));
        const outer = rules.filter((rule) => !inside && rule.tool === OUTSIDE);
        actions.push(decideAgentAction(outer, OUTSIDE, path, real));
      }
      continue;
    }
    const commands = await (await shellJudge()).listSimpleCommands(project, need.command, call);
    for (const all of limits) {
      // Another tool's command, such as a build, is held to the rules that name bash.
      const rules = tool === "bash" ? all : all.filter((rule) => rule.tool === "bash");
      // A line that cannot be taken apart could hold any command.
      const subjects = commands?.map((words) => words.join(" ")) ?? ["", ...rules.map(({ subject }) => subject)];
      actions.push(...subjects.map((subject) => decideAgentAction(rules, "bash", subject)));
    }
  }
  return actions;
}
