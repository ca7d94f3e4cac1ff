// The subcommands that move a run forward.
import { Failure } from "../../core/failure.ts";
import type { Turn } from "../../core/feature.ts";
import { joinPhrases, type Phrase } from "../../core/language.ts";
import { askOpenQuestions } from "../facts/ask.ts";
import { withBackgroundChanges } from "../files/watch.ts";
import { describePlan } from "../gates/approval.ts";
import { findVerificationBlocker } from "../gates/gate.ts";
import { inspectRun } from "../gates/inspect.ts";
import { m as gate } from "../gates/messages.ts";
import { approvePlan, awaitsApproval, createGateFailure, passGate } from "../gates/pass.ts";
import { buildStatusData, describeStatus, findNextStep } from "../gates/status/status.ts";
import { askAboutStopped } from "../gates/stopped/ask.ts";
import { verifyAndSeekRepair } from "../goal/drive.ts";
import type { WorkflowContext } from "../run/context.ts";
import { requireCurrentRun, requireUnfinishedRun } from "../run/current.ts";
import type { Run } from "../run/record.ts";
import { findNextPhase, getGoalCommand, hasReached, isUnfinished, withLogEntry } from "../run/run.ts";
import { handleHelp } from "./info.ts";
import { m } from "./messages.ts";
import type { KdHandler } from "./table.ts";

/** `/kd` alone. */
export async function resumeRun(context: WorkflowContext, turn: Turn): Promise<void> {
  const run = await context.store.current();
  if (!run) return handleHelp(context, "", turn);
  if (!isUnfinished(run)) return showStatus(context, turn);
  await activateRun(context);
  await askOpenQuestions(context, turn.signal);
  await letModelWork(context, turn, { needsModel: true });
}

/** `/kd next` approves a plan that waits for it, and otherwise passes the current gate. */
export const handleNext: KdHandler = async (context, remark, turn) => {
  let inspection = await inspectRun(context, await activateRun(context), turn.signal);
  // Approving a plan that lists the stopped files settles them, so the user is not asked about those first.
  if (!awaitsApproval(inspection)) {
    const answered = await askAboutStopped(context, inspection, turn.signal);
    if (answered.sentBack) return letModelWork(context, turn, { text: answered.sentBack, remark });
    inspection = answered.inspection;
  }

  const { run, plan } = inspection;
  if (awaitsApproval(inspection)) {
    await approvePlan(context, plan, { seen: true, remark }, turn.signal);
    context.emit({
      type: "notice",
      level: "info",
      message: joinPhrases([m.approved, describePlan(context, inspection)]),
    });
    return letModelWork(context, turn, { remark });
  }

  const moved = await passGate(context, "user", turn.signal);
  if (remark) return letModelWork(context, turn, { remark });
  if (findNextPhase(run) === "done") return showStatus(context, turn);
  if (moved.phase !== "verify") return letModelWork(context, turn, {});
  return getGoalCommand(moved) ? handleGoal(context, "", turn) : showStatus(context, turn);
};

export const handleCheck: KdHandler = async (context, _, turn) => {
  const found = await inspectRun(context, await activateRun(context), turn.signal);
  const { inspection, sentBack } = await askAboutStopped(context, found, turn.signal);
  if (sentBack) return letModelWork(context, turn, { text: sentBack });
  const { run, blockers } = inspection;
  if (blockers.length) throw createGateFailure(run, blockers);
  return findNextPhase(run) === "done" ? showStatus(context, turn) : letModelWork(context, turn, {});
};

/** `/kd goal [COMMAND]` verifies now, and lets the model repair what falls short. */
export const handleGoal: KdHandler = async (context, typed, turn) => {
  await requireApproval(context, turn);
  const given = typed.replace(/^`(.*)`$/s, "$1").trim();
  if (context.project.redactor.mask(given) !== given) throw new Failure("invalid_input", m.secretInGoal);

  const run = await context.store.update((stored) =>
    given ? withLogEntry({ ...stored, goal: given }, "user", `/kd goal ${given}`) : stored,
  );
  const command = getGoalCommand(run);
  if (!command) throw new Failure("invalid_call", m.noGoal);

  context.session.input.isKdCommand = true;
  const repair = await verifyAndSeekRepair(context, command, turn.signal);
  if (repair) await turn.execute({ text: repair, images: turn.images });
  await showOutcome(context, turn);
};

interface ModelTask {
  text?: string;
  remark?: string;
  /** The command does nothing by itself, so it fails where no model is set up. */
  needsModel?: boolean;
  /** The goal passed for the files as they are, so running it again proves nothing until one changes. */
  onlyIfChanged?: boolean;
}

/** Lets the model go on in the current phase, then shows where the run stands. */
export async function letModelWork(
  context: WorkflowContext,
  turn: Turn,
  { text = "Go on with the run.", remark, needsModel, onlyIfChanged }: ModelTask,
): Promise<void> {
  const inspection = await inspectRun(context, await requireCurrentRun(context), turn.signal);
  const { phase } = inspection.run;
  const isUnverified = phase === "execute" || (phase === "verify" && findVerificationBlocker(inspection));
  context.session.input.isKdCommand = true;
  if (isUnverified && !onlyIfChanged) context.session.updateGoalLoop({ type: "workBegun" });
  await turn.execute({ text: [text, remark].filter(Boolean).join("\n"), images: turn.images }).catch((error) => {
    // What the command itself did has been done, and needs no model.
    if (needsModel || !(error instanceof Failure) || error.reason !== "model_and_credential_required") throw error;
    context.emit({ type: "notice", level: "warning", message: error.text });
  });
  await showOutcome(context, turn);
}

export async function showStatus(context: WorkflowContext, turn: Turn, heading?: Phrase): Promise<void> {
  const inspection = await inspectRun(context, await requireCurrentRun(context), turn.signal);
  turn.report(joinPhrases([heading, describeStatus(context, inspection)]), buildStatusData(context, inspection));
}

/** The run, brought up to date, with its gates back in force where it was paused. */
export async function activateRun(context: WorkflowContext): Promise<Run> {
  await requireUnfinishedRun(context);
  return context.store.update(async (stored) => {
    const run = await withBackgroundChanges(context, stored);
    return run.state === "paused" ? withLogEntry({ ...run, state: "active" }, "user", m.resumed) : run;
  });
}

/** Fails where the goal loop ended with the gate blocked, and otherwise shows the status. */
async function showOutcome(context: WorkflowContext, turn: Turn): Promise<void> {
  const { blocked } = context.session.input;
  if (blocked) throw blocked;
  await showStatus(context, turn);
}

export async function requireApproval(context: WorkflowContext, { signal }: Turn): Promise<void> {
  const run = await activateRun(context);
  if (hasReached(run, "execute")) return;
  const step = findNextStep(await inspectRun(context, run, signal));
  throw new Failure("gate_blocked", joinPhrases([m.tooEarly(run.phase), gate.next(step)]));
}
