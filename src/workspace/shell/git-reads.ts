import { lstat, realpath } from "node:fs/promises";
import { join, resolve } from "node:path";
import { Failure, ifMissing } from "../../core/failure.ts";
import { isInside, isSecretsFile, toProjectPath } from "../../core/paths.ts";
import { isWithheldByRule } from "../../core/setup/withheld.ts";
import { type Git, openGit } from "../git.ts";
import { hasOption, type ProgramArguments, readArguments } from "./options.ts";
import { allPass, mayList, mayRead, resolveProjectFolder } from "./reach.ts";
import type { ShellContext } from "./step.ts";

const PATCH = "-p -u --patch -U --unified";
const SUMMARY = "--stat --numstat --shortstat --name-only --name-status --summary -s --no-patch --quiet";
/** These change how commits and files are shown, and not which. */
const DISPLAY_OPTIONS = `-p -u --patch -U=? --unified=? --stat=? --numstat --shortstat --name-only --name-status
  --summary -s --no-patch --quiet --exit-code --check --color=? --no-color --oneline --graph --decorate=? --no-decorate
  --format=? --pretty=? --date= --abbrev-commit --no-ext-diff --no-textconv -w -b --ignore-all-space
  --ignore-space-change --ignore-space-at-eol --ignore-cr-at-eol`;
const CHANGES = `${DISPLAY_OPTIONS} -M=? --no-renames --diff-filter=`;
const COMMITS = `-0 -n= --max-count= --skip= --since= --until= --after= --before= --author= --grep= -i --all --reverse
  --merges --no-merges --first-parent`;

/** The subcommands that only read, each with its safe options in the notation of `readArguments`. */
const SUBCOMMANDS = new Map(
  Object.entries({
    status: "-s -b -z -u=? --short --branch --porcelain=? --untracked-files=? --ignored",
    diff: `${CHANGES} --cached --staged --merge-base`,
    log: `${CHANGES} ${COMMITS} --follow -S= -G=`,
    show: CHANGES,
    blame: "-L= -w -s -e -l --date= --porcelain --line-porcelain",
    branch: "-a -r -v --all --remotes --verbose --list --show-current --no-color --sort= --contains=",
    tag: "-l -n=? --list --sort=",
    remote: "-v --verbose",
    "ls-files": "-c -m -o -d -z --cached --modified --others --deleted --exclude-standard --eol",
    "ls-tree": "-r -d -t -l --name-only",
    "rev-parse": "-q --abbrev-ref --short=? --verify --show-toplevel --is-inside-work-tree --git-dir",
    "rev-list": `${COMMITS} --count --left-right`,
    "merge-base": "--is-ancestor",
    "check-ignore": "-v -q",
    describe: "--tags --always --long --abbrev=?",
    shortlog: "-s -n -e --all --no-merges",
  }),
);

/** These only read in exactly this form: `stash list` does, and `stash drop` does not. */
const WHOLE_CALLS = /^(?:(?:stash|worktree) list|config (?:--get )?(?:user\.(?:name|email)|core\.autocrlf))$/;

const PROBE_MS = 3000;

