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
  call(words) {
    // Quoting would switch a glob off. That is right only in an option such as `-Dtest=*Test`, which is for the program.
    const needsExpansion = words.some((word) => isGlob(word) && !/^-[\w.-]+=/.test(word.text));
    return needsExpansion ? undefined : quoteWords(words.map(({ text }) => text));
  },
};

const isGlob = ({ text, bare }: Word) => bare && /[*?]/.test(text);
const quoteWords = (words: readonly string[]) => words.map(quoteForBash).join(" ");

async function prove(
  { words, input, redirects }: ShellStep,
  context: ShellContext,
  pipeline: readonly ShellStep[],
): Promise<ReadOnlyStep | undefined> {
  const name = words[0]?.text ?? "";
  const isKnown = ["cd", "git", "command", ...BUILTINS].includes(name) || READERS.has(name);
  if (!isKnown) return undefined;
  // Bash itself opens a connection for some names below /dev, which is outside the project.
  if (input !== undefined && (name === "cd" || !(await mayRead(input, context)))) return undefined;

  // Globs are expanded first, since a file's name may look like an option.
  const expanded = await Promise.all(
    words.slice(1).map((word) => (isGlob(word) ? expandGlob(word.text, context) : [word.text])),
  );
  if (!expanded.every((matches) => matches !== undefined)) return undefined;
  const args = expanded.flat();

  if (name === "cd") {
    const cwd = args.length === 1 ? await resolveProjectFolder(args[0] ?? "", context) : undefined;
    return cwd === undefined ? undefined : { source: `{ cd ${quoteWords([cwd])} || exit; }`, cwd };
  }

  const piped = pipeline.length > 0 && !redirects.some((redirect) => redirect.startsWith("<"));
  const call = name === "git" ? await proveGit(args, context) : await proveProgram(name, args, context, piped);
  if (!call) return undefined;

  const redirect = input === undefined ? "" : ` < ${quoteForBash(input)}`;
  return { source: quoteWords(call.words) + redirect, dependsOnFiles: call.dependsOnFiles || words.some(isGlob) };
}

async function proveProgram(name: string, args: string[], context: ShellContext, piped: boolean) {
  const builtIn = BUILTINS.includes(name) || (name === "command" && /^-v(?: [\w.+-]+)+$/.test(args.join(" ")));
  const words = builtIn ? [name, ...args] : await proveReader(name, args, context, piped);
  return words && { words, dependsOnFiles: false };
}
