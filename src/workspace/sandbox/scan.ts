// Synchronous, because it runs round every command and each trip to the thread pool would cost more than the call.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { getErrorCode } from "../../core/failure.ts";
import { isSecretsFile } from "../../core/paths.ts";
import { isControlName } from "../locate.ts";

export interface SensitivePaths {
  secrets: string[];
  /** Files and folders that steer kcode, git or a model: settings, instructions, `.git`. */
  controls: string[];
}

interface Listing extends SensitivePaths {
  modified: number;
  folders: { path: string; isOutput: boolean }[];
}

// Their .pem files are public certificates and test data, and their instruction files are read by nobody.
const DEPENDENCIES = new Set(["node_modules", "site-packages", "__pycache__"]);
// A build copies settings and instructions into these, and must be able to delete them again.
const BUILD_OUTPUTS = new Set(["target", "build", "dist", "out", "bin", "obj"]);
/** Whether a path, relative to the project, lies in a folder that a build or a package manager fills. */
export const isGenerated = (path: string): boolean =>
  path.split("/").some((name) => BUILD_OUTPUTS.has(name) || DEPENDENCIES.has(name));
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
      if (isControlName(name)) listing.controls.push(join(folder, name));
      if (isSecretsFile(entry.isDirectory() ? `${name}/` : name)) listing.secrets.push(join(folder, name));
      else if (entry.isDirectory() && !DEPENDENCIES.has(name) && !isControlName(name))
        listing.folders.push({ path: join(folder, name), isOutput: BUILD_OUTPUTS.has(name) });
    }
  } catch (error) {
    // It has just gone, or the user may not list it.
    if (!["ENOENT", "ENOTDIR", "EACCES", "EPERM", "ENAMETOOLONG"].includes(getErrorCode(error) ?? "")) throw error;
    return listing;
  }
  if (Date.now() - listing.modified > CLOCK_STEP_MS) listings.set(folder, listing);
  return listing;
}
