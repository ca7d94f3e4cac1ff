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

/** Subcommands that change something with other words. */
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
  if (["branch", "tag", "remote"].includes(subcommand) && read.operands.length && !hasOption(read, "-l --list")) {
    return undefined;
  }
  const printsText = printsFiles(subcommand, read) || ["blame", "remote"].includes(subcommand);
  if (from.reshaped && (printsText || read.operands.some((word) => word.includes(":")))) return undefined;
  const place = { ...from, cwd, isFree: undefined };
  const git = await openGit(place.project, { cwd, signal: place.signal, timeoutMs: PROBE_MS }).catch((error) => {
    if (error instanceof Failure) return undefined;
    throw error;
  });
  if (!git) return undefined;
  const proved = { words: [git.file, "-C", cwd, ...git.argsFor(args)], momentary: printsFiles(subcommand, read) };
  const top = await git.run(["rev-parse", "--show-toplevel"]);
  // Outside a work tree `git status` just fails, but `git diff` compares any two paths.
  if (!top.ok) return subcommand === "status" ? proved : undefined;
  const root = await realpath(top.stdout.replace(/\r?\n$/, "")).catch(ifMissing);
  if (!root || !isInside(root, cwd) || !(await lstat(join(root, ".git")).catch(ifMissing))) return undefined;

  const mayShow = (path: string) => {
    const absolute = resolve(root, path);
    if (isWithheldByRule(place.project, absolute)) return false;
    return isInside(place.project.dir, absolute) && !isSecretsFile(toProjectPath(place.project.dir, absolute));
  };
  const operandIsSafe = async (word: string) => {
    const [, path] = /^[^:]+:([^:]*)$/.exec(word) ?? [];
    if (path !== undefined) return mayShow(/^\.\.?\//.test(path) ? resolve(cwd, path) : path) && isCommit(git, word);
    // `show` prints a file that is named by its hash, whatever the options.
    const hidesName = ["show", "diff"].includes(subcommand) && (await namesBlob(git, word));
    return !word.includes(":") && !hidesName && (subcommand === "blame" ? mayRead : mayList)(word, place);
  };
  if (!(await allPass(read.operands, operandIsSafe))) return undefined;
  return !proved.momentary || (await listShownFiles(git, subcommand, read))?.every(mayShow) ? proved : undefined;
}

function printsFiles(subcommand: string, read: ProgramArguments): boolean {
  if (!["diff", "log", "show"].includes(subcommand)) return false;
  if (subcommand === "show" && read.operands.length && read.operands.every((word) => word.includes(":"))) return false;
  return hasOption(read, `${PATCH} --check`) || (subcommand !== "log" && !hasOption(read, SUMMARY));
}

/** A path below a bare tree could be anywhere in the repository. */
const isCommit = async (git: Git, word: string) =>
  (await git.run(["cat-file", "-e", `${word.split(":")[0]}^{commit}`])).ok;

async function namesBlob(git: Git, word: string): Promise<boolean> {
  const ends = word
    .replace(/^\^|\^[!@-]\d*$/g, "")
    .split(/\.{2,3}/)
    .filter(Boolean);
  return !(await allPass(ends, async (end) => !(await git.run(["cat-file", "-e", `${end}^{blob}`])).ok));
}

/** Asks git which files the same call would print, by both names where one was renamed. */
async function listShownFiles(git: Git, subcommand: string, read: ProgramArguments): Promise<string[] | undefined> {
  const looks = DISPLAY_OPTIONS.split(/\s+/).map((option) => option.replace(/=\??$/, ""));
  const choosing = read.options.filter(({ name }) => !looks.includes(name));
  // Short options that were run together cannot be passed on without those that change the looks.
  if (choosing.some(({ name, words }) => name !== "-0" && !words[0]?.startsWith(name))) return undefined;
  const { operands, beforeDashes } = read;
  const dashes = beforeDashes === Infinity ? [] : ["--", ...operands.slice(beforeDashes)];
  const listing = ["--name-status", "-z", "--format=", "--no-relative", ...choosing.flatMap(({ words }) => words)];
  const { ok, stdout } = await git.run([subcommand, ...listing, ...operands.slice(0, beforeDashes), ...dashes]);
  return ok ? stdout.split("\0").filter((field) => !/^\n*(?:[A-Z]{1,2}\d*)?$/.test(field)) : undefined;
}
