// Puts a stored version back into the project. It never overwrites bytes that it was not told to expect.
import { chmodSync, mkdirSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { getErrorCode } from "../../core/failure.ts";
import type { Project } from "../../core/project.ts";
import { replaceFile } from "../replace-file.ts";
import { isDirectlyInProject } from "../tree/direct.ts";
import { tryStat } from "../tree/fingerprint.ts";
import type { SnapshotStore } from "./store.ts";
import { type FileVersion, isSameVersion, type NotKept, readFromDisk } from "./version.ts";

/** `already` means that the file was at that version anyway; `changed_since`, that it was at neither. */
export type RestoreOutcome = "restored" | "already" | "changed_since" | NotKept;

/**
 * Takes a file from the version `from` to the version `to`, where null is no file. Both must be in the store, so that
 * the step can be taken back: a file that was too large to copy is not even deleted.
 */
export async function restoreFile(
  project: Project,
  store: SnapshotStore,
  path: string,
  { from, to }: { from: FileVersion | null; to: FileVersion | null },
): Promise<RestoreOutcome> {
  const file = join(project.dir, path);
  if (!isDirectlyInProject(project.dir, dirname(path))) return to ? "changed_since" : "already";

  const now = readFromDisk(file);
  if (isSameVersion(now?.version ?? null, to)) return "already";
  const isTakenByFolder = !now && tryStat(file) !== undefined;
  if (isTakenByFolder || !isSameVersion(now?.version ?? null, from)) return "changed_since";

  const present = from && store.readToRestore(path, from);
  const wanted = to && store.readToRestore(path, to);
  const notKept = wanted?.notKept ?? present?.notKept;
  if (notKept) return notKept;

  const areBothRegularFiles = from && to && from.kind !== "link" && to.kind !== "link";
  if (areBothRegularFiles && wanted?.bytes) {
    const isWritten = await rewriteFile(project, file, { from, to, expected: now?.bytes, bytes: wanted.bytes });
    return isWritten ? "restored" : "changed_since";
  }

  if (from) rmSync(file);
  if (to && wanted?.bytes) createFile(file, to, wanted.bytes);
  return "restored";
}

const OWNER_WRITES = 0o200;

/** There is nothing to lose here, so it skips the lock and the rescue copy, which would take minutes for a large folder. */
function createFile(file: string, { kind, permissions }: FileVersion, bytes: Buffer): void {
  mkdirSync(dirname(file), { recursive: true });
  if (kind === "link") {
    symlinkSync(bytes, file);
    return;
  }
  try {
    writeFileSync(file, bytes, { flag: "wx", mode: permissions ?? (kind === "executable" ? 0o777 : 0o666) });
  } catch (error) {
    // On a full disk, the part that was written would pass for someone's later change.
    if (getErrorCode(error) !== "EEXIST") rmSync(file, { force: true });
    throw error;
  }
}

async function rewriteFile(
  project: Project,
  file: string,
  { from, to, expected, bytes }: { from: FileVersion; to: FileVersion; expected: Buffer | undefined; bytes: Buffer },
): Promise<boolean> {
  const mode = statSync(file).mode & 0o7777;
  if (!(mode & OWNER_WRITES)) chmodSync(file, mode | OWNER_WRITES);
  if (!(await replaceFile(project, file, expected, bytes))) return false;
  const restored = chooseMode(mode, from, to);
  if (restored !== (mode | OWNER_WRITES)) chmodSync(file, restored);
  return true;
}

/** A file keeps the mode that it has, except in what the two versions say differently. */
function chooseMode(mode: number, from: FileVersion, to: FileVersion): number {
  if (from.permissions !== to.permissions) return to.permissions ?? (to.kind === "executable" ? 0o755 : 0o644);
  if (from.kind === to.kind) return mode;

  // Whoever may read an executable file may also run it: 640 becomes 750.
  const executeBits = (mode & 0o444) >> 2;
  return to.kind === "executable" ? mode | executeBits : mode & ~0o111;
}
