// Instructions that are found by pattern: the files of `.claude/rules/`, and OpenCode's `instructions`.
import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import ignore from "ignore";
import { parseDocument } from "../../commands/sources/header.ts";
import { expandHome, isInside, toProjectPath } from "../../core/paths.ts";
import { findFixedPart } from "../../core/setup/rules.ts";
import { isForeignShare } from "../../workspace/platform.ts";
import { listFiles } from "../../workspace/ripgrep.ts";

const MAX_ALTERNATIVES = 1000;
const LISTING_MS = 10_000;

export async function listRuleFiles(folder: string): Promise<string[]> {
  const names = await readdir(folder, { recursive: true });
  return names
    .filter((name) => name.endsWith(".md"))
    .sort()
    .map((name) => join(folder, name));
}

/** A rule file's text. With `paths` in its header, it is only for the files below `base` that match. */
export async function parseRuleFile(source: string, base: string) {
  const { header, body } = await parseDocument(source, ["paths"]);
  // Commas part the patterns, but not inside braces: "*.{ts,tsx}, docs/**" is two.
  const patterns = [header.paths ?? []]
    .flat()
    .flatMap((entry) => String(entry).match(/(?:\{[^}]*\}|[^,])+/g) ?? [])
    .map((pattern) => pattern.trim().replace(/^["']|["']$/g, ""));
  return { body, isFor: patterns.length > 0 ? compileGlobs(patterns, base) : undefined };
}

/** The files that a path or a glob names. */
export async function findListedFiles(base: string, pattern: string): Promise<string[]> {
  const fixed = findFixedPart(pattern);
  const folder = resolve(base, expandHome(fixed));
  if (isForeignShare(base, folder) || !existsSync(folder)) return [];
  if (fixed === pattern) return [folder];
  const names = await listFiles(folder, { signal: AbortSignal.timeout(LISTING_MS) });
  return names
    .map((name) => join(folder, name))
    .filter(compileGlobs([`/${pattern.slice(fixed.length)}`], folder))
    .sort();
}

function compileGlobs(patterns: string[], base: string): (path: string) => boolean {
  const lines = patterns.flatMap(expandBraces).map((pattern) => pattern.replace(/^\.\//, "/"));
  const matcher = ignore({ allowRelativePaths: true }).add(lines);
  return (path) => path !== base && isInside(base, path) && matcher.ignores(toProjectPath(base, path));
}

/** `*.{ts,tsx}` gives `*.ts` and `*.tsx`. */
function expandBraces(pattern: string): string[] {
  let expanded = [""];
  // Splitting on a captured pattern puts the alternatives at the odd places.
  for (const [index, part] of pattern.split(/\{([^{}]*)\}/).entries()) {
    const endings = index % 2 ? part.split(",") : [part];
    expanded = expanded.flatMap((start) => endings.map((ending) => start + ending)).slice(0, MAX_ALTERNATIVES);
  }
  return expanded;
}
