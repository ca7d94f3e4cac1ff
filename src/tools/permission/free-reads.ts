import { homedir } from "node:os";
import { dirname, relative, sep } from "node:path";
import { isInside } from "../../core/paths.ts";
import { isPrivate, type Location, locate, toAbsolutePath } from "../../workspace/locate.ts";
import { foldPath } from "../../workspace/platform.ts";
import type { Permissions } from "./permissions.ts";

/** These can be read without asking: the project, `readRoots`, the SDK, and any file or folder that the user typed. */
export async function isFreeToRead(location: Location, spelt: string, { host, typed }: Permissions): Promise<boolean> {
  if (location.inside && !isPrivate(host.project, location.real)) return true;

  const { dir, settings } = host.project;
  const covers = async (roots: readonly string[]) =>
    (await Promise.all(roots.map((root) => locate(dir, root)))).some(({ real }) => isInside(real, location.real));

  // A link in the project may lead anywhere, so the user's typing its name says nothing about its target.
  const wasTyped = (path: string) =>
    listSpellings(dir, path).some((spelling) => typed.some((line) => mentionsPath(line, spelling)));
  const candidates = [toAbsolutePath(dir, spelt), location.real].flatMap(listWithParents);
  const named = candidates.filter((path) => !isInside(dir, path) && wasTyped(path));

  return (await covers([...named, ...(settings.readRoots ?? [])])) || covers(await host.readRoots(location.real));
}

/** A path and the folders above it, short of those so wide that nobody means them: the home folder, a root. */
const listWithParents = (path: string): string[] =>
  dirname(path) === path || isInside(path, homedir()) ? [] : [path, ...listWithParents(dirname(path))];

function listSpellings(dir: string, path: string): string[] {
  const fromHome = isInside(homedir(), path) ? [`~${sep}${relative(homedir(), path)}`] : [];
  const fromProject = isInside(path, dir) ? [] : [relative(dir, path)];
  return [path, ...fromHome, ...fromProject];
}

/** What may stand before a path in a sentence: a space, a quote, a bracket, `@`, `file://` or Chinese. */
const BEFORE = /(?:^|[\s"'`(<[@=,:]|file:\/{2,3}|\P{ASCII})$/u;
/**
 * What may follow a path: the end, a space, punctuation, a line number or Chinese. "/opt/sdk里的类" mentions /opt/sdk,
 * but "/opt/sdk文档/a.md" does not, since the slash shows that the Chinese is part of a name.
 */
const AFTER = /^(?:\/?(?:$|[\s"'`)>\],;，。；：、）”])|\/?[.:!?](?:$|\s|\d+\b)|\P{ASCII}(?![^\s，。；、]*\/))/u;

/** Whether a line holds this very path, and not just a longer one. Paths with spaces need no quotes. */
export function mentionsPath(line: string, path: string, fold = foldPath): boolean {
  const [text, wanted] = [fold(line), fold(path)];
  for (let at = text.indexOf(wanted); at >= 0; at = text.indexOf(wanted, at + 1)) {
    const end = at + wanted.length;
    if (BEFORE.test(text.slice(Math.max(0, at - 10), at)) && AFTER.test(text.slice(end, end + 200))) return true;
  }
  return false;
}
