import { basename, dirname, resolve } from "node:path";
import { CMDLETS, type Cmdlet } from "./cmdlets.ts";
import { proveGit } from "./git-reads.ts";
import { parsePowerShell } from "./powershell-syntax.ts";
import { allPass, expandGlob, mayList, mayRead, resolveProjectFolder } from "./reach.ts";
import { proveReader } from "./readers.ts";
import type { ReadOnlyStep, ShellContext, ShellDialect, ShellStep, Word } from "./step.ts";

export const powerShellDialect: ShellDialect = {
  parse: parsePowerShell,
  prove,
  call(words) {
    const texts = words.map(({ text }) => text);
    // Any program but git may be a batch file, whose arguments cmd.exe reads again.
    const couldBeMisread = texts[0] !== "git" && texts.some((text) => /[&|<>^%!*?\n]/.test(text));
    return couldBeMisread ? undefined : formatNativeCall(texts);
  },
};

// The other readers of Bash are missing on Windows, or are different programs there, as find and sort are.
const PROGRAMS = ["rg", "svn", "java", "javac", "node", "python"];

const quote = (text: string) => `'${text.replace(/['‘-‛]/g, "$&$&")}'`;
const isSameName = (a: string, b: string) => a.toLowerCase() === b.toLowerCase();
const readCommandName = (step: ShellStep | undefined) => step?.words[0]?.text ?? "";
const findCmdlet = (step: ShellStep | undefined) =>
  CMDLETS.find(({ name, aliases }) => [name, ...aliases].some((known) => isSameName(known, readCommandName(step))));

/** Version 5.1 splits or drops these words: one with a double quote, an empty one, `--%`, and `a b\`. */
const GARBLED_BY_VERSION_5 = /"|^$|^--%$|\s.*\\$/s;

const formatNativeCall = (words: readonly string[]) =>
  words.some((word) => GARBLED_BY_VERSION_5.test(word)) ? undefined : `& ${words.map(quote).join(" ")}`;

async function prove(
  step: ShellStep,
  context: ShellContext,
  pipeline: readonly ShellStep[],
): Promise<ReadOnlyStep | undefined> {
  const name = readCommandName(step);
  const args = step.words.slice(1).map(({ text }) => text);

  if (isSameName(name, "git")) {
    const call = await proveGit(args, context);
    const source = call && formatNativeCall(call.words);
    return source ? { source, dependsOnFiles: call.dependsOnFiles } : undefined;
  }
  if (PROGRAMS.includes(name)) {
    const words = await proveReader(name, args, context);
    const source = words && formatNativeCall(words);
    return source ? { source } : undefined;
  }
  if (/^(?:cd|sl|set-location)$/i.test(name)) return proveSetLocation(args, context);
  return proveCmdlet(step, context, pipeline);
}

async function proveSetLocation(args: string[], context: ShellContext): Promise<ReadOnlyStep | undefined> {
  const [folder, ...more] = /^-(?:literal)?path$/i.test(args[0] ?? "") ? args.slice(1) : args;
  if (!folder || more.length > 0) return undefined;
  const cwd = await resolveProjectFolder(toForwardSlashes(folder), context);
  return cwd === undefined ? undefined : { source: `Set-Location -LiteralPath ${quote(cwd)} -ErrorAction Stop`, cwd };
}

async function proveCmdlet(
  step: ShellStep,
  context: ShellContext,
  pipeline: readonly ShellStep[],
): Promise<ReadOnlyStep | undefined> {
  const cmdlet = findCmdlet(step);
  const bound = cmdlet && bindParameters(cmdlet, joinLists(step.words.slice(1)));
  if (!cmdlet || !bound || !hasSafeInput(cmdlet, pipeline) || !hasSafeValues(bound)) return undefined;

  const paths = bound.get("Path");
  const dependsOnFiles = paths?.some((path) => /[*?]/.test(path));
  if (paths && !(await bindPaths(cmdlet, paths.map(toForwardSlashes), bound, context))) return undefined;

  const parameters = [...bound].map(([name, values]) => `-${name} ${values.map(quote).join(",")}`);
  return { source: [cmdlet.name, ...parameters].join(" "), dependsOnFiles };
}

