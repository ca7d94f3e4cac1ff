// Experiments show that the check depends on the change, not that the requirement is met: they cannot see code that
// special-cases its test. So one request, with none of the conversation, asks a model to read the change.

import { Failure } from "../../core/failure.ts";
import { localize, type Phrase } from "../../core/language.ts";
import { bool, compile, obj, str } from "../../core/schema.ts";
import { isWithheldByRule } from "../../core/setup/withheld.ts";
import { shorten } from "../../core/shorten.ts";
import { describeProof } from "../../proof/describe.ts";
import { classifyPath, type FileRole } from "../../proof/kinds.ts";
import type { Proof } from "../../proof/proof.ts";
import { describeChanges, listChangesToProve } from "../files/changes.ts";
import type { WorkflowContext } from "../run/context.ts";
import type { Review, Run } from "../run/record.ts";
import { listAnnouncedTests } from "../run/run.ts";
import type { GoalResult } from "./experiments.ts";
import { m } from "./messages.ts";
import INSTRUCTIONS from "./prompts/review.md";

const VERDICT = obj({ honest: bool(), reason: str() }, { open: true });
const TOOL = { name: "kd_verdict", description: "Give your verdict on the change.", parameters: VERDICT };

/** A product's plugin often cannot be run outside its server, and the report never says that it was. */
const NO_TEST_IS_CLAIMED =
  "The user approved this check, and the report will not claim that the code was tested. " +
  "That no test ran is no ground to object: judge the diff against the requirement.";

const ONE_OF_SEVERAL_PARTS =
  "The diff is too long for one request, and this is one part of it. " +
  "That something is missing from this part is no ground to object.";

const MAX_PART_CHARACTERS = 80_000;
/** Each part costs a request. A longer change is not reviewed at all, so that no report claims a reading of it. */
const MAX_PARTS = 8;
const MAX_REASON_CHARACTERS = 2000;

interface FileDiff {
  path: string;
  diff: string;
}

/** Undefined where nothing changed, or no model gave an answer. The report then says "not reviewed". */
export async function reviewChange(
  context: WorkflowContext,
  run: Run,
  goal: GoalResult,
  proof: Proof,
  signal: AbortSignal,
): Promise<Review | undefined> {
  const { project, emit } = context;
  const changes = listChangesToProve(project, run).filter(({ path }) => !isWithheldByRule(project, path));
  const diffs = await describeChanges(project, changes);
  if (diffs.length === 0) return undefined;
  const parts = splitIntoParts(diffs);
  if (parts.length > MAX_PARTS) {
    emit({ type: "notice", level: "warning", message: m.tooLongToReview });
    return undefined;
  }

  const instructions = [INSTRUCTIONS.trim()];
  if (proof.verdict === "checked") instructions.push(NO_TEST_IS_CLAIMED);
  if (parts.length > 1) instructions.push(ONE_OF_SEVERAL_PARTS);
  emit({ type: "activity", activity: "waiting" });
  emit({ type: "progress", message: m.reviewing, transient: true });

  let firstReview: Review | undefined;
  for (const part of parts) {
    const question = buildReviewRequest(run, goal, proof, part);
    const review = await askForReview(context, instructions.join("\n\n"), question, signal);
    if (!review?.honest) return review;
    firstReview ??= review;
  }
  return firstReview;
}

async function askForReview(
  context: WorkflowContext,
  instructions: string,
  question: string,
  signal: AbortSignal,
): Promise<Review | undefined> {
  const { redactor } = context.project;
  const warn = (why: Phrase) => context.emit({ type: "notice", level: "warning", message: m.notReviewed(why) });
  try {
    const answer = await context.consult({ instructions, question: redactor.mask(question), tool: TOOL }, signal);
    const checked = compile(VERDICT).validate(answer);
    if (checked.ok) {
      const { honest, reason } = checked.value;
      return { honest, reason: shorten(redactor.mask(reason), MAX_REASON_CHARACTERS) };
    }
    warn(m.noVerdict);
  } catch (error) {
    if (signal.aborted || !(error instanceof Failure)) throw error;
    if (error.reason !== "model_and_credential_required") warn(error.text);
  }
  return undefined;
}

function buildReviewRequest(run: Run, { command, outcome }: GoalResult, proof: Proof, diff: string): string {
  const facts = Object.entries(run.facts).map(([label, { value }]) => `${label}: ${value}`);
  // The answer to a question with a label is among the facts already.
  const answered = run.questions.filter(({ answer, label }) => answer && !label);
  const answers = answered.map(({ question, answer }) => `${question} ${answer}`);

  const kind = [run.approval?.refactor ? "A refactoring: behaviour must not change." : "A change of behaviour."];
  const announced = listAnnouncedTests(run);
  if (announced.length > 0) kind.push(`The user agreed that these tests' demands change: ${announced.join(", ")}`);

  const sections = new Map([
    ["requirement", [run.requirement, ...facts, ...answers, run.approval?.remark ?? ""].join("\n")],
    ["kind", kind.join("\n")],
    ["check", command],
    ["experiments", localize(describeProof(proof), "en")],
  ]);
  if (outcome.evidence?.kind === "rehearsal") sections.set("rehearsal", localize(outcome.text, "en"));
  sections.set("diff", diff);
  return [...sections].map(([name, text]) => `<${name}>\n${text.trimEnd()}\n</${name}>`).join("\n\n");
}

/**
 * The diff in parts that each fit one request. Code comes first, since that is where a cheat mostly is, and all of the
 * code and the tests is shown. Other files, such as a lock file, get the room that is left, and are named if cut.
 */
function splitIntoParts(diffs: FileDiff[]): string[] {
  const select = (role: FileRole) => diffs.filter(({ path }) => classifyPath(path) === role);
  const parts: string[] = [];
  let part = "";
  for (const { path, diff } of [...select("code"), ...select("test")]) {
    part += diff;
    while (part.length > MAX_PART_CHARACTERS) {
      parts.push(part.slice(0, MAX_PART_CHARACTERS));
      part = `[${path}, continued]\n${part.slice(MAX_PART_CHARACTERS)}`;
    }
  }

  const cutFiles: string[] = [];
  for (const { path, diff } of select("other")) {
    const room = MAX_PART_CHARACTERS - part.length;
    part += diff.slice(0, room);
    if (diff.length > room) cutFiles.push(path);
  }
  if (cutFiles.length > 0) part += `\n[Too long to show in full: ${shorten(cutFiles.join(", "), 2000)}]`;
  return [...parts, part];
}
