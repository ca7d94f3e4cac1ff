import { Failure } from "../../core/failure.ts";
import type { Project } from "../../core/project.ts";
import { openGit } from "../../workspace/git.ts";
import { m } from "../messages.ts";
import { splitDiff } from "./patches.ts";

export type Repository = NonNullable<Awaited<ReturnType<typeof openRepository>>>;

// The user's settings must not change the form of a diff, and a project within a larger checkout sees only its part.
const PLAIN_DIFF = ["--no-color", "--src-prefix=a/", "--dst-prefix=b/", "--relative"];

/** What a review asks of git. Undefined outside a repository. */
export async function openRepository(project: Project, signal: AbortSignal) {
  const git = await openGit(project, { signal });
  if (!git) return undefined;

  /** Undefined where git fails. */
  const read = async (...args: string[]) => {
    const { ok, stdout } = await git.run(args);
    return ok ? stdout.trim() : undefined;
  };
  const readOrThrow = async (args: string[]) => {
    const { ok, stdout, stderr } = await git.run(args);
    if (!ok) throw new Failure("tool_failed", m.noDiffFrom(`git ${args[0]}`, stderr));
    return stdout;
  };

  const inside = await git.run(["rev-parse", "--is-inside-work-tree"]);
  // Git refuses a repository that another user owns. Its advice names this setting in every language.
  const remedy = /git config .*safe\.directory .*/.exec(inside.stderr)?.[0];
  if (remedy) throw new Failure("tool_failed", m.foreignRepository(remedy.trim()));
  if (!inside.ok || inside.stdout.trim() !== "true") return undefined;

  return {
    read,
    diff: async (subcommand: string, ...args: string[]) =>
      splitDiff(await readOrThrow([subcommand, ...PLAIN_DIFF, ...args, "--"])),
    list: async (...args: string[]) => (await readOrThrow([...args, "-z"])).split("\0").slice(0, -1),
    async resolve(name: string) {
      const id = name.startsWith("-") ? undefined : await read("rev-parse", "--verify", "--quiet", `${name}^{commit}`);
      if (!id) return undefined;
      const full = name === "HEAD" ? "" : await read("rev-parse", "--symbolic-full-name", name);
      return { id, isBranch: /^refs\/(?:heads|remotes)\//.test(full ?? "") };
    },
  };
}
