import { basename, dirname } from "node:path";
import { Failure } from "../../core/failure.ts";
import { toProjectPath } from "../../core/paths.ts";
import { buildCommandEnv, type Project } from "../../core/project.ts";
import { type Git, openGit } from "../../workspace/git.ts";
import { decodeOutput } from "../../workspace/output.ts";
import { runProcess } from "../../workspace/process.ts";
import { findProgram } from "../../workspace/programs.ts";
import { m } from "./messages.ts";

/** For a file that has changed, the way to its text before; a new file's is empty. Undefined for any other. */
type Baseline = (path: string) => (() => Promise<string>) | undefined;

interface Request {
  real: string;
  isFolder: boolean;
  base: string | undefined;
  signal: AbortSignal;
}

const NEW_FILE = async () => "";

/** What git or Subversion holds of a file or folder. The result takes absolute paths. */
export async function openBaseline(project: Project, { real, isFolder, base, signal }: Request): Promise<Baseline> {
  const cwd = isFolder ? real : dirname(real);
  const git = await openGit(project, { signal, cwd });
  const isGit = git && (await git.run(["rev-parse", "--git-dir"])).ok;
  const baseline = isGit ? await ofGit(git, base) : await ofSubversion(project, cwd, base, signal);
  if (!baseline) throw new Failure("invalid_input", m.noHistory(toProjectPath(project.dir, real) || basename(real)));
  return (file) => baseline(toProjectPath(cwd, file));
}

async function ofGit(git: Git, base: string | undefined): Promise<Baseline> {
  const output = async (...args: string[]) => {
    const { ok, stdout, stderr } = await git.run(args);
    if (!ok) throw new Failure("invalid_input", m.historyFailed("git", stderr.trim()));
    return stdout;
  };
  // Where the branch left the base, so that what others have added to the base since is not counted.
  const fork = await git.run(["merge-base", "--end-of-options", base ?? "HEAD", "HEAD"]);
  if (!fork.ok && base) throw new Failure("invalid_input", m.unknownBase(base));
  if (!fork.ok) return () => NEW_FILE;

  const commit = fork.stdout.trim();
  const tracked = new Set((await output("ls-files", "-z")).split("\0"));
  const listing = await output("diff", "--name-status", "-z", "--find-renames", "--relative", commit, "--");
  const changes = new Map<string, () => Promise<string>>();
  for (const fields = listing.split("\0").reverse(); fields.length > 1; ) {
    const [status = "", old = ""] = [fields.pop(), fields.pop()];
    const path = (status.startsWith("R") && fields.pop()) || old;
    changes.set(path, status === "A" ? NEW_FILE : () => output("cat-file", "blob", `${commit}:./${old}`));
  }
  return (path) => (tracked.has(path) ? changes.get(path) : NEW_FILE);
}

async function ofSubversion(project: Project, cwd: string, base: string | undefined, signal: AbortSignal) {
  const file = await findProgram("svn", project);
  if (!file) return undefined;
  const svn = async (...args: string[]) => {
    const chunks: Buffer[] = [];
    const request = { file, args: ["--non-interactive", ...args], cwd, env: buildCommandEnv(project), signal };
    const { code, output } = await runProcess({ ...request, onStdout: (chunk) => chunks.push(chunk) });
    if (code !== 0 || output.includes("W155007"))
      throw new Failure("invalid_input", m.historyFailed("svn", output.trim()));
    return decodeOutput(Buffer.concat(chunks), project.settings.encoding);
  };
  const isWorkingCopy = await svn("info").then(Boolean, () => false);
  if (!isWorkingCopy) return undefined;
  if (base) throw new Failure("invalid_call", m.baseNeedsGit);

  const rows = (await svn("status", "--verbose", "--quiet", "--ignore-externals")).matchAll(
    /^(.).{8}\s*\S+\s+\S+\s+\S+\s+(.+?)\r?$/gm,
  );
  const states = new Map([...rows].map(([, state, path = ""]) => [path.replaceAll("\\", "/"), state]));
  return (path: string) => {
    const state = states.get(path) ?? "A";
    if (state === " ") return undefined;
    // A last `@` keeps one in the name from being read as a revision.
    return state === "A" ? NEW_FILE : () => svn("cat", "--revision", "BASE", "--", `${path}@`);
  };
}