/** A cmdlet that takes paths also takes them from the pipeline. Only Select-String on lines of text is safe there. */
function hasSafeInput(cmdlet: Cmdlet, pipeline: readonly ShellStep[]): boolean {
  if (!cmdlet.shows || pipeline.length === 0) return true;
  const startsWithText =
    findCmdlet(pipeline[0])?.name === "Get-Content" || isSameName(readCommandName(pipeline[0]), "git");
  const expandsProperty = pipeline.some(({ words }) => words.some(({ text }) => isSameName(text, "-ExpandProperty")));
  return cmdlet.name === "Select-String" && startsWithText && !expandsProperty;
}

/** Other properties lead from a file to its folder, its drive and beyond. */
const SAFE_PROPERTY = /^(?:|name|fullname|length|line|linenumber|path|count|lines)$/i;
const SAFE_ERROR_ACTION = /^(?:|silentlycontinue|continue|ignore|stop)$/i;

function hasSafeValues(bound: Map<string, string[]>): boolean {
  const readValue = (name: string) => bound.get(name)?.join() ?? "";
  const filterHoldsPath = /\.\.|[\\/:]/.test(readValue("Filter"));
  return (
    !filterHoldsPath &&
    SAFE_PROPERTY.test(readValue("ExpandProperty")) &&
    SAFE_ERROR_ACTION.test(readValue("ErrorAction"))
  );
}

const toForwardSlashes = (path: string) => path.replaceAll("\\", "/");

/** `Name, Length` is one list. */
function joinLists(args: readonly Word[]): Word[] {
  const joined: Word[] = [];
  for (const word of args) {
    const last = joined.at(-1);
    if (word.bare && last?.bare && last.text.endsWith(",")) last.text += word.text;
    else joined.push({ ...word });
  }
  return joined;
}

/** Each parameter by its full name. A switch has no values. */
function bindParameters({ switches = [], valued = [], positional = [] }: Cmdlet, args: readonly Word[]) {
  const bound = new Map<string, string[]>();
  const loose: Word[] = [];
  const splitValues = ({ text, bare }: Word) => (bare ? text.split(",") : [text]);
  const isName = (word: Word) => word.bare && word.text.startsWith("-");
  for (let index = 0; index < args.length; index++) {
    const [word, next] = args.slice(index, index + 2);
    if (!word) break;
    if (!isName(word)) {
      loose.push(word);
      continue;
    }

    const given = word.text
      .slice(1)
      .replace(/^LiteralPath$/i, "Path")
      .replace(/^r$/i, "Recurse");
    const name = [...switches, ...valued, ...positional, "ErrorAction"].find((known) => isSameName(known, given));
    if (!name || bound.has(name)) return undefined;
    if (switches.includes(name)) {
      bound.set(name, []);
      continue;
    }

    if (!next || isName(next)) return undefined;
    bound.set(name, splitValues(next));
    index++;
  }

  for (const word of loose) {
    const name = positional.find((known) => !bound.has(known));
    if (!name) return undefined;
    bound.set(name, splitValues(word));
  }
  return [...bound.values()].flat().includes("") ? undefined : bound;
}

/** Replaces `Path` by literal, absolute paths, which no wildcard or provider can lead elsewhere. */
async function bindPaths(
  { name, shows }: Cmdlet,
  paths: string[],
  bound: Map<string, string[]>,
  context: ShellContext,
) {
  // `~`, brackets and a provider such as `env:` all lead elsewhere. A drive letter is fine.
  if (paths.some((path) => /^~|[[\]]|:/.test(path.replace(/^[a-z]:\//i, "")))) return false;

  // With -Recurse, a wildcard in the last part applies in every folder below. So `src/*.cs` is `src` with a filter.
  const [only = ""] = paths;
  const endsInWildcard = paths.length === 1 && /^[^*?]*[*?][^/]*$/.test(only);
  const filters = name === "Get-ChildItem" && endsInWildcard && !bound.has("Filter");
  if (filters) bound.set("Filter", [basename(only)]);
  const expanded = await Promise.all(
    (filters ? [dirname(only)] : paths).map((path) => (/[*?]/.test(path) ? expandGlob(path, context) : [path])),
  );
  if (!expanded.every((matches) => matches !== undefined)) return false;

  const files = expanded.flat();
  const literalPaths = files.map((path) => resolve(context.cwd, path));
  bound.delete("Path");
  bound.set("LiteralPath", literalPaths);
  const mayShow = shows === "contents" ? mayRead : mayList;
  return allPass(files, (path) => mayShow(path, context));
}
