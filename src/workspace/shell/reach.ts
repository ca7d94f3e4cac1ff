// What a command's arguments can reach. Unlike the file tools, the system follows a link before it goes up with `..`.

import { readdir, readFile, realpath, stat } from "node:fs/promises";
import { basename, isAbsolute, resolve } from "node:path";
import { ifMissing } from "../../core/failure.ts";
import { isWithheldByRule } from "../../core/setup/withheld.ts";
import { decodeText } from "../../core/text.ts";
import { isPrivate, type Location, locate } from "../locate.ts";
import { isAmbiguousPath } from "../platform.ts";
import type { ShellContext } from "./step.ts";

const MAX_MATCHES = 500;
const MAX_SCANNED_BYTES = 8 * 1024 * 1024;

/** Whether a path's name and size may be shown. */
export const mayList = async (path: string, place: ShellContext): Promise<boolean> =>
  (await locateIfFree(path, place)) !== undefined;

/** Whether a path's contents may be shown. A folder's may not: some programs go through one. */
export async function mayRead(path: string, place: ShellContext): Promise<boolean> {
  const location = await locateIfFree(path, place);
  if (!location || location.secret || isWithheldByRule(place.project, location.real)) return false;
  const info = await stat(location.real).catch(ifMissing);
  if (!info?.isFile()) return !info;
  return !place.reshaped || (info.size <= MAX_SCANNED_BYTES && !(await holdsPassword(location.real, place)));
}

async function holdsPassword(path: string, { project }: ShellContext): Promise<boolean> {
  const text = decodeText(await readFile(path))?.text ?? "";
  return project.redactor.mask(text, basename(path)) !== text;
}

/** The real path of a folder of the project. */
export async function resolveProjectFolder(path: string, place: ShellContext): Promise<string | undefined> {
  const location = path.startsWith("-") ? undefined : await locateIfFree(path, place);
  if (!location?.inside) return undefined;
  return (await stat(location.real).catch(ifMissing))?.isDirectory() ? location.real : undefined;
}

export async function allPass<T>(items: readonly T[], test: (item: T) => Promise<boolean>): Promise<boolean> {
  return (await Promise.all(items.map(test))).every(Boolean);
}

/** Undefined for a path that is not free to read, or of which anything is in doubt. */
async function locateIfFree(path: string, { project, cwd, isFree }: ShellContext): Promise<Location | undefined> {
  if (isAmbiguousPath(path)) return undefined;
  try {
    const absolute = resolve(cwd, path);
    const location = await locate(project.dir, absolute);
    const free = (location.inside && !isPrivate(project, location.real)) || (await isFree?.(location, absolute));
    const goesUp = /(?:^|[\\/])\.\.(?:[\\/]|$)/.test(path);
    return free && (!goesUp || (await realpath(joinUnresolved(cwd, path))) === location.real) ? location : undefined;
  } catch {
    // A loop of links or a folder that cannot be entered proves nothing, and the user is asked.
    return undefined;
  }
}

const joinUnresolved = (cwd: string, path: string) => (isAbsolute(path) ? path : `${cwd}/${path}`);

/** What `*` and `?` match, as Bash would give it: hidden names only where asked for, the pattern itself for none. */
export async function expandGlob(pattern: string, place: ShellContext): Promise<string[] | undefined> {
  if (pattern.includes("//")) return undefined;
  let paths = [""];
  for (const [index, segment] of pattern.split("/").entries()) {
    const next: string[] = [];
    for (const path of paths) {
      const folder = index ? `${path}/` : "";
      const wild = /[*?]/.test(segment);
      if (wild && !(await mayList(folder, place))) return undefined;
      const names = wild ? await readdir(resolve(place.cwd, folder)).catch(() => []) : [segment];
      const shown = names.filter(
        (name) => !wild || ((segment[0] === "." || name[0] !== ".") && matchesWildcards(segment, name)),
      );
      if (next.length + shown.length > MAX_MATCHES) return undefined;
      next.push(...shown.sort().map((name) => folder + name));
    }
    paths = next;
  }
  // Not resolved, which would drop a last slash: `*/` matches only folders.
  const found = await Promise.allSettled(paths.map((path) => stat(joinUnresolved(place.cwd, path))));
  const existing = paths.filter((_, index) => found[index]?.status === "fulfilled");
  return existing.length ? existing : [pattern];
}

/** Goes back only to the last star, so that no pattern takes long. */
function matchesWildcards(pattern: string, name: string): boolean {
  const [wanted, given] = [[...pattern], [...name]];
  let [at, star, resume] = [0, -1, 0];
  for (let index = 0; index < given.length; ) {
    if (wanted[at] === "*") [star, resume] = [at++, index];
    else if (wanted[at] === "?" || wanted[at] === given[index]) [at, index] = [at + 1, index + 1];
    else if (star >= 0) [at, index] = [star + 1, ++resume];
    else return false;
  }
  return wanted.slice(at).every((character) => character === "*");
}
