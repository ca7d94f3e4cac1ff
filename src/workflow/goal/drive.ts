// The goal loop. The goal is the plan's verify command. When the model stops, kcode verifies the change, and sends the
// model back with whatever it can repair, until the change is proved or the repairs run out.
//
// run/goal-loop.ts decides when to verify and when to give up. This file carries those decisions out.

import { Failure } from "../../core/failure.ts";
import type { ModelStep, StepDecision } from "../../core/feature.ts";
import { joinPhrases, localize, type Phrase } from "../../core/language.ts";
import type { Blocker } from "../../core/profile.ts";
import { DEFAULTS } from "../../core/settings/schema.ts";
import { adviseRepair } from "../../proof/describe.ts";
import { fingerprintChange } from "../files/changes.ts";
import { inspectRun, type RunInspection } from "../gates/inspect.ts";
import { m as gate } from "../gates/messages.ts";
import { createGateFailure, describeBlockers } from "../gates/pass.ts";
import { describeOutcome, findNextStep } from "../gates/status/status.ts";
import { askAboutStopped } from "../gates/stopped/ask.ts";
import type { WorkflowContext } from "../run/context.ts";
import { requireCurrentRun } from "../run/current.ts";
import type { Run } from "../run/record.ts";
import { getGoalCommand, listOpenQuestions, mayWriteFiles } from "../run/run.ts";
import { m } from "./messages.ts";
import REPAIR from "./prompts/repair.md";
import { verifyChange } from "./verify.ts";

/** What a verification found that the model can mend. */
interface Shortfall {
  forModel: string;
  forUser: Phrase;
}

/** Runs after each step of the model. Whatever the model says when it stops, kcode runs the goal command itself. */
export async function driveGoalLoop(
  context: WorkflowContext,
  run: Run,
  step: ModelStep,
  signal: AbortSignal,
): Promise<StepDecision | undefined> {
  const { session } = context;
  const command = getGoalCommand(run);
  const stopped = step.calls.length === 0;
  const isAtWork = mayWriteFiles(run) && listOpenQuestions(run).length === 0;
  const effect = session.updateGoalLoop({ type: "stepEnded", stopped, canVerify: isAtWork && command !== undefined });

  if (effect?.type === "end") return { action: "end" };
  if (effect?.type === "giveUp") return { action: "fail", failure: new Failure("gave_up", m.gaveUp(effect.reason)) };
  if (effect?.type === "verify" && command) return verifyAfterStep(context, command, signal);

  // With no goal command to run, the model must still hear what the product's gate holds against its change.
  if (!stopped || !isAtWork || session.input.productFindings !== "due") return undefined;
  const text = takeProductFindings(context, await inspectRun(context, run, signal));
  return text ? { action: "continue", text } : undefined;
}

async function verifyAfterStep(context: WorkflowContext, command: string, signal: AbortSignal): Promise<StepDecision> {
  const { input } = context.session;
  try {
    const repair = await verifyAndSeekRepair(context, command, signal);
    return repair ? { action: "continue", text: repair } : { action: "end" };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    if (error.reason === "repair_limit_reached" || !input.isKdCommand) return { action: "fail", failure: error };
    // An execution that ends well keeps the model's work in the history. The `/kd` command then fails with this.
    input.blocked = error;
    return { action: "end" };
  }
}

/** One round of the loop. It gives the text that sends the model back, or nothing where the model has no more to do. */
export async function verifyAndSeekRepair(
  context: WorkflowContext,
  command: string,
  signal: AbortSignal,
): Promise<string | undefined> {
  const { exitCode, output } = await verifyChange(context, command, signal);
  const found = await inspectRun(context, await requireCurrentRun(context), signal);
  if (exitCode !== 0) return askForRepair(context, found.run, command, describeFailure(found, output));

  // The user decides on files that changed outside the plan, and on tests whose demands changed.
  const { inspection, sentBack } = await askAboutStopped(context, found, signal);
  if (sentBack) {
    context.session.updateGoalLoop({ type: "workBegun" });
    return sentBack;
  }

  const shortfall = findShortfall(inspection);
  if (shortfall) return askForRepair(context, inspection.run, command, shortfall);

  const findings = takeProductFindings(context, inspection);
  // A look-up changes no file, so the pass stands and the command need not run again.
  if (findings) context.session.updateGoalLoop({ type: "settled" });
  else finishGoalLoop(context, inspection);
  return findings;
}

