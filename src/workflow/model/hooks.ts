// What the feature's hooks do while a run is active.
import type { ModelStep, StepDecision } from "../../core/feature.ts";
import { isRecord } from "../../core/schema.ts";
import { withBackgroundChanges } from "../files/watch.ts";
import { driveGoalLoop } from "../goal/drive.ts";
import type { WorkflowContext } from "../run/context.ts";
import type { Run } from "../run/record.ts";
import { withLogEntry } from "../run/run.ts";

export { toRunView } from "../gates/inspect.ts";
export { gateCall } from "./guard.ts";
export { buildNotes } from "./notes.ts";

/** What the model left running ends with kcode, so a later change is not its doing. */
export const endWatch = (context: WorkflowContext): Promise<Run> =>
  context.store.update((run) => withBackgroundChanges(context, run, false));

export async function afterStep(
  context: WorkflowContext,
  run: Run,
  step: ModelStep,
  signal: AbortSignal,
): Promise<StepDecision | undefined> {
  // The log shows where a model keeps running into a wall.
  const refusals = step.calls.flatMap(({ name, args, outcome: { reason } }) => {
    const path = isRecord(args) && typeof args.path === "string" ? ` ${args.path.slice(0, 200)}` : "";
    return reason ? context.project.redactor.mask(`${name}${path}: ${reason}`) : [];
  });
  if (refusals.length) {
    await context.store.update((stored) => refusals.reduce((next, text) => withLogEntry(next, "model", text), stored));
  }
  return driveGoalLoop(context, run, step, signal);
}
