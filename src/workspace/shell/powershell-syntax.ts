// Only a small part of PowerShell is recognised here. A line with anything else in it is not proved, and so it asks.
import type { ShellStep } from "./step.ts";

/** The kinds of words. PowerShell takes typographic quotes for plain ones, so those may not stand inside quotes. */
const WORDS = [
  // 2>&1 or 2>$null
  String.raw`(?<redirect>2>&1|2> ?\$null)`,
  // A here-string: @' on one line, the text, and '@ at the start of a later line
  String.raw`@'\n(?<here>(?:(?!\n['‘-‛]@)[\s\S])*)\n'@`,
  // 'it''s'
  "'(?<single>(?:[^'‘-‛]|'')*)'",
  // $env:NAME, with or without braces and double quotes
  String.raw`"?\$(?:env:(?<named>\w+)|\{env:(?<braced>\w+)\})"?`,
  // "text", with no variable or escape in it
  String.raw`"(?<double>[^"$\x60“-„]*)"`,
  // --format="%h %s"
  String.raw`(?<option>--[\w-]+=[\w:]*"[^"$\x60“-„]*")`,
  // src\*.cs or -Recurse
  String.raw`(?<bare>[\p{L}\p{N}_./\\*?=+-][\p{L}\p{N}_./\\:*?=~^%+,#-]*)`,
];
const JOINER = String.raw`(?<joiner>&&|\|\||[;|\n])`;
const TOKEN = new RegExp(String.raw`[ \t]*(?:${JOINER}|(?:${WORDS.join("|")})(?=$|[\s;|]))`, "guy");

/** `where { $_.Name -like 'a*' }` means `where Name -like 'a*'`. Quoted text is matched first, and stays as it is. */
const SIMPLE_FILTER =
  /'[^']*'|"[^"]*"|(\| *(?:where-object|where|\?)) *\{ *\$_\.(\w+ +-\w+ +(?:'[^']*'|"[^"]*"|\d+)) *\}/gi;

/** The plain commands of a PowerShell line. Expressions, script blocks, unknown variables and the like give undefined. */
export function parsePowerShell(command: string, variables: Record<string, string>): ShellStep[] | undefined {
  const source = command.trim().replace(SIMPLE_FILTER, (whole, before, test) => (test ? `${before} ${test}` : whole));
  const tokens = [...source.matchAll(TOKEN)];
  if (tokens.map(([whole]) => whole).join("") !== source) return undefined;

  let step: ShellStep = { joiner: ";", words: [], redirects: [] };
  const steps = [step];
  for (const token of tokens) {
    const { joiner, redirect, bare } = token.groups ?? {};
    if (joiner) {
      step = { joiner: joiner === "\n" ? ";" : (joiner as ShellStep["joiner"]), words: [], redirects: [] };
      steps.push(step);
    } else if (redirect) {
      step.redirects.push(redirect);
    } else {
      const text = readWord(token, variables);
      // A quoted first word is a string, not a command.
      const isQuotedFirstWord = !bare && step.words.length === 0;
      if (text === undefined || isQuotedFirstWord) return undefined;
      step.words.push({ text, bare: bare !== undefined });
    }
  }

  const isEmpty = ({ joiner, words, redirects }: ShellStep) => joiner === ";" && !words.length && !redirects.length;
  const commands = steps.filter((each) => !isEmpty(each));
  const isWellFormed = commands[0]?.joiner === ";" && commands.every(({ words }) => words.length > 0);
  return isWellFormed ? commands : undefined;
}

/** A word's value. It is undefined for a variable that is not known, or that has a quote on only one side. */
function readWord({ 0: whole, groups = {} }: RegExpMatchArray, variables: Record<string, string>): string | undefined {
  const { here, single, double, option, bare, named, braced } = groups;
  const name = named ?? braced;
  if (!name) return here ?? single?.replaceAll("''", "'") ?? double ?? option?.replaceAll('"', "") ?? bare;

  const hasLoneQuote = whole.split('"').length === 2;
  return Object.hasOwn(variables, name) && !hasLoneQuote ? variables[name] : undefined;
}
