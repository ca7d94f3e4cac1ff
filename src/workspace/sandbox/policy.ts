import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { DANGEROUS_FILES } from "@anthropic-ai/sandbox-runtime/dist/sandbox/sandbox-utils.js";
import { resolvePackageFile } from "../../core/package.ts";
import { expandHome, isInside, toProjectPath } from "../../core/paths.ts";
import type { Project } from "../../core/project.ts";
import { encodeText } from "../../core/text.ts";
import { listDeniedPaths } from "../denied-paths.ts";
import { isGenerated } from "../locate.ts";
import { findHomes, listCredentials, listToolSettings, readSettings } from "./credentials.ts";
import { findHooksFolder, isGitFolder, listGitControls } from "./git-controls.ts";
import { listFolder, scanFolder } from "./scan.ts";

/** The folders that one command gets beyond the usual ones. */
export interface ExtraAccess {
  writable?: readonly string[];
  /** It must see these and may not write them, even inside the project. */
  readOnly?: readonly string[];
  /** It may write these, as a build does to an SDK, and nothing of that lasts. Without overlays they are read-only. */
  discardWrites?: readonly string[];
  /** It is a build, which cannot work without its outputs and dependencies, even where a rule keeps the model from them. */
  isBuild?: boolean;
}

/** What one command may do with files. Every path exists, and all but the controls are real. */
export interface Policy {
  /** The project, or the copy that stands in for it. */
  root: string;
  writable: string[];
  /** Inside what is writable, and still not to be written. */
  readOnly: string[];
  discardWrites: string[];
  /** The settings, instructions and git folders below `root`, by their own names and not their links' targets. */
  controls: string[];
  /** Not to be read. */
  hidden: string[];
  /** Files to be read only in this form, with their passwords masked. They are hidden where that cannot be arranged. */
  masked: Map<string, Buffer>;
  /** What the command is known to need, should it lie in a folder that the sandbox replaces, such as /tmp. */
  needed: string[];
}

/** A shell or git would run what these hold. The project may be the home folder. */
const STARTUP_FILES = [...DANGEROUS_FILES, ".husky"];

export function buildPolicy(project: Project, cwd: string, folders: ExtraAccess): Policy {
  const { writable = [], readOnly = [], discardWrites = [], isBuild } = folders;
  const { dir, settings } = project;
  const root = isInside(dir, cwd) ? dir : realpathSync(cwd);
  const fromSettings = (paths: readonly string[] = []) => paths.map((path) => resolve(dir, expandHome(path)));

  const homes = [...new Set(Object.values(findHomes(project)))];
  const found = scanFolder(root);
  const controls = found.controls.flatMap((path) =>
    isGitFolder(path) ? [...listGitControls(path), ...findHooksFolder(path)] : path,
  );
  const secrets = [
    ...found.secrets,
    ...(root === dir ? [] : scanFolder(dir).secrets),
    ...[...homes, ...listParents(dir)].flatMap((folder) => listFolder(folder).secrets),
  ];

  function listDenied(tool: "read" | "edit", folder: string): string[] {
    const isNeededByBuild = (path: string) =>
      isBuild && isInside(folder, path) && isGenerated(toProjectPath(folder, path));
    return listDeniedPaths(project, tool, folder).filter((path) => !isNeededByBuild(path));
  }
  const denied = resolveExisting([...new Set([dir, root])].flatMap((folder) => listDenied("read", folder)));

  const toolSettings = resolveExisting(homes.flatMap(listToolSettings)).filter(
    (path) => !denied.some((folder) => isInside(folder, path)),
  );
  const masked = maskFiles(project, toolSettings);

  // Most projects' .npmrc holds only options, and stays readable. One with a token is hidden and not masked, since the
  // masked copy could end up in a commit.
  const npmSettings = resolveExisting(secrets.filter((path) => basename(path) === ".npmrc"));
  const withTokens = maskFiles(project, npmSettings);
  const readable = [root, ...toolSettings, ...npmSettings.filter((path) => !withTokens.has(path))];

  // A folder that holds the project itself would leave nothing to work in.
  const leavesRoot = (folder: string) => !isInside(folder, root);
  return {
    root,
    writable: resolveExisting([root, ...writable, ...fromSettings(settings.sandbox?.writable)]),
    readOnly: resolveExisting([
      ...controls,
      ...listDenied("edit", root),
      ...STARTUP_FILES.map((name) => join(root, name)),
      ...readOnly.filter(leavesRoot),
    ]),
    discardWrites: resolveExisting(discardWrites.filter(leavesRoot)),
    controls: found.controls,
    hidden: resolveExisting([project.home, ...homes.flatMap(listCredentials), ...secrets, ...denied]).filter(
      (path) => denied.includes(path) || !readable.includes(path),
    ),
    masked,
    needed: resolveExisting([
      dir,
      resolvePackageFile(""),
      process.execPath,
      ...homes,
      ...readOnly,
      ...fromSettings(settings.readRoots),
    ]),
  };
}

/** The masked form of each of the files that has a secret in it. */
function maskFiles({ redactor }: Project, paths: readonly string[]): Map<string, Buffer> {
  const masked = new Map<string, Buffer>();
  for (const path of paths) {
    const file = readSettings(path);
    const shown = file && redactor.mask(file.text, path);
    if (file && shown && shown !== file.text) masked.set(path, encodeText(shown, file));
  }
  return masked;
}

const listParents = (path: string): string[] =>
  dirname(path) === path ? [] : [dirname(path), ...listParents(dirname(path))];

/** For a path that is missing, the library would put an empty stand-in into the user's folder. */
export const resolveExisting = (paths: readonly string[]): string[] => [
  ...new Set(paths.filter((path) => existsSync(path)).map((path) => realpathSync.native(path))),
];
