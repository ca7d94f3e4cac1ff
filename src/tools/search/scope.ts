import { stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { Failure } from "../../core/failure.ts";
import { m as core } from "../../core/messages.ts";
import { isInside, isSecretsFile, toProjectPath } from "../../core/paths.ts";
import type { Project } from "../../core/project.ts";
import { findRulesInForce } from "../../core/setup/in-force.ts";
import { isWithheldByRule } from "../../core/setup/withheld.ts";
import { isPrivate, locate } from "../../workspace/locate.ts";

/** Where a search runs. Its files are named relative to `cwd`. */
export interface SearchScope {
  cwd: string;
  /** The one file that was named, if any. */
  file: string | undefined;
  /** Whether a file's name or lines may be shown. */
  admits(file: string): boolean;
  /** A file's path as the model would give it to `read`. */
  showPath(file: string): string;
}

export async function resolveSearchScope(project: Project, path = "."): Promise<SearchScope> {
  const { dir } = project;
  const { real, inside } = await locate(dir, path);
  const info = await stat(real);
  if (!info.isDirectory() && !info.isFile()) throw new Failure("invalid_input", core.notAFile(path));

  const cwd = info.isFile() ? dirname(real) : real;
  const showPath = (file: string) => (inside ? toProjectPath(dir, join(cwd, file)) : join(cwd, file));

  // These are worked out once, since comparing paths for each of many thousand files takes longer than finding them.
  const shown = showPath(".");
  const holdsHome = isInside(cwd, project.home) && !isPrivate(project, cwd);
  const hasRules = Boolean(findRulesInForce(project)?.listRestrictions("read").length);
  const isWithheld = (file: string) =>
    isSecretsFile(`${shown}/${file}`) ||
    (hasRules && isWithheldByRule(project, join(cwd, file))) ||
    (holdsHome && isPrivate(project, join(cwd, file)));

  // A secrets file that is named by itself has had the user's yes.
  const admits = (file: string) => info.isFile() || !isWithheld(file);
  return { cwd, file: info.isFile() ? basename(real) : undefined, admits, showPath };
}
