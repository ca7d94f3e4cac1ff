// Where a run stands, for people and for scripts.
import { joinPhrases, localize, type Phrase } from "../../../core/language.ts";
import { describeProof } from "../../../proof/describe.ts";
import { isDeliverable } from "../../../proof/proof.ts";
import { getLabelTitle } from "../../facts/labels.ts";
import type { WorkflowContext } from "../../run/context.ts";
import { listBriefly } from "../../run/format.ts";
import type { Review, Run } from "../../run/record.ts";
import {
  findNextPhase,
  getFactValues,
  getGoalCommand,
  hasReached,
  isUnfinished,
  listPhases,
  runTitle,
} from "../../run/run.ts";
import { describePlan } from "../approval.ts";
import { findCurrentProof, findStepAfterFailedStart } from "../gate.ts";
import type { RunInspection } from "../inspect.ts";
import { m as gate } from "../messages.ts";
import { awaitsApproval } from "../pass.ts";
import { m } from "./messages.ts";

const MAX_LINES_LISTED = 5;

/** The phases as a line, the verdict, what the gate says, and the one next step. */
export function describeStatus(context: WorkflowContext, inspection: RunInspection, details?: Phrase): Phrase {
  const { run, blockers, documents } = inspection;
  // A plan that is not written yet is of course not approved, so that blocker is left out.
  const shown = blockers.filter(({ code }) => documents.plan || code !== "plan_unapproved");
  return joinPhrases([
    runTitle(run),
    joinPhrases([drawProgress(run), run.state !== "active" && m.state[run.state]], "  "),
    isUnfinished(run) && awaitsApproval(inspection) && describePlan(context, inspection),
    hasReached(run, "verify") && describeOutcome(inspection),
    details,
    ...shown.map(({ message }) => joinPhrases(["✗", message], " ")),
    gate.next(findNextStep(inspection)),
  ]);
}

/** The pass and its verdict. A verdict that blocks the run is left to its blocker. */
export function describeOutcome(inspection: RunInspection): Phrase | undefined {
  const { run, blockers } = inspection;
  const last = run.verifications.at(-1);
  const proof = findCurrentProof(inspection);
  if (!proof) return undefined;
  if (proof.verdict === "failed") return isUnfinished(run) ? undefined : describeProof(proof);
  if (proof.verdict === "attested") return last && m.passed(last);
  if (run.delivery?.unprovedBecause !== undefined) return describeProof(proof, MAX_LINES_LISTED);

  const isContested = blockers.some(({ code }) => code === "review_objected" || code === "tests_weakened");
  const pass = last && m.passed(last);
  if (!isDeliverable(proof) || isContested) return joinPhrases([pass]);
  return joinPhrases([pass, describeProof(proof, MAX_LINES_LISTED), !findReview(run) && m.notReviewed]);
}

/** What `/kd status` gives to scripts. */
export function buildStatusData({ project: { language } }: WorkflowContext, inspection: RunInspection) {
  const { run, blockers, folder, changes } = inspection;
  const proof = findCurrentProof(inspection);
  const review = findReview(run);
  return {
    id: run.id,
    title: runTitle(run),
    mode: run.mode,
    product: run.product,
    version: run.version ?? null,
    phase: run.state === "cancelled" ? "cancelled" : run.phase,
    paused: run.state === "paused",
    blockers: blockers.map(({ code, message, next }) => ({
      code,
      message: localize(message, language),
      next: localize(next, language),
    })),
    next: localize(findNextStep(inspection), language),
    questions: run.questions.map(({ id, open, question, answer }) => ({ id, open, question, answer: answer ?? null })),
    facts: getFactValues(run),
    files: run.approval?.files ?? [],
    changed: (run.delivery?.files ?? changes).map(({ path }) => path),
    goal: getGoalCommand(run) ?? null,
    verifications: run.verifications.map(({ command, exitCode, by }) => ({ command, exitCode, by })),
    proof: proof ? { ...proof, reviewed: review !== undefined, review: review ?? null } : null,
    folder,
  };
}

/** The one step that every status ends with. */
export function findNextStep({ run, blockers, changes }: RunInspection): Phrase {
  if (run.phase === "done") return run.delivery?.proof.verdict === "unproved" ? m.afterUnproved : m.afterDone;
  if (run.state !== "active") return run.state === "paused" ? m.resume : m.afterCancel(run.id);
  if (blockers[0]) return blockers[0].next;

  const phase = findNextPhase(run);
  if (phase === "done") return m.finish;
  if (phase === "ship") return m.shipOrFinish;
  if (run.phase !== "execute") return m.moveOn(phase);
  if (changes.length === 0 && run.approval?.files.length) return m.letModelWork;
  return findStepAfterFailedStart(run) ?? (getGoalCommand(run) ? m.verify : m.checkYourself);
}

export function describeDetails(
  { products }: WorkflowContext,
  { run, documents, folder, changes }: RunInspection,
): Phrase {
  const written = Object.entries(documents).flatMap(([phase, text]) => (text ? `${phase}.md` : []));
  const row = (name: Phrase, value: Phrase | undefined) => !!value && joinPhrases(["  ", name, ": ", value], "");
  return joinPhrases([
    row(m.field.id, run.id),
    row(m.field.mode, run.mode),
    row(m.field.product, [run.product ?? "?", run.version].filter(Boolean).join(" ")),
    row(m.field.folder, folder),
    row(m.field.documents, written.join(", ")),
    row(m.field.files, run.approval?.files.join(", ")),
    row(m.field.changed, listBriefly(changes.map(({ path }) => path))),
    row(m.field.goal, getGoalCommand(run)),
    row(m.field.evidence, listBriefly(Object.keys(run.evidenceFiles).reverse())),
    row(m.field.risk, run.risk && [run.risk.level, run.risk.reason].filter(Boolean).join(", ")),
    ...Object.entries(run.facts).map(([label, { value }]) => row(getLabelTitle(products.labels, label), value)),
  ]);
}

const findReview = ({ delivery, verifications }: Run): Review | undefined => (delivery ?? verifications.at(-1))?.review;

function drawProgress(run: Run): string {
  const marks = { done: "✓", doing: "●", pending: "○" };
  return listPhases(run)
    .map(({ text, status }) => `${marks[status]} ${text}`)
    .join(" → ");
}
