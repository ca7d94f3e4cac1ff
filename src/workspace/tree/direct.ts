import { join } from "node:path";
import { tryStat } from "./fingerprint.ts";

/** Whether a folder, as far as it exists, lies in the project with no link or file on the way. */
export function isDirectlyInProject(dir: string, folder: string): boolean {
  let reached = dir;
  for (const name of folder.split("/")) {
    reached = join(reached, name);
    if (name === ".." || tryStat(reached)?.isDirectory() === false) return false;
  }
  return true;
}
