// One execution: the model and its tools at work in the conversation, from a prompt until it stops.
import { type Failure, toFailure } from "../../core/failure.ts";
import type { Agent, Prompt } from "../../core/feature.ts";
import { estimateText } from "../../runtime/estimate.ts";
import { SUMMARY_KEY } from "../../runtime/log/history.ts";
import { m as runtime } from "../../runtime/messages.ts";
import type { ModelEndpoint } from "../../runtime/model/endpoint.ts";
import { m as provider } from "../../runtime/model/messages.ts";
import { m } from "../messages.ts";
import type { ProjectSession } from "../session.ts";
import { createToolCaller, preparePorts, runStepHooks } from "./ports.ts";

const RESUMED_NOTE =
  "The conversation goes on after a break. Files may have changed: read a file again before you edit it.";

/** Runs a prompt in the conversation. */
export const executePrompt = (session: ProjectSession, prompt: Prompt, signal: AbortSignal): Promise<string> =>
  runExecution(session, prompt, prompt.agent, signal);

/** Goes on with the unfinished work, with no new words. */
export const retryUnfinishedWork = (session: ProjectSession, signal: AbortSignal): Promise<string> =>
  runExecution(session, undefined, session.lastAgent, signal);

async function runExecution(
  session: ProjectSession,
  prompt: Prompt | undefined,
  namedAgent: Agent | undefined,
  signal: AbortSignal,
) {
  const { log, registry, project } = session;
  const steering: Prompt[] = [];
  session.steering = steering;
  session.running?.markWorkStarted();

  try {
    const chosenAgents = await registry.gather(async (feature) => [await feature.agent?.()]);
    const agent = namedAgent ?? chosenAgents.find(Boolean);
    const [ports, { runSteps }] = await Promise.all([
      preparePorts(session, { images: prompt?.images, agent }, signal),
      import("../../runtime/steps.ts"),
    ]);
    const hooks = registry.features.flatMap((feature) => feature.afterStep?.bind(feature) ?? []);
    session.lastAgent = namedAgent;

    logStart(session, prompt);
    const answer = await runSteps(log, {
      ...ports,
      steering,
      redactor: project.redactor,
      callTool: createToolCaller(session, { origin: "model", signal }, agent),
      notes: () => registry.gather((feature) => feature.notes?.()),
      afterStep: (step) => runStepHooks(hooks, step, signal),
    }).catch((error) => {
      if (signal.aborted) log.add({ type: "ended", status: "cancelled" });
      else logFailure(session, toFailure(error), ports.endpoint);
      throw error;
    });
    logSuccess(session);
    return answer;
  } finally {
    session.steering = undefined;
    // What came too late for this execution is there for the next.
    for (const { text, images } of steering) log.add({ type: "steer", text, images });
  }
}

function logStart(session: ProjectSession, prompt: Prompt | undefined): void {
  const { log } = session;
  const endsWithReply = !prompt && log.history.messages.at(-1)?.role === "assistant";
  if (prompt) log.add({ type: "prompt", text: prompt.text, images: prompt.images });
  else if (endsWithReply) log.add({ type: "note", text: "Go on with the task." });

  if (session.justResumed) log.add({ type: "note", text: RESUMED_NOTE });
  session.justResumed = false;
}

/** A success commits the execution, and any unfinished work before it. */
function logSuccess({ log, emit, running }: ProjectSession): void {
  const summarised = log.history.unfinished.some(({ note }) => note === SUMMARY_KEY);
  log.add({ type: "ended", status: "ok" });
  if (summarised) emit({ type: "summary", state: "committed", message: runtime.summaryCommitted });
  running?.unreportedEffects.clear();
}

function logFailure({ log, emit, running }: ProjectSession, failure: Failure, endpoint: ModelEndpoint): void {
  if (running) running.stoppedBy = failure;
  const prompt = log.history.unansweredPrompt;
  const refused = prompt !== undefined && isPromptAtFault(prompt, failure, endpoint);
  log.add({ type: "ended", status: "failed", reason: failure.reason, refused });
  if (refused) emit({ type: "notice", level: "info", message: m.promptLeftOut });
}

/** Whether the prompt itself caused the failure. If it stayed in the history, every later request would fail too. */
function isPromptAtFault(prompt: Prompt, { reason, text }: Failure, { window, reserve }: ModelEndpoint): boolean {
  const hasImages = Boolean(prompt.images?.length);
  if (reason === "provider_request_rejected") return hasImages || text === provider.contentFiltered;
  if (reason !== "context_window_exceeded") return false;
  return hasImages || estimateText(prompt.text) > (window - reserve) / 3;
}
