// The model loop in runtime/ knows no session. This builds its "ports": the functions and values that it is given.
import { Failure, toFailure } from "../../core/failure.ts";
import type { Agent, ModelStep, Prompt, StepDecision, StepHook } from "../../core/feature.ts";
import { localize } from "../../core/language.ts";
import { DEFAULTS } from "../../core/settings/schema.ts";
import type { Caller, Tool } from "../../core/tool.ts";
import { toRequestSchema } from "../../runtime/arguments.ts";
import type { CallPorts } from "../../runtime/calls.ts";
import type { ToolDeclaration } from "../../runtime/estimate.ts";
import { checkBudget, type Meter } from "../../runtime/meter.ts";
import { pageIfLong } from "../../runtime/paging.ts";
import { m } from "../messages.ts";
import type { ProjectSession } from "../session.ts";

/** How much of a diff the log keeps for redrawing. No view shows more. */
const MAX_SHOWN_DIFF = 20_000;

export function createToolCaller(
  session: ProjectSession,
  caller: Caller,
  agent: Agent | undefined,
): CallPorts["callTool"] {
  const { registry, log, project } = session;
  return async (name, args, maxResultBytes, replyId) => {
    const outcome = await registry.callTool(name, args, { ...caller, maxResultBytes, replyId }, agent);
    const { call, summary, diff } = outcome;
    const shown = call && {
      ...call,
      summary: summary && localize(summary, project.language),
      diff: diff?.slice(0, MAX_SHOWN_DIFF),
    };
    return { ...pageIfLong(outcome, maxResultBytes, log), shown };
  };
}

export const listToolDeclarations = async ({ registry }: ProjectSession): Promise<ToolDeclaration[]> =>
  (await registry.listOfferedTools()).map(toDeclaration);

const toDeclaration = ({ name, description, parameters }: Tool): ToolDeclaration => ({
  name,
  description,
  parameters: toRequestSchema(parameters),
});

export async function preparePorts(
  session: ProjectSession,
  { agent, images = [] }: Omit<Prompt, "text">,
  signal: AbortSignal,
) {
  const meter = createMeter(session, { agent });
  const [endpoint, system] = await Promise.all([
    openEndpointOrAskKey(session, agent?.model, signal),
    session.getSystemPrompt(),
  ]);
  if (images.length && !endpoint.model.input.includes("image"))
    throw new Failure("invalid_input", m.noVision(endpoint.name));
  await Promise.all(session.registry.features.map((feature) => feature.prepare?.(signal)));
  return {
    endpoint,
    meter,
    signal,
    emit: session.emit,
    system: [system, agent?.instructions].filter(Boolean).join("\n\n"),
    async tools() {
      const offered = await session.registry.listOfferedTools(agent);
      const all = [...(await session.registry.listTools("anyone")), ...offered];
      // Of two tools with one name, the first is the one that runs.
      const effects = new Map(all.toReversed().map(({ name, effect }) => [name, effect]));
      const callable = [...effects].map(([name, effect]) => ({ name, readOnly: effect === "read" }));
      return { offered: offered.map(toDeclaration), callable };
    },
  };
}

/** Where only the key of the model in use is missing, and there is somebody to ask, it asks for that. */
export async function openEndpointOrAskKey(session: ProjectSession, name: string | undefined, signal: AbortSignal) {
  try {
    return await session.openEndpoint(name);
  } catch (error) {
    const lacksKey = toFailure(error).reason === "model_and_credential_required";
    if (!lacksKey || name || !session.ask) throw error;
    const { openEndpointWithTypedKey } = await import("../commands/key.ts");
    return openEndpointWithTypedKey(session, error, signal);
  }
}

interface MeterOptions {
  agent?: Agent;
  /** False for a request with a context of its own. It counts too, but says nothing of how full the window is. */
  usesConversation?: boolean;
}

/** Checks each request against the budgets before it is sent, and counts what it used afterwards. */
export function createMeter(session: ProjectSession, { agent, usesConversation = true }: MeterOptions = {}): Meter {
  const execution = session.running;
  if (!execution) throw new Failure("invalid_call", m.needsConversation);
  execution.markWorkStarted();
  const { maxModelCalls = DEFAULTS.maxModelCalls, maxTokens } = session.project.settings.limits ?? {};
  let agentCalls = 0;

  return {
    async admit(estimate, window) {
      const hasAgentUsedUpCalls = agentCalls === agent?.maxModelCalls;
      agentCalls++;
      if (hasAgentUsedUpCalls) throw new Failure("model_call_budget_exceeded");
      checkBudget({ calls: execution.calls, maxModelCalls, spent: session.totalUsage, maxTokens });
      const request = { type: "request", call: execution.calls + 1, limit: maxModelCalls, estimate, window } as const;
      session.emit(request);

      // No request is sent unless all that came before it is on disk.
      const storageFailure = session.ledger.failure() ?? session.log.file?.flush();
      if (storageFailure) throw storageFailure;

      execution.calls++;
      if (usesConversation) session.lastRequest = request;
      session.emit({ type: "activity", activity: "waiting" });
    },
    settle(usage) {
      execution.addUsage(usage);
      session.log.add({ type: "usage", usage });
    },
  };
}

/** Combines the hooks' decisions. The first failure ends it. Otherwise going on with text wins over ending. */
export async function runStepHooks(
  hooks: readonly StepHook[],
  step: ModelStep,
  signal: AbortSignal,
): Promise<StepDecision | undefined> {
  const decisions: StepDecision[] = [];
  for (const hook of hooks) {
    const decision = await hook(step, signal);
    if (decision?.action === "fail") return decision;
    if (decision) decisions.push(decision);
  }
  const texts = decisions.flatMap((decision) => (decision.action === "continue" ? decision.text : []));
  return texts.length ? { action: "continue", text: texts.join("\n\n") } : decisions[0];
}
