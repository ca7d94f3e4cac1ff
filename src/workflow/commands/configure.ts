// The subcommands that set a run's product, mode, risk or phase.
import { Failure } from "../../core/failure.ts";
import type { Turn } from "../../core/feature.ts";
import { joinPhrases } from "../../core/language.ts";
import { inspectRun } from "../gates/inspect.ts";
import { m as gate } from "../gates/messages.ts";
import { findReasonForNormalMode } from "../gates/normal-mode.ts";
import { createGateFailure, passGate } from "../gates/pass.ts";
import { findNextStep } from "../gates/status/status.ts";
import type { WorkflowContext } from "../run/context.ts";
import { requireUnfinishedRun } from "../run/current.ts";
import { writeMissingTemplates } from "../run/documents.ts";
import { PHASES_BY_MODE, RISKS, type Run } from "../run/record.ts";
import { findNextPhase, hasReached, listPlannedFiles, withLogEntry, withPhase } from "../run/run.ts";
import { activateRun, showStatus } from "./flow.ts";
import { m } from "./messages.ts";
import { parseStartOptions, type StartOptions } from "./options.ts";
import type { KdHandler } from "./table.ts";

export const handleProduct: KdHandler = async (context, rest, turn) =>
  configureRun(context, parseStartOptions(context, `--product ${rest}`), turn);

export const handleMode: KdHandler = async (context, rest, turn) =>
  configureRun(context, parseStartOptions(context, rest.toLowerCase()), turn);

/** Sets the current run's product, version or mode. */
export async function configureRun(
  context: WorkflowContext,
  { product, version, mode }: StartOptions,
  turn: Turn,
): Promise<void> {
  await requireUnfinishedRun(context);
  const run = await context.store.update(async (stored) => {
    const inspection = await inspectRun(context, stored, turn.signal);
    const files = [...inspection.plan.files, ...listPlannedFiles(stored)];
    const work = { requirement: stored.requirement, files, risk: stored.risk?.level };
    const forced = mode === "quick" && findReasonForNormalMode(work);
    if (forced) {
      throw new Failure("gate_blocked", joinPhrases([gate.forced(forced), gate.next(findNextStep(inspection))]));
    }

    // A version belongs to its product.
    const keepsProduct = !product || product.id === stored.product;
    const next: Run = {
      ...stored,
      product: product?.id ?? stored.product,
      version: version ?? (keepsProduct ? stored.version : undefined),
      mode: mode ?? stored.mode,
    };
    const fitted = withPhaseOfMode(next);
    return withLogEntry(fitted, "user", m.settings(fitted));
  });
  await writeMissingTemplates(context.project, run.id, PHASES_BY_MODE[run.mode]);
  await showStatus(context, turn, m.settings(run));
}

/** Quick mode has no spec phase and no ship phase, so a run that is in one moves to the nearest that it has. */
function withPhaseOfMode(run: Run): Run {
  if (PHASES_BY_MODE[run.mode].includes(run.phase)) return run;
  return withPhase(run, run.phase === "spec" ? "plan" : "verify", "user");
}

export const handleRisk: KdHandler = async (context, rest, turn) => {
  const { mode } = await requireUnfinishedRun(context);
  const [, word = "", reason = ""] = context.project.redactor.mask(rest).match(/^(\S+)\s+(.*)$/s) ?? [];
  const level = RISKS.find((known) => known === word.toLowerCase()) ?? "high";
  const forced = mode === "quick" && findReasonForNormalMode({ risk: level });
  await context.store.update((run) =>
    withLogEntry(
      { ...run, risk: { level, reason }, mode: forced ? "normal" : run.mode },
      "user",
      m.risk(level, reason),
    ),
  );
  await showStatus(context, turn, joinPhrases([m.risk(level, reason), forced && gate.forced(forced)]));
};

/**
 * Going back is always allowed, though going back to the plan withdraws its approval. Going forward passes one gate.
 */
export const handlePhase: KdHandler = async (context, wanted, turn) => {
  if (!wanted) return showStatus(context, turn);
  const inspection = await inspectRun(context, await activateRun(context), turn.signal);
  const { run, blockers } = inspection;
  const phase = PHASES_BY_MODE[run.mode].find((known) => known === wanted);
  if (!phase) throw new Failure("gate_blocked", m.noSuchPhase(wanted));

  if (hasReached(run, phase)) {
    const approved = hasReached({ phase }, "execute");
    await context.store.update((stored) =>
      withPhase({ ...stored, approval: approved ? stored.approval : undefined }, phase, "user"),
    );
  } else if (phase === findNextPhase(run)) {
    await passGate(context, "user", turn.signal);
  } else {
    if (blockers.length > 0) throw createGateFailure(run, blockers);
    throw new Failure("gate_blocked", joinPhrases([m.noSkipping, gate.next(findNextStep(inspection))]));
  }
  await showStatus(context, turn);
};
