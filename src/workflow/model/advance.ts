// How the model moves a run on. It can ask for the user's approval or for kcode's verification, and can give neither.
import { Failure } from "../../core/failure.ts";
import { joinPhrases, type Phrase } from "../../core/language.ts";
import { parseYesOrNo } from "../../core/reply.ts";
import { shorten } from "../../core/shorten.ts";
import type { Caller, ToolResult } from "../../core/tool.ts";
import { describePlan } from "../gates/approval.ts";
import { findVerificationBlocker } from "../gates/gate.ts";
import { inspectRun, type RunInspection } from "../gates/inspect.ts";
import { approvePlan, awaitsApproval, createGateFailure, passGate } from "../gates/pass.ts";
import { extractApproach } from "../plan/parse.ts";
import { isApproved } from "../plan/read.ts";
import type { WorkflowContext } from "../run/context.ts";
import type { Run } from "../run/record.ts";
import { findNextPhase, getGoalCommand, listOpenQuestions, mayWriteFiles } from "../run/run.ts";
import { m } from "./messages.ts";

const MAX_APPROACH = 1500;

/** `kd_advance`. */
export async function advanceRun(
  context: WorkflowContext,
  stored: Run,
  { signal, origin }: Caller,
): Promise<ToolResult> {
  const inspection = await inspectRun(context, stored, signal);
  const { run, blockers } = inspection;
  if (awaitsApproval(inspection)) return seekApproval(context, inspection, signal);

  const needsVerification = run.phase === "execute" || findVerificationBlocker(inspection) !== undefined;
  const canVerify = mayWriteFiles(run) && getGoalCommand(run) && listOpenQuestions(run).length === 0;
  if (origin === "model" && needsVerification && canVerify) {
    context.session.updateGoalLoop({ type: "verificationRequested" });
    return { text: m.verifying, summary: m.verifying };
  }
  if (blockers.length) throw createGateFailure(run, blockers);
  if (findNextPhase(run) === "done") return { text: m.usersToEnd };
  const { phase } = await passGate(context, origin, signal);
  return { text: m.nowIn(phase), summary: `→ ${phase}`, data: { phase } };
}

/** The second half of `kd_plan`, once the plan is written. */
export async function submitPlan(context: WorkflowContext, stored: Run, signal: AbortSignal): Promise<ToolResult> {
  const inspection = await inspectRun(context, stored, signal);
  const { run, plan, blockers } = inspection;
  if (awaitsApproval(inspection)) return seekApproval(context, inspection, signal);
  if (isApproved(plan, run)) return { text: m.planUnchanged, summary: m.planUnchanged };
  throw createGateFailure(run, blockers);
}

async function seekApproval(
  context: WorkflowContext,
  inspection: RunInspection,
  signal: AbortSignal,
): Promise<ToolResult> {
  const { session } = context;
  const description = describePlan(context, inspection);
  const beforehand = context.allowed.has("plan") && !weakensVerification(inspection);
  const remark = beforehand ? undefined : await askForApproval(context, inspection, description, signal);
  const { phase } = await approvePlan(context, inspection.plan, { seen: !beforehand, remark }, signal);
  if (session.input.isKdCommand) session.updateGoalLoop({ type: "workBegun" });
  return {
    text: joinPhrases([m.approved, !!remark && m.approvedWithRemark(remark)]),
    summary: m.approved,
    data: { phase },
  };
}

/**
 * `--allow plan` does not cover a plan that makes the proof easier: one that replaces a command which has failed, or
 * calls the work a refactoring after it has been verified.
 */
function weakensVerification({ plan, run: { approval, verifications } }: RunInspection): boolean {
  const swapsCommand = plan.command !== approval?.command && verifications.some(({ exitCode }) => exitCode !== 0);
  const becomesRefactoring = plan.refactor && !approval?.refactor && verifications.length > 0;
  return swapsCommand || becomesRefactoring;
}

/** Throws unless the user approves, and gives what they said with it. */
async function askForApproval(
  { ask, session }: WorkflowContext,
  { run, documents }: RunInspection,
  description: Phrase,
  signal: AbortSignal,
): Promise<string | undefined> {
  if (!ask) throw new Failure("not_allowed", m.onlyTheUser);
  const approach = shorten(extractApproach(documents.plan), MAX_APPROACH);
  const body = { format: "text", text: joinPhrases([approach || undefined, description], "\n\n") } as const;
  const options = [
    { value: "yes", label: m.yes },
    { value: "but", label: m.yesBut },
    { value: "no", label: m.no },
  ];

  const title = run.approval ? m.approveChanged : m.approve;
  for (;;) {
    const [typed = "no"] = (await ask({ title, body, options, custom: true }, signal)) ?? [];
    if (typed === "but") {
      const [words] = (await ask({ title: m.whatElse, options: [], custom: true }, signal)) ?? [];
      signal.throwIfAborted();
      // Dismissing the second question approves nothing, and leads back to the first.
      if (words) return words;
      continue;
    }

    const reply = parseYesOrNo(typed);
    if (reply === "yes") return undefined;
    if (isYesWithRemark(typed)) return typed;
    if (reply === "no") session.updateGoalLoop({ type: "planDeclined" });
    throw new Failure("not_allowed", reply === "no" ? m.declined : m.changesWanted(typed));
  }
}

/** "Yes, but keep the old name" and "可以，不过别改测试" approve. "Yesterday's plan was better" does not. */
function isYesWithRemark(typed: string): boolean {
  const [opening = ""] = typed.split(/[,，;；:：.。!！]|\s+(?:but|and)\b|但|不过/i, 1);
  return parseYesOrNo(opening) === "yes";
}
