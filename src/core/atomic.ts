import { mkdir, open, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { getErrorCode, ifMissing } from "./failure.ts";

/**
 * Replaces a file whole or not at all. An existing file keeps its mode; `mode` is for a new one.
 * `beforeRename` is the last chance to refuse, by throwing.
 */
export async function writeAtomic(
  path: string,
  data: string | Uint8Array | Uint8Array[],
  mode = 0o666,
  beforeRename?: () => Promise<void>,
): Promise<void> {
  const draft = join(dirname(path), `.${basename(path).slice(0, 40)}.${Math.random().toString(36).slice(2)}.kcode-tmp`);
  try {
    await mkdir(dirname(path), { recursive: true });
    const existing = await stat(path).catch(ifMissing);
    const file = await open(draft, "wx", existing?.mode ?? mode);
    try {
      if (existing) await file.chmod(existing.mode);
      await writeFile(file, data);
      await file.sync();
    } finally {
      await file.close();
    }
    await whileBlocked(async () => {
      await beforeRename?.();
      await rename(draft, path);
    });
  } catch (error) {
    // The first error is the cause; the draft may never have existed.
    await Promise.allSettled([rm(draft, { force: true })]);
    throw Object.assign(error as Error, { path, dest: path });
  }
}

const BLOCKED = ["EPERM", "EBUSY", "EACCES"];

/** On Windows an editor, indexer or virus scanner that has a file open blocks its rename, usually for a moment. */
export async function whileBlocked<T>(action: () => Promise<T>, pauses = [10, 30, 100, 300, 600]): Promise<T> {
  const [pause, ...rest] = pauses;
  try {
    return await action();
  } catch (error) {
    if (pause === undefined || !BLOCKED.includes(getErrorCode(error) ?? "")) throw error;
    await sleep(pause);
    return whileBlocked(action, rest);
  }
}
