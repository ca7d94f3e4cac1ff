// What the turns changed, as entries in the conversation's log. They hold paths and hashes; the bytes are in the
// snapshot store. What can be undone and redone is derived from them.
import type { FeatureLog } from "../../core/feature-log.ts";
import { type FileChange, isSameVersion } from "../../workspace/snapshots/version.ts";

export interface Effects {
  changes: FileChange[];
  madeFolders: string[];
  removedFolders: string[];
}

export type UndoEntry =
  /** A call began. Where no `ended` follows, what it changed is unknown. */
  | { event: "started" }
  | ({ event: "ended" } & Effects)
  | ({ event: "wrote" } & Effects)
  | { event: "undone" }
  | { event: "redone" };

export interface TurnChanges {
  execution: string | undefined;
  files: Map<string, FileChange>;
  madeFolders: Set<string>;
  removedFolders: Set<string>;
  /** How many of its calls have effects that were not recorded. */
  unrecordedCalls: number;
}

export interface ChangeHistory {
  /** The turns that /undo can take back, the latest last. */
  done: TurnChanges[];
  /** The turns that /redo can make again, the next last. */
  undone: TurnChanges[];
}

const ENTRY_KIND = "undo";

/** The name under which a kept conversation holds its copies in the snapshot store. */
export const nameOwner = (conversation: string): string => `conversation/${conversation}`;

export const appendEntry = (log: FeatureLog, entry: UndoEntry): void => log.append(ENTRY_KIND, entry);

/** Every change that was recorded, the oldest first, undone or not. */
export const listAllChanges = (log: FeatureLog): FileChange[] =>
  readEntries(log).flatMap(({ entry }) => ("changes" in entry ? entry.changes : []));

export function readHistory(log: FeatureLog): ChangeHistory {
  const history: ChangeHistory = { done: [], undone: [] };
  for (const { execution, entry } of readEntries(log)) {
    if (entry.event === "undone") {
      const turn = history.done.pop();
      if (turn && hasEffects(turn)) history.undone.push(turn);
    } else if (entry.event === "redone") {
      history.done.push(...history.undone.splice(-1));
    } else {
      const turn = findOrStartTurn(history.done, execution);
      if (entry.event === "started") turn.unrecordedCalls++;
      else addEffects(turn, entry);
      if (entry.event === "ended") turn.unrecordedCalls--;
      if (hasEffects(turn)) history.undone = [];
    }
  }
  return history;
}

export const hasEffects = ({ files, madeFolders, removedFolders }: TurnChanges): boolean =>
  files.size + madeFolders.size + removedFolders.size > 0;

function findOrStartTurn(turns: TurnChanges[], execution: string | undefined): TurnChanges {
  const last = turns.at(-1);
  if (last && last.execution === execution) return last;
  const turn: TurnChanges = {
    execution,
    files: new Map(),
    madeFolders: new Set(),
    removedFolders: new Set(),
    unrecordedCalls: 0,
  };
  turns.push(turn);
  return turn;
}

function addEffects(turn: TurnChanges, { changes, madeFolders, removedFolders }: Effects): void {
  for (const change of changes) {
    const earlier = turn.files.get(change.path);
    // Calls that overlap, as sub-agents' do, can both see one change.
    if (earlier && isSameVersion(earlier.after, change.after)) continue;
    // Where someone else changed the file between two calls, going back to before the first would lose their work.
    const before = earlier && isSameVersion(earlier.after, change.before) ? earlier.before : change.before;
    if (isSameVersion(before, change.after)) turn.files.delete(change.path);
    else turn.files.set(change.path, { ...change, before });
  }
  for (const folder of madeFolders) if (!turn.removedFolders.delete(folder)) turn.madeFolders.add(folder);
  for (const folder of removedFolders) if (!turn.madeFolders.delete(folder)) turn.removedFolders.add(folder);
}

const readEntries = (log: FeatureLog) =>
  log.read(ENTRY_KIND).flatMap(({ execution, data }) => (isUndoEntry(data) ? { execution, entry: data } : []));

/** The log may come from disk. A hash needs no check: a wrong one matches no file and no copy. */
function isUndoEntry(data: unknown): data is UndoEntry {
  const { event, changes, madeFolders, removedFolders } = (data ?? {}) as Record<string, unknown>;
  if (event === "started" || event === "undone" || event === "redone") return true;
  const arePaths = (paths: unknown) => Array.isArray(paths) && paths.every((path) => typeof path === "string");
  const isChange = (change: FileChange | null) =>
    typeof change?.path === "string" &&
    [change.before, change.after].every((version) => version === null || typeof version?.hash === "string");
  const hasChanges = Array.isArray(changes) && changes.every(isChange);
  return (event === "ended" || event === "wrote") && hasChanges && arePaths(madeFolders) && arePaths(removedFolders);
}
