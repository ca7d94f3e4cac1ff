// Finds out what a command changed by comparing snapshots from before and after it, so that no way of writing a file
// escapes the plan.
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { findBackgroundEnd, isAnythingLeftRunning } from "../../workspace/process-tree.ts";
import { openSnapshots } from "../../workspace/snapshots/open.ts";
import { type FileChange, isSameVersion } from "../../workspace/snapshots/version.ts";
import { tryStat } from "../../workspace/tree/fingerprint.ts";
import { isSource } from "../../workspace/tree/source.ts";
import { recordAuthorship } from "../run/authorship.ts";
import type { WorkflowContext } from "../run/context.ts";
import type { Run, RunFile } from "../run/record.ts";
import { getOwn, mayWriteFiles, mergeDistinct, withFiles, withLogEntry } from "../run/run.ts";
import { restoreEvidence } from "./evidence-files.ts";
import { m } from "./messages.ts";
import {
  getSnapshotOptions,
  isControlFile,
  readControlFiles,
  readCurrentVersion,
  takeSnapshot,
  withBaseline,
} from "./snapshot.ts";

type Watching = NonNullable<Run["watching"]>;

/** The last process of a pipeline may take this long to go. */
const EXITING_MS = 100;

export interface CommandEffects {
  /** Files that count and that changed, approved or not. */
  changed: string[];
  /** Those of them that newly block the run. */
  unapproved: string[];
}

/**
 * Runs a command, and records what it changed. `snapshot` is the project as the command found it.
 * With `builds`, as for the goal command, the new files that it writes are its outputs and do not count.
 */
export async function watchCommand<T>(
  context: WorkflowContext,
  { builds, signal }: { builds: boolean; signal: AbortSignal },
  work: () => Promise<T>,
): Promise<{ result: T; effects: CommandEffects; snapshot: string }> {
  const { store, project } = context;
  return store.protectDuring(async () => {
    const prepared = await store.update(async (stored) =>
      withBaseline(context, await withBackgroundChanges(context, stored), signal),
    );
    const options = getSnapshotOptions(await withBaseline(context, prepared, signal), signal);
    const controlFiles = readControlFiles(project);
    // A build may leave its daemon behind, which is not followed. Anything else that stays running is.
    const followsBackground = !builds || prepared.watching !== undefined;
    let isStillRunning = false;

    const snapshots = await openSnapshots(project);
    const { before, after, changes, outcome } = await snapshots.watch(options, async (snapshot) => {
      // If kcode is killed now, the next one finds the command's changes by this record.
      await store.update((stored) => ({ ...stored, watching: { snapshot, controlFiles, builds } }));
      try {
        return await work();
      } finally {
        isStillRunning = followsBackground && (await isLeftRunning(context));
      }
    });

    let effects: CommandEffects = { changed: [], unapproved: [] };
    const run = await store.update((stored) => {
      const allChanges = [...changes, ...compareControlFiles(context, controlFiles, changes)];
      const sorted = sortCommandChanges(stored, allChanges, builds);
      effects = sorted.effects;
      const watching = isStillRunning ? watchFrom(context, after) : undefined;
      return withoutUndone(context, { ...sorted.run, watching });
    });
    if (!builds) await recordNewContents(context, before, changes);
    await restoreEvidence(context, run);

    if (outcome.status === "rejected") throw outcome.reason;
    return { result: outcome.value, effects, snapshot: before };
  });
}

/**
 * Brings the run up to date with what an interrupted command, or one still in the background, has changed. It also
 * clears the unapproved changes that were put back. With `followsBackground`, the watch goes on while anything runs.
 */
export async function withBackgroundChanges(
  context: WorkflowContext,
  run: Run,
  followsBackground = true,
): Promise<Run> {
  const { watching } = run;
  if (!watching) return withoutUndone(context, run);

  const isStillRunning = followsBackground && (await isLeftRunning(context));
  const snapshots = await openSnapshots(context.project);
  const now = snapshots.has(watching.snapshot) ? await takeSnapshot(context, run) : undefined;
  const changes = now ? snapshots.compare(watching.snapshot, now) : [];
  if (watching.controlFiles) changes.push(...compareControlFiles(context, watching.controlFiles, changes));

  const sorted = sortCommandChanges(run, withoutLaterEdits(context, changes), watching.builds);
  const nextWatch = isStillRunning && now ? watchFrom(context, now) : undefined;
  return withoutUndone(context, { ...sorted.run, watching: nextWatch });
}

