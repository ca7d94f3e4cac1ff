import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Project } from "../../../core/project.ts";
import type { Discovery } from "../discover.ts";
import { type SdkFile, stampFile } from "../files.ts";
import { listConfiguredLocations, type SdkLocation } from "../locations.ts";
import { resolvePortablePath } from "../portable-path.ts";

const SCOPES = ["@cosmic", "@constellation"];
const SKIPPED = /^(?:\..*|src|build|bin|obj|target|dist|logs|outputdir)$/;
const DEPTH = 3;
const MAX_FOLDERS = 500;

/** Finds KingScript's declarations: at `path`, else by the setting, else in the checkout. It opens none of them. */
export function discoverDeclarations(project: Project, path: string | undefined): Discovery {
  const locations: SdkLocation[] = path
    ? [{ path: resolvePortablePath(project.dir, path), origin: "path", depth: DEPTH, trusted: true }]
    : [
        ...listConfiguredLocations(project),
        { path: project.dir, origin: "script_modules", depth: DEPTH, trusted: false, belongsToProject: true },
      ];
  for (const location of locations) {
    const found = findModules(location.path);
    if (found) return { sources: [{ ...location, ...found }], tried: [], problems: [] };
  }
  return { sources: [], tried: locations, problems: [] };
}

/** The nearest folder of modules at or below a path, or the zip of one. An unpacked folder wins over the zip beside it. */
function findModules(root: string): { path: string; files: SdkFile[] } | undefined {
  let level = [root];
  for (let depth = 0; depth <= DEPTH; depth++) {
    for (const path of level) {
      const isZip = /\.zip$/i.test(path);
      const files = (isZip ? [path] : listModuleIndexes(path)).flatMap(describeFile);
      if (files.length > 0) return { path, files };
    }
    level = level.flatMap(listCandidates).slice(0, MAX_FOLDERS);
  }
  return undefined;
}

const listModuleIndexes = (folder: string) =>
  SCOPES.flatMap((scope) => listFolder(join(folder, scope)).map(({ name }) => join(folder, scope, name, "index.d.ts")));

function listCandidates(folder: string): string[] {
  if (folder.endsWith("node_modules")) return [];
  return listFolder(folder)
    .filter(
      (entry) => /^script_modules.*\.zip$/i.test(entry.name) || (entry.isDirectory() && !SKIPPED.test(entry.name)),
    )
    .map(({ name }) => join(folder, name))
    .sort();
}

/** Most of the paths that are tried are no folders. One that cannot be read has no declarations to give. */
function listFolder(folder: string) {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

function describeFile(path: string): SdkFile[] {
  try {
    const info = statSync(path);
    return info.isFile() ? [stampFile(path, info)] : [];
  } catch {
    return [];
  }
}
