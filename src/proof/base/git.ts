import { Failure } from "../../core/failure.ts";
import type { Project } from "../../core/project.ts";
import { GIT_ENV, openGit } from "../../workspace/git.ts";
import { findAbove } from "../../workspace/tree/above.ts";
import type { FileContents } from "../copy/copy.ts";
import { m } from "../messages.ts";
import type { BaseRevision } from "./base.ts";
import { readProgram } from "./program.ts";

const KINDS: Record<string, FileContents["kind"]> = { "100644": "file", "100755": "executable", "120000": "link" };

/**
 * The commit where the current branch left `ref`, so that what others have added to `ref` since does not count.
 * Undefined outside a repository.
 */
export async function openGitBase(
  project: Project,
  ref: string | undefined,
  signal: AbortSignal,
): Promise<BaseRevision | undefined> {
  const git = findAbove(project.dir, ".git") && (await openGit(project, { signal }));
  if (!git) return undefined;
  const read = async (...args: string[]) => {
    const result = await readProgram(project, { file: git.file, args: git.argsFor(args), env: GIT_ENV }, signal);
    if (!result.ok) throw new Failure("invalid_call", m.historyFailed("git", result.errors));
    return result.bytes;
  };
  const list = async (...args: string[]) => (await read(...args)).toString().split("\0").slice(0, -1);

  const untracked = await list("ls-files", "-z", "--others", "--exclude-standard");
  const fork = await git.run(["merge-base", "--end-of-options", ref ?? "HEAD", "HEAD"]);
  if (!fork.ok && ref) throw new Failure("invalid_call", m.unknownBase(ref));
  // Before the first commit, every file is new.
  if (!fork.ok) return { paths: [...untracked, ...(await list("ls-files", "-z"))], read: async () => null };

  const commit = fork.stdout.trim();
  // Each change is two fields: ":100644 100644 OLD NEW M", and the path.
  const fields = await list("diff", "--raw", "-z", "--no-renames", "--relative", commit, "--");
  const oldModes = new Map<string, string>();
  for (let at = 0; at < fields.length; at += 2) oldModes.set(fields[at + 1] ?? "", fields[at]?.slice(1, 7) ?? "");
  return {
    paths: [...new Set([...oldModes.keys(), ...untracked])],
    async read(path) {
      const kind = KINDS[oldModes.get(path) ?? ""];
      // With `--filters` the line ends are those of a checkout. The repository's own filter programs are switched off.
      return kind ? { kind, bytes: await read("cat-file", "--filters", `${commit}:./${path}`) } : null;
    },
  };
}
