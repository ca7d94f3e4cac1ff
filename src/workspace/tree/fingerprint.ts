import { lstatSync, type Stats } from "node:fs";
import { getErrorCode } from "../../core/failure.ts";
import { sha256 } from "../../core/hash.ts";

/** A short hash of a file's contents. */
export const computeFingerprint = (data: string | Uint8Array): string => sha256(data).slice(0, 24);

/** The stamp of an entry that must be read again. */
export const NO_STAMP = 0;

/**
 * A number that changes whenever the entry is written. No program can set ctime back, so a rewrite that keeps the size
 * and mtime still shows. An entry written within the clock's last tick could change again unseen, so it gets no stamp.
 */
export function computeStamp(info: Stats, now: number): number {
  // A time in whole seconds shows a file system with a coarse clock, such as FAT.
  const tickMs = info.ctimeMs % 1000 === 0 ? 2000 : 50;
  return Math.abs(now - info.ctimeMs) < tickMs ? NO_STAMP : combineStamp(info);
}

/** Other threads get this function as text, so it must use nothing outside itself. */
export const combineStamp = ({ ctimeMs, mtimeMs, size, ino }: Stats): number =>
  ctimeMs * 3 + mtimeMs + size * 1_000_003 + (ino % 1e9);

const QUIETLY = { throwIfNoEntry: false } as const;

export const tryStat = (path: string): Stats | undefined => unlessRefused(() => lstatSync(path, QUIETLY));

const REFUSALS = ["ENOENT", "ENOTDIR", "EISDIR", "EACCES", "EPERM", "EBUSY", "ELOOP", "ENAMETOOLONG"];

/** Gives undefined where the file has vanished or is locked, which is common while a whole tree is read. */
export function unlessRefused<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (REFUSALS.includes(getErrorCode(error) ?? "")) return undefined;
    throw error;
  }
}
