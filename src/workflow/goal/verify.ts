// One verification: the goal command and, after a pass, the experiments and the review. Each result is stored in
// `run.verifications`, where the gates read it.
import { Failure } from "../../core/failure.ts";
import { localize, type Phrase } from "../../core/language.ts";
import type { ToolOutcome } from "../../core/tool.ts";
import { isDeliverable } from "../../proof/proof.ts";
import { parseToolLine } from "../../runtime/tool-line.ts";
import { fingerprintChange } from "../files/changes.ts";
import { withEvidenceFile } from "../files/evidence-files.ts";
import { takeSnapshot, withBaseline } from "../files/snapshot.ts";
import { watchCommand } from "../files/watch.ts";
import { toRunView } from "../gates/inspect.ts";
import { trackGoalCommand } from "../run/authorship.ts";
import type { WorkflowContext } from "../run/context.ts";
import { requireCurrentRun } from "../run/current.ts";
import { GOAL_STEP, recordStep } from "../run/failed-steps.ts";
import { formatLocalTime } from "../run/format.ts";
import { chooseProfile } from "../run/products.ts";
import type { Review, Run, Verification } from "../run/record.ts";
import { hasUserSeenGoal, withLogEntry, withPhase } from "../run/run.ts";
import { type GoalResult, proveRunChange } from "./experiments.ts";
import { m } from "./messages.ts";
import { lacksProgram } from "./missing-program.ts";
import { reviewChange } from "./review.ts";

const TIMEOUT_SECONDS = 60 * 60;
/** What `timeout` exits with, for a command that gave no status of its own. */
const NO_STATUS = 124;

/** Each stage is stored as it ends, so a stage that was cancelled counts for nothing and those before it stay. */
export async function verifyChange(context: WorkflowContext, command: string, signal: AbortSignal) {
  const step = { tool: GOAL_STEP, subject: command };
  const { run, exitCode, goal } = await runGoalCommand(context, command, signal).catch(async (error) => {
    // A command that was only denied can be run once the user types it.
    const couldNotStart = error instanceof Failure && error.reason !== "not_allowed" && !signal.aborted;
    if (couldNotStart) await recordStep(context, step, true);
    throw error;
  });
  await recordStep(context, step, false);

  // A pass is void where a file changed while the command ran, since nobody knows which version passed.
  const isValidPass = exitCode === 0 && run.verifications.at(-1)?.disturbed.length === 0;
  if (isValidPass && !(await failsProductCheck(context, run, signal))) await proveAndReview(context, run, goal, signal);
  return { exitCode, output: goal.outcome.text };
}

/** The user's own word. It is bound to the files like any other evidence, and is always marked as theirs. */
export const recordUsersWord = (
  context: WorkflowContext,
  exitCode: number,
  words: string,
  signal: AbortSignal,
): Promise<Run> =>
  context.store.update(async (stored) => {
    const delivered = stored.phase === "done";
    const run = delivered ? stored : await withBaseline(context, stored, signal);
    const snapshot = delivered ? undefined : await takeSnapshot(context, run, signal);
    const command = context.project.redactor.mask(words);
    return withVerification(context, run, { command, exitCode, by: "user", snapshot, disturbed: [] }, m.usersWord);
  });

/** Runs the goal command through the guards, and records what it did and which files it did it for. */
async function runGoalCommand(context: WorkflowContext, command: string, signal: AbortSignal) {
  const tool = parseGoalTool(command);
  const { name, args } = tool ?? { name: "bash", args: { command, timeout: TIMEOUT_SECONDS } };
  const approved = hasUserSeenGoal(await requireCurrentRun(context));
  const caller = { origin: "kcode", signal, approved, pipefail: true } as const;

  const { result, effects, snapshot } = await watchCommand(context, { builds: true, signal }, async () => {
    const began = performance.now();
    const outcome = await trackGoalCommand(context, () => context.callTool(name, args, caller));
    return { outcome, elapsedMs: performance.now() - began };
  });
  signal.throwIfAborted();

  const { outcome } = result;
  const exitCode = readExitCode(outcome, command, tool !== undefined);
  if (lacksProgram(exitCode, localize(outcome.text, "en"))) {
    throw new Failure("tool_failed", m.missingProgram(command, outcome.text));
  }

  const record = { command, exitCode, by: "kcode", snapshot, disturbed: effects.changed } as const;
  const run = await context.store.update((stored) => withVerification(context, stored, record, outcome.text));
  const goal: GoalResult = { ...result, command, tool, snapshot };
  return { run, exitCode, goal };
}

