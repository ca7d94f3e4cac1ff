// `/kd done`. It gathers from the user whatever is still missing, one question after another, and then delivers.
import { resolve } from "node:path";
import { Failure } from "../../core/failure.ts";
import type { Turn } from "../../core/feature.ts";
import { joinPhrases, localize, type Phrase } from "../../core/language.ts";
import { expandHome } from "../../core/paths.ts";
import type { Blocker } from "../../core/profile.ts";
import { checkExportFolder, exportDelivery } from "../delivery/export.ts";
import { findVerificationBlocker } from "../gates/gate.ts";
import { inspectRun, type RunInspection } from "../gates/inspect.ts";
import { m as gate } from "../gates/messages.ts";
import { createGateFailure } from "../gates/pass.ts";
import { buildStatusData, describeStatus, findNextStep } from "../gates/status/status.ts";
import { askAboutStopped } from "../gates/stopped/ask.ts";
import { recordUsersWord, verifyChange } from "../goal/verify.ts";
import type { WorkflowContext } from "../run/context.ts";
import { requireCurrentRun } from "../run/current.ts";
import { runPath } from "../run/paths.ts";
import { PHASES_BY_MODE, RISKS, type Run } from "../run/record.ts";
import { getGoalCommand, hasReached, withLogEntry } from "../run/run.ts";
import { DELIVERY_FILES } from "../run/summary.ts";
import { activateRun, letModelWork } from "./flow.ts";
import { m } from "./messages.ts";
import type { KdHandler } from "./table.ts";

/** The blockers that `--unproved REASON` lifts. A check that fails is not among them. */
const LACKS_PROOF: readonly Blocker["code"][] = ["unproved", "review_objected", "evidence_stale", "evidence_missing"];
const STOPPED: readonly Blocker["code"][] = ["unapproved_change", "tests_weakened"];
const MAX_FILES_LISTED = 30;

export const handleDone: KdHandler = async (context, rest, turn) => {
  const { signal } = turn;
  const flags = parseFlags(context.project.redactor.mask(rest));
  const folder = flags.report && resolve(context.project.dir, expandHome(flags.report));
  if (folder) checkExportFolder(folder);
  if (folder && (await requireCurrentRun(context)).phase === "done") return showDelivery(context, folder, turn);

  const run = await activateRun(context);
  if (!hasReached(run, "execute")) {
    const step = findNextStep(await inspectRun(context, run, signal));
    throw new Failure("gate_blocked", joinPhrases([m.notLastPhase(run.phase), gate.next(step)]));
  }
  const gathered = await gatherWhatIsMissing(context, flags.unproved, signal);
  if (gathered.sentBack) return letModelWork(context, turn, { text: gathered.sentBack });

  const { deliver } = await import("../delivery/deliver.ts");
  // The gates are judged once more under the run's lock, since files may have changed while the user answered.
  await context.store.update(async (stored) => {
    const inspection = await inspectForDelivery(context, stored, signal);
    const blockers = listRemaining(inspection, gathered.unprovedBecause);
    if (blockers.length) throw createGateFailure(inspection.run, blockers);
    const reason = findLackOfProof(inspection) ? gathered.unprovedBecause : undefined;
    return deliver(context, { ...inspection, run: { ...inspection.run, phase: stored.phase } }, reason, signal);
  });
  await showDelivery(context, folder, turn);
};

