import { Failure } from "../../core/failure.ts";
import type { Turn } from "../../core/feature.ts";
import { joinPhrases } from "../../core/language.ts";
import { forcedBy } from "../gates/forced.ts";
import { inspect } from "../gates/inspect.ts";
import { m as gate } from "../gates/messages.ts";
import { blocked, passGate } from "../gates/pass.ts";
import { nextStep } from "../gates/status/status.ts";
import type { WorkflowContext } from "../run/context.ts";
import { unfinishedRun } from "../run/current.ts";
import { layOutTemplates } from "../run/documents.ts";
import { PHASES, RISKS, type Run } from "../run/record.ts";
import { hasReached, logged, movedTo, nextPhase, plannedFiles } from "../run/run.ts";
import type { Handler } from "./dispatch.ts";
import { activeRun, showStatus } from "./flow.ts";
import { m } from "./messages.ts";
import { parseOptions, type StartOptions } from "./options.ts";

export const setProduct: Handler = async (context, rest, turn) =>
  choose(context, parseOptions(context, `--product ${rest}`), turn);

export const setMode: Handler = async (context, rest, turn) =>
  choose(context, parseOptions(context, rest.toLowerCase()), turn);

/** Sets the current run's product, version or mode. */
export async function choose(
  context: WorkflowContext,
  { product, version, mode }: StartOptions,
  turn: Turn,
): Promise<void> {
  await unfinishedRun(context);
  const run = await context.store.update(async (stored) => {
    const inspection = await inspect(context, stored, turn.signal);
    const files = [...inspection.plan.files, ...plannedFiles(stored)];
    const forced = mode === "quick" && forcedBy(stored.requirement, files, stored.risk?.level);
    if (forced) throw new Failure("gate_blocked", joinPhrases([gate.forced(forced), gate.next(nextStep(inspection))]));
    const kept = !product || product.id === stored.product ? stored.version : undefined;
    const next: Run = {
      ...stored,
      product: product?.id ?? stored.product,
      version: version ?? kept,
      mode: mode ?? stored.mode,
    };
    const fitted = PHASES[next.mode].includes(next.phase)
      ? next
      : movedTo(next, next.phase === "spec" ? "plan" : "verify", "user");
    return logged(fitted, "user", m.settings(fitted));
  });
  await layOutTemplates(context.project, run.id, PHASES[run.mode]);
  await showStatus(context, turn, m.settings(run));
}

export const setRisk: Handler = async (context, rest, turn) => {
  const { mode } = await unfinishedRun(context);
  const [, word = "", reason = ""] = context.project.redactor.mask(rest).match(/^(\S+)\s+(.*)$/s) ?? [];
  const level = RISKS.find((known) => known === word.toLowerCase()) ?? "high";
  const forced = mode === "quick" && forcedBy("", [], level);
  await context.store.update((run) =>
    logged({ ...run, risk: { level, reason }, mode: forced ? "normal" : run.mode }, "user", m.risk(level, reason)),
  );
  await showStatus(context, turn, joinPhrases([m.risk(level, reason), forced && gate.forced(forced)]));
};

/** Back is free, though going back to the plan withdraws its approval. Forward is one open gate. */
export const setPhase: Handler = async (context, wanted, turn) => {
  if (!wanted) return showStatus(context, turn);
  const inspection = await inspect(context, await activeRun(context), turn.signal);
  const { run, blockers } = inspection;
  const phase = PHASES[run.mode].find((known) => known === wanted);
  if (!phase) throw new Failure("gate_blocked", m.noSuchPhase(wanted));
  if (hasReached(run, phase)) {
    const approved = hasReached({ phase }, "execute");
    await context.store.update((stored) =>
      movedTo({ ...stored, approval: approved ? stored.approval : undefined }, phase, "user"),
    );
  } else if (phase === nextPhase(run)) await passGate(context, "user", turn.signal);
  else if (blockers.length) throw blocked(run, blockers);
  else throw new Failure("gate_blocked", joinPhrases([m.noSkipping, gate.next(nextStep(inspection))]));
  await showStatus(context, turn);
};
