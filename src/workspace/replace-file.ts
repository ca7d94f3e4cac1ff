// Writes a user's file. Nothing temporary is ever made beside it: drafts and rescue copies are in kcode's home.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import { mkdir, open, readdir, readFile, realpath, rm, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { whileBlocked, writeAtomic } from "../core/atomic.ts";
import { Failure, getErrorCode, ifMissing } from "../core/failure.ts";
import type { ProjectFolders } from "../core/project-folders.ts";
import { m } from "./messages.ts";
import { WINDOWS } from "./platform.ts";

interface Replacement {
  path: string;
  /** Undefined for a new file. */
  before: Buffer | undefined;
  after: Buffer;
  newFileMode?: number;
}

/** A rescue copy is a line of JSON (`path` and `beforeSize`), then the old bytes, then the new ones. */
const RESCUE = ".rescue-1";

// A holder renews the lock every second, so one that was killed is taken over after five.
const LOCK = { stale: 5000, update: 1000, retries: { retries: 1000, factor: 1, minTimeout: 15, randomize: true } };

const locateDraftFolder = (home: string) => join(home, "writing");

/**
 * Gives a file new bytes, provided that it still has the bytes `before`; otherwise it returns false. The file keeps its
 * owner, mode, ACL, extended attributes and hard links. Where this throws, the file is as it was.
 */
export function replaceFile(
  { home }: Pick<ProjectFolders, "home">,
  path: string,
  before: Buffer | undefined,
  after: Buffer,
  newFileMode?: number,
): Promise<boolean> {
  return withWriteLock(home, async (folder) => {
    const replacement = { path, before, after, newFileMode };
    const draft = join(folder, randomUUID());
    try {
      return (await replaceByRename(replacement, draft)) ?? (await replaceInPlace(replacement, draft + RESCUE));
    } catch (error) {
      throw Object.assign(error as Error, { dest: path });
    }
  });
}

/**
 * Writes a report or an export to a path that the user named, whatever is there now. Unlike `writeAtomic`, it leaves
 * no draft in the user's folder after a kill. `mode` is for a new file.
 */
export async function saveOutputFile(
  folders: Pick<ProjectFolders, "home">,
  path: string,
  data: string | Buffer,
  mode?: number,
): Promise<void> {
  // A device or a pipe, such as /dev/stdout, has no old bytes to keep.
  if (fs.statSync(path, { throwIfNoEntry: false })?.isFile() === false) return writeFile(path, data);

  const before = await readFile(path).catch(ifMissing);
  const real = before ? await realpath(path) : resolve(path);
  if (!(await replaceFile(folders, real, before, Buffer.from(data), mode))) {
    throw new Failure("busy", m.changedWhileSaving(path));
  }
}

/** Puts back any file that a killed kcode left half written. */
export async function recoverInterruptedWrites({ home }: Pick<ProjectFolders, "home">): Promise<void> {
  const folder = locateDraftFolder(home);
  if (fs.existsSync(folder) && fs.readdirSync(folder).length > 0) await withWriteLock(home, async () => {});
}

/** One lock serves all files: a write is brief, and one file can have many names. */
async function withWriteLock<T>(home: string, work: (folder: string) => Promise<T>): Promise<T> {
  const folder = locateDraftFolder(home);
  const { default: lockfile } = await import("proper-lockfile");
  await mkdir(folder, { recursive: true, mode: 0o700 });
  // Losing the lock needs no handling: the file is compared and written with no pause between.
  const release = await lockfile.lock(folder, { ...LOCK, onCompromised() {} }).catch((error) => {
    throw getErrorCode(error) === "ELOCKED" ? new Failure("busy", m.writeLocked) : error;
  });
  try {
    // Whatever is here while the lock is held was left by a process that died.
    for (const name of await readdir(folder)) await Promise.allSettled([clearLeftover(join(folder, name))]);
    return await work(folder);
  } finally {
    await Promise.allSettled([release()]);
  }
}

function hasExpectedBytes({ path, before }: Replacement): boolean {
  if (!fs.existsSync(path)) return before === undefined;
  return before?.equals(fs.readFileSync(path)) ?? false;
}

/**
 * The atomic way. It returns undefined where it cannot be used, or would lose something: hard links, an owner that only
 * root can give, or the rights that a new file, and on Windows any file, takes from its folder.
 */
