import { existsSync, realpathSync } from "node:fs";
import { lstat, readlink, realpath } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { Failure, ifMissing } from "../core/failure.ts";
import { expandHome, isInside, isSecretsFile, toProjectPath } from "../core/paths.ts";
import type { ProjectFolders } from "../core/project-folders.ts";
import { SETTINGS_FILES } from "../core/settings/trust.ts";
import { m } from "./messages.ts";
import { isDevicePath, isForeignShare, removeLongPrefix, withDriveAsRoot } from "./platform.ts";

export interface Location {
  /** Absolute, with every link resolved. */
  real: string;
  /** The real path relative to the project, with forward slashes. */
  path: string;
  /** It lies in the project. */
  inside: boolean;
  /** It is a secrets file, such as `.env`. */
  secret: boolean;
  /** No tool may write it. */
  protected: boolean;
  /** It instructs models, so writing it always needs a yes of its own. */
  instructions: boolean;
}

/** Also matches the short names that Windows gives these folders, such as `git~1`. */
const CONTROL_FOLDER = /(?:^|\/)(?:\.(?:git|svn|kcode)|(?:git|svn|kcode)~\d)(?:\/|$)/;
const INSTRUCTIONS = /(?:^|\/)(?:(?:agents|claude|claude\.local|skill)\.md$|\.(?:claude|opencode|agents)\/)/;
// The project may be the home folder, where .claude.json names servers that kcode starts.
const SETTINGS_NAMES = [...SETTINGS_FILES.map((file) => basename(file)), ".claude.json"];

/** Where a path really leads and which rules cover it, however it is spelt. The file need not exist. */
export async function locate(dir: string, spelt: string): Promise<Location> {
  const absolute = toAbsolutePath(dir, spelt);
  const real = isForeignShare(dir, absolute) ? absolute : await resolveLinks(absolute);
  const path = toProjectPath(dir, real);
  const names = [path, toProjectPath(dir, absolute)].map(canonicalize);
  return {
    real,
    path,
    inside: isInside(dir, real),
    secret: names.some(isSecretsFile),
    protected: names.some((name) => CONTROL_FOLDER.test(name) || SETTINGS_NAMES.includes(basename(name))),
    instructions: names.some((name) => INSTRUCTIONS.test(name)),
  };
}

/** The .pem files in these are public certificates and test data, and their instruction files are read by nobody. */
export const DEPENDENCY_FOLDERS = new Set(["node_modules", "site-packages", "__pycache__"]);
/** A build copies settings and instructions into these, and must be able to delete them again. */
export const OUTPUT_FOLDERS = new Set(["target", "build", "dist", "out", "bin", "obj"]);

/** Whether a path, relative to the project, lies in a folder that a build or a package manager fills. */
export const isGenerated = (path: string): boolean =>
  path.split("/").some((name) => OUTPUT_FOLDERS.has(name) || DEPENDENCY_FOLDERS.has(name));

/**
 * Whether a file or folder of this name is a control, wherever in the project it lies. A control is anything that
 * steers kcode, git or a model: a settings file, an instruction file, or a folder such as `.git` or `.claude`.
 */
export function isControlName(name: string): boolean {
  const folded = name.toLowerCase();
  const instructs = INSTRUCTIONS.test(folded) || INSTRUCTIONS.test(`${folded}/`);
  return instructs || CONTROL_FOLDER.test(folded) || SETTINGS_NAMES.includes(folded);
}

/** A path as people and models write it, with either slash or from `~`, made absolute. Links are not resolved. */
export function toAbsolutePath(dir: string, spelt: string): string {
  const path = removeLongPrefix(spelt);
  if (path.includes("\0") || isDevicePath(path)) throw new Failure("invalid_input", m.notAPath(JSON.stringify(spelt)));
  return resolve(dir, expandHome(withDriveAsRoot(path.replaceAll("\\", "/"))));
}

/** Whether a path is part of kcode's own home, which may lie in the project. A project below the home is no part of it. */
export const isPrivate = ({ dir, home }: Pick<ProjectFolders, "dir" | "home">, path: string): boolean =>
  isInside(home, path) && !(isInside(home, dir) && isInside(dir, path));

/** Windows and macOS ignore case; Windows also drops trailing dots and spaces, and `:stream` names the same file. */
const canonicalize = (path: string) => path.toLowerCase().replace(/(?<=[^/.])(?:[. ]+|:[^/]*)(?=\/|$)/g, "");

async function resolveLinks(path: string): Promise<string> {
  // Most paths exist, and for them a trip to the thread pool would cost more than the call.
  if (existsSync(path)) return realpathSync.native(path);
  const real = await realpath(path).catch(ifMissing);
  if (real || dirname(path) === path) return real ?? path;

  // The path does not exist. It may still be a link, and a write would then create that link's target.
  const folder = await resolveLinks(dirname(path));
  const dangling = (await lstat(path).catch(ifMissing))?.isSymbolicLink();
  return dangling ? resolveLinks(resolve(folder, await readlink(path))) : join(folder, basename(path));
}
