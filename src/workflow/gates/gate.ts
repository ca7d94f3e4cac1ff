// A gate is the set of conditions for leaving a phase, and a blocker is one that is not met. This file decides what
// blocks a run. It is pure: inspect.ts gathers what it judges.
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
  /** Set where the files or the plan have changed since the last pass. `changed` names the files, where it can. */
  stale: { changed: string[] } | undefined;
  /** Tests whose demands changed, and that the user has neither seen in the plan nor accepted. */
  weakenedTests: string[];
  productBlockers: Blocker[];
  /** Files that were refused as evidence because the model wrote them, and that the user has not replaced since. */
  refused: string[];
  /** The tool with which the user can make such an input again. */
  buildTool: string;
}

/** What keeps the run in its phase, most pressing first. Each gate holds the conditions of the ones before it. */
export function findRunBlockers(inputs: GateInputs): Blocker[] {
  const { run, weakenedTests } = inputs;
  if (!isUnfinished(run)) return [];
  const blockers: (Blocker | undefined)[] = [];

  const unapproved = listUnapprovedFiles(run);
  if (unapproved.length > 0) blockers.push(block("unapproved_change", m.unapprovedChange(unapproved)));
  if (weakenedTests.length > 0) {
    blockers.push(block("tests_weakened", m.weakened(weakenedTests, run.verifications.at(-1)?.proof)));
  }

  if (run.mode === "normal" && run.product === null) {
    blockers.push(block("product_missing", m.noProduct(run.candidates)));
  }
  for (const question of listOpenQuestions(run)) blockers.push(block("question_open", m.question(question)));
  blockers.push(findFactBlocker(inputs));
  blockers.push(...findDocumentBlockers(inputs));
  blockers.push(...explainProductBlockers(inputs));

  if (hasReached(run, "plan")) blockers.push(findPlanBlocker(inputs));
  if (hasReached(run, "verify")) blockers.push(findVerificationBlocker(inputs));
  if (run.phase === "ship" && !run.risk) blockers.push(block("risk_missing", m.noRisk));
  return blockers.filter((blocker) => blocker !== undefined);
}

/** The verdict on the run as it is now. Undefined where nothing has been verified, or the pass is stale. */
export function findCurrentProof({ run, stale }: Pick<GateInputs, "run" | "stale">): Proof | undefined {
  if (run.phase === "done") return run.delivery?.proof;
  const last = run.verifications.at(-1);
  if (!last || !isUnfinished(run)) return undefined;

  if (last.exitCode !== 0) return createProof("failed");
  if (stale || last.disturbed.length > 0) return undefined;
  if (last.by === "user") return createProof("attested");
  // A pass has no proof where its experiments were cancelled, or have not run yet.
  return last.proof ?? createProof("unproved");
}

const block = (code: Blocker["code"], words: Omit<Blocker, "code">): Blocker => ({ code, ...words });

function findFactBlocker({ run, missingFacts }: GateInputs): Blocker | undefined {
  if (missingFacts.length === 0) return undefined;
  const asked = new Set(listOpenQuestions(run).map(({ label }) => label));
  const someUnasked = missingFacts.some(({ label }) => !asked.has(label));
  const titles = missingFacts.map(({ title }) => title);
  return block("fact_missing", m.facts(titles, someUnasked));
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

/** A look-up that has just failed is not given as the next step again. */
function withoutFailedStep(run: Run, blocker: Blocker): Blocker {
  const { code, message, lookUp } = blocker;
  return lookUp && hasFailed(run, lookUp) ? { code, message, next: lookUp.afterFailure } : blocker;
}

/** The next step where the goal command could not be started. */
export function findStepAfterFailedStart(run: Run): Phrase | undefined {
  const goal = getGoalCommand(run);
  return goal && hasFailed(run, { tool: GOAL_STEP, subject: goal }) ? m.cannotStart(goal) : undefined;
}

function findPlanBlocker({ run, plan, documents, folder }: GateInputs): Blocker | undefined {
  if (isApproved(plan, run)) return undefined;
  const isFaulty = documents.plan !== "" && plan.problems.length > 0;
  if (isFaulty) return block("plan_unapproved", m.faultyPlan(plan.problems, `${folder}plan.md`));
  return block("plan_unapproved", m.unapprovedPlan(run.approval !== undefined));
}

/** The verify gate. Only the last verification counts, and only for the files, the plan and the command of now. */
export function findVerificationBlocker(inputs: GateInputs): Blocker | undefined {
  const { run, stale, folder } = inputs;
  const goal = getGoalCommand(run);
  const last = run.verifications.at(-1);
  if (!last) {
    const { message, next } = m.unverified(goal);
    return block("evidence_missing", { message, next: findStepAfterFailedStart(run) ?? next });
  }

  if (last.exitCode !== 0) return block("evidence_failed", m.failed(last, `${folder}evidence/${last.file}`));
  if (last.disturbed.length > 0) return block("evidence_stale", m.disturbed(last.disturbed));
  if (stale) {
    const again = last.by === "user" && !goal ? `/kd verify 0 ${last.command}` : "/kd goal";
    return block("evidence_stale", m.stale(stale.changed, again));
  }

  // The user's word needs no experiments, and the report says whose word it is.
  if (last.by === "user") return undefined;
  if (last.command !== goal) return block("evidence_stale", m.otherCommand(last.command));
  return findProofBlocker(inputs, last);
}

function findProofBlocker({ productBlockers }: GateInputs, { proof, review }: Verification): Blocker | undefined {
  if (!proof) {
    // The experiments wait until the changed files pass the product's check, which blocks the run in their place.
    const failsProductCheck = productBlockers.some(({ code }) => code === "check_failed");
    return failsProductCheck ? undefined : block("unproved", m.noExperiments);
  }
  if (!isDeliverable(proof)) return block("unproved", m.unproved(proof));
  if (review && !review.honest) return block("review_objected", m.objected(review.reason));
  return undefined;
}