async function replaceByRename(replacement: Replacement, draft: string): Promise<boolean | undefined> {
  const { path, after } = replacement;
  const existing = fs.statSync(path, { throwIfNoEntry: false });
  if (WINDOWS || !existing) return undefined;
  const hasHardLinks = existing.nlink !== 1;
  const isOnAnotherDisk = existing.dev !== fs.statSync(dirname(draft)).dev;
  if (hasHardLinks || isOnAnotherDisk) return undefined;

  try {
    // A rename asks only for the right to change the folder.
    fs.accessSync(path, fs.constants.W_OK);
    if (!(await copyWithAttributes(path, draft))) return undefined;
    const file = await open(draft, "r+");
    try {
      await file.chown(existing.uid, existing.gid);
      await file.writeFile(after);
      await file.truncate(after.length);
      await file.chmod(existing.mode);
      await file.sync();
    } finally {
      await file.close();
    }
    if (!hasExpectedBytes(replacement)) return false;
    fs.renameSync(draft, path);
    return true;
  } catch (error) {
    if (["EXDEV", "EPERM", "EACCES", "EBUSY", "EINVAL"].includes(getErrorCode(error) ?? "")) return undefined;
    throw error;
  } finally {
    await Promise.allSettled([rm(draft, { force: true })]);
  }
}

/** Node can read neither an ACL nor extended attributes, but the system's `cp` keeps both. False where that fails. */
function copyWithAttributes(path: string, copy: string): Promise<boolean> {
  return new Promise((settle) => {
    const child = spawn("/bin/cp", ["-aL", "--", path, copy], { env: {}, stdio: "ignore" });
    child.on("error", () => settle(false)).on("exit", (code) => settle(code === 0));
  });
}

/** Writes into the file itself. Until that is done, a rescue copy holds what is needed to take it back. */
async function replaceInPlace(replacement: Replacement, rescue: string): Promise<boolean> {
  const { path, before, after } = replacement;
  const header = Buffer.from(`${JSON.stringify({ path, beforeSize: before?.length })}\n`);
  await writeAtomic(rescue, [header, before ?? Buffer.alloc(0), after], 0o600);
  try {
    await mkdir(dirname(path), { recursive: true });
    const written = await whileBlocked(async () => {
      if (!hasExpectedBytes(replacement)) return false;
      overwrite(path, after, before ? "r+" : "wx", replacement.newFileMode);
      return true;
    });
    await Promise.allSettled([rm(rescue)]);
    return written;
  } catch (error) {
    // If even this fails, the rescue copy stays for the next try.
    await Promise.allSettled([takeBack(replacement).then(() => rm(rescue))]);
    throw error;
  }
}

/** The file is cut to length last, so it is never empty, and putting the old bytes back needs no new space. */
function overwrite(path: string, bytes: Buffer, flags: string, mode?: number): void {
  const descriptor = fs.openSync(path, flags, mode);
  try {
    fs.writeFileSync(descriptor, bytes);
    fs.ftruncateSync(descriptor, bytes.length);
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

async function clearLeftover(leftover: string): Promise<void> {
  if (leftover.endsWith(RESCUE)) {
    const stored = await readFile(leftover);
    const start = stored.indexOf("\n") + 1;
    const { path, beforeSize } = JSON.parse(stored.toString("utf8", 0, start)) as { path: string; beforeSize?: number };
    const middle = start + (beforeSize ?? 0);
    const before = beforeSize === undefined ? undefined : stored.subarray(start, middle);
    const after = stored.subarray(middle);
    const finished = (await readFile(path).catch(ifMissing))?.equals(after);
    if (!finished) await takeBack({ path, before, after });
  }
  await rm(leftover, { force: true });
}

/** Undoes a write that stopped part of the way: new bytes, then old ones. A file changed in any other way is left. */
async function takeBack({ path, before, after }: Replacement): Promise<void> {
  const now = await readFile(path).catch(ifMissing);
  if (!now || before?.equals(now)) return;

  let reached = 0;
  while (reached < now.length && now[reached] === after[reached]) reached++;
  if (!now.subarray(reached).equals((before ?? Buffer.alloc(0)).subarray(reached))) return;
  if (before) overwrite(path, before, "r+");
  else await rm(path);
}