/**
 * What the product's gate holds against the change, and the model can settle: a failed check, or a look-up that it has
 * not made. The model is told once for each input.
 */
function takeProductFindings({ session }: WorkflowContext, { blockers }: RunInspection): string | undefined {
  const findings = blockers.filter(({ code, lookUp }) => code === "check_failed" || lookUp);
  if (session.input.productFindings !== "due" || findings.length === 0) return undefined;
  session.input.productFindings = "told";
  return `The gate blocks your change. Settle what you can, and say what you cannot.\n\n${localize(describeBlockers(findings), "en")}`;
}

function describeFailure({ run, folder }: RunInspection, output: Phrase): Shortfall {
  const last = run.verifications.at(-1);
  return {
    forModel: `It failed with status ${last?.exitCode}:\n\n${localize(output, "en")}`,
    forUser: m.stillFails(output, `${folder}evidence/${last?.file}`),
  };
}

/** The command passed. This finds what the model must still repair: the product's check, the proof or the review. */
function findShortfall({ run, blockers }: RunInspection): Shortfall | undefined {
  const { proof, review } = run.verifications.at(-1) ?? {};
  const select = (wanted: Blocker["code"]) => blockers.filter(({ code }) => code === wanted);

  const failedChecks = select("check_failed");
  if (failedChecks.length > 0) {
    const forUser = describeBlockers(failedChecks);
    return { forModel: `It passed, but the changed files fail a check:\n\n${localize(forUser, "en")}`, forUser };
  }

  const unproved = select("unproved");
  const advice = proof && adviseRepair(proof);
  if (unproved.length > 0 && advice) {
    return { forModel: `It passed, but that proves nothing. ${advice}`, forUser: describeBlockers(unproved) };
  }

  const objections = select("review_objected");
  if (objections.length === 0) return undefined;
  return {
    forModel: `It passed, but an independent review of your change objects:\n\n${review?.reason}`,
    forUser: describeBlockers(objections),
  };
}

/** Gives the text that asks for a repair. It throws where the repairs are used up, or the last one changed nothing. */
function askForRepair(context: WorkflowContext, run: Run, command: string, { forModel, forUser }: Shortfall): string {
  const { session, project, emit } = context;
  const maxRepairs = project.settings.workflow?.maxRepairs ?? DEFAULTS.maxRepairs;
  const effect = session.updateGoalLoop({
    type: "fellShort",
    attempt: `${fingerprintChange(project, run)} ${command}`,
    maxRepairs,
  });
  if (effect?.type !== "repair") {
    const unchanged = effect?.type === "stopRepairing" && effect.because === "unchanged";
    throw new Failure(
      "repair_limit_reached",
      joinPhrases([unchanged ? m.repairChangedNothing : m.repairsUsedUp(maxRepairs), forUser]),
    );
  }

  emit({ type: "notice", level: "info", message: m.repairing(run.verifications.at(-1), effect.number, maxRepairs) });
  return `kcode ran \`${command}\`. ${forModel}\n\nThis is repair ${effect.number} of ${maxRepairs}. ${REPAIR.trim()}`;
}

/** Ends the loop, and shows the outcome unless a `/kd` command is about to. */
function finishGoalLoop({ session, emit }: WorkflowContext, inspection: RunInspection): void {
  session.updateGoalLoop({ type: "settled" });
  const blockers = inspection.blockers.filter(({ code }) => code !== "risk_missing");
  // Where only a product's evidence is missing, that is the next step. This input has not failed.
  const isBlocked = blockers.some(({ code }) => code !== "evidence_missing");
  session.input.blocked = isBlocked ? createGateFailure(inspection.run, blockers) : undefined;
  if (session.input.isKdCommand) return;
  const whatNext = blockers.length ? describeBlockers(blockers) : gate.next(findNextStep(inspection));
  emit({ type: "notice", level: "info", message: joinPhrases([describeOutcome(inspection), whatNext]) });
}
