import { Failure } from "../core/failure.ts";
import { buildCommandEnv, type Project } from "../core/project.ts";
import { m } from "./messages.ts";
import { decodeOutput } from "./output.ts";
import { runProcess } from "./process.ts";
import { findProgram, withSafePath } from "./programs.ts";

export interface GitOptions {
  signal: AbortSignal;
  /** By default, the project's folder. */
  cwd?: string;
  timeoutMs?: number;
}

export interface GitResult {
  /** It exited with 0, in time, and `stdout` is whole. */
  ok: boolean;
  stdout: string;
  stderr: string;
}

/**
 * Runs one git subcommand (`args[0]`) with none of the repository's hooks, filters, diff drivers, pagers or monitors,
 * and no network. Undefined where git is not installed, or cannot read its settings.
 */
export async function git(project: Project, args: readonly string[], options: GitOptions) {
  return (await openGit(project, options))?.run(args);
}

/** For several calls in one folder: the repository's settings are read once. */
export async function openGit(project: Project, options: GitOptions) {
  const file = await findProgram("git", project);
  if (!file) return undefined;
  const configured = await runGit(project, file, ["config", "-z", "--name-only", "--list"], options);
  if (!configured.ok) return undefined;

  const settings = [...SETTINGS, ...new Set(configured.stdout.split("\0").flatMap(listDisablingSettings))];
  const argsFor = ([subcommand = "", ...rest]: readonly string[]) => [
    "--no-pager",
    ...settings.flatMap((setting) => ["-c", setting]),
    subcommand,
    ...(SAFE_OPTIONS.get(subcommand) ?? []),
    ...rest,
  ];
  return { file, argsFor, run: (args: readonly string[]) => runGit(project, file, argsFor(args), options) };
}

export type Git = NonNullable<Awaited<ReturnType<typeof openGit>>>;

/** Reading takes no lock, and a partial clone fetches nothing. */
export const GIT_ENV = { GIT_OPTIONAL_LOCKS: "0", GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "none" };

const SETTINGS = [
  "core.hooksPath=/dev/null",
  "core.fsmonitor=",
  "core.quotePath=false",
  "diff.submodule=short",
  "status.submoduleSummary=false",
  "log.showSignature=false",
  ...["gpg", "gpg.ssh", "gpg.x509"].map((section) => `${section}.program=/dev/null`),
];

// Looking into a submodule's files would run git there, under that repository's own filters.
const NO_SUBMODULES = "--ignore-submodules=dirty";
const DIFFS = ["--no-ext-diff", "--no-textconv", NO_SUBMODULES];
const SAFE_OPTIONS = new Map([
  ...["diff", "diff-files", "diff-index", "diff-tree", "log", "show"].map((name) => [name, DIFFS] as const),
  ["status", [NO_SUBMODULES]],
  ["blame", ["--no-textconv"]],
]);

/** The settings that switch off the filter or hook of a key: `filter.lfs.clean` gives `filter.lfs.clean=` and its kin. */
function listDisablingSettings(key: string): string[] {
  const driver = key.slice(0, key.lastIndexOf("."));
  if (!/^(?:filter|hook)\./.test(driver)) return [];
  // `-c` ends a name at its first "=".
  if (driver.includes("=")) throw new Failure("invalid_input", m.unsafeRepository(driver));

  const settings = driver.startsWith("hook.") ? ["enabled=false"] : ["clean=", "smudge=", "process=", "required=false"];
  return settings.map((setting) => `${driver}.${setting}`);
}

const MAX_OUTPUT_BYTES = 32 * 1024 * 1024;

async function runGit(project: Project, file: string, args: string[], options: GitOptions): Promise<GitResult> {
  const { signal, cwd = project.dir, timeoutMs = 60_000 } = options;
  const env = { ...withSafePath(buildCommandEnv(project), project.dir), ...GIT_ENV };
  const chunks: Buffer[] = [];
  let size = 0;
  const onStdout = (chunk: Buffer) => {
    size += chunk.length;
    if (size <= MAX_OUTPUT_BYTES) chunks.push(chunk);
  };
  const { code, output } = await runProcess({ file, args, cwd, env, signal, timeoutMs, onStdout, mayLinger: false });
  signal.throwIfAborted();
  return {
    ok: code === 0 && size <= MAX_OUTPUT_BYTES,
    stdout: decodeOutput(Buffer.concat(chunks), project.settings.encoding),
    stderr: output,
  };
}
