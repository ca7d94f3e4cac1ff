import { homedir } from "node:os";
import { dirname, relative, sep } from "node:path";
import { isInside } from "../../core/paths.ts";
import { isPrivate, type Location, locate, toAbsolutePath } from "../../workspace/locate.ts";
import { foldPath } from "../../workspace/platform.ts";
import type { Permissions } from "./guard.ts";

/** Free are the project, the folders of `readRoots`, the SDK, and a file or folder that the user typed. */
export async function isFreeToRead(location: Location, spelt: string, { host, typed }: Permissions): Promise<boolean> {
  if (location.inside && !isPrivate(host.project, location.real)) return true;
  const { dir, settings } = host.project;
  const covers = async (roots: readonly string[]) =>
    (await Promise.all(roots.map((root) => locate(dir, root)))).some(({ real }) => isInside(real, location.real));
  const named = [toAbsolutePath(dir, spelt), location.real].flatMap(listWithParents).filter(
    (path) =>
      // A link in the project may lead anywhere, so naming it says nothing of its target.
      !isInside(dir, path) &&
      listSpellings(dir, path).some((spelling) => typed.some((line) => mentionsPath(line, spelling))),
  );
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

const BEFORE = /(?:^|[\s"'`(<[@=,:]|file:\/{2,3}|\P{ASCII})$/u;
// Chinese runs on from a path with no space, but after a slash it is a name further down.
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
