// The store's own files: private to their owner, and whole or absent.
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ifMissing } from "../../core/failure.ts";
import { createId } from "../../core/hash.ts";

export const DRAFT_SUFFIX = ".draft";

export function makePrivateFolder(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
}

/** It does not wait for the disk, which would cost more than the snapshot: what is read back is checked instead. */
export function writePrivateFile(file: string, data: string | Uint8Array): void {
  makePrivateFolder(dirname(file));
  const draft = `${file}.${createId()}${DRAFT_SUFFIX}`;
  writeFileSync(draft, data, { mode: 0o600 });
  renameSync(draft, file);
}

/** Removes what a kill left half written. Only the garbage collector may, since nobody else is writing then. */
export function removeDrafts(folder: string): void {
  const drafts = listNames(folder).filter((name) => name.endsWith(DRAFT_SUFFIX));
  for (const name of drafts) rmSync(join(folder, name), { force: true });
}

export const listNames = (folder: string): string[] => unlessMissing(() => readdirSync(folder)) ?? [];

export const readIfPresent = (file: string): Buffer | undefined => unlessMissing(() => readFileSync(file));

export function unlessMissing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    return ifMissing(error);
  }
}