function parseFlags(rest: string): { unproved?: string; report?: string } {
  const flags: Record<string, string> = {};
  for (const part of rest ? rest.split(/\s+(?=--(?:unproved|report)(?:[\s=]|$))/) : []) {
    const [, name, value] = part.match(/^--(unproved|report)[\s=]+(\S.*)$/s) ?? [];
    if (!name || !value) throw new Failure("invalid_call", m.doneUsage);
    flags[name] = value.trim().replace(/^(["'])(.*)\1$/s, "$2");
    if (!flags[name].trim()) throw new Failure("invalid_call", m.doneUsage);
  }
  return flags;
}

/** The last gate holds the conditions of all before it, so the run is judged there, wherever it stands. */
async function inspectForDelivery(context: WorkflowContext, run: Run, signal: AbortSignal): Promise<RunInspection> {
  const atLastGate = (judged: Run): Run => ({ ...judged, phase: PHASES_BY_MODE[judged.mode].at(-1) ?? judged.phase });
  const inspection = await inspectRun(context, atLastGate(run), signal);
  // The plan may have forced normal mode.
  return inspection.run.mode === run.mode ? inspection : inspectRun(context, atLastGate(inspection.run), signal);
}

/**
 * The blocker that stands for the lack of a proof. A product's missing evidence has the same code and is listed
 * earlier, so the last with that code is taken.
 */
function findLackOfProof(inspection: RunInspection): Blocker | undefined {
  const lacking = findVerificationBlocker(inspection);
  if (!lacking || !LACKS_PROOF.includes(lacking.code)) return undefined;
  return inspection.blockers.findLast(({ code }) => code === lacking.code);
}

function listRemaining(inspection: RunInspection, unprovedBecause: string | undefined): Blocker[] {
  const waived = unprovedBecause === undefined ? undefined : findLackOfProof(inspection);
  return inspection.blockers.filter((blocker) => blocker !== waived);
}

/** It returns once nothing is missing or the user leaves a question unanswered. What they did answer is recorded. */
async function gatherWhatIsMissing(context: WorkflowContext, given: string | undefined, signal: AbortSignal) {
  let unprovedBecause = given;
  while (context.ask) {
    const inspection = await inspectForDelivery(context, await requireCurrentRun(context), signal);
    const blockers = listRemaining(inspection, unprovedBecause);
    const lack = findLackOfProof(inspection);
    const canBeAsked = (blocker: Blocker) =>
      blocker === lack || STOPPED.includes(blocker.code) || blocker.code === "risk_missing";
    const [first] = blockers;
    if (!first || !blockers.every(canBeAsked)) break;

    if (STOPPED.includes(first.code)) {
      const answered = await askAboutStopped(context, inspection, signal);
      if (answered.sentBack) return { sentBack: answered.sentBack };
      if (answered.inspection.blockers.some(({ code }) => STOPPED.includes(code))) break;
    } else if (first.code === "risk_missing") {
      if (!(await askForRisk(context, signal))) break;
    } else {
      const answer = await askForProof(context, inspection.run, first, signal);
      if (!answer) break;
      unprovedBecause ??= answer.unprovedBecause;
    }
  }
  return { unprovedBecause };
}

/** Undefined where the user is not ready. */
async function askForProof(
  context: WorkflowContext,
  run: Run,
  blocker: Blocker,
  signal: AbortSignal,
): Promise<{ unprovedBecause?: string } | undefined> {
  const { ask, project } = context;
  const command = getGoalCommand(run);
  // Running the command again would only repeat a verdict that stands.
  const hasVerdict = run.verifications.at(-1)?.proof && blocker.code !== "evidence_stale";
  const runCheck = command && !hasVerdict ? [m.runCheck(command)] : [];
  const options = [m.notYet, ...runCheck, m.myWord, m.deliverUnproved];
  const body = { format: "text", text: blocker.message } as const;
  const [choice] = (await ask?.({ title: m.howToFinish, body, options }, signal)) ?? [];
  signal.throwIfAborted();
  if (choice === "check" && command) {
    await context.store.update((stored) => ({ ...stored, goal: command }));
    await verifyChange(context, command, signal);
    return {};
  }
  if (choice === m.myWord.value) {
    await recordUsersWord(context, 0, localize(m.checkedByHand, project.language), signal);
    return {};
  }
  if (choice !== m.deliverUnproved.value) return undefined;
  const [reason] = (await ask?.({ title: m.whyUnproved, options: [], custom: true }, signal)) ?? [];
  return reason?.trim() ? { unprovedBecause: project.redactor.mask(reason.trim()) } : undefined;
}

/** A level alone will do, and a typed "low only a label changed" gives the reason too. */
async function askForRisk({ ask, project, store }: WorkflowContext, signal: AbortSignal): Promise<boolean> {
  const options = RISKS.map((value) => ({ value, label: m.riskLevels[value] }));
  const [typed = ""] = (await ask?.({ title: m.whatRisk, options, custom: true }, signal)) ?? [];
  signal.throwIfAborted();
  const [, word = "", reason = ""] = project.redactor.mask(typed.trim()).match(/^([a-z]+)[\s,，:：]*(.*)$/is) ?? [];
  const level = RISKS.find((known) => known === word.toLowerCase());
  if (level) {
    await store.update((run) => withLogEntry({ ...run, risk: { level, reason } }, "user", m.risk(level, reason)));
  }
  return level !== undefined;
}

/** With `folder`, the delivery is first copied there. */
export async function showDelivery(context: WorkflowContext, folder: string | undefined, turn: Turn): Promise<void> {
  const run = await requireCurrentRun(context);
  const exported = folder ? await exportDelivery(context.project, run, folder) : undefined;
  const report = exported?.report ?? runPath(context.project, run.id, DELIVERY_FILES.report);
  const files = run.delivery?.files ?? [];
  const rows: Phrase[] = files
    .slice(0, MAX_FILES_LISTED)
    .map(({ path, added, removed }) => (added + removed > 0 ? `  ${path}  +${added} −${removed}` : `  ${path}`));
  const more = files.length > rows.length && `  (+${files.length - rows.length})`;
  const details = joinPhrases([rows.length > 0 && m.changed, ...rows, more, m.report(report), exported?.note]);
  const inspection = await inspectRun(context, run, turn.signal);
  turn.report(describeStatus(context, inspection, details), { ...buildStatusData(context, inspection), report });
}
