// Finds the permission rules that restrict a command line: those about commands, and those about the files it names.

import { existsSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { expandHome, isInside } from "../../core/paths.ts";
import type { Project } from "../../core/project.ts";
import { findRulesInForce } from "../../core/setup/in-force.ts";
import {
  EXTERNAL_DIRECTORY,
  findFixedPart,
  isRestriction,
  type PermissionRule,
  type PermissionRules,
  pickStrictest,
} from "../../core/setup/rules.ts";
import type { Caller } from "../../core/tool.ts";
import { listDeniedPaths } from "../../workspace/denied-paths.ts";
import { isForeignShare, shellKind } from "../../workspace/platform.ts";
import { isReadOnlyCommand } from "../../workspace/shell/judge.ts";
import { expandGlob } from "../../workspace/shell/reach.ts";
import { type Survey, surveyCommand, toProgramName } from "../../workspace/shell/survey.ts";
import { judgePath } from "./paths.ts";

// Each of these is tested on a command's words, with the program's bare name first.
const OPENS_NO_FILE = /^(?:echo|printf|test|write-host|write-output|test-path|git check-ignore)(?: |$)/;
const CHANGES_FOLDER = /^(?:cd|pushd|set-location|sl) /;
/** It changes every file that it names, as `rm a b` and `sed -i s/x/y/ a` do. */
const WRITES_EACH =
  /^(?:rm|rmdir|unlink|mv|touch|tee|mkdir|truncate|chmod|chown|(?:sed|perl) (?:.* )?-(?:\w*i|-in-place)\S*|git (?:rm|mv)|del|(?:set|add|clear)-content|out-file|(?:new|remove|move|rename)-item) /;
/** It changes only the last file that it names, as `cp a b` does. */
const WRITES_LAST = /^(?:cp|ln|install|rsync|copy|copy-item) /;
/** It reads every file below a folder, by default the current one, as `grep -r` and `rg` do. */
const SEARCHES_FOLDERS =
  /^(?:[ef]?grep (?:.* )?-(?:[a-zA-Z]*[rR]|-recursive)|(?:rg|ag|ack|git grep) |findstr (?:.* )?\/[sS])/;
const COPIES_FOLDERS = /^(?:tar|zip|7z|cp|mv|rsync|scp|diff|xcopy|robocopy|copy-item|compress-archive) /;

/** The strictest rule that denies the line or asks about it. What the user typed is held only to the rules on reading. */
export async function findCommandLimit(
  project: Project,
  line: string,
  caller: Caller,
): Promise<PermissionRule | undefined> {
  const rules = findRulesInForce(project);
  if (!rules || !["bash", "read", "edit", EXTERNAL_DIRECTORY].some((tool) => rules.listRestrictions(tool).length > 0))
    return undefined;

  const survey = await surveyLine(project, line, caller);
  const forFiles = await judgeFiles(project, line, survey, caller);
  const forCommands = caller.origin === "user" ? [] : judgeCommands(rules, line, survey);
  return pickStrictest([...forFiles, ...forCommands].filter((rule) => rule && isRestriction(rule)));
}

function judgeCommands(rules: PermissionRules, line: string, { commands, inner }: Survey) {
  const found = commands.map((words) => rules.decide("bash", words.join(" ")));

  // Other spellings and inner commands are held only to rules that name them, and not to a rule for all other commands.
  const all = [...commands, ...inner];
  const forSpellings = all.flatMap(spellCommand).map((command) => rules.decide("bash", command));
  found.push(...forSpellings.filter((rule) => rule?.covers));

  // Nobody can tell which program `$tool` or `$(which x)` is, so any restriction on commands means asking.
  const hasUnknownProgram = commands.some(([program = ""]) => /^(?:\$\{?\w+\}?$|\$\(|`)/.test(program));
  const [anyRestriction] = rules.listRestrictions("bash");
  if (hasUnknownProgram && anyRestriction) found.push({ ...anyRestriction, action: "ask" });

  // A rule may be about a whole pipeline, as `curl * | sh` is.
  const forLine = rules.decide("bash", line.trim());
  if (/[|;&<>]/.test(forLine?.text ?? "") || all.length === 0) found.push(forLine);
  return found;
}

/** Surveys a line and fills in the variables that are known, since a template's arguments reach a command as those. */
export async function surveyLine(project: Project, line: string, { env = {} }: Caller): Promise<Survey> {
  const { commands, inner, inputs, outputs } = await surveyCommand(line, shellKind(project));
  const known: Record<string, string | undefined> = { PWD: project.dir, HOME: expandHome("~"), ...env };
  const fill = (words: string[]) =>
    words.map((word) =>
      word.replace(/\$\{?(?:env:)?(\w+)\}?/g, (whole, name) => (Object.hasOwn(known, name) && known[name]) || whole),
    );
  return { commands: commands.map(fill), inner: inner.map(fill), inputs: fill(inputs), outputs: fill(outputs) };
}

/** A command as it was written, and in its plain form: `/usr/bin/git -C app push` is also `git push`. */
export function spellCommand(words: string[]): [written: string, plain: string] {
  const program = toProgramName(words[0]);
  const args = words.slice(1);
  while (program === "git" && args[0]?.startsWith("-")) args.splice(0, /^-[cC]$/.test(args[0]) ? 2 : 1);
  return [words.join(" "), [program, ...args].join(" ")];
}

/** The words of a line that may name files. The `…Whole` lists may name folders, and then stand for all that is in them. */
function listNamedFiles(project: Project, survey: Survey) {
  const folders = [project.dir];
  const read = [...survey.inputs];
  const written = [...survey.outputs];
  const readWhole: string[] = [];
  const writtenWhole: string[] = [];

  for (const words of [...survey.commands, ...survey.inner]) {
    const [, plain] = spellCommand(words);
    if (OPENS_NO_FILE.test(plain)) continue;
    const operands = words.slice(1).filter((word) => !word.startsWith("-"));

    if (CHANGES_FOLDER.test(plain)) {
      folders.push(resolve(folders.at(-1) ?? "", expandHome(operands[0] ?? "")));
    } else {
      // A path may be part of a word: `--file=a.txt`, `HEAD:a.txt`, `open('a.txt')`.
      read.push(...words.slice(1).flatMap((word) => [word, ...word.split(/['"=:@(),]/)]));
    }

    if (WRITES_EACH.test(plain)) writtenWhole.push(...operands);
    if (WRITES_LAST.test(plain)) written.push(...operands.slice(-1));
    if (COPIES_FOLDERS.test(plain)) readWhole.push(...(plain.startsWith("tar") ? operands : operands.slice(0, -1)));
    if (SEARCHES_FOLDERS.test(plain)) {
      // The first operand is the pattern.
      const isPath = (word: string) => folders.some((folder) => exists(project, resolve(folder, word)));
      const named = operands.slice(1).filter(isPath);
      readWhole.push(...(named.length > 0 ? named : ["."]));
    }
  }
  return { folders, read, written, readWhole, writtenWhole };
}

async function judgeFiles(project: Project, line: string, survey: Survey, caller: Caller) {
  const { folders, read, written, readWhole, writtenWhole } = listNamedFiles(project, survey);
  const find = (words: string[]) => findPaths(project, words, folders, caller.signal);
  const limits: (PermissionRule | undefined)[] = [];

  for (const path of await find(read)) {
    if (exists(project, path)) limits.push(await judgePath(project, "read", path));
  }
  // A search that is proved to be read-only has been shown to open no such file.
  if (readWhole.length > 0 && !(await isReadOnlyCommand(project, line, caller))) {
    limits.push(findDenialBelow(project, "read", await find(readWhole)));
  }
  if (caller.origin === "user") return limits;

  for (const path of await find([...written, ...writtenWhole])) limits.push(await judgePath(project, "edit", path));
  if (writtenWhole.length > 0) limits.push(findDenialBelow(project, "edit", await find(writtenWhole)));
  return limits;
}

const exists = ({ dir }: Project, path: string) => !isForeignShare(dir, path) && existsSync(path);

/** The absolute paths that the words could stand for, from any folder that the line changes to. */
async function findPaths(project: Project, words: string[], folders: string[], signal: AbortSignal) {
  const paths = new Set<string>();
  const couldBePath = (word: string) => /^[^\n\0]{1,240}$/.test(word) && !/^(?:\/dev\/|\$null$|nul$)/i.test(word);
  for (const cwd of folders) {
    for (const word of [...new Set(words)].filter(couldBePath).map(expandHome)) {
      const context = { project, cwd, signal, isFree: async () => true };
      const matches = /[*?]/.test(word) ? await expandGlob(word, context) : [word];
      for (const match of matches ?? [findFixedPart(word)]) paths.add(resolve(cwd, match));
    }
  }
  // A word that runs through a file, or that has a name too long for one, is no path.
  return [...paths].filter((path) => canBeLookedUp(project, path));
}

function canBeLookedUp({ dir }: Project, path: string): boolean {
  try {
    if (!isForeignShare(dir, path)) statSync(path, { throwIfNoEntry: false });
    return true;
  } catch {
    return false;
  }
}

function findDenialBelow(project: Project, tool: "read" | "edit", folders: string[]): PermissionRule | undefined {
  const path = listDeniedPaths(project, tool).find((denied) => folders.some((folder) => isInside(folder, denied)));
  const rules = findRulesInForce(project);
  return path ? pickStrictest([rules?.decide(tool, path), rules?.decide(tool, join(path, "*"))]) : undefined;
}
