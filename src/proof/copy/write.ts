import { mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { WINDOWS } from "../../workspace/platform.ts";
import { tryStat } from "../../workspace/tree/fingerprint.ts";
import type { FileContents } from "./copy.ts";

/**
 * Makes room for `path` below `root`, and gives its absolute path. A link or a file that stands where one of its
 * folders belongs is removed, since writing through a link could reach the user's own files.
 */
export function clearPath(root: string, path: string): string {
  const target = join(root, path);
  let folder = root;
  for (const name of path.split("/").slice(0, -1)) {
    folder = join(folder, name);
    if (tryStat(folder)?.isDirectory() === false) rmSync(folder);
  }

  mkdirSync(dirname(target), { recursive: true });
  rmSync(target, { recursive: true, force: true });
  return target;
}

export function writeContents(root: string, path: string, { bytes, kind }: FileContents): void {
  const target = clearPath(root, path);
  // Git for Windows also checks a link out as a file that holds its target's name.
  if (kind === "link" && !WINDOWS) symlinkSync(bytes, target);
  else writeFileSync(target, bytes, { mode: kind === "executable" ? 0o755 : 0o644 });
}
