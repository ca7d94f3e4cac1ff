// Finds the files that the sandbox must guard.
// It is synchronous, because it runs round every command and each trip to the thread pool would cost more than the call.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { getErrorCode } from "../../core/failure.ts";
import { isSecretsFile } from "../../core/paths.ts";
import { DEPENDENCY_FOLDERS, isControlName, OUTPUT_FOLDERS } from "../locate.ts";

export interface SensitivePaths {
  secrets: string[];
  /** Files and folders that steer kcode, git or a model: settings, instructions, `.git`. */
  controls: string[];
}

interface Listing extends SensitivePaths {
  modified: number;
  folders: { path: string; isOutput: boolean }[];
}

/** On the coarsest file systems, two changes this close together get the same time. */
const CLOCK_STEP_MS = 2000;

const listings = new Map<string, Listing>();

/** The secrets files and controls below a folder, as absolute paths. Links to folders are not followed. */
export function scanFolder(root: string): SensitivePaths {
  const found: SensitivePaths = { secrets: [], controls: [] };
  const visit = (folder: string, inOutput: boolean) => {
    const { secrets, controls, folders } = listFolder(folder);
    found.secrets.push(...secrets);
    if (!inOutput) found.controls.push(...controls);
    for (const { path, isOutput } of folders) visit(path, inOutput || isOutput);
  };
  visit(root, false);
  return found;
}

/** One folder's own entries. It is read again only when it has changed. */
export function listFolder(folder: string): Listing {
  const listing: Listing = { modified: 0, secrets: [], controls: [], folders: [] };
  try {
    listing.modified = statSync(folder).ctimeMs;
    const known = listings.get(folder);
    if (known?.modified === listing.modified) return known;

    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const { name } = entry;
      const isControl = isControlName(name);
      const isSecret = isSecretsFile(entry.isDirectory() ? `${name}/` : name);
      if (isControl) listing.controls.push(join(folder, name));
      if (isSecret) listing.secrets.push(join(folder, name));

      // A control or a secrets folder is guarded whole, so there is no need to look inside it.
      const isEntered = entry.isDirectory() && !isControl && !isSecret && !DEPENDENCY_FOLDERS.has(name);
      if (isEntered) listing.folders.push({ path: join(folder, name), isOutput: OUTPUT_FOLDERS.has(name) });
    }
  } catch (error) {
    // It has just gone, or the user may not list it.
    if (!["ENOENT", "ENOTDIR", "EACCES", "EPERM", "ENAMETOOLONG"].includes(getErrorCode(error) ?? "")) throw error;
    return listing;
  }
  if (Date.now() - listing.modified > CLOCK_STEP_MS) listings.set(folder, listing);
  return listing;
}
