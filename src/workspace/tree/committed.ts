import type { Project } from "../../core/project.ts";
import { findAbove } from "./above.ts";
import type { Ignores } from "./ignores.ts";
import { splitPath } from "./walk.ts";

/** The files that git or Subversion tracks although `ignores` would leave them out. */
export async function findIgnoredButCommitted(project: Project, ignores: Ignores, signal: AbortSignal) {
  const ignoredFolders = new Map([["", false]]);
  const isIgnoredFolder = (folder: string): boolean => {
    const [parent] = splitPath(folder.slice(0, -1));
    const ignored = ignoredFolders.get(folder) ?? (isIgnoredFolder(parent) || ignores(folder));
    ignoredFolders.set(folder, ignored);
    return ignored;
  };

  const committed = new Set([...(await listGitFiles(project, signal)), ...(await listSvnFiles(project, signal))]);
  return [...committed].filter((path) => isIgnoredFolder(splitPath(path)[0]) || ignores(path));
}

async function listGitFiles(project: Project, signal: AbortSignal): Promise<string[]> {
  if (!findAbove(project.dir, ".git")) return [];
  const { git } = await import("../git.ts");
  const listed = await git(project, ["ls-files", "-z", "--recurse-submodules"], { signal });
  return listed?.ok ? listed.stdout.split("\0").filter(Boolean) : [];
}

async function listSvnFiles(project: Project, signal: AbortSignal): Promise<string[]> {
  if (!findAbove(project.dir, ".svn")) return [];
  return (await import("./subversion.ts")).listVersionedPaths(project, signal);
}
