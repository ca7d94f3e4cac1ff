// What the user can do with a change that a gate stopped. The model can do none of it.
import { openSnapshots } from "../../../workspace/snapshots/open.ts";
import { isSource } from "../../../workspace/tree/source.ts";
import { isControlFile, isPatchable, readCurrentVersion } from "../../files/snapshot.ts";
import { withoutUnapproved } from "../../files/watch.ts";
import type { WorkflowContext } from "../../run/context.ts";
import type { Run, RunFile } from "../../run/record.ts";
import { getOwn, withFiles, withLogEntry } from "../../run/run.ts";
import { m } from "./messages.ts";

/** Makes the files part of the change, for the bytes that they have now. */
export function withAccepted({ project }: WorkflowContext, run: Run, paths: string[]): Run {
  const disturbed = new Set(run.verifications.at(-1)?.disturbed);
  const accept = (file: RunFile, path: string): RunFile => {
    const cleared = { ...file, unapproved: undefined };
    if (file.role === "planned") return { ...cleared, accepted: readCurrentVersion(project, path) };
    // The goal command may rewrite a log that was there before the run, which would void every pass. Once accepted,
    // such a file is one of the command's outputs.
    if (disturbed.has(path) && !isSource(path) && !isControlFile(path)) return { ...cleared, role: "output" };
    return { ...cleared, role: "unplanned", accepted: readCurrentVersion(project, path) };
  };
  return withLogEntry(changeRecords(run, paths, accept), "user", m.accepted(paths));
}

/** The user saved these files while a command ran, so they are no part of the run's change. */
export const withUsersOwnEdits = (run: Run, paths: string[]): Run =>
  withLogEntry(changeRecords(run, paths, withoutUnapproved), "user", m.claimed(paths));

/** Puts the files back as they were before the command, and gives those for which no copy was kept. */
export async function undoUnapproved(
  { project }: WorkflowContext,
  run: Run,
  shown: Map<string, RunFile["before"]>,
): Promise<string[]> {
  const [snapshots, { restoreFile }] = await Promise.all([
    openSnapshots(project),
    import("../../../workspace/snapshots/restore.ts"),
  ]);
  const left: string[] = [];
  for (const [path, from] of shown) {
    const to = getOwn(run.files, path)?.unapproved?.was;
    if (to === undefined) continue;
    const outcome = isPatchable(path) ? await restoreFile(project, snapshots, path, { from, to }) : "missing";
    if (outcome !== "restored" && outcome !== "already") left.push(path);
  }
  return left;
}

function changeRecords(run: Run, paths: string[], change: (file: RunFile, path: string) => RunFile | undefined): Run {
  const records = paths.flatMap((path) => {
    const file = getOwn(run.files, path);
    return file ? [[path, change(file, path)] as const] : [];
  });
  return withFiles(run, records);
}
