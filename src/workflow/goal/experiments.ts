// Hands a run's change, whose goal command has just passed, to the experiments of src/proof/.
import type { ToolOutcome } from "../../core/tool.ts";
import { createProof, type Proof } from "../../proof/proof.ts";
import { openSnapshots } from "../../workspace/snapshots/open.ts";
import { listChangesToProve } from "../files/changes.ts";
import type { WorkflowContext } from "../run/context.ts";
import type { Run } from "../run/record.ts";
import { listAnnouncedTests, listPlannedFiles } from "../run/run.ts";
import { m } from "./messages.ts";

/** What came of running the goal command in the project itself. */
export interface GoalResult {
  command: string;
  /** Set where the goal is one of kcode's own tools. */
  tool: { name: string; args: Record<string, unknown> } | undefined;
  outcome: ToolOutcome;
  elapsedMs: number;
  /** The files that it ran on. */
  snapshot: string;
}

export async function proveRunChange(
  context: WorkflowContext,
  run: Run,
  goal: GoalResult,
  signal: AbortSignal,
): Promise<Proof> {
  const { project, emit } = context;
  const { tool, snapshot, elapsedMs } = goal;
  // Where the goal is a build that ran tests, this is a shell command that runs them again.
  const rerun = goal.outcome.evidence?.rerun;
  if (goal.outcome.evidence?.kind === "rehearsal") return createProof("checked", "rehearsed");
  if (tool && !rerun) return createProof("checked", "no_test_ran");
  const [snapshots, { proveChange }] = await Promise.all([openSnapshots(project), import("../../proof/prove.ts")]);
  const changes = listChangesToProve(project, run);
  // A file that the user accepted may be an ignored one, which no snapshot holds.
  await snapshots.capture(changes.map(({ path }) => path));

  // A check that has just failed on these very files is unreliable. Only the verification before this one counts, so
  // that one failure for want of a database does not stand against the files for good.
  const previous = run.verifications.at(-2);
  const failedBefore = previous?.command === goal.command && previous.snapshot === snapshot && previous.exitCode !== 0;

  emit({ type: "activity", activity: "proving" });
  return proveChange({
    project,
    command: rerun?.command ?? goal.command,
    discardWrites: rerun?.discardWrites,
    snapshots,
    snapshot,
    changes,
    elapsedMs: tool ? elapsedMs + START_UP_MS : elapsedMs,
    failedBefore,
    refactor: run.approval?.refactor ?? false,
    plannedFiles: listPlannedFiles(run),
    announcedTests: listAnnouncedTests(run),
    mayLeaveSandbox: () => askToLeaveSandbox(context, goal.command, signal),
    signal,
    progress: (message) => emit({ type: "progress", message, transient: true }),
  });
}

/** On a copy a tool runs in a kcode of its own, which must first start. */
const START_UP_MS = 500;

async function askToLeaveSandbox(context: WorkflowContext, command: string, signal: AbortSignal): Promise<boolean> {
  const { allowed, ask, session } = context;
  if (allowed.has("shell") || session.mayRunOutside.has(command)) return true;
  const body = { format: "command", text: command } as const;
  const [choice] = (await ask?.({ title: m.leaveSandbox, body, options: [m.stayInside, m.goOutside] }, signal)) ?? [];
  signal.throwIfAborted();
  context.emit({ type: "activity", activity: "proving" });
  if (choice === m.goOutside.value) session.mayRunOutside.add(command);
  return session.mayRunOutside.has(command);
}
