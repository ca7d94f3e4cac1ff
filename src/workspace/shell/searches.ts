// grep and rg. An rg through a folder is proved by listing the files that it would open; `grep -r` always asks.

import { resolve } from "node:path";
import { Failure } from "../../core/failure.ts";
import { isInside, isSecretsFile, toProjectPath } from "../../core/paths.ts";
import { isWithheldByRule } from "../../core/setup/withheld.ts";
import { isPrivate } from "../locate.ts";
import { ripgrep } from "../ripgrep.ts";
import { hasOption, type ProgramArguments, readArguments } from "./options.ts";
import { allPass, mayRead, resolveProjectFolder } from "./reach.ts";
import type { ShellContext } from "./step.ts";

const SHARED = `-F -P -i -v -w -x -c -l -n -H -o -q -s -a -I -b -e= -m= -A= -B= -C= --ignore-case --count --line-number
  --invert-match --fixed-strings --only-matching --files-with-matches --word-regexp --max-count= --context=`;
const GREP = `${SHARED} -E -G -L -h -0 --extended-regexp --color=?`;
const RG_FILES = "-g= --glob= --iglob= -t= --type= -T= --type-not= --hidden --no-ignore --max-depth=";
const RG = `${SHARED} ${RG_FILES} -S -N --smart-case --no-heading --color= --files`;

/** Subversion keeps a plain copy of each file, under another name. */
const SUBVERSION_COPY = /(?:^|[\\/])\.svn[\\/]/;

/** Nothing but its arguments may change what ripgrep does. */
export const RG_ALONE = ["--no-config", "--no-ignore-global"];

export async function isReadOnlyGrep(args: readonly string[], context: ShellContext): Promise<boolean> {
  const read = readArguments(args, GREP);
  return (
    read !== undefined && allPass([...read.lateValues, ...listSearchedPaths(read)], (path) => mayRead(path, context))
  );
}

export async function isReadOnlyRg(args: readonly string[], context: ShellContext, piped = false): Promise<boolean> {
  const read = readArguments(args, RG);
  if (!read) return false;

  const listsNames = hasOption(read, "--files");
  const paths = listsNames ? read.operands : listSearchedPaths(read);
  if (piped && !listsNames && paths.length === 0) return true;

  const choosing = read.options.filter(({ name }) => RG_FILES.split(/=? |=$/).includes(name));
  // Short options that were run together cannot be passed on without the others.
  if (choosing.some(({ name, words }) => !words[0]?.startsWith(name))) return false;
  const filters = choosing.flatMap(({ words }) => words);
  return maySearch(paths, filters, context);
}

const listSearchedPaths = (read: ProgramArguments) => read.operands.slice(hasOption(read, "-e") ? 0 : 1);

const maySearch = (paths: string[], filters: string[], context: ShellContext) =>
  allPass(
    paths.length ? paths : ["."],
    async (path) => (await mayRead(path, context)) || mayGoThrough(path, filters, context),
  );

async function mayGoThrough(folder: string, filters: string[], context: ShellContext): Promise<boolean> {
  const { project, cwd, signal, reshaped } = context;
  if (reshaped || (await resolveProjectFolder(folder, context)) !== resolve(cwd, folder)) return false;
  const listed = await ripgrep(
    ["--no-ignore-global", "--files", "--null", ...filters, "--", folder],
    cwd,
    signal,
  ).catch((error) => {
    if (!(error instanceof Failure)) throw error;
  });
  const files = listed?.toString().split("\0").slice(0, -1);

  const from = toProjectPath(project.dir, cwd);
  const searched = resolve(cwd, folder);
  const nearHome = isInside(searched, project.home) || isInside(project.home, searched);
  const isWithheld = (file: string) =>
    isSecretsFile(`${from}/${file}`) ||
    isWithheldByRule(project, `${cwd}/${file}`) ||
    SUBVERSION_COPY.test(`${from}/${file}`) ||
    (nearHome && isPrivate(project, resolve(cwd, file)));
  return files !== undefined && !files.some(isWithheld);
}
