// Everything that a command line may run or name. Unlike `judgeCommand` it takes any line, and so it can prove nothing:
// it serves to find what is denied, never to allow.
import type { ShellKind } from "../platform.ts";

export interface Survey {
  /** The words of each command, those in substitutions and loops included. */
  commands: string[][];
  /** What those may run in turn, as `sudo`, `xargs` and `bash -c` do. */
  inner: string[][];
  /** Files that are redirected from, and values that variables are given. */
  inputs: string[];
  /** Files that are redirected to. */
  outputs: string[];
}

/** These programs run a command that is among their arguments: `sudo rm a`. */
const WRAPPER =
  /^(?:sudo|doas|env|time|timeout|nice|ionice|nohup|stdbuf|command|builtin|exec|xargs|watch|setsid|flock|find|npx|bunx|wsl)$/;
/** These programs run a whole line that is one of their arguments: `bash -c "rm a"`. */
const SHELL = /^(?:(?:ba|da|z|k)?sh|eval|su|pwsh|powershell|cmd|iex|invoke-expression)$/;
const MAX_DEPTH = 4;
const MAX_WRAPPER_WORDS = 20;

/** `git` for `/usr/bin/git` and for `Git.exe`. */
export const toProgramName = (word = ""): string => word.replace(/^.*[\\/]|\.(?:exe|cmd|bat)$/gi, "").toLowerCase();

export async function surveyCommand(line: string, shell: ShellKind, depth = 0): Promise<Survey> {
  const survey = shell === "bash" ? await surveyBash(line) : surveyPowerShell(line);
  survey.inner = survey.commands.flatMap(unwrap);
  if (depth >= MAX_DEPTH) return survey;

  for (const [program, ...args] of [...survey.commands, ...survey.inner]) {
    if (!SHELL.test(toProgramName(program))) continue;
    // The line begins after the shell's own options, such as `-c` or cmd's `/c`.
    const start = args.findIndex((word) => !/^(?:-|\/[a-z]$)/i.test(word));
    const nested = await surveyCommand(start < 0 ? "" : args.slice(start).join(" "), shell, depth + 1);
    for (const part of ["inputs", "outputs"] as const) survey[part].push(...nested[part]);
    survey.inner.push(...nested.commands, ...nested.inner);
  }
  return survey;
}

/** Which word starts the inner command depends on each wrapper's options, so any of them may. */
function unwrap(words: string[]): string[][] {
  if (!WRAPPER.test(toProgramName(words[0]))) return [];
  return words
    .slice(0, MAX_WRAPPER_WORDS)
    .flatMap((word, at) => (at === 0 || word.startsWith("-") ? [] : [words.slice(at)]));
}

async function surveyBash(line: string): Promise<Survey> {
  const root = (await import("../syntax.ts")).parseSyntax("bash", line);
  const findAll = (kind: string) => root.findAll({ rule: { kind } });
  const unquote = (word: string) =>
    word.replace(/\$?'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)/gs, (_, single, double, escaped) => {
      return single ?? double?.replace(/\\(["\\$`])/g, "$1") ?? escaped;
    });

  const commands = findAll("command").map((command) =>
    command
      .children()
      .filter((child) => !/^variable_assignment$|_redirect$/.test(String(child.kind())))
      .map((child) => unquote(child.text())),
  );
  const values = [...findAll("variable_assignment"), ...findAll("for_statement")].flatMap((node) =>
    node.fieldChildren("value").map((value) => unquote(value.text())),
  );

  const survey: Survey = { commands, inner: [], inputs: values, outputs: [] };
  for (const redirect of findAll("file_redirect")) {
    const target = redirect.field("destination");
    if (!target || target.kind() === "number") continue;
    survey[/^\d*</.test(redirect.text()) ? "inputs" : "outputs"].push(unquote(target.text()));
  }
  return survey;
}

const POWERSHELL_TOKEN = /'(?<single>(?:[^']|'')*)'|"(?<double>[^"]*)"|(?<mark>[;|&\n(){}]|>>?)|[^\s;|&(){}>'",]+/g;

function surveyPowerShell(line: string): Survey {
  const commands: string[][] = [[]];
  const survey: Survey = { commands: [], inner: [], inputs: [], outputs: [] };
  let isRedirected = false;
  for (const { 0: token, groups: { single, double, mark } = {} } of line.matchAll(POWERSHELL_TOKEN)) {
    const word = single ?? double ?? token;
    // What follows `$name =` is a command of its own.
    const startsCommand = (mark && !mark.startsWith(">")) || token === "=";
    const words = isRedirected ? survey.outputs : commands.at(-1);
    if (startsCommand) commands.push([]);
    else if (!mark) words?.push(word);

    if (double?.includes("$(")) survey.commands.push(...surveyPowerShell(double).commands);
    isRedirected = mark?.startsWith(">") ?? false;
  }

  // A lone word is a value or a variable, as in `[IO.File]::ReadAllText('a.txt')`.
  survey.inputs = commands.filter((words) => words.length === 1).flat();
  survey.commands.push(...commands.filter((words) => words.length > 0 && !/^\$[\w:]*(?:\.\w+)*$/.test(words[0] ?? "")));
  return survey;
}
