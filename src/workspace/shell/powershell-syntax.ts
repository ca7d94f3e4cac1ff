import type { ShellStep } from "./step.ts";

// Only this much of the language is recognised. PowerShell also takes typographic quotes and dashes for plain ones.
const TOKEN =
  /[ \t]*(?:(?<joiner>&&|\|\||[;|\n])|(?:(?<redirect>2>&1|2> ?\$null)|@'\n(?<here>(?:(?!\n['‘-‛]@)[\s\S])*)\n'@|'(?<single>(?:[^'‘-‛]|'')*)'|"?\$(?:env:(?<named>\w+)|\{env:(?<braced>\w+)\})"?|"(?<double>[^"$\x60“-„]*)"|(?<option>--[\w-]+=[\w:]*"[^"$\x60“-„]*")|(?<bare>[\p{L}\p{N}_./\\*?=+-][\p{L}\p{N}_./\\:*?=~^%+,#-]*))(?=$|[\s;|]))/guy;

// `where { $_.Name -like 'a*' }` is `where Name -like 'a*'`. Quoted text is matched first, and stays as it is.
const SIMPLE_FILTER =
  /'[^']*'|"[^"]*"|(\| *(?:where-object|where|\?)) *\{ *\$_\.(\w+ +-\w+ +(?:'[^']*'|"[^"]*"|\d+)) *\}/gi;

/** The plain commands of a PowerShell line. Expressions, script blocks, unknown variables and the like give undefined. */
export function parsePowerShell(command: string, variables: Record<string, string>): ShellStep[] | undefined {
  const source = command.trim().replace(SIMPLE_FILTER, (whole, before, test) => (test ? `${before} ${test}` : whole));
  const tokens = [...source.matchAll(TOKEN)];
  if (tokens.map(([whole]) => whole).join("") !== source) return undefined;
  const steps: ShellStep[] = [{ joiner: ";", words: [], redirects: [] }];
  for (const { 0: whole, groups = {} } of tokens) {
    const { joiner, redirect, here, single, double, option, bare, named, braced } = groups;
    const step = steps.at(-1);
    const name = named ?? braced;
    const known = name && Object.hasOwn(variables, name) && whole.split('"').length !== 2 ? variables[name] : undefined;
    const text = here ?? single?.replaceAll("''", "'") ?? double ?? option?.replaceAll('"', "") ?? bare ?? known;
    if (joiner)
      steps.push({ joiner: joiner === "\n" ? ";" : (joiner as ShellStep["joiner"]), words: [], redirects: [] });
    else if (redirect) step?.redirects.push(redirect);
    // A quoted first word is a string, not a command.
    else if (text === undefined || (!bare && !step?.words.length)) return undefined;
    else step?.words.push({ text, bare: bare !== undefined });
  }
  const idle = ({ joiner, words, redirects }: ShellStep) => joiner === ";" && !words.length && !redirects.length;
  const commands = steps.filter((step) => !idle(step));
  return commands[0]?.joiner === ";" && commands.every(({ words }) => words.length) ? commands : undefined;
}
