// Moves a run through a gate, or says why it cannot pass.
import { Failure } from "../../core/failure.ts";
import { joinPhrases, type Phrase } from "../../core/language.ts";
import type { Blocker } from "../../core/profile.ts";
import { isApproved, type RunPlan } from "../plan/read.ts";
import type { WorkflowContext } from "../run/context.ts";
import { writeMissingTemplates } from "../run/documents.ts";
import type { Actor, Run } from "../run/record.ts";
import { findNextPhase, hasReached, listUnapprovedFiles, withPhase } from "../run/run.ts";
import { type Consent, withApproval } from "./approval.ts";
import { inspectRun, type RunInspection } from "./inspect.ts";
import { m } from "./messages.ts";

/** Moves the run on by one phase, where nothing blocks it. Only `/kd done` leaves the last one. */
export function passGate(context: WorkflowContext, by: Actor, signal: AbortSignal): Promise<Run> {
  return context.store.update(async (stored) => {
    const { run, blockers } = await inspectRun(context, stored, signal);
    if (blockers.length) throw createGateFailure(run, blockers);
    const phase = findNextPhase(run);
    if (phase === "done") return stored;
    await writeMissingTemplates(context.project, run.id, [phase]);
    return withPhase(run, phase, by);
  });
}

/** Whether the plan is ready for the user's yes. */
export function awaitsApproval({ run, plan, blockers }: RunInspection): boolean {
  if (!hasReached(run, "plan") || plan.problems.length > 0 || isApproved(plan, run)) return false;
  // A plan that changes later in the run can be approved whatever else blocks the run.
  if (run.phase !== "plan") return !blockers.some(({ code }) => code === "doc_missing");

  const listsStoppedFiles = listUnapprovedFiles(run).every((path) => plan.files.includes(path));
  const isClearedByApproval = ({ code }: Blocker) =>
    code === "plan_unapproved" || (code === "unapproved_change" && listsStoppedFiles);
  return blockers.every(isClearedByApproval);
}

/** Approves the plan that was shown, whatever the document says by now, and leaves the plan phase. */
export function approvePlan(
  context: WorkflowContext,
  shown: RunPlan,
  consent: Consent,
  signal: AbortSignal,
): Promise<Run> {
  return context.store.update(async (stored) => {
    const inspection = await inspectRun(context, stored, signal);
    if (!awaitsApproval({ ...inspection, plan: shown })) throw createGateFailure(inspection.run, inspection.blockers);
    const run = await withApproval(context, inspection.run, shown, consent, signal);
    return run.phase === "plan" ? withPhase(run, "execute", "user") : run;
  });
}

export const describeBlockers = (blockers: readonly Blocker[]): Phrase =>
  joinPhrases([
    ...blockers.map(({ message }) => joinPhrases(["✗", message], " ")),
    blockers[0] && m.next(blockers[0].next),
  ]);

export const createGateFailure = ({ phase }: Run, blockers: readonly Blocker[]): Failure =>
  new Failure("gate_blocked", joinPhrases([m.gateBlocked(phase), describeBlockers(blockers)]));
