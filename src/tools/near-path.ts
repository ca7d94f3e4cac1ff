// Mends paths that a model has slightly misspelt. Qwen puts spaces between Chinese and letters or digits, and no model
// can tell a no-break space from a plain one.

import { lstatSync, readdirSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { findNearest } from "../core/nearest.ts";
import { isInside, toProjectPath } from "../core/paths.ts";
import type { Project } from "../core/project.ts";
import { pathCorrected } from "./startup-messages.ts";

/** A `correct` for any tool that has a `path` argument. */
export function correctPathArgument<Args extends { path?: string }>({ dir }: Project, args: Args) {
  if (!args.path) return undefined;
  const path = correctPath(dir, args.path);
  return path ? { args: { ...args, path }, note: pathCorrected(args.path, path) } : undefined;
}

/** "第 3 季度" becomes "第3季度". */
export const removeSpacesBesideChinese = (text: string): string =>
  text.replace(/ (?=[\u3000-\u9fff])|(?<=[\u3000-\u9fff]) /g, "");

const foldName = (name: string) => removeSpacesBesideChinese(straightenQuotes(name.normalize("NFKC")));

export const straightenQuotes = (text: string): string => text.replace(/[“”]/g, '"').replace(/[‘’]/g, "'");

function exists(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch {
    // The tool itself will say what is wrong with the path.
    return false;
  }
}

function listNames(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/**
 * The project's path that was meant by one that does not exist, where each missing name fits exactly one that does.
 * The end of the path may be new. Undefined where there is nothing to correct.
 */
function correctPath(dir: string, spelt: string): string | undefined {
  const wanted = resolve(dir, spelt.replaceAll("\\", "/"));
  if (/[\\/]$/.test(spelt) || exists(wanted)) return undefined;

  // The project's own folder may be the name that is misspelt.
  const [names, own] = [wanted.split(sep), dir.split(sep)];
  if (!own.every((name, index) => foldName(name) === foldName(names[index] ?? ""))) return undefined;

  let path = dir;
  for (const name of names.slice(own.length)) {
    const alike = exists(join(path, name)) ? [] : listNames(path).filter((other) => foldName(other) === foldName(name));
    path = join(path, alike.length === 1 ? (alike[0] ?? name) : name);
  }
  return path === wanted ? undefined : toProjectPath(dir, path) || ".";
}

/** Paths in the project that are most like one that does not exist. */
export function suggestPaths(dir: string, missing: string): string[] {
  let folder = dirname(missing);
  while (isInside(dir, folder) && !exists(folder)) folder = dirname(folder);
  if (!isInside(dir, folder)) return [];
  const [name = ""] = relative(folder, missing).split(sep);
  return findNearest(name, listNames(folder)).map((other) => toProjectPath(dir, join(folder, other)));
}
