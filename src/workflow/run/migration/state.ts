// Takes a run's state from version 1 to version 2: its copies and its baseline go into the snapshot store, its six
// lists of files become one record for each, and the times of the model's work join the project's record of authorship.
import { readdir, readFile, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { ifMissing } from "../../../core/failure.ts";
import { isSecretsFile } from "../../../core/paths.ts";
import type { Project } from "../../../core/project.ts";
import { hasMask } from "../../../core/redact.ts";
import { decodeText, encodeText } from "../../../core/text.ts";
import { openGit } from "../../../workspace/git.ts";
import { openSnapshots } from "../../../workspace/snapshots/open.ts";
import type { SnapshotScope } from "../../../workspace/snapshots/scope.ts";
import type { SnapshotStore } from "../../../workspace/snapshots/store.ts";
import { type FileVersion, readFromDisk } from "../../../workspace/snapshots/version.ts";
import { computeFingerprint, tryStat } from "../../../workspace/tree/fingerprint.ts";
import { recordAuthorship } from "../authorship.ts";
import { runPath } from "../paths.ts";
import type { Run, RunFile } from "../record.ts";
import { getOwn, mergeDistinct } from "../run.ts";
import { readStateFile } from "../state-file.ts";
import { writeDeliverySummary } from "../summary.ts";
import { FORMAT_1, type Run1, readBaselineTree, type Snapshot1 } from "./version-1.ts";

/** The old files are deleted only after `save`, so a migration that is interrupted starts again. */
export async function migrateState(project: Project, id: string, save: (run: Run) => Promise<void>) {
  const old = (await readStateFile(runPath(project, id, "run.json"), FORMAT_1))?.run;
  if (!old) return undefined;
  const snapshots = await openSnapshots(project);
  await importCopies(project, snapshots, old);
  await recoverFromGit(project, snapshots, old);
  const { originals, beforeRepair, strays: unapprovedFiles, accepted, outputs, written, modelTimes, ...same } = old;
  const run: Run = {
    ...same,
    ...(await importSnapshots(project, snapshots, old)),
    approval: old.approval && { ...old.approval, refactor: false, testsThatChange: [] },
    files: mergeFileLists(project, old),
    refused: (old.refused ?? []).map(({ kind, path }) => ({ kind, path })),
  };

  await recordAuthorship(
    { project, session: { authored: [] } },
    modelTimes.map((command) => ({ command })),
  );

  if (run.phase === "done") await writeDeliverySummary(project, run);
  await save(run);
  for (const name of ["copies", "baseline.tree"]) {
    await rm(runPath(project, id, name), { recursive: true, force: true });
  }
  return run;
}

async function importCopies(project: Project, snapshots: SnapshotStore, old: Run1): Promise<void> {
  const folder = runPath(project, old.id, "copies");
  for (const name of (await readdir(folder).catch(ifMissing)) ?? []) {
    await snapshots.add(await readFile(join(folder, name)));
  }
  // A binary file had no copy, but may not have changed yet.
  await snapshots.capture(Object.keys(old.originals));
  for (const [path, { print: fingerprint, copy }] of Object.entries(old.originals)) {
    // A copy whose name is not the file's fingerprint had its secrets masked.
    if (!copy || copy === fingerprint) continue;
    const masked = snapshots.readAdded(copy)?.toString() ?? "";
    const bytes = hasMask(masked) ? unmask(project, path, masked) : undefined;
    if (bytes && computeFingerprint(bytes) === fingerprint) await snapshots.add(bytes);
  }
}

/** Version 1 kept no copy of a file that changed without approval. Git may have those very bytes. */
async function recoverFromGit(
  project: Project,
  snapshots: SnapshotStore,
  { strays: unapprovedFiles }: Run1,
): Promise<void> {
  const lost = Object.entries(unapprovedFiles).filter(
    ([path, fingerprint]) => fingerprint !== null && !isSecretsFile(path),
  );
  const git = lost.length > 0 && (await openGit(project, { signal: new AbortController().signal }));
  if (!git) return;
  for (const [path, fingerprint] of lost) {
    const { stdout } = await git.run(["show", `HEAD:./${path}`]);
    const text = [stdout, stdout.replaceAll("\n", "\r\n")].find(
      (candidate) => computeFingerprint(candidate) === fingerprint,
    );
    if (text !== undefined) await snapshots.add(text);
  }
}

/** Takes each masked line to be the line of today's file that masks to it. The caller checks the result. */
function unmask({ dir, redactor }: Project, path: string, masked: string): Buffer | undefined {
  const bytes = readFromDisk(resolve(dir, path))?.bytes;
  const now = bytes && decodeText(bytes);
  if (!now) return undefined;

  const rows = now.text.split("\n");
  const maskedRows = redactor.mask(now.text, path).split("\n");
  const real = new Map(rows.map((row, index) => [maskedRows[index], row]));
  return encodeText(
    masked.replace(/[^\n]+/g, (row) => real.get(row) ?? row),
    now,
  );
}

async function importSnapshots(project: Project, snapshots: SnapshotStore, old: Run1) {
  const tree = await readBaselineTree(runPath(project, old.id, "baseline.tree"), old.baseline);
  const derive = (files: (readonly [string, string | null])[], base?: string) =>
    snapshots.derive(
      files.map(([path, fingerprint]) => [path, toVersion(project, path, fingerprint)] as const),
      base,
    );
  const baseline = tree && {
    scope: await snapshots.add(JSON.stringify({ rules: tree.rules, committed: [] } satisfies SnapshotScope)),
    snapshot: await derive(tree.files),
  };
  const isTracked = ([path]: [string, unknown]) => !path.startsWith(".git/") && resolve(path) !== path;
  const convert = async (snapshot: Snapshot1 | undefined) => {
    if (!baseline || !snapshot || snapshot.baseline !== old.baseline) return undefined;
    return derive(Object.entries(snapshot.drift).filter(isTracked), baseline.snapshot);
  };

  const verifications: Run["verifications"] = [];
  for (const verification of old.verifications) {
    verifications.push({ ...verification, snapshot: await convert(verification.snapshot) });
  }
  const interrupted = await convert(old.watching?.before);
  const watching = interrupted ? { snapshot: interrupted, builds: old.watching?.builds ?? false } : undefined;
  return { baseline, verifications, watching };
}

function mergeFileLists(
  project: Project,
  { originals, strays: unapprovedFiles, accepted, outputs, approval }: Run1,
): Run["files"] {
  const [planned, outputSet] = [new Set(approval?.files), new Set(outputs)];
  const describe = (path: string): RunFile => {
    const [original, was, kept] = [getOwn(originals, path), getOwn(unapprovedFiles, path), getOwn(accepted, path)];
    const version = (fingerprint: string | null) => toVersion(project, path, fingerprint);
    let role: RunFile["role"] = "unplanned";
    if (planned.has(path) || (original && kept === undefined)) role = "planned";
    else if (outputSet.has(path)) role = "output";
    return {
      role,
      before: version(original ? original.print : (was ?? null)),
      unapproved: was === undefined ? undefined : { was: version(was) },
      accepted: kept === undefined ? undefined : version(kept),
    };
  };
  const paths = mergeDistinct(Object.keys(originals), Object.keys(unapprovedFiles), Object.keys(accepted), outputs);
  return Object.fromEntries(paths.map((path) => [path, describe(path)]));
}

/** Version 1 kept no modes, so a file is taken to have had today's. It put "link:" before a link's target. */
function toVersion({ dir }: Project, path: string, fingerprint: string | null): FileVersion | null {
  if (fingerprint === null) return null;
  const info = tryStat(resolve(dir, path));
  const link = info?.isSymbolicLink() ? readFromDisk(resolve(dir, path)) : undefined;
  if (link && computeFingerprint(`link:${link.bytes}`) === fingerprint) return link.version;
  return { hash: fingerprint, kind: info?.isFile() && info.mode & 0o100 ? "executable" : "file" };
}
