// A private temporary folder that goes away however kcode ends.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { getErrorCode } from "../../core/failure.ts";
import { createId } from "../../core/hash.ts";
import { WINDOWS } from "../../workspace/platform.ts";
import { tryStat } from "../../workspace/tree/fingerprint.ts";
import { readFolder } from "./contents.ts";

const PREFIX = "kcode-proof-";

export interface ScratchFolder {
  path: string;
  remove(): Promise<void>;
}

export function createScratchFolder(): ScratchFolder {
  const path = join(realpathSync(tmpdir()), `${PREFIX}${process.pid}-${createId()}`);
  // The remover comes first, so that a kill between the two leaves nothing.
  const remove = startRemover(path);
  try {
    mkdirSync(path, { mode: 0o700 });
  } catch (error) {
    void remove();
    throw error;
  }
  return { path, remove };
}

/** Removes the folders that a power cut left, or a kill that took the remover too. */
export async function removeAbandonedFolders(): Promise<void> {
  for (const { name } of readFolder(tmpdir())) {
    if (!name.startsWith(PREFIX)) continue;
    const path = join(tmpdir(), name);
    const info = tryStat(path);
    const isOurs = info?.isDirectory() && (WINDOWS || info.uid === process.getuid?.());
    if (isOurs && hasEnded(Number.parseInt(name.slice(PREFIX.length), 10))) await startRemover(path)();
  }
}

function hasEnded(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return getErrorCode(error) === "ESRCH";
  }
}

// A check that is being killed may still write, hence the second tries. An overlay leaves folders with no permissions.
const REMOVE_IN_SHELL =
  'read -r line; for try in 1 2 3; do rm -rf "$0" && exit; chmod -R u+rwX "$0"; rm -rf "$0" && exit; sleep 1; done';
const REMOVE_IN_NODE =
  'process.stdin.resume().on("close", () => fs.rmSync(process.argv[1], { recursive: true, force: true, maxRetries: 20 }))';

/** Starts a process that removes the folder when its input ends: on the returned call, or when kcode dies. */
function startRemover(path: string): () => Promise<void> {
  const [file, args] = WINDOWS
    ? [process.execPath, ["-e", REMOVE_IN_NODE, path]]
    : ["/bin/sh", ["-c", REMOVE_IN_SHELL, path]];
  const remover = spawn(file, args, {
    cwd: tmpdir(),
    env: { PATH: WINDOWS ? "" : `/usr/bin:/bin:${process.env.PATH}` },
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
    windowsHide: true,
  });
  // Where it could not start, the folder is left for the next proof to find.
  const ended = Promise.allSettled([once(remover, "exit")]);
  return async () => {
    remover.stdin.destroy();
    await ended;
  };
}
