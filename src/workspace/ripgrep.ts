import { join } from "node:path";
import { Failure } from "../core/failure.ts";
import { runProcess } from "./process.ts";
import { compileOuterRules, findAbove, ignoresAll, readRules, readRulesAbove } from "./tree/above.ts";

/** Runs ripgrep with none of the user's configuration, and gives all that it printed. */
export async function ripgrep(args: readonly string[], cwd: string, signal: AbortSignal): Promise<Buffer> {
  const { rgPath } = await import("@vscode/ripgrep");
  const chunks: Buffer[] = [];
  const { code, output } = await runProcess({
    file: rgPath,
    args: ["--no-config", "--no-messages", ...args],
    cwd,
    env: {},
    mayLinger: false,
    signal,
    onStdout: (chunk) => chunks.push(chunk),
  });
  signal.throwIfAborted();
  // A file that cannot be opened also gives 2, but no message.
  if (code === 2 && chunks.length === 0 && output.trim()) throw new Failure("invalid_input", output.trim());
  return Buffer.concat(chunks);
}

/**
 * The files below a folder, relative to it with forward slashes, sorted. Links are not followed.
 * `.gitignore` is honoured, with or without git, unless `ignored` is set.
 */
export async function listFiles(
  folder: string,
  { signal, extensions = [], ignored = false }: { signal: AbortSignal; extensions?: string[]; ignored?: boolean },
): Promise<string[]> {
  const listed = await ripgrepFiles(["--files"], folder, signal, { ignored });
  return listed.filter((path) => !extensions.length || extensions.some((end) => path.toLowerCase().endsWith(end)));
}

const WALK = ["--null", "--hidden", "--path-separator=/", "--iglob=!.git", "--iglob=!.svn", "--iglob=!.kcode"];

/**
 * The files that a ripgrep call names, sorted: hidden ones too, but none of version control's or kcode's own.
 * With `only`, it looks at those alone.
 */
export async function ripgrepFiles(
  args: readonly string[],
  cwd: string,
  signal: AbortSignal,
  { only, ignored = false }: { only?: readonly string[]; ignored?: boolean } = {},
): Promise<string[]> {
  if (only?.length === 0) return [];
  const { options, missed } = ignored || only ? { options: ["--no-ignore"], missed: [] } : chooseIgnoreOptions(cwd);
  const listed = await ripgrep(
    [...args, ...WALK, ...options, "--", ...(only ?? [""]).map((file) => `./${file}`)],
    cwd,
    signal,
  );
  return listed
    .toString()
    .split("\0")
    .slice(0, -1)
    .map((path) => path.slice("./".length))
    .filter((path) => !missed.some((ignores) => ignores(path)))
    .sort();
}

/** The options with which ripgrep ignores what git would, and tests for the rules that it misses all the same. */
function chooseIgnoreOptions(folder: string) {
  const repository = findAbove(folder, ".git");
  const above = readRulesAbove(folder, repository);
  const skipsOuterRules = ignoresAll(above);
  const own = { at: "", ...readRules(join(folder, ".gitignore")) };
  const rules = skipsOuterRules ? [own] : [...above, own];

  // Inside a repository, --no-require-git would make ripgrep read rules from above the repository's root.
  const options: string[] = [];
  if (!repository) options.push("--no-require-git");
  if (skipsOuterRules) options.push("--no-ignore-parent");

  return {
    options,
    // ripgrep stops reading an ignore file at the first line that is not UTF-8, such as a comment in GBK.
    missed: rules.filter(({ utf8 }) => !utf8).map(compileOuterRules),
  };
}
