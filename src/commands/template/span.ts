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

const word = (names: string) => new RegExp(String.raw`(?<![\w.$-])(?:${names})(?:\.exe)?(?![\w./-])`, "i");
// Commands that read a value as code once the shell has filled it in. No quoting makes that safe.
const EVALUATORS = [
  word("eval|let|trap|source|declare|typeset|local|export|read|ssh|su|watch|parallel|iex|invoke-expression|cmd"),
  // An interpreter, unless a script's file comes first.
  word(
    String.raw`(?:(?:ba|da|z|k|fi)?sh|pwsh|powershell|node|deno|bun|py|python[\d.]*|perl|ruby|php|lua)(?! [\w./~-]*[\w/]\.\w)`,
  ),
  // Arithmetic, also in a subscript or an offset; a variable's name; a placeholder in a script of sed's or awk's.
  /\(\(|\$\[|\$\{\w+(?:\[|:(?![-=+?]))|-(?:eq|ne|[gl][te]) [^\]]{0,200}\]\]|(?:printf|test|\[) -v\b/,
  /\b(?:[gm]?awk|sed)(?: -\S+){0,9} (?:'[^']*|"[^"]*|[^\s'"]{0,200})(?<!\\)\$(?:[1-9]|ARGUMENTS)/,
  // The argument is the program.
  /(?:^|[;&|(`]) ?(?:(?:then|do|else|env|sudo|xargs|exec|time|nice|nohup|command) )?["']?\$(?:[1-9]|ARGUMENTS)/,
];
const PLAIN = /^[\p{L}\p{N}_./:@=+,-]*$/u;

export function bindSpan(source: string, values: PlaceholderValues, shell: Shell): ShellSpan {
  const names = new Map<string, string>();
  const bind: Bind = (value) => {
    const name = names.get(value) ?? `KCODE_ARG_${names.size + 1}`;
    names.set(value, name);
    return name;
  };
  const command = (shell === "bash" ? bindForBash : bindForPowerShell)(source, values, bind);
  const span = { command, env: Object.fromEntries(Array.from(names, ([value, name]) => [name, value])) };
  const plain = [...names.keys()].every((value) => PLAIN.test(value));
  const line = source.replaceAll("\\\n", " ").replaceAll("\n", ";").replace(/\s+/g, " ");
  const evaluates = !plain && EVALUATORS.some((pattern) => pattern.test(line));
  return evaluates ? { ...span, evaluatingSource: source } : span;
}

const BASH_TOKEN = new RegExp(String.raw`${PLACEHOLDER.source}|\\[\\"'()]|\$'|\$\(|['"()]`, "g");

/** Follows the quotes, since a variable is written differently in each kind. */
function bindForBash(source: string, values: PlaceholderValues, bind: Bind): string {
  const open: string[] = [];
  return source.replace(BASH_TOKEN, (token) => {
    const within = open.at(-1);
    if (!/\w/.test(token)) {
      follow(open, token);
      return token;
    }
    if (isEscaped(token)) return token.slice(1);
    const { text, words } = values(token);
    if (within === '"') return `\${${bind(text)}}`;
    if (within?.endsWith("'")) return `'"\${${bind(text)}}"${within}`;
    return words.map((word) => `"\${${bind(word)}}"`).join(" ");
  });
}

function follow(open: string[], token: string): void {
  const within = open.at(-1);
  if (within?.endsWith("'")) {
    if (token.endsWith("'") && (within === "'" || token !== "\\'")) open.pop();
  } else if (token === (within === '"' ? '"' : ")")) open.pop();
  else if (within === '"' ? token === "$(" : !token.startsWith("\\")) open.push(token);
}

const POWERSHELL_TOKEN = /'(?:[^']|'')*'|"(?:[^"]|"")*"|[^\s'"|;&(){},<>]+/g;

/** PowerShell does not join adjacent strings, so a word with a placeholder becomes one double-quoted string. */
function bindForPowerShell(source: string, values: PlaceholderValues, bind: Bind): string {
  const variable = (value: string) => `\${env:${bind(value)}}`;
  return source.replace(POWERSHELL_TOKEN, (token) => {
    const found = token.match(PLACEHOLDER) ?? [];
    if (found.every(isEscaped)) return token.replace(PLACEHOLDER, (escaped) => escaped.slice(1));
    if (found[0] === token) return Array.from(values(token).words, (word) => `"${variable(word)}"`).join(" ");
    const literal = token.startsWith("'");
    const inner = /^['"]/.test(token) ? token.slice(1, -1) : token;
    const special = literal ? new RegExp(`${PLACEHOLDER.source}|''|["$“”]`, "g") : PLACEHOLDER;
    const filled = inner.replace(special, (part) => {
      if (part === "''") return "'";
      if (part.length === 1) return `\`${part}`;
      return isEscaped(part) ? `\`${part.slice(1)}` : variable(values(part).text);
    });
    return `"${filled}"`;
  });
}
