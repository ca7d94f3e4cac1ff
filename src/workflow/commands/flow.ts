// The subcommands that move a run forward.
import { Failure } from "../../core/failure.ts";
import type { Turn } from "../../core/feature.ts";
import { joinPhrases, type Phrase } from "../../core/language.ts";
import { putQuestions } from "../facts/ask.ts";
import { catchUp } from "../files/watch.ts";
import { describePlan } from "../gates/approval.ts";
import { findEvidenceBlocker } from "../gates/gate.ts";
import { inspect } from "../gates/inspect.ts";
import { m as gate } from "../gates/messages.ts";
import { approvePlan, awaitsApproval, blocked, passGate } from "../gates/pass.ts";
import { nextStep, statusData, statusText } from "../gates/status/status.ts";
import { askAboutStopped } from "../gates/stopped/ask.ts";
import { attemptGoal } from "../goal/drive.ts";
import type { WorkflowContext } from "../run/context.ts";
import { currentRun, unfinishedRun } from "../run/current.ts";
import type { Run } from "../run/record.ts";
import { goalCommand, hasReached, isOpen, logged, nextPhase } from "../run/run.ts";
import type { Handler } from "./dispatch.ts";
import { help } from "./info.ts";
import { m } from "./messages.ts";

/** `/kd` alone. */
export async function resume(context: WorkflowContext, turn: Turn): Promise<void> {
  const run = await context.store.current();
  if (!run) return help(context, "", turn);
  if (!isOpen(run)) return showStatus(context, turn);
  await activeRun(context);
  await putQuestions(context, turn.signal);
  await letModelWork(context, turn, { needsModel: true });
}

export const next: Handler = async (context, remark, turn) => {
  const found = await inspect(context, await activeRun(context), turn.signal);
  // A plan that lists the stopped files settles them.
  const { inspection, sentBack } = awaitsApproval(found)
    ? { inspection: found, sentBack: undefined }
    : await askAboutStopped(context, found, turn.signal);
  if (sentBack) return letModelWork(context, turn, { text: sentBack, remark });
  const { run, plan } = inspection;
  if (awaitsApproval(inspection)) {
    await approvePlan(context, plan, { seen: true, remark }, turn.signal);
    context.emit({
      type: "notice",
      level: "info",
      message: joinPhrases([m.approved, describePlan(context, plan, run)]),
    });
  } else {
    const moved = await passGate(context, "user", turn.signal);
    if (nextPhase(run) === "done" && !remark) return showStatus(context, turn);
    if (moved.phase === "verify" && !remark)
      return goalCommand(moved) ? goal(context, "", turn) : showStatus(context, turn);
  }
  await letModelWork(context, turn, { remark });
};

export const check: Handler = async (context, _, turn) => {
  const found = await inspect(context, await activeRun(context), turn.signal);
  const { inspection, sentBack } = await askAboutStopped(context, found, turn.signal);
  if (sentBack) return letModelWork(context, turn, { text: sentBack });
  const { run, blockers } = inspection;
  if (blockers.length) throw blocked(run, blockers);
  return nextPhase(run) === "done" ? showStatus(context, turn) : letModelWork(context, turn, {});
};

export const goal: Handler = async (context, typed, turn) => {
  await requireApproval(context, turn);
  const given = typed.replace(/^`(.*)`$/s, "$1").trim();
  if (context.project.redactor.mask(given) !== given) throw new Failure("invalid_input", m.secretInGoal);
  const run = await context.store.update((stored) =>
    given ? logged({ ...stored, goal: given }, "user", `/kd goal ${given}`) : stored,
  );
  const command = goalCommand(run);
  if (!command) throw new Failure("invalid_call", m.noGoal);
  context.session.input.byCommand = true;
  const repair = await attemptGoal(context, command, turn.signal);
  if (repair) await turn.execute({ text: repair, images: turn.images });
  await conclude(context, turn);
};

interface WorkOrder {
  text?: string;
  remark?: string;
  /** Without a model the command has done nothing, and fails. */
  needsModel?: boolean;
  /** The goal passed for the files as they are, so running it again proves nothing until one changes. */
  onlyIfChanged?: boolean;
}

/** Lets the model go on in the current phase, then shows where the run stands. */
export async function letModelWork(
  context: WorkflowContext,
  turn: Turn,
  { text = "Go on with the run.", remark, needsModel, onlyIfChanged }: WorkOrder,
): Promise<void> {
  const inspection = await inspect(context, await currentRun(context), turn.signal);
  const { phase } = inspection.run;
  const isUnverified = phase === "execute" || (phase === "verify" && findEvidenceBlocker(inspection));
  context.session.input.byCommand = true;
  if (isUnverified && !onlyIfChanged) context.session.tellLoop({ type: "workBegun" });
  await turn.execute({ text: [text, remark].filter(Boolean).join("\n"), images: turn.images }).catch((error) => {
    // What the command itself did has been done, and needs no model.
    if (needsModel || !(error instanceof Failure) || error.reason !== "model_and_credential_required") throw error;
    context.emit({ type: "notice", level: "warning", message: error.text });
  });
  await conclude(context, turn);
}

export async function showStatus(context: WorkflowContext, turn: Turn, heading?: Phrase): Promise<void> {
  const inspection = await inspect(context, await currentRun(context), turn.signal);
  turn.report(joinPhrases([heading, statusText(context, inspection)]), statusData(context, inspection));
}

/** The run, brought up to date, with its gates back in force where it was paused. */
export async function activeRun(context: WorkflowContext): Promise<Run> {
  await unfinishedRun(context);
  return context.store.update(async (stored) => {
    const run = await catchUp(context, stored);
    return run.state === "paused" ? logged({ ...run, state: "active" }, "user", m.resumed) : run;
  });
}

async function conclude(context: WorkflowContext, turn: Turn): Promise<void> {
  const { blocked: failure } = context.session.input;
  if (failure) throw failure;
  await showStatus(context, turn);
}

export async function requireApproval(context: WorkflowContext, { signal }: Turn): Promise<void> {
  const run = await activeRun(context);
  if (hasReached(run, "execute")) return;
  throw new Failure(
    "gate_blocked",
    joinPhrases([m.tooEarly(run.phase), gate.next(nextStep(await inspect(context, run, signal)))]),
  );
}
