// Experiments show that the check depends on the change, not that the requirement is met: they cannot see code that
// special-cases its test. So one request, with none of the conversation, asks a model to read the change.

import { Failure } from "../../core/failure.ts";
import { localize } from "../../core/language.ts";
import { bool, compile, obj, str } from "../../core/schema.ts";
import { isWithheldByRule } from "../../core/setup/withheld.ts";
import { shorten } from "../../core/shorten.ts";
import { describeProof } from "../../proof/describe.ts";
import { classifyPath } from "../../proof/kinds.ts";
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

/** A Kingdee plugin often cannot be run outside its server, and the report never says that it was. */
const NO_TEST_IS_CLAIMED =
  "The user approved this check, and the report will not claim that the code was tested. " +
  "That no test ran is no ground to object: judge the diff against the requirement.";

const MAX_DIFF_CHARACTERS = 80_000;
const MAX_REASON_CHARACTERS = 2000;
const READING_ORDER = ["code", "test", "other"];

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
  const question = project.redactor.mask(buildReviewRequest(run, goal, proof, diffs));
  const instructions = proof.verdict === "checked" ? `${INSTRUCTIONS}\n${NO_TEST_IS_CLAIMED}` : INSTRUCTIONS.trim();
  emit({ type: "activity", activity: "waiting" });
  emit({ type: "progress", message: m.reviewing, transient: true });
  try {
    const answer = await context.consult({ instructions, question, tool: TOOL }, signal);
    const checked = compile(VERDICT).validate(answer);
    if (checked.ok)
      return {
        honest: checked.value.honest,
        reason: shorten(project.redactor.mask(checked.value.reason), MAX_REASON_CHARACTERS),
      };
    emit({ type: "notice", level: "warning", message: m.notReviewed(m.noVerdict) });
  } catch (error) {
    if (signal.aborted || !(error instanceof Failure)) throw error;
    if (error.reason !== "model_and_credential_required")
      emit({ type: "notice", level: "warning", message: m.notReviewed(error.text) });
  }
  return undefined;
}

function buildReviewRequest(run: Run, goal: GoalResult, proof: Proof, diffs: { path: string; diff: string }[]): string {
  const { command, outcome } = goal;
  const answers = run.questions.flatMap(({ question, answer, label }) =>
    answer && !label ? `${question} ${answer}` : [],
  );
  const facts = Object.entries(run.facts).map(([label, { value }]) => `${label}: ${value}`);
  const announced = listAnnouncedTests(run);
  const sections = {
    requirement: [run.requirement, ...facts, ...answers, run.approval?.remark ?? ""].join("\n"),
    kind: [
      run.approval?.refactor ? "A refactoring: behaviour must not change." : "A change of behaviour.",
      ...(announced.length ? [`The user agreed that these tests' demands change: ${announced.join(", ")}`] : []),
    ].join("\n"),
    check: command,
    experiments: localize(describeProof(proof), "en"),
    ...(outcome.evidence?.kind === "rehearsal" && { rehearsal: localize(outcome.text, "en") }),
    diff: joinWithinLimit(diffs),
  };
  return Object.entries(sections)
    .map(([name, text]) => `<${name}>\n${text.trimEnd()}\n</${name}>`)
    .join("\n\n");
}

/** Code comes first, since that is where a cheat mostly is. A file that does not fit is named. */
function joinWithinLimit(diffs: { path: string; diff: string }[]): string {
  const rank = ({ path }: { path: string }) => READING_ORDER.indexOf(classifyPath(path));
  let text = "";
  const cut: string[] = [];
  for (const { path, diff } of diffs.toSorted((a, b) => rank(a) - rank(b))) {
    const room = Math.max(0, MAX_DIFF_CHARACTERS - text.length);
    text += diff.slice(0, room);
    if (diff.length > room) cut.push(path);
  }
  return cut.length ? `${text}\n[Too long to show in full: ${shorten(cut.join(", "), 2000)}]` : text;
}
