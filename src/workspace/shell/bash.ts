import { parseBash } from "./bash-syntax.ts";
import { proveGit } from "./git-reads.ts";
import { quoteForBash } from "./here-documents.ts";
import { expandGlob, mayRead, resolveProjectFolder } from "./reach.ts";
import { proveReader, READERS } from "./readers.ts";
import type { ReadOnlyStep, ShellContext, ShellDialect, ShellStep, Word } from "./step.ts";

const BUILTINS = ["echo", "pwd", "true", "false"];

export const bashDialect: ShellDialect = {
  parse: parseBash,
  prove,
  // In `-Dtest=*Test` the star is meant for the program.
  call: (words) =>
    words.some((word) => isGlob(word) && !/^-[\w.-]+=/.test(word.text))
      ? undefined
      : quoteWords(words.map(({ text }) => text)),
};

const isGlob = ({ text, bare }: Word) => bare && /[*?]/.test(text);
const quoteWords = (words: readonly string[]) => words.map(quoteForBash).join(" ");

async function prove(
  { words, input, redirects }: ShellStep,
  place: ShellContext,
  pipeline: readonly ShellStep[],
): Promise<ReadOnlyStep | undefined> {
  const name = words[0]?.text ?? "";
  if (!(["cd", "git", "command", ...BUILTINS].includes(name) || READERS.has(name))) return undefined;
  // Bash itself opens a connection for some names below /dev, which is outside the project.
  if (input !== undefined && (name === "cd" || !(await mayRead(input, place)))) return undefined;
  // Globs are expanded first, since a file's name may look like an option.
  const expanded = await Promise.all(
    words.slice(1).map((word) => (isGlob(word) ? expandGlob(word.text, place) : [word.text])),
  );
  if (!expanded.every((matches) => matches !== undefined)) return undefined;
  const args = expanded.flat();

  if (name === "cd") {
    const cwd = args.length === 1 ? await resolveProjectFolder(args[0] ?? "", place) : undefined;
    return cwd === undefined ? undefined : { source: `{ cd ${quoteWords([cwd])} || exit; }`, cwd };
  }
  const piped = pipeline.length > 0 && !redirects.some((redirect) => redirect.startsWith("<"));
  const call = name === "git" ? await proveGit(args, place) : await proveProgram(name, args, place, piped);
  const source = call && quoteWords(call.words) + (input === undefined ? "" : ` < ${quoteWords([input])}`);
  return source ? { source, dependsOnFiles: call.momentary || words.some(isGlob) } : undefined;
}

async function proveProgram(name: string, args: string[], place: ShellContext, piped: boolean) {
  const builtIn = BUILTINS.includes(name) || (name === "command" && /^-v(?: [\w.+-]+)+$/.test(args.join(" ")));
  const words = builtIn ? [name, ...args] : await proveReader(name, args, place, piped);
  return words && { words, momentary: false };
}
