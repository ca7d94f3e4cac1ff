// Where Claude Code and OpenCode keep their settings. Every start looks here, so this file only tests what exists.
import { existsSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import type { ProjectFolders } from "../project-folders.ts";
import { CLAUDE_SETTINGS_FILES, SETTINGS_FILES } from "../settings/trust.ts";

/** A settings file that may hold permission rules, hooks or a list of instructions. */
export interface SetupFile {
  path: string;
  format: "claude" | "opencode" | "kcode";
  owner: "user" | "project";
  /** The folder that its paths start from. */
  base: string;
}

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "/Library/Application Support/ClaudeCode",
  win32: "C:\\Program Files\\ClaudeCode",
};

export const getUserFolder = (env: NodeJS.ProcessEnv): string => env.HOME || homedir();

export const getClaudeFolder = (env: NodeJS.ProcessEnv): string =>
  resolve(env.CLAUDE_CONFIG_DIR || join(getUserFolder(env), ".claude"));

export const listOpencodeFolders = (env: NodeJS.ProcessEnv): string[] => [
  join(env.XDG_CONFIG_HOME || join(getUserFolder(env), ".config"), "opencode"),
  join(getUserFolder(env), ".opencode"),
  ...(env.OPENCODE_CONFIG_DIR ? [resolve(env.OPENCODE_CONFIG_DIR)] : []),
];

export const listOpencodeUserFiles = (env: NodeJS.ProcessEnv): string[] => [
  ...listOpencodeFolders(env).flatMap((folder) => [join(folder, "opencode.json"), join(folder, "opencode.jsonc")]),
  ...(env.OPENCODE_CONFIG ? [resolve(env.OPENCODE_CONFIG)] : []),
];

export const OPENCODE_PROJECT_FILES = SETTINGS_FILES.filter((file) => file.includes("opencode"));

/** The other agents' settings files that exist: the user's, then each folder's from the checkout's root down. */
export function findSetupFiles({ dir, env }: ProjectFolders): SetupFile[] {
  const claude = getClaudeFolder(env);
  const managed = join(MANAGED_FOLDERS[process.platform] ?? "/etc/claude-code", "managed-settings.json");
  const list = (paths: string[], format: SetupFile["format"], owner: SetupFile["owner"], base: string) =>
    paths.map((path): SetupFile => ({ path: resolve(base, path), format, owner, base }));
  const all = [
    ...list([managed], "claude", "user", dir),
    ...list(["settings.json"], "claude", "user", claude),
    ...list(listOpencodeUserFiles(env), "opencode", "user", dir),
    ...listFoldersFromRoot(dir).flatMap((folder) => [
      ...list(CLAUDE_SETTINGS_FILES, "claude", "project", folder),
      ...list(OPENCODE_PROJECT_FILES, "opencode", "project", folder),
    ]),
  ];
  // Where the project is the home folder itself, its files are the user's.
  return all.filter(({ path }, index) => existsSync(path) && all.findIndex((other) => other.path === path) === index);
}

/** From the checkout's root down to `dir`; only `dir` outside a checkout. A submodule is part of the outer checkout. */
export function listFoldersFromRoot(dir: string): string[] {
  const folders: string[] = [];
  let found: string[] | undefined;
  for (let folder = dir; folder !== dirname(folder); folder = dirname(folder)) {
    folders.unshift(folder);
    if (!existsSync(join(folder, ".git"))) continue;
    // Above a submodule, only a repository that has submodules is the outer checkout.
    if (found && !existsSync(join(folder, ".gitmodules"))) break;
    found = [...folders];
    if (!isSubmodule(folder)) break;
  }
  return found ?? [dir];
}

/** A submodule's `.git` is a file that points into the outer repository's `modules` folder. */
function isSubmodule(folder: string): boolean {
  const path = join(folder, ".git");
  const info = statSync(path);
  return info.isFile() && info.size < 4096 && /^gitdir:.*[\\/]modules[\\/]/.test(readFileSync(path, "utf8"));
}
