// A run's snapshots of the project: which files they hold, and what has changed between them.
import { readdirSync } from "node:fs";
import { basename, isAbsolute, join, resolve } from "node:path";
import type { Project } from "../../core/project.ts";
import { SETTINGS_FILES } from "../../core/settings/trust.ts";
import { openSnapshots } from "../../workspace/snapshots/open.ts";
import type { TakeOptions } from "../../workspace/snapshots/store.ts";
import { type FileVersion, readFromDisk } from "../../workspace/snapshots/version.ts";
import { unlessRefused } from "../../workspace/tree/fingerprint.ts";
import type { WorkflowContext } from "../run/context.ts";
import { chooseProfile } from "../run/products.ts";
import type { Run } from "../run/record.ts";
import { isOutput, listRunFiles } from "../run/run.ts";

export type RunWithBaseline = Run & Required<Pick<Run, "baseline">>;

/** The file as it is on disk now. Nothing is stored. */
export const readCurrentVersion = ({ dir }: Project, path: string): FileVersion | null =>
  readFromDisk(resolve(dir, path))?.version ?? null;

/**
 * The baseline is the project before the run changed it. This freezes the ignore rules, so that no later edit of them
 * hides a file, and copies the files that count. Earlier verifications lose their snapshots, and so become stale.
 */
export async function withNewBaseline(
  context: WorkflowContext,
  run: Run,
  signal: AbortSignal,
): Promise<RunWithBaseline> {
  const snapshots = await openSnapshots(context.project);
  const scope = await snapshots.freezeScope(chooseProfile(context.products, run).buildOutputs, signal);
  const snapshot = await snapshots.take({ scope, always: listAlwaysCounted(run), signal });
  const verifications = run.verifications.map((old) => ({ ...old, snapshot: undefined }));
  return { ...run, baseline: { scope, snapshot }, verifications, watching: undefined };
}

/**
 * Copying a large project takes seconds, so it starts while the model reads and the user weighs the plan. The real
 * baseline is still taken at approval, and then only has to read the files that have changed since.
 */
export async function whileCopyingProject<T>(context: WorkflowContext, run: Run, work: () => Promise<T>): Promise<T> {
  const stop = new AbortController();
  // If copying fails, the real baseline fails in the same way and reports it.
  const copying = Promise.allSettled([withNewBaseline(context, run, stop.signal)]);
  try {
    return await work();
  } finally {
    stop.abort();
    await copying;
  }
}

export async function withBaseline(context: WorkflowContext, run: Run, signal: AbortSignal): Promise<RunWithBaseline> {
  return (await hasBaseline(context, run)) ? (run as RunWithBaseline) : withNewBaseline(context, run, signal);
}

export const getSnapshotOptions = (run: RunWithBaseline, signal?: AbortSignal): TakeOptions => ({
  scope: run.baseline.scope,
  always: listAlwaysCounted(run),
  signal,
});

/** The project as it is now; undefined where the run has no baseline. */
export async function takeSnapshot(context: WorkflowContext, run: Run, signal?: AbortSignal) {
  if (!(await hasBaseline(context, run))) return undefined;
  return (await openSnapshots(context.project)).take(getSnapshotOptions(run as RunWithBaseline, signal));
}

/** The files that count and that differ from a snapshot now. Undefined where that cannot be told. */
export async function listChangedSince(
  context: WorkflowContext,
  run: Run,
  snapshot: string | undefined,
  signal: AbortSignal,
) {
  if (!snapshot) return undefined;
  const snapshots = await openSnapshots(context.project);
  const now = snapshots.has(snapshot) && (await takeSnapshot(context, run, signal));
  if (!now) return undefined;
  const paths = snapshots.compare(snapshot, now).map(({ path }) => path);
  return paths.filter((path) => !isOutput(run, path));
}

/**
 * Control files decide what kcode and git do: settings, git's configuration and its hooks. They are watched whatever
 * the ignore rules say, and are never copied.
 */
export function readControlFiles(project: Project): Record<string, FileVersion | null> {
  const hooks = unlessRefused(() => readdirSync(join(project.dir, ".git/hooks"))) ?? [];
  const active = hooks.filter((name) => !name.endsWith(".sample")).map((name) => `.git/hooks/${name}`);
  const paths = [...SETTINGS_FILES, ".git/config", ...active, join(project.home, "kcode.jsonc")];
  return Object.fromEntries(paths.map((path) => [path, readCurrentVersion(project, path)]));
}

export const isControlFile = (path: string): boolean =>
  /(?:^|\/)\.git\//.test(path) || SETTINGS_FILES.some((file) => basename(file) === basename(path));

/** False for git's own files and for the user's settings, which a patch cannot hold. */
export const isPatchable = (path: string): boolean => !isAbsolute(path) && !path.startsWith(".git/");

/** Planned files count even where they are ignored. */
const listAlwaysCounted = (run: Run) => listRunFiles(run, ({ role }) => role === "planned");

async function hasBaseline({ project }: WorkflowContext, { baseline }: Run): Promise<boolean> {
  return baseline !== undefined && (await openSnapshots(project)).has(baseline.scope);
}
