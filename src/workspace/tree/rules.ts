import { readdirSync } from "node:fs";
import { join } from "node:path";
import ignore from "ignore";
import { isInside, toProjectPath } from "../../core/paths.ts";
import type { Project } from "../../core/project.ts";
import { findAbove, ignoresAll, readRules, readRulesAbove } from "./above.ts";
import { unlessRefused } from "./fingerprint.ts";
import { compileIgnores, type IgnoreRules } from "./ignores.ts";
import { Pacer } from "./pacer.ts";
import { isSource } from "./source.ts";

/** What editors, package managers and test runners leave in any project. */
const ALWAYS_IGNORED = [
  ...["node_modules/", "__pycache__/", ".venv/", ".pytest_cache/", ".mypy_cache/", ".ruff_cache/", ".idea/"],
  ...["*.class", "*.pyc", "*.swp", "~$*", ".DS_Store", "Thumbs.db"],
];

export type OnFolder = (entries: number) => void;

/**
 * The project's ignore rules as they are now: git's, with or without git itself, and Subversion's.
 * A folder in `buildOutputs` is ignored too, unless it holds source files, as a `bin/` of scripts does.
 */
export async function readIgnoreRules(
  project: Project,
  buildOutputs: readonly string[],
  signal: AbortSignal,
  onFolder?: OnFolder,
) {
  const { dir } = project;
  const svn = findAbove(dir, ".svn") ? await (await import("./subversion.ts")).readSvnIgnores(project, signal) : {};
  const rules: IgnoreRules = {};
  const ignores = compileIgnores(rules);
  const outputs = ignore().add([...buildOutputs]);
  const ownHome = isInside(dir, project.home) ? [`/${toProjectPath(dir, project.home)}/projects/`] : [];
  const sourceFolders: string[] = [];
  const pacer = new Pacer(signal);
  const pending = [""];
  for (let path = pending.pop(); path !== undefined; path = pending.pop()) {
    const entries = unlessRefused(() => readdirSync(join(dir, path), { withFileTypes: true })) ?? [];
    onFolder?.(entries.length);

    const name = path.slice(path.lastIndexOf("/", path.length - 2) + 1);
    if (ignore.isPathValid(name) && outputs.ignores(name)) {
      if (!entries.some((entry) => entry.isFile() && isSource(entry.name))) continue;
      sourceFolders.push(`!/${path.replace(/[\\*?[]/g, "\\$&")}`);
    }

    const hasIgnoreFile = entries.some((entry) => entry.name === ".gitignore");
    const own = hasIgnoreFile ? readRules(join(dir, path, ".gitignore")).patterns : [];
    const projectWide = path === "" ? [...ALWAYS_IGNORED, ...ownHome, ...readInheritedRules(dir)] : [];
    const patterns = [...projectWide, ...(svn[path] ?? []), ...own];
    if (patterns.length) rules[path] = patterns;

    for (const entry of entries) {
      if (entry.isDirectory() && !ignores(`${path}${entry.name}/`)) pending.push(`${path}${entry.name}/`);
    }
    if (pacer.isDue()) await pacer.pause();
  }
  return { ...rules, "": [...buildOutputs, ...sourceFolders, ...(rules[""] ?? [])] };
}

/** The rules that reach the project from the repository around it, written again as the project's own. */
function readInheritedRules(dir: string): string[] {
  const repository = findAbove(dir, ".git");
  const reaching = repository ? readRulesAbove(dir, repository) : [];
  if (ignoresAll(reaching)) return [];
  return reaching.flatMap(({ at, patterns }) => patterns.flatMap((line) => rebaseRule(line, at)));
}

/**
 * Rewrites an outer folder's rule for a project that lies at `at` below that folder. For a project in "web", the rule
 * `/web/dist` becomes `/dist`, `*.log` stays as it is, and `/api/dist` is dropped.
 */
function rebaseRule(line: string, at: string): string[] {
  const isTiedToFolder = /\/./.test(line) && !line.startsWith("**/");
  if (!at || !isTiedToFolder) return [line];

  const [, negation = "", pattern = ""] = line.match(/^(!?)\/?(.*)$/) ?? [];
  return pattern.startsWith(`${at}/`) ? [negation + pattern.slice(at.length)] : [];
}
