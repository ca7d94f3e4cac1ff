import { basename, dirname } from "node:path";
import { Failure } from "../../core/failure.ts";
import { toProjectPath } from "../../core/paths.ts";
import { buildCommandEnv, type Project } from "../../core/project.ts";
import { type Git, openGit } from "../../workspace/git.ts";
import { decodeOutput } from "../../workspace/output.ts";
import { runProcess } from "../../workspace/process.ts";
import { findProgram } from "../../workspace/programs.ts";
import { m } from "./messages.ts";

/** Gives a function that reads a changed file's old text, which is empty for a new file. An unchanged file has none. */
type Baseline = (path: string) => (() => Promise<string>) | undefined;

interface BaselineRequest {
  real: string;
  isFolder: boolean;
  base: string | undefined;
  signal: AbortSignal;
}

/** One row of `svn status --verbose`: the state, eight more flags, two revisions, the author and the path. */
const SUBVERSION_ROW = /^(.).{8}\s*\S+\s+\S+\s+\S+\s+(.+?)\r?$/gm;

const NEW_FILE = async () => "";

/** What git or Subversion holds of a file or folder. The result takes absolute paths. */
export async function openBaseline(
  project: Project,
  { real, isFolder, base, signal }: BaselineRequest,
): Promise<Baseline> {
  const cwd = isFolder ? real : dirname(real);
  const git = await openGit(project, { signal, cwd });
  const isGit = git && (await git.run(["rev-parse", "--git-dir"])).ok;
  const baseline = isGit ? await openGitBaseline(git, base) : await openSubversionBaseline(project, cwd, base, signal);
  if (!baseline) throw new Failure("invalid_input", m.noHistory(toProjectPath(project.dir, real) || basename(real)));
  return (file) => baseline(toProjectPath(cwd, file));
}

async function openGitBaseline(git: Git, base: string | undefined): Promise<Baseline> {
  const output = async (...args: string[]) => {
    const { ok, stdout, stderr } = await git.run(args);
    if (!ok) throw new Failure("invalid_input", m.historyFailed("git", stderr.trim()));
    return stdout;
  };
  // The comparison is with the commit where the branch left the base, so others' later work there is not counted.
  const fork = await git.run(["merge-base", "--end-of-options", base ?? "HEAD", "HEAD"]);
  if (!fork.ok && base) throw new Failure("invalid_input", m.unknownBase(base));
  // A repository with no commit yet has only new files.
  if (!fork.ok) return () => NEW_FILE;

  const commit = fork.stdout.trim();
  const tracked = new Set((await output("ls-files", "-z")).split("\0"));
  const listing = await output("diff", "--name-status", "-z", "--find-renames", "--relative", commit, "--");
  const changes = new Map<string, () => Promise<string>>();
  // Each entry is a status and a path. A rename, whose status starts with R, has the new path after the old one.
  const fields = listing.split("\0");
  for (let index = 0; index + 1 < fields.length; ) {
    const status = fields[index++] as string;
    const old = fields[index++] as string;
    const path = status.startsWith("R") ? (fields[index++] as string) : old;
    changes.set(path, status === "A" ? NEW_FILE : () => output("cat-file", "blob", `${commit}:./${old}`));
  }
  return (path) => (tracked.has(path) ? changes.get(path) : NEW_FILE);
}

async function openSubversionBaseline(project: Project, cwd: string, base: string | undefined, signal: AbortSignal) {
  const file = await findProgram("svn", project);
  if (!file) return undefined;
  const svn = async (...args: string[]) => {
    const chunks: Buffer[] = [];
    const request = { file, args: ["--non-interactive", ...args], cwd, env: buildCommandEnv(project), signal };
    const { code, output } = await runProcess({ ...request, onStdout: (chunk) => chunks.push(chunk) });
    // W155007, "not a working copy", is only a warning to some commands.
    if (code !== 0 || output.includes("W155007")) {
      throw new Failure("invalid_input", m.historyFailed("svn", output.trim()));
    }
    return decodeOutput(Buffer.concat(chunks), project.settings.encoding);
  };
  const isWorkingCopy = await svn("info").then(Boolean, () => false);
  if (!isWorkingCopy) return undefined;
  if (base) throw new Failure("invalid_call", m.baseNeedsGit);

  const rows = (await svn("status", "--verbose", "--quiet", "--ignore-externals")).matchAll(SUBVERSION_ROW);
  const states = new Map([...rows].map(([, state, path = ""]) => [path.replaceAll("\\", "/"), state]));
  return (path: string) => {
    const state = states.get(path) ?? "A";
    if (state === " ") return undefined;
    // A last `@` keeps one in the name from being read as a revision.
    return state === "A" ? NEW_FILE : () => svn("cat", "--revision", "BASE", "--", `${path}@`);
  };
}
