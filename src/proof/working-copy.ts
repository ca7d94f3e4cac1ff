// `kcode prove`: the proof of a change that was not planned in a run, whether a person's or another agent's. Version
// control says what changed.
import pLimit from "p-limit";
import { Failure } from "../core/failure.ts";
import { localize, type Phrase } from "../core/language.ts";
import { isSecretsFile } from "../core/paths.ts";
import type { Project } from "../core/project.ts";
import { hasSandbox } from "../workspace/sandbox/index.ts";
import { runShell } from "../workspace/shell/run.ts";
import { openSnapshots } from "../workspace/snapshots/open.ts";
import type { SnapshotStore } from "../workspace/snapshots/store.ts";
import { type FileChange, type FileVersion, isSameVersion } from "../workspace/snapshots/version.ts";
import { BUILD_OUTPUT_FOLDERS } from "../workspace/tree/build-outputs.ts";
import { isSource } from "../workspace/tree/source.ts";
import type { BaseRevision } from "./base/base.ts";
import { openGitBase } from "./base/git.ts";
import { openSubversionBase } from "./base/subversion.ts";
import { classifyPath } from "./kinds.ts";
import { m } from "./messages.ts";
import { createProof, type Proof } from "./proof.ts";
import { excerptOutput, proveChange } from "./prove.ts";

export interface WorkingCopyRequest {
  project: Project;
  command: string;
  /** A git ref or a Subversion revision. Without one, the change is what has not been committed. */
  base?: string;
  refactor: boolean;
  /** The experiments may run outside the sandbox, where the check fails inside it. */
  mayLeaveSandbox: boolean;
  /** Nobody has agreed to run this code, so the check's run in the project is sandboxed too, where there is a sandbox. */
  confinesCheck?: boolean;
  signal: AbortSignal;
  progress(text: Phrase): void;
}

const CHECK_TIMEOUT_MS = 60 * 60 * 1000;

/** Runs the check in the project, and then the experiments. The caller closes the project's snapshots. */
export async function proveWorkingCopy(request: WorkingCopyRequest): Promise<Proof> {
  const { project, command, signal } = request;
  const snapshots = await openSnapshots(project);
  const scope = await snapshots.freezeScope(BUILD_OUTPUT_FOLDERS, signal);
  const firstSnapshot = await snapshots.take({ scope, signal });
  const counted = snapshots.listFiles(firstSnapshot);
  const base = await openBase(request, counted);
  const options = { scope, always: listOverlookedSources(base, counted), signal };
  const snapshot = options.always.length > 0 ? await snapshots.take(options) : firstSnapshot;
  const changes = await findChanges(base, snapshots, snapshot);

  request.progress(m.progress(m.inProject));
  const sandbox = request.confinesCheck && (await hasSandbox(project)) ? {} : undefined;
  const began = performance.now();
  const result = await runShell(project, { command, pipefail: true, sandbox, signal, timeoutMs: CHECK_TIMEOUT_MS });
  const elapsedMs = performance.now() - began;
  await result.survivors?.end();
  signal.throwIfAborted();
  if (result.code !== 0) {
    const blocked = result.blocked ? `\n${localize(result.blocked, project.language)}` : "";
    const output = excerptOutput(project, result.output.trimEnd() + blocked);
    const proof = result.refusedHosts?.length ? createProof("unproved", "needs_outside") : createProof("failed");
    return { ...proof, output, sandboxed: sandbox ? true : undefined };
  }

  // If the check rewrote code or tests, what passed is not what the experiments would copy.
  const rewritten = snapshots
    .compare(snapshot, await snapshots.take(options))
    .filter(({ path, before }) => before && classifyPath(path) !== "other");
  if (rewritten.length > 0) {
    const output = localize(m.checkChangedFiles(rewritten.map(({ path }) => path).join(", ")), project.language);
    return { ...createProof("unproved", "check_changes_files"), output };
  }
  const mayLeaveSandbox = async () => request.mayLeaveSandbox;
  return proveChange({ ...request, snapshots, snapshot, changes, elapsedMs, mayLeaveSandbox });
}

type Files = ReadonlyMap<string, FileVersion>;

async function openBase({ project, base: ref, signal }: WorkingCopyRequest, files: Files): Promise<BaseRevision> {
  const base = (await openGitBase(project, ref, signal)) ?? (await openSubversionBase(project, ref, files, signal));
  if (!base) throw new Failure("invalid_call", m.noHistory);
  return base;
}

/**
 * A snapshot leaves out folders that are named like a build's output. Where such a folder has committed sources, as
 * `src/build/` may, the new sources in it are part of the change all the same.
 */
function listOverlookedSources({ paths }: BaseRevision, counted: Files): string[] {
  const overlooked = paths.filter((path) => isSource(path) && !counted.has(path));
  if (overlooked.length === 0) return [];
  const sourceFolders = new Set([...counted.keys()].filter(isSource).flatMap((path) => findOutputFolder(path) ?? []));
  return overlooked.filter((path) => sourceFolders.has(findOutputFolder(path) ?? ""));
}

function findOutputFolder(path: string): string | undefined {
  const folders = path.split("/").slice(0, -1);
  const depth = folders.findIndex((name) => BUILD_OUTPUT_FOLDERS.includes(`${name}/`));
  return depth < 0 ? undefined : folders.slice(0, depth + 1).join("/");
}

/** Each file's earlier bytes cost one start of git or svn. */
const READS_AT_ONCE = 8;

async function findChanges(base: BaseRevision, snapshots: SnapshotStore, snapshot: string): Promise<FileChange[]> {
  const readChange = async (path: string): Promise<FileChange> => {
    const old = await base.read(path);
    const before = old && { hash: await snapshots.add(old.bytes), kind: old.kind };
    return { path, before, after: snapshots.findVersion(snapshot, path) };
  };
  const paths = base.paths.filter((path) => !isSecretsFile(path)).sort();
  const changes = await pLimit(READS_AT_ONCE).map(paths, readChange);
  return changes.filter(({ before, after }) => !isSameVersion(before, after));
}
