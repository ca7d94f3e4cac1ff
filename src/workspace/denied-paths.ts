import { existsSync, readdirSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { isInside } from "../core/paths.ts";
import type { Project } from "../core/project.ts";
import { getUserFolder } from "../core/setup/files.ts";
import { findRulesInForce } from "../core/setup/in-force.ts";

/** These folders are too large to go through before each command. A rule for the whole of one still holds. */
const NOT_ENTERED = new Set([".git", ".svn", "node_modules", "site-packages"]);

/**
 * The files and whole folders that exist now and that a rule denies reading or editing.
 * `root` is the project, or a copy that stands in for it.
 */
export function listDeniedPaths(project: Project, tool: "read" | "edit", root = project.dir): string[] {
  const { dir, env } = project;
  const rules = findRulesInForce(project);
  const denials = rules?.listRestrictions(tool).filter(({ action }) => action === "deny") ?? [];
  if (denials.length === 0) return [];
  const found = new Set<string>();

  function visit(path: string, isFolder: boolean, depth: number): void {
    const original = root !== dir && isInside(root, path) ? join(dir, relative(root, path)) : path;
    const holdsProject = isFolder && isInside(path, root);
    const isDenied = isFolder ? rules?.deniesFolder(tool, original) : rules?.decide(tool, original)?.action === "deny";
    if (isDenied && !holdsProject) {
      found.add(path);
      return;
    }
    if (!isFolder || depth <= 0) return;

    for (const entry of listEntries(path)) {
      const depthLeft = NOT_ENTERED.has(entry.name) ? 0 : depth - 1;
      visit(join(path, entry.name), entry.isDirectory(), depthLeft);
    }
  }

  visit(root, true, Infinity);
  for (const path of new Set(denials.flatMap((rule) => rule.root ?? []))) {
    if (path === dir || !existsSync(path)) continue;
    // In a folder as wide as the user's home, only the top level is looked at.
    const isWide = isInside(path, getUserFolder(env)) || isInside(path, dir);
    visit(path, statSync(path).isDirectory(), isWide ? 1 : Infinity);
  }
  return [...found];
}

function listEntries(folder: string) {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    // It has just gone, or the user may not list it.
    return [];
  }
}
