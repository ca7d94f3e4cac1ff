// What a sandboxed command finds in place of a file that it may not read as it is. None of these lies in the project.
import { chmodSync, existsSync, statSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../../core/hash.ts";
import { isInside, toProjectPath } from "../../core/paths.ts";
import type { Project } from "../../core/project.ts";
import { git } from "../git.ts";
import type { Policy } from "./policy.ts";

export interface Substitute {
  realPath: string;
  fakePath: string;
}

/** Makes git judge a file by its size and time alone. */
export const TRUST_SIZE_AND_TIME = { GIT_CONFIG_PARAMETERS: "'core.checkStat=minimal' 'core.trustctime=false'" };

export function writeMaskedCopies({ masked }: Policy, folder: string): Substitute[] {
  return [...masked].map(([realPath, bytes]) => {
    const fakePath = join(folder, sha256(bytes));
    if (!existsSync(fakePath)) writeFileSync(fakePath, bytes);
    return { realPath, fakePath };
  });
}

/**
 * A hidden file is a device, which most programs skip as if it were not there. But where git tracks the file, that
 * would be a change that fails every `git commit -a`. So such a file gets an unreadable placeholder with the same
 * size and time.
 */
export function createPlaceholders(project: Project, folder: string): (policy: Policy) => Promise<Substitute[]> {
  let last: { key: string; tracked: Promise<string[]> } | undefined;
  return async ({ hidden }) => {
    const inProject = hidden.filter((path) => isInside(project.dir, path));
    const key = inProject.join("\0");
    if (last?.key !== key) last = { key, tracked: findTracked(project, inProject) };
    return (await last.tracked).map((realPath) => ({ realPath, fakePath: writePlaceholder(realPath, folder) }));
  };
}

async function findTracked(project: Project, paths: string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  const specs = paths.map((path) => `:(literal)${toProjectPath(project.dir, path)}`);
  const listed = await git(project, ["ls-files", "-z", "--", ...specs], { signal: new AbortController().signal });
  const tracked = new Set(listed?.stdout.split("\0"));
  return paths.filter((path) => tracked.has(toProjectPath(project.dir, path)) && statSync(path).isFile());
}

function writePlaceholder(path: string, folder: string): string {
  const { size, mode, mtimeMs } = statSync(path);
  const placeholder = join(folder, sha256([size, mode, mtimeMs].join()));
  if (existsSync(placeholder)) return placeholder;
  writeFileSync(placeholder, "");
  truncateSync(placeholder, size);
  utimesSync(placeholder, mtimeMs / 1000, mtimeMs / 1000);
  // Git compares the owner's permission to execute.
  chmodSync(placeholder, mode & 0o100);
  return placeholder;
}