/** What was saved after the model's last job had ended is the user's, however late kcode looks. */
function withoutLaterEdits({ project, session }: WorkflowContext, changes: FileChange[]): FileChange[] {
  const endedAt = session.leftRunning ? findBackgroundEnd() : undefined;
  if (endedAt === undefined) return changes;
  // A time may have a fraction of a millisecond, and a deleted file has none.
  return changes.filter(({ path }) => Math.floor(tryStat(resolve(project.dir, path))?.ctimeMs ?? 0) <= endedAt);
}

/** Sorts what changed into outputs, approved changes and unapproved ones. */
function sortCommandChanges(run: Run, changes: FileChange[], builds: boolean): { run: Run; effects: CommandEffects } {
  const approved = new Set(mayWriteFiles(run) ? run.approval?.files : []);
  const records: [string, RunFile][] = [];
  const effects: CommandEffects = { changed: [], unapproved: [] };
  for (const { path, before, after } of changes) {
    const file = getOwn(run.files, path);
    const isNewOutput = builds && !file && before === null && !isControlFile(path);
    if (isNewOutput) {
      records.push([path, { role: "output", before }]);
      continue;
    }

    // An output stops being one when another command writes source code into it. Otherwise the model could have the
    // goal command create an empty source file, and then fill it unseen.
    const fillsSource = !builds && isSource(path) && after !== null;
    if (file?.role === "output" && !fillsSource) continue;

    effects.changed.push(path);
    if (approved.has(path) || file?.unapproved) continue;
    effects.unapproved.push(path);
    records.push([path, { role: "unplanned", before, ...file, unapproved: { was: before } }]);
  }

  const judged = withFiles(run, records);
  return {
    run: effects.unapproved.length ? withLogEntry(judged, "model", m.unapprovedLog(effects.unapproved)) : judged,
    effects,
  };
}

/** A file's record once its unapproved change is gone. Undefined where the run has no other reason to know the file. */
export function withoutUnapproved(file: RunFile): RunFile | undefined {
  return file.role === "unplanned" && file.accepted === undefined ? undefined : { ...file, unapproved: undefined };
}

/** An unapproved change stops blocking the run once the file is as it was. */
function withoutUndone({ project }: WorkflowContext, run: Run): Run {
  const undone = Object.entries(run.files).filter(
    ([path, { unapproved }]) => unapproved && isSameVersion(unapproved.was, readCurrentVersion(project, path)),
  );
  return withFiles(
    run,
    undone.map(([path, file]) => [path, withoutUnapproved(file)]),
  );
}

/** The changes to control files, less those in `seen`, which the snapshots have shown already. */
function compareControlFiles(
  { project }: WorkflowContext,
  earlier: NonNullable<Watching["controlFiles"]>,
  seen: FileChange[],
): FileChange[] {
  const now = readControlFiles(project);
  return mergeDistinct(Object.keys(earlier), Object.keys(now))
    .map((path) => ({ path, before: getOwn(earlier, path) ?? null, after: getOwn(now, path) ?? null }))
    .filter(({ path, before, after }) => !isSameVersion(before, after) && !seen.some((other) => other.path === path));
}

const watchFrom = ({ project }: WorkflowContext, snapshot: string): Watching => ({
  snapshot,
  controlFiles: readControlFiles(project),
  builds: false,
});

/** Call this before a scan. A program that writes and ends during that scan is then still caught by the next one. */
async function isLeftRunning({ session }: WorkflowContext): Promise<boolean> {
  const isStillRunning = isAnythingLeftRunning() && (await sleep(EXITING_MS).then(isAnythingLeftRunning));
  session.leftRunning ||= isStillRunning;
  return isStillRunning;
}

/** Records what a command wrote as the model's work. Contents that it only copied, moved or put back are not. */
async function recordNewContents(context: WorkflowContext, before: string, changes: FileChange[]): Promise<void> {
  const written = new Set(changes.flatMap(({ after }) => after?.hash ?? []));
  if (written.size === 0) return;
  for (const { hash } of (await openSnapshots(context.project)).listFiles(before).values()) written.delete(hash);
  for (const file of Object.values(context.store.latest?.files ?? {})) written.delete(file.before?.hash ?? "");
  if (written.size) await recordAuthorship(context, [{ fingerprints: [...written] }]);
}
