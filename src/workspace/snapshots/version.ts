import { closeSync, constants, fstatSync, openSync, readlinkSync, readSync, type Stats } from "node:fs";
import { MAX_FILE_BYTES } from "../../core/text.ts";
import { computeFingerprint, tryStat, unlessRefused } from "../tree/fingerprint.ts";

export type FileMode = "file" | "executable" | "link";

/** One state of a file. A link's bytes are its target's name. */
export interface FileVersion {
  /** The first 24 hex digits of the bytes' SHA-256; for a file that was not read, the reason, its size and its time. */
  hash: string;
  kind: FileMode;
  /** Set only for a private or read-only file, so that it is restored as such. Comparisons disregard it. */
  permissions?: number;
}

/** `path` is relative to the project, with forward slashes. Null means that there is no such file. */
export interface FileChange {
  path: string;
  before: FileVersion | null;
  after: FileVersion | null;
}

/** `missing` is a copy that was erased or damaged. */
export type NotKept = "secret" | "too_large" | "unreadable" | "missing";

export type Contents = { bytes: Buffer; notKept?: undefined } | { bytes?: undefined; notKept: NotKept };

export const isSameVersion = (a: FileVersion | null, b: FileVersion | null): boolean =>
  a?.hash === b?.hash && a?.kind === b?.kind;

/** Why no bytes stand behind this hash, if none do. */
export function explainUnread(hash: string): NotKept | undefined {
  if (hash.startsWith("unread:")) return "too_large";
  return hash.startsWith("refused:") ? "unreadable" : undefined;
}

export interface FileOnDisk {
  version: FileVersion;
  bytes?: Buffer;
}

/** Reads a file or a link, and never follows one. Undefined where there is neither. */
export function readFromDisk(file: string): FileOnDisk | undefined {
  const info = tryStat(file);
  if (!info?.isFile() && !info?.isSymbolicLink()) return undefined;
  const kind = classify(info);
  const unread = (reason: string) => ({ version: { hash: `${reason}:${info.size}:${info.ctimeMs}`, kind } });
  if (info.size > MAX_FILE_BYTES) return unread("unread");

  const bytes = unlessRefused(() => (kind === "link" ? readlinkSync(file, "buffer") : readRegularFile(file)));
  if (!bytes) return unread("refused");

  const version: FileVersion = { hash: computeFingerprint(bytes), kind };
  if (kind !== "link" && (info.mode & USUAL_RIGHTS) !== USUAL_RIGHTS) version.permissions = info.mode & 0o777;
  return { version, bytes };
}

/** Its owner may write it, and anyone may read it. */
const USUAL_RIGHTS = 0o644;

function classify(info: Stats): FileMode {
  if (info.isSymbolicLink()) return "link";
  return info.mode & 0o100 ? "executable" : "file";
}

// A running command may swap the file for a link or a pipe after it was looked at. Windows has neither flag.
const READ_FLAGS = constants.O_RDONLY | (constants.O_NOFOLLOW ?? 0) | (constants.O_NONBLOCK ?? 0);

function readRegularFile(file: string): Buffer | undefined {
  const descriptor = openSync(file, READ_FLAGS);
  try {
    const info = fstatSync(descriptor);
    if (!info.isFile() || info.size > MAX_FILE_BYTES) return undefined;
    const bytes = Buffer.allocUnsafe(info.size);
    let filled = 0;
    while (filled < bytes.length) {
      const count = readSync(descriptor, bytes, filled, bytes.length - filled, null);
      if (count === 0) break;
      filled += count;
    }
    return bytes.subarray(0, filled);
  } finally {
    closeSync(descriptor);
  }
}
