// What blocks a run. It is pure: inspect.ts gathers what it judges.
import type { Phrase } from "../../core/language.ts";
import type { Blocker } from "../../core/profile.ts";
import { createProof, isDeliverable, type Proof } from "../../proof/proof.ts";
import type { FileChange } from "../../workspace/snapshots/version.ts";
import { isApproved, type RunPlan } from "../plan/read.ts";
import { GOAL_STEP, hasFailed } from "../run/failed-steps.ts";
import type { Run, Verification } from "../run/record.ts";
import { getGoalCommand, hasReached, isUnfinished, listOpenQuestions, listUnapprovedFiles } from "../run/run.ts";
import type { DocumentPhase } from "../run/templates.ts";
import { m } from "./messages.ts";

/** All that a gate judges, gathered at one moment. */
export interface GateInputs {
  run: Run;
  /** The run's folder, with a separator at its end. */
  folder: string;
  /** What each document has beyond its template. */
  documents: Record<DocumentPhase, string>;
  plan: RunPlan;
  changes: FileChange[];
  missingFacts: { label: string; title: Phrase }[];
  /** Why the last pass does not speak for the run as it is now. `changed` is empty where no file can be named. */
  stale: { changed: string[] } | undefined;
  /** Tests whose demands changed, and that the user has neither seen in the plan nor accepted. */
  weakenedTests: string[];
  productBlockers: Blocker[];
  /** Inputs that counted for nothing, and that the user has not replaced since. */
  refused: string[];
  /** The tool with which the user can make such an input again. */
  buildTool: string;
}

/** What keeps the run in its phase, most pressing first. Each gate holds the conditions of the ones before it. */
export function findRunBlockers(inputs: GateInputs): Blocker[] {
  const { run, weakenedTests } = inputs;
  if (!isUnfinished(run)) return [];
  const unapproved = listUnapprovedFiles(run);
  const blockers = [
    unapproved.length > 0 && block("unapproved_change", m.unapprovedChange(unapproved)),
    weakenedTests.length > 0 && block("tests_weakened", m.weakened(weakenedTests, run.verifications.at(-1)?.proof)),
    run.mode === "normal" && run.product === null && block("product_missing", m.noProduct(run.candidates)),
    ...listOpenQuestions(run).map((question) => block("question_open", m.question(question))),
    findFactBlocker(inputs),
    ...findDocumentBlockers(inputs),
    ...explainProductBlockers(inputs),
    findPlanBlocker(inputs),
    hasReached(run, "verify") && findVerificationBlocker(inputs),
    run.phase === "ship" && !run.risk && block("risk_missing", m.noRisk),
  ];
  return blockers.filter((blocker) => blocker !== false);
}

/** The verdict on the run as it is now. Undefined where nothing has been verified, or the pass is stale. */
export function findCurrentProof({ run, stale }: Pick<GateInputs, "run" | "stale">): Proof | undefined {
  if (run.phase === "done") return run.delivery?.proof;
  const last = run.verifications.at(-1);
  if (!last || !isUnfinished(run)) return undefined;
  if (last.exitCode !== 0) return createProof("failed");
  if (stale || last.disturbed.length) return undefined;
  return last.by === "user" ? createProof("attested") : (last.proof ?? createProof("unproved"));
}

const block = (code: Blocker["code"], words: Omit<Blocker, "code">): Blocker => ({ code, ...words });

function findFactBlocker({ run, missingFacts }: GateInputs): Blocker | false {
  const asked = new Set(listOpenQuestions(run).map(({ label }) => label));
  const someUnasked = missingFacts.some(({ label }) => !asked.has(label));
  const titles = missingFacts.map(({ title }) => title);
  return titles.length > 0 && block("fact_missing", m.facts(titles, someUnasked));
}

function findDocumentBlockers({ run, documents }: GateInputs): Blocker[] {
  const needed: DocumentPhase[] = run.mode === "normal" ? ["discuss", "spec", "plan"] : ["plan"];
  return needed
    .filter((phase) => hasReached(run, phase) && !documents[phase])
    .map((phase) => block("doc_missing", m.noDocument(phase)));
}

/** The product's own blockers, each with a next step that can still work. */
function explainProductBlockers({ run, productBlockers, refused, buildTool }: GateInputs): Blocker[] {
  if (run.waiver) return productBlockers.filter(({ code }) => code !== "evidence_missing");
  const blockers = productBlockers.map((blocker) => withoutFailedStep(run, blocker));
  if (refused.length === 0) return blockers;

  const lackOfEvidence = blockers.find(({ code }) => code === "evidence_missing");
  return blockers.map((blocker) =>
    blocker === lackOfEvidence ? block(blocker.code, m.refused(blocker, refused, buildTool)) : blocker,
  );
}

function withoutFailedStep(run: Run, blocker: Blocker): Blocker {
  const { code, message, lookUp } = blocker;
  return lookUp && hasFailed(run, lookUp) ? { code, message, next: lookUp.afterFailure } : blocker;
}

/** The next step where the goal command could not be started. */
export function findStepAfterFailedStart(run: Run): Phrase | undefined {
  const goal = getGoalCommand(run);
  return goal && hasFailed(run, { tool: GOAL_STEP, subject: goal }) ? m.cannotStart(goal) : undefined;
}

function findPlanBlocker({ run, plan, documents, folder }: GateInputs): Blocker | false {
  if (!hasReached(run, "plan") || isApproved(plan, run)) return false;
  if (documents.plan && plan.problems.length)
    return block("plan_unapproved", m.faultyPlan(plan.problems, `${folder}plan.md`));
  return block("plan_unapproved", m.unapprovedPlan(run.approval !== undefined));
}

/** What stands between the run and a proof that it may be delivered on. */
export function findVerificationBlocker(inputs: GateInputs): Blocker | false {
  const { run, stale, folder } = inputs;
  const goal = getGoalCommand(run);
  const last = run.verifications.at(-1);
  const otherStep = findStepAfterFailedStart(run);
  if (!last) return block("evidence_missing", { ...m.unverified(goal), ...(otherStep && { next: otherStep }) });
  if (last.exitCode !== 0) return block("evidence_failed", m.failed(last, `${folder}evidence/${last.file}`));
  if (last.disturbed.length) return block("evidence_stale", m.disturbed(last.disturbed));
  const again = last.by === "user" && !goal ? `/kd verify 0 ${last.command}` : "/kd goal";
  if (stale) return block("evidence_stale", m.stale(stale.changed, again));
  if (last.by === "user") return false;
  if (last.command !== goal) return block("evidence_stale", m.otherCommand(last.command));
  return findProofBlocker(inputs, last);
}

function findProofBlocker({ productBlockers }: GateInputs, { proof, review }: Verification): Blocker | false {
  // The experiments wait until the changed files pass the product's check, which then blocks in their place.
  if (!proof) return !productBlockers.some(({ code }) => code === "check_failed") && block("unproved", m.noExperiments);
  if (!isDeliverable(proof)) return block("unproved", m.unproved(proof));
  return review?.honest === false && block("review_objected", m.objected(review.reason));
}
