import { join, resolve } from "node:path";
import { mapPhrase, type Phrase } from "../../core/language.ts";
import { isInside, toProjectPath } from "../../core/paths.ts";
import type { Project } from "../../core/project.ts";
import {
  getClaudeFolder,
  getUserFolder,
  listFoldersFromRoot,
  listOpencodeFolders,
  listOpencodeUserFiles,
  OPENCODE_PROJECT_FILES,
} from "../../core/setup/files.ts";
import { isUnconfirmedControl } from "../../workspace/sandbox/watch-records.ts";

/** A folder such as `.claude`, or a settings file. */
export interface ConfigLayer {
  kind: "folder" | "settings";
  path: string;
  /** Only a project's layer has one. Anyone may have written its files, so no link may lead out of this folder. */
  boundary?: string;
  /** Whether a sandboxed command may have just made it, in which case it is not read. */
  isUnconfirmed?(): boolean;
}

export interface LoadProblem {
  path: string;
  message: Phrase;
}

/** Takes what is wrong with one file, while the others go on loading. */
export type ReportProblem = (problem: LoadProblem) => void;

/** Claude Code keeps the user's servers here, among much else. */
export const CLAUDE_STATE = ".claude.json";
const FOLDERS = [".agents", ".claude", ".opencode", ".kcode"];
const PROJECT_SETTINGS = [".mcp.json", ...OPENCODE_PROJECT_FILES];

/** Every place that can hold commands, agents, skills or servers. Later wins. */
export async function findLayers(project: Project): Promise<ConfigLayer[]> {
  const { dir, home, env } = project;
  const folders = listFoldersFromRoot(dir);
  const root = folders[0];
  const toLayers = (kind: ConfigLayer["kind"], paths: string[], boundary?: string) =>
    paths.map(
      (path): ConfigLayer => ({ kind, path, boundary, isUnconfirmed: () => isUnconfirmedControl(project, path) }),
    );

  const all = [
    ...toLayers("folder", listUserConfigFolders(project)),
    ...toLayers("settings", [
      resolve(env.CLAUDE_CONFIG_DIR || getUserFolder(env), CLAUDE_STATE),
      ...listOpencodeUserFiles(env),
      join(home, "kcode.jsonc"),
    ]),
    ...folders.flatMap((folder) => [
      ...toLayers("folder", joinEach(folder, FOLDERS), root),
      ...toLayers("settings", joinEach(folder, PROJECT_SETTINGS), root),
    ]),
    ...toLayers("settings", [join(dir, "kcode.jsonc")], root),
  ];
  // Where the project is the home folder itself, its files are the user's.
  const distinct = all.filter(({ path }, index) => all.findIndex((other) => other.path === path) === index);
  // A folder is checked each time that its files are listed, and a settings file is read only now.
  return distinct.filter((layer) => layer.kind === "folder" || !layer.isUnconfirmed?.());
}

/** Where the user installs commands, agents and skills. */
export const listUserConfigFolders = ({ home, env }: Project): string[] => [
  join(getUserFolder(env), ".agents"),
  getClaudeFolder(env),
  ...listOpencodeFolders(env),
  home,
];

const joinEach = (folder: string, names: string[]) => names.map((name) => join(folder, name));

/** A path for people: relative within the project, and otherwise whole. */
export const formatSourcePath = (dir: string, path: string): string =>
  isInside(dir, path) ? toProjectPath(dir, path) : path;

/** The message, with the path in front unless it names the path itself. */
export const describeProblem = ({ path, message }: LoadProblem, dir: string): Phrase =>
  mapPhrase(message, (text) => (text.includes(path) ? text : `${formatSourcePath(dir, path)}: ${text}`));
