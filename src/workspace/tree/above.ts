// The ignore rules that reach a folder from the folders around it.
import { isUtf8 } from "node:buffer";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import ignore from "ignore";
import { toProjectPath } from "../../core/paths.ts";
import { decodeText } from "../../core/text.ts";
import { tryStat, unlessRefused } from "./fingerprint.ts";

export interface OuterRules {
  /** The path from their folder to the one that they reach. */
  at: string;
  patterns: string[];
  utf8: boolean;
}

/** The outermost first: from the root of the repository, or with none from the root of the disk. */
export function readRulesAbove(dir: string, repository: string | undefined): OuterRules[] {
  const rulesIn = (folder: string, file: string) => ({
    at: toProjectPath(folder, dir),
    ...readRules(join(folder, file)),
  });
  const rules: OuterRules[] = [];
  for (let folder = dir; folder !== repository && folder !== dirname(folder); ) {
    folder = dirname(folder);
    rules.unshift(rulesIn(folder, ".gitignore"));
  }
  return repository ? [rulesIn(repository, ".git/info/exclude"), ...rules] : rules;
}

/** Rules that ignore all of a folder, as those of dotfiles in a home folder do, say nothing about what is in it. */
export const ignoresAll = (rules: readonly OuterRules[]): boolean =>
  rules.some((outer) => outer.at && compileOuterRules(outer)("any-file"));

/** Whether they ignore a file, which is named from the folder that they reach. */
export function compileOuterRules({ at, patterns }: OuterRules): (file: string) => boolean {
  const matcher = ignore({ allowRelativePaths: true }).add(patterns);
  return (file) => matcher.ignores(at ? `${at}/${file}` : file);
}

/** The nearest folder, from `dir` upwards, that holds `name`. */
export function findAbove(dir: string, name: string): string | undefined {
  if (existsSync(join(dir, name))) return dir;
  return dirname(dir) === dir ? undefined : findAbove(dirname(dir), name);
}

export function readRules(file: string): Omit<OuterRules, "at"> {
  const bytes = tryStat(file)?.isFile() ? unlessRefused(() => readFileSync(file)) : undefined;
  const text = (bytes && decodeText(bytes)?.text) ?? "";
  const patterns = text.split(/\r?\n/).filter((line) => line.trim() && !line.startsWith("#"));
  return { patterns, utf8: !bytes || isUtf8(bytes) };
}
