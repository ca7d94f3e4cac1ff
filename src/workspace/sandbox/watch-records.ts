// While a sandboxed command runs, a record on disk lists the controls (see `isControlName`) that the project had before
// it. Any other control may be the command's work, so no kcode reads it: not this one, not another in the same project,
// and not the next one after a kill.
import { existsSync, readdirSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { isInside, toProjectPath } from "../../core/paths.ts";
import { isRunning } from "../../core/pid.ts";
import type { ProjectFolders } from "../../core/project-folders.ts";
import { isControlName, isGenerated } from "../locate.ts";
import { readIfPresent } from "../snapshots/files.ts";
import { tryStat } from "../tree/fingerprint.ts";

export interface WatchRecord {
  formatVersion: 1;
  pid: number;
  root: string;
  /** The controls that are the user's. Each has its target if it is a link, and otherwise null. */
  controls: [path: string, target: string | null][];
  /** The files that instructions import. They are controls too, whatever their names. */
  imports: string[];
}

export interface StoredWatchRecord extends WatchRecord {
  file: string;
  /** When its kcode last renewed the record. */
  renewedAt: number;
}

/** A watch renews its record every two seconds, and a command ends with its kcode. So none writes later than this. */
const LAST_WRITE_MS = 10_000;
const ABANDONED_MS = 60_000;

export const locateWatchRecords = ({ stateDir }: ProjectFolders): string => join(stateDir, "sandbox", "watches");

export function listWatchRecords(project: ProjectFolders): StoredWatchRecord[] {
  const folder = locateWatchRecords(project);
  if (!existsSync(folder)) return [];
  const names = readdirSync(folder).filter((name) => name.endsWith(".json"));
  return names.flatMap((name) => readWatchRecord(join(folder, name)) ?? []);
}

function readWatchRecord(file: string): StoredWatchRecord | undefined {
  const renewedAt = tryStat(file)?.mtimeMs;
  try {
    const record = JSON.parse(readIfPresent(file)?.toString() ?? "") as WatchRecord;
    return renewedAt && record.formatVersion === 1 ? { ...record, file, renewedAt } : undefined;
  } catch {
    // Its command has just ended, or a power cut has left it empty.
    return undefined;
  }
}

/** Whether a file is, or lies in, a control that a sandboxed command may have made and that the user has not claimed. */
export function isUnconfirmedControl(project: ProjectFolders, path: string): boolean {
  return listWatchRecords(project).some((record) => {
    const control = findControl(record, path);
    if (!control || isKnown(record, control)) return false;
    return isActive(record) || wasMadeDuring(record, control);
  });
}

/** Whether the record's kcode still runs. Another process may have its id by now, so the record must be fresh too. */
export const isActive = ({ pid, renewedAt }: StoredWatchRecord): boolean =>
  isRunning(pid) && Date.now() - renewedAt < ABANDONED_MS;

/** What the user created after the kill is theirs. */
export function wasMadeDuring({ renewedAt }: StoredWatchRecord, path: string): boolean {
  const info = tryStat(path);
  return info !== undefined && (info.birthtimeMs || info.ctimeMs) < renewedAt + LAST_WRITE_MS;
}

/** The outermost control on the way to a path: `.claude` for `.claude/rules/style.md`. */
function findControl({ root, imports }: WatchRecord, path: string): string | undefined {
  if (imports.includes(path)) return path;
  if (!isInside(root, path)) return undefined;

  const names = toProjectPath(root, path).split("/");
  const route = names.slice(0, names.findIndex(isControlName) + 1).join("/");
  return route && !isGenerated(route) ? join(root, route) : undefined;
}

function isKnown({ controls }: WatchRecord, path: string): boolean {
  const target = readLinkTarget(path);
  return controls.some(([knownPath, knownTarget]) => knownPath === path && knownTarget === target);
}

/** Null for anything but a link. */
export const readLinkTarget = (path: string): string | null =>
  tryStat(path)?.isSymbolicLink() ? readlinkSync(path) : null;