async function proveAndReview(
  context: WorkflowContext,
  run: Run,
  goal: GoalResult,
  signal: AbortSignal,
): Promise<void> {
  const fingerprint = fingerprintChange(context.project, run);
  const proof = await context.store.protectDuring(() => proveRunChange(context, run, goal, signal));

  // The same change keeps its review. Otherwise an objection could be got round by asking until the model agrees.
  const earlier = run.verifications.findLast(
    (old) => old.review && old.subject === fingerprint && old.command === goal.command,
  );
  let review: Review | undefined;
  if (isDeliverable(proof)) review = earlier?.review ?? (await reviewChange(context, run, goal, proof, signal));

  const { at } = run.verifications.at(-1) ?? {};
  await context.store.update((stored) => {
    // The stored format calls the fingerprint `subject`.
    const results = { proof, review, subject: fingerprint };
    const verifications = stored.verifications.map((old) => (old.at === at ? { ...old, ...results } : old));
    return withLogEntry({ ...stored, verifications }, "kcode", m.verdictLog(proof, review));
  });
}

/** A change that fails the product's check goes back to the model, so experiments on it would be wasted. */
async function failsProductCheck(context: WorkflowContext, run: Run, signal: AbortSignal): Promise<boolean> {
  const blockers = await chooseProfile(context.products, run).check(toRunView(context, run), signal);
  return blockers.some(({ code }) => code === "check_failed");
}

/** A goal may be one of kcode's tools, as in "TOOL fix.sql". Words without a `name=` are its `path`. */
function parseGoalTool(command: string): GoalResult["tool"] {
  const typed = parseToolLine(command);
  if (!typed) return undefined;
  const path = typed.bare.join(" ").replace(/^["']|["']$/g, "");
  return { name: typed.name, args: { ...(path && { path }), ...typed.args } };
}

/** 0 is a pass. It throws where the command never ran. A tool has no exit status, so its evidence decides. */
function readExitCode(outcome: ToolOutcome, command: string, isTool: boolean): number {
  const { reason, state, exitCode, evidence, unsettled, summary, text } = outcome;
  if (state === "denied") throw new Failure(reason ?? "not_allowed", m.notAllowed(command));
  if (reason && !unsettled) throw new Failure(reason, summary ?? text);
  if (!isTool) return exitCode ?? NO_STATUS;
  if (state !== "done") return exitCode || 1;
  if (!evidence) throw new Failure("invalid_call", m.provesNothing(command, summary));
  return evidence.passed ? 0 : 1;
}

/** Adds a verification to the run, writes its output under evidence/, and moves the run to the verify phase. */
async function withVerification(
  context: WorkflowContext,
  run: Run,
  record: Omit<Verification, "at" | "file">,
  output: Phrase,
) {
  const { command, exitCode, by } = record;
  const at = Date.now();
  const earlierFiles = Object.keys(run.evidenceFiles).filter((name) => /^verify-\d/.test(name));
  const file = `verify-${earlierFiles.length + 1}.txt`;
  const text = `$ ${command}\nexit ${exitCode} · ${by} · ${formatLocalTime(at)}\n\n${localize(output, context.project.language)}\n`;
  const next = {
    ...(await withEvidenceFile(context, run, file, text)),
    verifications: [...run.verifications, { ...record, at, file }],
  };
  const staysInPhase = run.phase === "done" || (run.phase === "ship" && exitCode === 0);
  return withLogEntry(staysInPhase ? next : withPhase(next, "verify", by), by, `${command} → exit ${exitCode}`);
}
