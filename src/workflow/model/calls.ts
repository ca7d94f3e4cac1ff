// What the run's own tools do.

import { Failure } from "../../core/failure.ts";
import { shorten } from "../../core/shorten.ts";
import type { Caller, ToolResult } from "../../core/tool.ts";
import type { AnswerCall, Asked } from "../facts/arguments.ts";
import { askUser } from "../facts/ask.ts";
import { answerUser } from "../facts/record.ts";
import { inspect } from "../gates/inspect.ts";
import { passGate } from "../gates/pass.ts";
import { describeDetails, statusData, statusText } from "../gates/status/status.ts";
import type { PlanCall } from "../plan/arguments.ts";
import { writePlan } from "../plan/write.ts";
import type { WorkflowContext } from "../run/context.ts";
import { currentRun, openRun } from "../run/current.ts";
import { hasReached, logged, nextPhase } from "../run/run.ts";
import { advanceRun, submitPlan } from "./advance.ts";
import { saveDocument } from "./document.ts";
import { m } from "./messages.ts";
import type { DocumentCall } from "./tools.ts";

export async function writeDoc(
  context: WorkflowContext,
  { content, replace, phase }: DocumentCall,
  caller: Caller,
): Promise<ToolResult> {
  const run = await openRun(context);
  const target = phase ?? run.phase;
  if (target === "done" || !hasReached(run, target)) throw new Failure("wrong_phase", m.notYet(target, run.phase));
  const saved = await saveDocument(context, run, { phase: target, text: content, replace }, caller.origin);
  return { ...saved, summary: `${target}.md` };
}

/** Writes the plan and asks for its approval, from the phase before it too, so that a quick fix costs one request. */
export async function plan(context: WorkflowContext, call: PlanCall, caller: Caller): Promise<ToolResult> {
  const run = await mainAgentsRun(context, caller);
  const isNext = nextPhase(run) === "plan";
  if (!isNext && !hasReached(run, "plan")) throw new Failure("wrong_phase", m.tooEarlyToPlan(run.phase));
  // A plan that only adds a file keeps its command.
  const text = writePlan({ ...call, verify: call.verify ?? run.approval?.command }, context.project.language);
  if (isNext) await passGate(context, caller.origin, caller.signal);
  await saveDocument(context, run, { phase: "plan", text, replace: true }, caller.origin);
  return submitPlan(context, await currentRun(context), caller.signal);
}

const MAX_REASON_CHARACTERS = 2000;

export async function giveUp(context: WorkflowContext, typed: string, caller: Caller): Promise<ToolResult> {
  await mainAgentsRun(context, caller);
  const reason = shorten(context.project.redactor.mask(typed.trim()), MAX_REASON_CHARACTERS);
  if (!reason) throw new Failure("invalid_input", m.needsReason);
  await context.store.update((run) => logged(run, caller.origin, m.gaveUpLog(reason)));
  context.session.tellLoop({ type: "gaveUp", reason });
  return { text: m.givingUp, summary: m.givingUp };
}

export async function advance(context: WorkflowContext, caller: Caller): Promise<ToolResult> {
  return advanceRun(context, await mainAgentsRun(context, caller), caller);
}

export async function ask(context: WorkflowContext, questions: readonly Asked[], caller: Caller): Promise<ToolResult> {
  await mainAgentsRun(context, caller);
  return askUser(context, questions, caller);
}

export async function answer(context: WorkflowContext, call: AnswerCall, caller: Caller): Promise<ToolResult> {
  if (call.action !== "labels") return answerUser(context, await mainAgentsRun(context, caller), call, caller);
  const { labels } = context.products;
  return {
    text: labels.map(({ group, label, aliases }) => `${group} · ${label} (${aliases.join(", ")})`).join("\n"),
    data: { labels },
  };
}

export async function status(context: WorkflowContext, { signal }: Caller): Promise<ToolResult> {
  const inspection = await inspect(context, await currentRun(context), signal);
  return {
    text: statusText(context, inspection, describeDetails(context, inspection)),
    data: statusData(context, inspection),
  };
}

/** No sub-agent moves the phase or speaks with the user, however it was defined. */
async function mainAgentsRun(context: WorkflowContext, { agent }: Caller) {
  if (agent) throw new Failure("not_allowed", m.mainAgentOnly);
  return openRun(context);
}
