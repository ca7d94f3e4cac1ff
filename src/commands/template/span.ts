// Passes a command's arguments to a template's shell command as environment variables, so that none is ever read as code.
import { isEscaped, PLACEHOLDER, type PlaceholderValues } from "./placeholders.ts";

export type Shell = "bash" | "powershell";

/** A template's shell command. The arguments are in `env`, and the command only names them. */
export interface ShellSpan {
  command: string;
  env: Record<string, string>;
  /** Its source, where it may read an argument as code. It then runs only if it is provably read-only. */
  evaluatingSource?: string;
}

/** Stores a value, and gives the name of its variable. */
type Bind = (value: string) => string;

/** Matches one of these names as a whole word of a command. */
const matchWord = (names: string) => new RegExp(String.raw`(?<![\w.$-])(?:${names})(?:\.exe)?(?![\w./-])`, "i");

/** Commands that read a value as code once the shell has filled it in. No quoting makes that safe. */
const EVALUATORS = [
  matchWord("eval|let|trap|source|declare|typeset|local|export|read|ssh|su|watch|parallel|iex|invoke-expression|cmd"),
  // An interpreter, unless a script's file comes first: `python -c $1`, but not `python run.py $1`.
  matchWord(
    String.raw`(?:(?:ba|da|z|k|fi)?sh|pwsh|powershell|node|deno|bun|py|python[\d.]*|perl|ruby|php|lua)(?! [\w./~-]*[\w/]\.\w)`,
  ),
  // Arithmetic, also in a subscript or an offset, and a variable's name: `$(($1 + 1))`, `${list[$1]}`, `printf -v $1`.
  /\(\(|\$\[|\$\{\w+(?:\[|:(?![-=+?]))|-(?:eq|ne|[gl][te]) [^\]]{0,200}\]\]|(?:printf|test|\[) -v\b/,
  // A placeholder in a script of sed's or awk's: `sed "s/a/$1/"`.
  /\b(?:[gm]?awk|sed)(?: -\S+){0,9} (?:'[^']*|"[^"]*|[^\s'"]{0,200})(?<!\\)\$(?:[1-9]|ARGUMENTS)/,
  // The argument is the program: `sudo $1`.
  /(?:^|[;&|(`]) ?(?:(?:then|do|else|env|sudo|xargs|exec|time|nice|nohup|command) )?["']?\$(?:[1-9]|ARGUMENTS)/,
];

/** A value of these characters can do no harm even as code. */
const PLAIN_VALUE = /^[\p{L}\p{N}_./:@=+,-]*$/u;

export function bindSpan(source: string, values: PlaceholderValues, shell: Shell): ShellSpan {
  const names = new Map<string, string>();
  const bind: Bind = (value) => {
    const name = names.get(value) ?? `KCODE_ARG_${names.size + 1}`;
    names.set(value, name);
    return name;
  };
  const bindForShell = shell === "bash" ? bindForBash : bindForPowerShell;
  const command = bindForShell(source, values, bind);
  const env = Object.fromEntries(Array.from(names, ([value, name]) => [name, value]));

  const areValuesPlain = [...names.keys()].every((value) => PLAIN_VALUE.test(value));
  if (areValuesPlain || !mayEvaluate(source)) return { command, env };
  return { command, env, evaluatingSource: source };
}

function mayEvaluate(source: string): boolean {
  const line = source.replaceAll("\\\n", " ").replaceAll("\n", ";").replace(/\s+/g, " ");
  return EVALUATORS.some((pattern) => pattern.test(line));
}

/** A placeholder, an escaped character, or a mark that opens or closes a quotation or a subshell. */
const BASH_TOKEN = new RegExp(String.raw`${PLACEHOLDER.source}|\\[\\"'()]|\$'|\$\(|['"()]`, "g");

/** Follows the quotes, since a variable is written differently in each kind. */
function bindForBash(source: string, values: PlaceholderValues, bind: Bind): string {
  const openMarks: string[] = [];
  return source.replace(BASH_TOKEN, (token) => {
    const isPlaceholder = /\w/.test(token);
    if (!isPlaceholder) {
      trackBashMark(openMarks, token);
      return token;
    }
    if (isEscaped(token)) return token.slice(1);

    const { text, words } = values(token);
    const innermost = openMarks.at(-1);
    if (innermost === '"') return `\${${bind(text)}}`;
    // Single quotes expand nothing, so they are closed before the variable and opened again after it.
    if (innermost?.endsWith("'")) return `'"\${${bind(text)}}"${innermost}`;
    return words.map((word) => `"\${${bind(word)}}"`).join(" ");
  });
}

/** Keeps `openMarks` as the stack of the quotations and brackets that are open after `mark`. */
function trackBashMark(openMarks: string[], mark: string): void {
  const innermost = openMarks.at(-1);
  if (innermost === "'") {
    // Within '…', a backslash escapes nothing.
    if (mark.endsWith("'")) openMarks.pop();
  } else if (innermost === "$'") {
    if (mark.endsWith("'") && mark !== "\\'") openMarks.pop();
  } else if (innermost === '"') {
    if (mark === '"') openMarks.pop();
    if (mark === "$(") openMarks.push(mark);
  } else if (mark === ")") {
    openMarks.pop();
  } else if (!mark.startsWith("\\")) {
    openMarks.push(mark);
  }
}

/** A string in single quotes, a string in double quotes, or a bare word. */
const POWERSHELL_TOKEN = /'(?:[^']|'')*'|"(?:[^"]|"")*"|[^\s'"|;&(){},<>]+/g;

/** What must be rewritten when a string in single quotes becomes one in double quotes. */
const SPECIAL_IN_DOUBLE_QUOTES = new RegExp(`${PLACEHOLDER.source}|''|["$“”]`, "g");

/** PowerShell does not join adjacent strings, so a word with a placeholder becomes one double-quoted string. */
function bindForPowerShell(source: string, values: PlaceholderValues, bind: Bind): string {
  const toVariable = (value: string) => `\${env:${bind(value)}}`;

  function rewriteInDoubleQuotes(part: string): string {
    if (part === "''") return "'";
    if (part.length === 1) return `\`${part}`;
    return isEscaped(part) ? `\`${part.slice(1)}` : toVariable(values(part).text);
  }

  return source.replace(POWERSHELL_TOKEN, (token) => {
    const placeholders = token.match(PLACEHOLDER) ?? [];
    if (placeholders.every(isEscaped)) return token.replace(PLACEHOLDER, (escaped) => escaped.slice(1));
    if (placeholders[0] === token) return Array.from(values(token).words, (word) => `"${toVariable(word)}"`).join(" ");

    const unquoted = /^['"]/.test(token) ? token.slice(1, -1) : token;
    const special = token.startsWith("'") ? SPECIAL_IN_DOUBLE_QUOTES : PLACEHOLDER;
    return `"${unquoted.replace(special, rewriteInDoubleQuotes)}"`;
  });
}
