// The run's change: its files as they were, beside what they are now.
import { resolve } from "node:path";
import { isSecretsFile } from "../../core/paths.ts";
import type { ChangedFile } from "../../core/profile.ts";
import type { Project } from "../../core/project.ts";
import { decodeText } from "../../core/text.ts";
import { openSnapshots } from "../../workspace/snapshots/open.ts";
import { type FileChange, isSameVersion, readFromDisk } from "../../workspace/snapshots/version.ts";
import { computeFingerprint } from "../../workspace/tree/fingerprint.ts";
import type { Run, RunFile } from "../run/record.ts";
import { listAnnouncedTests, listPlannedFiles } from "../run/run.ts";
import { isPatchable, readCurrentVersion } from "./snapshot.ts";

const MAX_TEXT_BYTES = 8 * 1024 * 1024;

/**
 * The planned files and those that a command changed, where they differ now. The user's other edits are no part of it.
 */
export const listChanges = (project: Project, run: Run): FileChange[] =>
  compareWith(project, run, ({ before }) => before);

/** The same, but where the run was reopened for a defect, only the fix. */
export const listChangesToProve = (project: Project, run: Run): FileChange[] =>
  compareWith(project, run, ({ before, delivered }) => (delivered === undefined ? before : delivered));

/** A hash of the change and of what the plan says about it. A proof and a review hold only for the same hash. */
export function fingerprintChange(project: Project, run: Run): string {
  const changes = listChangesToProve(project, run).map(({ path, before, after }) => [path, before?.hash, after?.hash]);
  return computeFingerprint(
    JSON.stringify([changes, listPlannedFiles(run).sort(), run.approval?.refactor, listAnnouncedTests(run)]),
  );
}

/** The run's change with both texts. A file of secrets is treated as binary. */
export async function readChangedFiles(project: Project, run: Run): Promise<ChangedFile[]> {
  const changes = listChanges(project, run);
  if (changes.length === 0) return [];

  const snapshots = await openSnapshots(project);
  const decode = (bytes?: Buffer) => (bytes && bytes.length <= MAX_TEXT_BYTES ? decodeText(bytes)?.text : undefined);
  return changes.map(({ path, before, after }) => {
    const mayRead = after?.kind !== "link" && !isSecretsFile(path);
    return {
      path,
      before: before ? decode(snapshots.read(path, before).bytes) : undefined,
      after: mayRead ? decode(readFromDisk(resolve(project.dir, path))?.bytes) : undefined,
    };
  });
}

/** Each change as a masked diff, with its counts of lines. */
export async function describeChanges(project: Project, changes: readonly FileChange[]) {
  const [snapshots, { showChanges }] = await Promise.all([
    openSnapshots(project),
    import("../../workspace/snapshots/display.ts"),
  ]);
  await snapshots.capture(changes.map(({ path }) => path).filter(isPatchable));
  return showChanges(project, snapshots, changes);
}

function compareWith(project: Project, run: Run, earlier: (file: RunFile) => RunFile["before"]): FileChange[] {
  return Object.entries(run.files)
    .filter(([path, { role, unapproved }]) => isPatchable(path) && (role !== "output" || unapproved))
    .map(([path, file]) => ({ path, before: earlier(file), after: readCurrentVersion(project, path) }))
    .filter(({ before, after }) => !isSameVersion(before, after))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
}
