// The ignore rules that reach a folder from the folders around it.
import { isUtf8 } from "node:buffer";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import ignore from "ignore";
import { toProjectPath } from "../../core/paths.ts";
import { decodeText } from "../../core/text.ts";
import { tryStat, unlessRefused } from "./fingerprint.ts";

export interface OuterRules {
  /** The path from the folder that holds the rules down to the folder in question, such as "apps/web". */
  at: string;
  patterns: string[];
  utf8: boolean;
}

/** Lists the outermost first, starting at the repository's root, or at the disk's root where there is no repository. */
export function readRulesAbove(dir: string, repository: string | undefined): OuterRules[] {
  const rulesIn = (folder: string, file: string) => ({
    at: toProjectPath(folder, dir),
    ...readRules(join(folder, file)),
  });
  const rules: OuterRules[] = [];
  let folder = dir;
  while (folder !== repository && folder !== dirname(folder)) {
    folder = dirname(folder);
    rules.unshift(rulesIn(folder, ".gitignore"));
  }
  return repository ? [rulesIn(repository, ".git/info/exclude"), ...rules] : rules;
}

/** Rules that ignore all of a folder, as those of dotfiles in a home folder do, say nothing about what is in it. */
export const ignoresAll = (rules: readonly OuterRules[]): boolean =>
  rules.some((outer) => outer.at && compileOuterRules(outer)("any-file"));

/** Gives a test of whether the rules ignore a file. The file's path starts at the folder in question. */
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
