// Work that calls a model outside the conversation's own steps: a sub-agent, one fresh question, a summary.
import { Failure } from "../../core/failure.ts";
import type { Agent, Consultation, ModelStep, Prompt } from "../../core/feature.ts";
import { buildCommandEnv } from "../../core/project.ts";
import type { Tool } from "../../core/tool.ts";
import type { SummaryRequest } from "../../runtime/compact.ts";
import { m } from "../messages.ts";
import type { ProjectSession } from "../session.ts";
import { createMeter, createToolCaller, openEndpointOrAskKey, preparePorts, runStepHooks } from "./ports.ts";

export async function delegateToSubagent(
  session: ProjectSession,
  prompt: Prompt & { agent: Agent },
  signal: AbortSignal,
): Promise<string> {
  const { registry, project } = session;
  const permits = (tool: Tool) => !tool.mainAgentOnly && (prompt.agent.permits?.(tool) ?? true);
  const agent = { ...prompt.agent, permits };
  const [ports, { runSubagent }] = await Promise.all([
    preparePorts(session, { ...prompt, agent }, signal),
    import("../../runtime/subagent/parent.ts"),
  ]);

  session.subagentCount++;
  const caller = { origin: "model", signal, agent: `${agent.name}#${session.subagentCount}` } as const;
  const callTool = createToolCaller(session, caller, agent);
  // The user sees a sub-agent's calls and notices, but not its text, which is the main agent's to pass on.
  const emit: typeof ports.emit = (event) => {
    if (event.type === "tool") session.emit({ ...event, agent: caller.agent });
    else if (event.type === "notice" || event.type === "progress") session.emit(event);
  };

  const meter = createMeter(session, { agent, usesConversation: false });
  const hooks = await Promise.all(registry.features.flatMap((feature) => feature.watchSubagent?.() ?? []));
  const afterStep = (step: ModelStep) => runStepHooks(hooks, step, signal);
  const answer = await runSubagent(prompt, { ...ports, meter, emit, callTool, afterStep }, buildCommandEnv(project));
  return project.redactor.mask(answer);
}

export async function consultModel(
  session: ProjectSession,
  consultation: Consultation,
  signal: AbortSignal,
): Promise<unknown> {
  const [endpoint, { askForToolCall }] = await Promise.all([
    session.openEndpoint(),
    import("../../runtime/consult.ts"),
  ]);
  const meter = createMeter(session, { usesConversation: false });
  return askForToolCall(consultation, { endpoint, meter, emit: session.emit, signal });
}

/** A summary of the history, as an entry for the caller to add to the log. */
export async function summariseHistory(session: ProjectSession, signal: AbortSignal, wish: SummaryRequest) {
  const { history } = session.log;
  if (history.messages.length === 0) throw new Failure("invalid_summary", m.nothingToSummarise);
  const meter = createMeter(session);
  const { compactNow } = await import("../../runtime/compact.ts");
  const ports = { endpoint: await openEndpointOrAskKey(session, undefined, signal), meter, emit: session.emit, signal };
  const summary = await compactNow(history, ports, wish);
  return { ...summary, text: session.project.redactor.mask(summary.text) };
}
