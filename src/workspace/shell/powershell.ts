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
    return texts[0] !== "git" && texts.some((text) => /[&|<>^%!*?\n]/.test(text)) ? undefined : formatNativeCall(texts);
  },
};

// The other readers of Bash are missing on Windows, or are different programs there, as find and sort are.
const PROGRAMS = ["rg", "svn", "java", "javac", "node", "python"];

const quote = (text: string) => `'${text.replace(/['‘-‛]/g, "$&$&")}'`;
const isSameName = (a: string, b: string) => a.toLowerCase() === b.toLowerCase();
const readCommandName = (step: ShellStep | undefined) => step?.words[0]?.text ?? "";
const findCmdlet = (step: ShellStep | undefined) =>
  CMDLETS.find(({ name, aliases }) => [name, ...aliases].some((known) => isSameName(known, readCommandName(step))));

/** Version 5.1 hands a program these words wrongly: it splits or drops them. */
const formatNativeCall = (words: readonly string[]) =>
  words.some((word) => /"|^$|^--%$|\s.*\\$/s.test(word)) ? undefined : `& ${words.map(quote).join(" ")}`;

async function prove(
  step: ShellStep,
  place: ShellContext,
  pipeline: readonly ShellStep[],
): Promise<ReadOnlyStep | undefined> {
  const args = step.words.slice(1);
  const texts = args.map(({ text }) => text);
  if (isSameName(readCommandName(step), "git")) {
    const call = await proveGit(texts, place);
    const source = call && formatNativeCall(call.words);
    return source ? { source, dependsOnFiles: call.momentary } : undefined;
  }
  if (PROGRAMS.includes(readCommandName(step))) {
    const words = await proveReader(readCommandName(step), texts, place);
    const source = words && formatNativeCall(words);
    return source ? { source } : undefined;
  }
  if (/^(?:cd|sl|set-location)$/i.test(readCommandName(step))) {
    const [folder, ...more] = texts.slice(/^-(?:literal)?path$/i.test(texts[0] ?? "") ? 1 : 0);
    const cwd = folder && !more.length ? await resolveProjectFolder(toForwardSlashes(folder), place) : undefined;
    return cwd === undefined ? undefined : { source: `Set-Location -LiteralPath ${quote(cwd)} -ErrorAction Stop`, cwd };
  }
  const cmdlet = findCmdlet(step);
  const bound = cmdlet && bindParameters(cmdlet, joinLists(args));
  if (!cmdlet || !bound) return undefined;
  // A cmdlet that takes paths also takes them from the pipeline. Only Select-String on lines of text is safe there.
  const fedText = findCmdlet(pipeline[0])?.name === "Get-Content" || isSameName(readCommandName(pipeline[0]), "git");
  const reshaped = pipeline.some(({ words }) => words.some(({ text }) => isSameName(text, "-ExpandProperty")));
  if (cmdlet.shows && pipeline.length && !(cmdlet.name === "Select-String" && fedText && !reshaped)) return undefined;
  // Properties lead from a file to its folder, its drive and beyond; and a filter may hold a path.
  if (/\.\.|[\\/:]/.test(bound.get("Filter")?.join() ?? "")) return undefined;
  if (!/^(?:|name|fullname|length|line|linenumber|path|count|lines)$/i.test(bound.get("ExpandProperty")?.join() ?? ""))
    return undefined;

  if (!/^(?:|silentlycontinue|continue|ignore|stop)$/i.test(bound.get("ErrorAction")?.join() ?? "")) return undefined;

  const paths = bound.get("Path");
  const momentary = paths?.some((path) => /[*?]/.test(path));
  if (paths && !(await bindPaths(cmdlet, paths.map(toForwardSlashes), bound, place))) return undefined;
  const parameters = [...bound].map(([name, values]) => `-${name} ${values.map(quote).join(",")}`);
  return { source: [cmdlet.name, ...parameters].join(" "), dependsOnFiles: momentary };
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
    if (switches.includes(name)) bound.set(name, []);
    else if (!next || isName(next)) return undefined;
    else {
      bound.set(name, splitValues(next));
      index++;
    }
  }
  for (const word of loose) {
    const name = positional.find((known) => !bound.has(known));
    if (!name) return undefined;
    bound.set(name, splitValues(word));
  }
  return [...bound.values()].flat().includes("") ? undefined : bound;
}

/** Replaces `Path` by literal, absolute paths, which no wildcard or provider can lead elsewhere. */
async function bindPaths({ name, shows }: Cmdlet, paths: string[], bound: Map<string, string[]>, place: ShellContext) {
  if (paths.some((path) => /^~|[[\]]|:/.test(path.replace(/^[a-z]:\//i, "")))) return false;
  const [only = ""] = paths;
  // With -Recurse, a wildcard in the last part applies in every folder below.
  const filters =
    name === "Get-ChildItem" && paths.length === 1 && /^[^*?]*[*?][^/]*$/.test(only) && !bound.has("Filter");
  if (filters) bound.set("Filter", [basename(only)]);
  const expanded = await Promise.all(
    (filters ? [dirname(only)] : paths).map((path) => (/[*?]/.test(path) ? expandGlob(path, place) : [path])),
  );
  if (!expanded.every((matches) => matches !== undefined)) return false;
  bound.delete("Path");
  bound.set(
    "LiteralPath",
    expanded.flat().map((path) => resolve(place.cwd, path)),
  );
  return allPass(expanded.flat(), (path) => (shows === "contents" ? mayRead : mayList)(path, place));
}
