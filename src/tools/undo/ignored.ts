import { join } from "node:path";
import type { Project } from "../../core/project.ts";
import { EMPTY_SNAPSHOT } from "../../workspace/snapshots/folders.ts";
import type { SnapshotStore } from "../../workspace/snapshots/store.ts";
import type { FileChange } from "../../workspace/snapshots/version.ts";
import { tryStat } from "../../workspace/tree/fingerprint.ts";

/**
 * The ignored files whose contents a command has destroyed since the snapshot `before`: those that it deleted, and text
 * that it overwrote. Other changes are left alone, since a log loses nothing by growing, and a database that is in use
 * would break if an old copy came back.
 */
export async function findLostIgnoredFiles(
  { dir }: Project,
  store: SnapshotStore,
  before: string,
): Promise<FileChange[]> {
  if (before === EMPTY_SNAPSHOT) return [];

  const changes = store.compare(before, await store.takeIgnored());
  return changes.filter((change) => {
    if (!change.before) return false;
    // A file also leaves this snapshot when the main one takes it over.
    if (!change.after) return !tryStat(join(dir, change.path))?.isFile();

    const oldBytes = store.readToRestore(change.path, change.before).bytes;
    const newBytes = store.readToRestore(change.path, change.after).bytes;
    if (!oldBytes || !newBytes || oldBytes.includes(0)) return false;
    return !newBytes.subarray(0, oldBytes.length).equals(oldBytes);
  });
}
