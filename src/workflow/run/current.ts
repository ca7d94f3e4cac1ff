// Gets the conversation's current run, or fails with a message that says what to do.
import { Failure } from "../../core/failure.ts";
import type { Phrase } from "../../core/language.ts";
import type { WorkflowContext } from "./context.ts";
import { m } from "./messages.ts";
import type { Run } from "./record.ts";
import { isUnfinished, runTitle } from "./run.ts";

/** Marks a failure that says a subcommand had nothing to work on, so its words may have been a requirement. */
export const NO_RUN = { cause: "no run" };

export async function requireCurrentRun({ store }: WorkflowContext): Promise<Run> {
  const run = await store.current();
  if (!run) throw new Failure("not_found", m.noRun, NO_RUN);
  return run;
}

/** The current run, where it is neither finished nor cancelled. */
export async function requireUnfinishedRun(context: WorkflowContext): Promise<Run> {
  const run = await requireCurrentRun(context);
  if (run.phase === "done") throw new Failure("gate_blocked", m.finished, NO_RUN);
  if (run.state === "cancelled") throw new Failure("gate_blocked", m.cancelled(run.id), NO_RUN);
  return run;
}

/** The current run, where it is not paused either. */
export async function requireActiveRun(context: WorkflowContext): Promise<Run> {
  const run = await requireUnfinishedRun(context);
  if (run.state === "paused") throw new Failure("gate_blocked", m.paused);
  return run;
}

/** For the start screen. */
export async function describeUnfinished({ store }: WorkflowContext): Promise<Phrase | undefined> {
  const run = await store.current();
  if (!run || !isUnfinished(run)) return undefined;
  return run.state === "paused" ? m.unfinishedAndPaused(runTitle(run)) : m.unfinished(runTitle(run), run.phase);
}
