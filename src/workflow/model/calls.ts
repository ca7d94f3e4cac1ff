// What the run's own tools do. tools.ts declares them.
import { Failure } from "../../core/failure.ts";
import { shorten } from "../../core/shorten.ts";
import type { Caller, ToolResult } from "../../core/tool.ts";
import { recordUsersAnswer } from "../facts/answer-tool.ts";
import type { AnswerCall, QuestionCall } from "../facts/arguments.ts";
import { askUser } from "../facts/ask.ts";
import { inspectRun } from "../gates/inspect.ts";
import { passGate } from "../gates/pass.ts";
import { buildStatusData, describeDetails, describeStatus } from "../gates/status/status.ts";
import type { DocumentCall, PlanCall } from "../plan/arguments.ts";
import { formatPlan } from "../plan/write.ts";
import type { WorkflowContext } from "../run/context.ts";
import { requireActiveRun, requireCurrentRun } from "../run/current.ts";
import { findNextPhase, hasReached, withLogEntry } from "../run/run.ts";
import { advanceRun, submitPlan } from "./advance.ts";
import { saveDocument } from "./document.ts";
import { m } from "./messages.ts";

export async function callKdDoc(
  context: WorkflowContext,
  { content, replace, phase }: DocumentCall,
  caller: Caller,
): Promise<ToolResult> {
  const run = await requireActiveRun(context);
  const target = phase ?? run.phase;
  if (target === "done" || !hasReached(run, target)) throw new Failure("wrong_phase", m.notYet(target, run.phase));
  const saved = await saveDocument(context, run, { phase: target, text: content, replace }, caller.origin);
  return { ...saved, summary: `${target}.md` };
}

/** Writes the plan and asks for its approval, from the phase before it too, so that a quick fix costs one request. */
export async function callKdPlan(context: WorkflowContext, call: PlanCall, caller: Caller): Promise<ToolResult> {
  const run = await requireRunForMainAgent(context, caller);
  const isNext = findNextPhase(run) === "plan";
  if (!isNext && !hasReached(run, "plan")) throw new Failure("wrong_phase", m.tooEarlyToPlan(run.phase));
  // A plan that only adds a file keeps its command.
  const text = formatPlan({ ...call, verify: call.verify ?? run.approval?.command }, context.project.language);
  if (isNext) await passGate(context, caller.origin, caller.signal);
  await saveDocument(context, run, { phase: "plan", text, replace: true }, caller.origin);
  return submitPlan(context, await requireCurrentRun(context), caller.signal);
}

const MAX_REASON_CHARACTERS = 2000;

export async function callKdGiveUp(context: WorkflowContext, typed: string, caller: Caller): Promise<ToolResult> {
  await requireRunForMainAgent(context, caller);
  const reason = shorten(context.project.redactor.mask(typed.trim()), MAX_REASON_CHARACTERS);
  if (!reason) throw new Failure("invalid_input", m.needsReason);
  await context.store.update((run) => withLogEntry(run, caller.origin, m.gaveUpLog(reason)));
  context.session.updateGoalLoop({ type: "gaveUp", reason });
  return { text: m.givingUp, summary: m.givingUp };
}

export async function callKdAdvance(context: WorkflowContext, caller: Caller): Promise<ToolResult> {
  return advanceRun(context, await requireRunForMainAgent(context, caller), caller);
}

export async function callKdAskUser(
  context: WorkflowContext,
  questions: readonly QuestionCall[],
  caller: Caller,
): Promise<ToolResult> {
  await requireRunForMainAgent(context, caller);
  return askUser(context, questions, caller);
}

export async function callKdAnswerUser(
  context: WorkflowContext,
  call: AnswerCall,
  caller: Caller,
): Promise<ToolResult> {
  if (call.action !== "labels") {
    return recordUsersAnswer(context, await requireRunForMainAgent(context, caller), call, caller);
  }
  const { labels } = context.products;
  return {
    text: labels.map(({ group, label, aliases }) => `${group} · ${label} (${aliases.join(", ")})`).join("\n"),
    data: { labels },
  };
}

export async function callKdPlanStatus(context: WorkflowContext, { signal }: Caller): Promise<ToolResult> {
  const inspection = await inspectRun(context, await requireCurrentRun(context), signal);
  return {
    text: describeStatus(context, inspection, describeDetails(context, inspection)),
    data: buildStatusData(context, inspection),
  };
}

/** No sub-agent moves the phase or speaks with the user, however it was defined. */
async function requireRunForMainAgent(context: WorkflowContext, { agent }: Caller) {
  if (agent) throw new Failure("not_allowed", m.mainAgentOnly);
  return requireActiveRun(context);
}
