// The change according to git, in the project's repository and in every submodule or other repository inside it.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../../core/failure.ts";
import type { Project } from "../../core/project.ts";
import { GIT_ENV, openGit } from "../../workspace/git.ts";
import { findAbove } from "../../workspace/tree/above.ts";
import type { FileContents } from "../copy/copy.ts";
import { m } from "../messages.ts";
import type { BaseRevision } from "./base.ts";
import { readProgram } from "./program.ts";

const KINDS: Record<string, FileContents["kind"]> = { "100644": "file", "100755": "executable", "120000": "link" };
const SUBMODULE_MODE = "160000";

/** Each path that may have changed, with a function that reads the file as it was. */
type Readers = Map<string, () => Promise<FileContents | null>>;

type Repository = NonNullable<Awaited<ReturnType<typeof openRepository>>>;

/**
 * The commit where the current branch left `ref`, so that what others have added to `ref` since does not count.
 * Undefined outside a repository.
 */
export async function openGitBase(
  project: Project,
  ref: string | undefined,
  signal: AbortSignal,
): Promise<BaseRevision | undefined> {
  const repository = findAbove(project.dir, ".git") && (await openRepository(project, "", signal));
  if (!repository) return undefined;

  const commit = await repository.findForkPoint(ref ?? "HEAD");
  if (ref && !commit) throw new Failure("invalid_call", m.unknownBase(ref));
  const readers = await listChanges(repository, commit);
  return { paths: [...readers.keys()], read: async (path) => (await readers.get(path)?.()) ?? null };
}

/**
 * `folder` is "" for the project, and "vendor/lib/" for a submodule. Each one's own filter programs are switched off.
 */
async function openRepository(project: Project, folder: string, signal: AbortSignal) {
  const cwd = join(project.dir, folder);
  const git = await openGit(project, { signal, cwd });
  if (!git) return undefined;

  const read = async (...args: string[]) => {
    const result = await readProgram(project, { file: git.file, args: git.argsFor(args), cwd, env: GIT_ENV }, signal);
    if (!result.ok) throw new Failure("invalid_call", m.historyFailed("git", `${folder} ${result.errors}`.trim()));
    return result.bytes;
  };
  return {
    folder,
    read,
    list: async (...args: string[]) => (await read(...args)).toString().split("\0").slice(0, -1),
    /** Undefined before the first commit, or where `ref` is unknown. */
    async findForkPoint(ref: string) {
      const { ok, stdout } = await git.run(["merge-base", "--end-of-options", ref, "HEAD"]);
      return ok ? stdout.trim() : undefined;
    },
    hasInner: (path: string) => existsSync(join(cwd, path, ".git")),
    openInner: (path: string) => openRepository(project, `${folder}${path}/`, signal),
  };
}

/** What differs from `commit` in a repository and in those inside it. With no commit, every file is new. */
async function listChanges(repository: Repository, commit: string | undefined): Promise<Readers> {
  const { folder } = repository;
  const [untracked, tracked, differences] = await Promise.all([
    repository.list("ls-files", "-z", "--others", "--exclude-standard"),
    listTracked(repository),
    commit ? listDifferences(repository, commit) : new Map<string, Difference>(),
  ]);

  const readers: Readers = new Map();
  for (const path of commit ? untracked : [...untracked, ...tracked.files]) {
    readers.set(folder + path, async () => null);
  }
  for (const [path, { oldMode }] of differences) {
    const kind = KINDS[oldMode];
    // With `--filters` the line ends are those of a checkout.
    const readBytes = () => repository.read("cat-file", "--filters", `${commit}:./${path}`);
    readers.set(folder + path, async () => (kind ? { kind, bytes: await readBytes() } : null));
  }

  // Git lists a repository that is no submodule as one untracked folder.
  const untrackedRepositories = untracked.filter((path) => path.endsWith("/")).map((path) => path.slice(0, -1));
  const changedSubmodules = [...differences].flatMap(([path, { oldMode }]) => (oldMode === SUBMODULE_MODE ? path : []));
  for (const path of new Set([...tracked.submodules, ...changedSubmodules, ...untrackedRepositories])) {
    const isNew = !commit && tracked.submodules.includes(path);
    const inner = await listInnerChanges(repository, path, isNew ? NEW_SUBMODULE : differences.get(path));
    for (const [innerPath, read] of inner) readers.set(innerPath, read);
  }
  return readers;
}

/** With no `difference`, the outer repository has not moved this one, so only its uncommitted edits count. */
async function listInnerChanges(outer: Repository, path: string, difference: Difference | undefined): Promise<Readers> {
  const inner = outer.hasInner(path) && (await outer.openInner(path));
  if (!inner && difference) throw new Failure("invalid_call", m.submoduleMissing(outer.folder + path));
  if (!inner) return new Map();

  if (!difference) return listChanges(inner, await inner.findForkPoint("HEAD"));
  return listChanges(inner, difference.oldMode === SUBMODULE_MODE ? difference.oldObject : undefined);
}

async function listTracked(repository: Repository): Promise<{ files: string[]; submodules: string[] }> {
  const files: string[] = [];
  const submodules: string[] = [];
  // Each row is "MODE OBJECT STAGE", a tab and the path.
  for (const row of await repository.list("ls-files", "-z", "--stage")) {
    const path = row.slice(row.indexOf("\t") + 1);
    if (row.startsWith(SUBMODULE_MODE)) submodules.push(path);
    else files.push(path);
  }
  return { files, submodules };
}

/** What a changed path was in the base commit. For a submodule, the object is the commit that it pointed to. */
interface Difference {
  oldMode: string;
  oldObject: string;
}

const NEW_SUBMODULE: Difference = { oldMode: "000000", oldObject: "" };

async function listDifferences(repository: Repository, commit: string): Promise<Map<string, Difference>> {
  const fields = await repository.list(
    "diff",
    "--raw",
    "-z",
    "--no-abbrev",
    "--no-renames",
    "--relative",
    commit,
    "--",
  );
  const differences = new Map<string, Difference>();
  // Each change is two fields: ":OLD_MODE NEW_MODE OLD_OBJECT NEW_OBJECT STATUS", and the path.
  for (let index = 0; index < fields.length; index += 2) {
    const [oldMode = "", , oldObject = ""] = (fields[index] ?? "").slice(1).split(" ");
    differences.set(fields[index + 1] ?? "", { oldMode, oldObject });
  }
  return differences;
}
