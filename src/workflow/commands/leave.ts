// The ways to leave a run unfinished, and to take a finished one up again. The model has none of them.
import { Failure } from "../../core/failure.ts";
import { localize } from "../../core/language.ts";
import { openSnapshots } from "../../workspace/snapshots/open.ts";
import { isPatchable, withNewBaseline } from "../files/snapshot.ts";
import type { WorkflowContext } from "../run/context.ts";
import { NO_RUN, requireCurrentRun, requireUnfinishedRun } from "../run/current.ts";
import { writeRunDocument } from "../run/documents.ts";
import type { Run } from "../run/record.ts";
import { withFiles, withLogEntry, withPhase } from "../run/run.ts";
import { removeDeliverySummary } from "../run/summary.ts";
import { activateRun, letModelWork, showStatus } from "./flow.ts";
import { m } from "./messages.ts";
import type { KdHandler } from "./table.ts";

export const handlePause: KdHandler = async (context, _, turn) => {
  await activateRun(context);
  await context.store.update((run) =>
    withLogEntry({ ...run, state: "paused", watching: undefined }, "user", "/kd pause"),
  );
  await showStatus(context, turn);
};

export const handleCancel: KdHandler = async (context, _, turn) => {
  await requireUnfinishedRun(context);
  // Its copies of the project are let go, so nothing may refer to them.
  const ended = { state: "cancelled", baseline: undefined, watching: undefined } as const;
  await context.store.update((run) => withLogEntry({ ...run, ...ended }, "user", "/kd cancel"));
  await showStatus(context, turn, m.filesKept);
};

export const handleReopen: KdHandler = async (context, typed, turn) => {
  if ((await requireCurrentRun(context)).phase !== "done") throw new Failure("invalid_call", m.notFinished, NO_RUN);
  const defect = context.project.redactor.mask(typed);
  const run = await context.store.update(async (stored) => {
    const requirement = defect
      ? `${stored.requirement}\n\n${localize(m.defect(defect), context.project.language)}`
      : stored.requirement;
    // The earlier outputs stay under evidence/, but no pass, failure or risk of then speaks for the new work.
    const fresh = { ...stored, requirement, verifications: [], delivery: undefined, risk: undefined };
    const reopened = await withNewBaseline(
      context,
      defect ? await withDeliveredVersions(context, fresh) : fresh,
      turn.signal,
    );
    return withLogEntry(withPhase(reopened, "execute", "user"), "user", `/kd reopen ${defect}`.trim());
  });

  await removeDeliverySummary(context.project, run.id);
  await writeRunDocument(context.project, run.id, "requirement.md", `${run.requirement}\n`);
  if (!defect) return showStatus(context, turn);

  await letModelWork(context, turn, {
    text: `The user has reopened the run. Fix this defect: ${defect}`,
    onlyIfChanged: true,
  });
};

/** The fix of a defect is proved against the files as they are now, so the delivered tests are its old tests. */
async function withDeliveredVersions({ project }: WorkflowContext, run: Run): Promise<Run> {
  const records = Object.entries(run.files).filter(([path, { role }]) => role !== "output" && isPatchable(path));
  const versions = await (await openSnapshots(project)).capture(records.map(([path]) => path));
  return withFiles(
    run,
    records.map(([path, file], at) => [path, { ...file, delivered: versions[at] ?? null }]),
  );
}