/** The safe form of a git call that only reads, and that would print no secrets file and nothing outside the project. */
export async function proveGit(given: readonly string[], from: ShellContext) {
  const args = given.slice(given[0] === "--no-pager" ? 1 : 0);
  const cwd = args[0] === "-C" ? await resolveProjectFolder(args.splice(0, 2)[1] ?? "", from) : from.cwd;
  const [subcommand = "", ...rest] = args;
  const known = WHOLE_CALLS.test(args.join(" ")) ? "--get" : SUBCOMMANDS.get(subcommand);
  const read = known === undefined ? undefined : readArguments(rest, known);
  if (!read || !cwd) return undefined;

  // With a name and no --list, these create or change something.
  const namesSomething = ["branch", "tag", "remote"].includes(subcommand) && read.operands.length > 0;
  if (namesSomething && !hasOption(read, "-l --list")) return undefined;

  // A file's text, as in `git show HEAD:a.txt`, must not reach a command that would part a password from its key.
  const printsText = printsFiles(subcommand, read) || ["blame", "remote"].includes(subcommand);
  if (from.reshaped && (printsText || read.operands.some((word) => word.includes(":")))) return undefined;

  const context = { ...from, cwd, isFree: undefined };
  const git = await openGit(context.project, { cwd, signal: context.signal, timeoutMs: PROBE_MS }).catch((error) => {
    if (error instanceof Failure) return undefined;
    throw error;
  });
  if (!git) return undefined;

  const proved = { words: [git.file, "-C", cwd, ...git.argsFor(args)], dependsOnFiles: printsFiles(subcommand, read) };
  const top = await git.run(["rev-parse", "--show-toplevel"]);
  // Outside a work tree `git status` just fails, but `git diff` compares any two paths.
  if (!top.ok) return subcommand === "status" ? proved : undefined;
  const root = await realpath(top.stdout.replace(/\r?\n$/, "")).catch(ifMissing);
  if (!root || !isInside(root, cwd) || !(await lstat(join(root, ".git")).catch(ifMissing))) return undefined;

  const mayShow = (path: string) => {
    const absolute = resolve(root, path);
    if (isWithheldByRule(context.project, absolute)) return false;
    return isInside(context.project.dir, absolute) && !isSecretsFile(toProjectPath(context.project.dir, absolute));
  };

  async function isSafeOperand(git: Git, word: string): Promise<boolean> {
    // In `HEAD:src/a.txt` the path starts at the root, unless it begins with `./` or `../`.
    const [, path] = /^[^:]+:([^:]*)$/.exec(word) ?? [];
    if (path !== undefined)
      return mayShow(/^\.\.?\//.test(path) ? resolve(context.cwd, path) : path) && isCommit(git, word);
    if (word.includes(":")) return false;

    // A file that is named by its hash is printed whatever the options, and could be any file.
    if (["show", "diff"].includes(subcommand) && (await namesBlob(git, word))) return false;
    return subcommand === "blame" ? mayRead(word, context) : mayList(word, context);
  }

  if (!(await allPass(read.operands, (word) => isSafeOperand(git, word)))) return undefined;
  if (!proved.dependsOnFiles) return proved;
  const shown = await listShownFiles(git, subcommand, read);
  return shown?.every(mayShow) ? proved : undefined;
}

/** Whether the call prints the text of files that its words do not name, as `git diff` and `git log -p` do. */
function printsFiles(subcommand: string, read: ProgramArguments): boolean {
  if (!["diff", "log", "show"].includes(subcommand)) return false;
  if (subcommand === "show" && read.operands.length && read.operands.every((word) => word.includes(":"))) return false;
  return hasOption(read, `${PATCH} --check`) || (subcommand !== "log" && !hasOption(read, SUMMARY));
}

/** A path below a bare tree could be anywhere in the repository. */
const isCommit = async (git: Git, word: string) =>
  (await git.run(["cat-file", "-e", `${word.split(":")[0]}^{commit}`])).ok;

async function namesBlob(git: Git, word: string): Promise<boolean> {
  // A range has two ends: `a..b` gives "a" and "b".
  const ends = word
    .replace(/^\^|\^[!@-]\d*$/g, "")
    .split(/\.{2,3}/)
    .filter(Boolean);
  return !(await allPass(ends, async (end) => !(await git.run(["cat-file", "-e", `${end}^{blob}`])).ok));
}

/** Asks git which files the same call would print, by both names where one was renamed. */
async function listShownFiles(git: Git, subcommand: string, read: ProgramArguments): Promise<string[] | undefined> {
  const displayOptions = DISPLAY_OPTIONS.split(/\s+/).map((option) => option.replace(/=\??$/, ""));
  const choosing = read.options.filter(({ name }) => !displayOptions.includes(name));
  // Short options that were run together cannot be passed on without the display options among them.
  if (choosing.some(({ name, words }) => name !== "-0" && !words[0]?.startsWith(name))) return undefined;

  const { operands, beforeDashes } = read;
  const dashes = beforeDashes === Infinity ? [] : ["--", ...operands.slice(beforeDashes)];
  const listing = ["--name-status", "-z", "--format=", "--no-relative", ...choosing.flatMap(({ words }) => words)];
  const { ok, stdout } = await git.run([subcommand, ...listing, ...operands.slice(0, beforeDashes), ...dashes]);
  // Between the names stand status letters, such as "M" and "R100".
  return ok ? stdout.split("\0").filter((field) => !/^\n*(?:[A-Z]{1,2}\d*)?$/.test(field)) : undefined;
}
