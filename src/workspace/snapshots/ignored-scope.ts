// A command such as `git clean -x` deletes files that snapshots leave out, and some of them exist nowhere else, as
// local.properties does. So undo takes a second snapshot, of the ignored files that no build would make again.
import { join } from "node:path";
import type { Project } from "../../core/project.ts";
import { isGenerated, isPrivate } from "../locate.ts";
import { tryStat } from "../tree/fingerprint.ts";
import { compileIgnores, type Ignores } from "../tree/ignores.ts";
import { splitPath } from "../tree/walk.ts";

/** Gives the names of the files that the main snapshot has in a folder, or undefined where it lacks that folder. */
export type ListCoveredFiles = (folder: string) => readonly string[] | undefined;

/** Besides these, `isGenerated` names the folders of dependencies and build outputs. */
const isDisposable = compileIgnores({
  "": [
    ...[".venv/", "venv/", ".gradle/", ".vs/", ".cache/", ".*_cache/", ".next/", ".nuxt/", "coverage/"],
    ...["*.log", "*.class", "*.pyc", "*.swp", "~$*", "*.tsbuildinfo"],
  ],
});

const MAX_FILES = 5000;
const MAX_BYTES = 64 * 1024 * 1024;

/** Takes entries until they come to `MAX_FILES` or `MAX_BYTES`. */
class Budget {
  readonly #taken = new Set<string>();
  #bytes = 0;

  take(path: string, measure: () => number): boolean {
    if (this.#taken.has(path)) return true;
    if (this.#taken.size >= MAX_FILES) return false;

    const size = measure();
    if (this.#bytes + size > MAX_BYTES) return false;
    this.#taken.add(path);
    this.#bytes += size;
    return true;
  }
}

/** The rules for the second snapshot. They leave out what the main one has, and whatever is over the budget. */
export function selectIgnoredFiles(project: Project, listCovered: ListCoveredFiles): Ignores {
  // Two budgets, so that one large ignored folder cannot crowd out a settings file that lies among the sources.
  const amongSources = new Budget();
  const inIgnoredFolders = new Budget();
  // A walk asks about one folder's files in a row.
  let covered: { names: readonly string[] | undefined; set: Set<string> } = { names: undefined, set: new Set() };

  function isWantedFolder(path: string): boolean {
    if (listCovered(path)) return true;
    const [, name] = splitPath(path.slice(0, -1));
    if (isDisposable(path) || isGenerated(name) || isPrivate(project, join(project.dir, path))) return false;
    return inIgnoredFolders.take(path, () => 0);
  }

  function isWantedFile(path: string): boolean {
    const [folder, name] = splitPath(path);
    const names = listCovered(folder);
    if (covered.names !== names) covered = { names, set: new Set(names) };
    if (covered.set.has(name) || isDisposable(name)) return false;

    const budget = names ? amongSources : inIgnoredFolders;
    return budget.take(path, () => tryStat(join(project.dir, path))?.size ?? 0);
  }

  return (path) => !(path.endsWith("/") ? isWantedFolder(path) : isWantedFile(path));
}
