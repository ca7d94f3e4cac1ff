// Decides which paths a command that runs unasked may name.
// Unlike the file tools, the system follows a link before it goes up with `..`.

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
export const mayList = async (path: string, context: ShellContext): Promise<boolean> =>
  (await locateIfFree(path, context)) !== undefined;

/** Whether a path's contents may be shown. A folder's may not: some programs go through one. */
export async function mayRead(path: string, context: ShellContext): Promise<boolean> {
  const location = await locateIfFree(path, context);
  if (!location || location.secret || isWithheldByRule(context.project, location.real)) return false;

  const info = await stat(location.real).catch(ifMissing);
  if (!info) return true;
  if (!info.isFile()) return false;
  if (!context.reshaped) return true;
  return info.size <= MAX_SCANNED_BYTES && !(await holdsPassword(location.real, context));
}

async function holdsPassword(path: string, { project }: ShellContext): Promise<boolean> {
  const text = decodeText(await readFile(path))?.text ?? "";
  return project.redactor.mask(text, basename(path)) !== text;
}

/** The real path of a folder of the project. */
export async function resolveProjectFolder(path: string, context: ShellContext): Promise<string | undefined> {
  const location = path.startsWith("-") ? undefined : await locateIfFree(path, context);
  if (!location?.inside) return undefined;
  return (await stat(location.real).catch(ifMissing))?.isDirectory() ? location.real : undefined;
}

export async function allPass<T>(items: readonly T[], test: (item: T) => Promise<boolean>): Promise<boolean> {
  return (await Promise.all(items.map(test))).every(Boolean);
}

/** Gives undefined for a path that is not free to read, and wherever there is any doubt. */
async function locateIfFree(path: string, { project, cwd, isFree }: ShellContext): Promise<Location | undefined> {
  if (isAmbiguousPath(path)) return undefined;
  try {
    const absolute = resolve(cwd, path);
    const location = await locate(project.dir, absolute);
    const free = (location.inside && !isPrivate(project, location.real)) || (await isFree?.(location, absolute));
    if (!free) return undefined;

    const goesUp = /(?:^|[\\/])\.\.(?:[\\/]|$)/.test(path);
    const leadsElsewhere = goesUp && (await realpath(joinUnresolved(cwd, path))) !== location.real;
    return leadsElsewhere ? undefined : location;
  } catch {
    // A loop of links or a folder that cannot be entered proves nothing, and the user is asked.
    return undefined;
  }
}

const joinUnresolved = (cwd: string, path: string) => (isAbsolute(path) ? path : `${cwd}/${path}`);

/** What `*` and `?` match, as Bash would give it: hidden names only where asked for, the pattern itself for none. */
export async function expandGlob(pattern: string, context: ShellContext): Promise<string[] | undefined> {
  if (pattern.includes("//")) return undefined;
  let paths = [""];
  for (const [index, segment] of pattern.split("/").entries()) {
    const next: string[] = [];
    for (const path of paths) {
      const folder = index ? `${path}/` : "";
      const shown = /[*?]/.test(segment) ? await listMatches(folder, segment, context) : [segment];
      if (!shown || next.length + shown.length > MAX_MATCHES) return undefined;
      next.push(...shown.sort().map((name) => folder + name));
    }
    paths = next;
  }

  // Resolving the path would drop a last slash, and `*/` must match only folders.
  const found = await Promise.allSettled(paths.map((path) => stat(joinUnresolved(context.cwd, path))));
  const existing = paths.filter((_, index) => found[index]?.status === "fulfilled");
  return existing.length ? existing : [pattern];
}

/** The names in a folder that match. It gives undefined where the folder may not be listed. */
async function listMatches(folder: string, pattern: string, context: ShellContext): Promise<string[] | undefined> {
  if (!(await mayList(folder, context))) return undefined;
  const names = await readdir(resolve(context.cwd, folder)).catch(() => []);
  const isHidden = (name: string) => name.startsWith(".") && !pattern.startsWith(".");
  return names.filter((name) => !isHidden(name) && matchesWildcards(pattern, name));
}

/** At a mismatch it goes back only to the last star, so that no pattern takes long. */
function matchesWildcards(pattern: string, name: string): boolean {
  const wanted = [...pattern];
  const given = [...name];
  let at = 0;
  let index = 0;
  let lastStar = -1;
  /** Where in the name the text ends that the last star has taken so far. */
  let starEnd = 0;

  while (index < given.length) {
    if (wanted[at] === "*") {
      lastStar = at;
      starEnd = index;
      at++;
    } else if (wanted[at] === "?" || wanted[at] === given[index]) {
      at++;
      index++;
    } else if (lastStar >= 0) {
      starEnd++;
      at = lastStar + 1;
      index = starEnd;
    } else {
      return false;
    }
  }
  return wanted.slice(at).every((character) => character === "*");
}
