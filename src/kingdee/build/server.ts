// A developer's SDK is usually the lib or bin folder of a running server, so a build that writes there deploys.
import { constants } from "node:fs";
import { copyFile, mkdir, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { createId } from "../../core/hash.ts";
import { joinPhrases, type Phrase } from "../../core/language.ts";
import { isInside } from "../../core/paths.ts";
import type { Project } from "../../core/project.ts";
import type { SdkLanguage } from "../sdk/declaration.ts";
import type { SdkSource } from "../sdk/discover.ts";
import { findLibraries } from "../sdk/files.ts";
import { ANY_DEPTH } from "../sdk/locations.ts";
import { m } from "./messages.ts";
import type { BuildPlan, BuildRequest } from "./plan.ts";

const BUILD_OUTPUT_FOLDER = /[\\/](?:build|target|Debug|Release)(?:[\\/]|$)/;
/** A Cosmic server keeps its customer's jars in `cus`, as in "mservice-cosmic/lib/cus/demo.jar". */
const CUSTOMER_JAR = /[\\/]cus[\\/][^\\/]+\.jar$/i;
const MAX_FILES_NAMED = 5;

/** The SDK's folders that a server may run from. That leaves out those that builds are meant to fill. */
export function listServerFolders({ dir }: Project, sources: SdkSource[]): string[] {
  const holdsProject = (path: string) => isInside(path, dir);
  const isBuildOutput = (path: string) => isInside(dir, path) && BUILD_OUTPUT_FOLDER.test(path.slice(dir.length));
  return sources
    .filter(({ path, belongsToProject }) => !belongsToProject && !holdsProject(path) && !isBuildOutput(path))
    .map(({ path }) => path);
}

/**
 * With no sandbox, a build script may copy files in a way that nothing foresees. Call the returned function after the
 * build: it names the server's jars or DLLs that changed, and says where their earlier versions are.
 *
 * They are not put back, because the user may have deployed them on purpose while the build ran.
 */
export async function watchServerFolders(
  { project, serverFolders }: BuildRequest,
  { assemblyFiles = [] }: BuildPlan,
  { language, backsUp }: { language: SdkLanguage; backsUp: boolean },
): Promise<() => Promise<Phrase | undefined>> {
  const before = readStamps(serverFolders, language);

  // A whole SDK takes gigabytes and can be installed again, so only what a deployment would replace is copied.
  const builtNames = new Set(assemblyFiles.map((name) => name.toLowerCase()));
  const isReplaceable = (path: string) => CUSTOMER_JAR.test(path) || builtNames.has(basename(path).toLowerCase());
  const backupFolder = join(project.stateDir, "server-backups", createId());
  const backups = await backUpFiles(backsUp ? [...before.keys()].filter(isReplaceable) : [], backupFolder);

  return async () => {
    const after = readStamps(serverFolders, language);
    const hasChanged = (path: string) => before.get(path) !== after.get(path);

    for (const [path, backup] of backups) {
      if (!hasChanged(path)) await rm(backup, { force: true });
    }
    const keepsBackups = [...backups.keys()].some(hasChanged);
    if (!keepsBackups) await rm(backupFolder, { recursive: true, force: true });

    const changed = [...new Set([...before.keys(), ...after.keys()])].filter(hasChanged);
    if (changed.length === 0) return undefined;
    const named = changed.slice(0, MAX_FILES_NAMED).join(", ");
    return joinPhrases([m.deployed(named), keepsBackups && m.backedUp(backupFolder)], " ");
  };
}

function readStamps(folders: string[], language: SdkLanguage): Map<string, string> {
  const depth = language === "java" ? ANY_DEPTH : 0;
  const files = folders.flatMap((folder) => findLibraries(folder, language, depth).files);
  return new Map(files.map(({ path, stamp }) => [path, stamp]));
}

/** Gives each file's backup by its path. A backup repeats the whole path below `folder`, to show where it belongs. */
async function backUpFiles(paths: string[], folder: string): Promise<Map<string, string>> {
  const backups = new Map<string, string>();
  try {
    for (const path of paths) {
      const backup = join(folder, path.replaceAll(":", ""));
      await mkdir(dirname(backup), { recursive: true, mode: 0o700 });
      await copyFile(path, backup, constants.COPYFILE_FICLONE);
      backups.set(path, backup);
    }
    return backups;
  } catch (error) {
    await rm(folder, { recursive: true, force: true });
    throw error;
  }
}
