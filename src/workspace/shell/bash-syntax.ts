import { parseSyntax, type SgNode } from "../syntax.ts";
import { inlineHereDocuments, quoteForBash } from "./here-documents.ts";
import type { ShellStep, Word } from "./step.ts";

const GROUPS = ["program", "list", "pipeline", "redirected_statement"];
const JOINERS = [";", "&&", "||", "|"] as const;
const BETWEEN_WORDS = /^(?:[ \t]|\\\n)*$/;
const BETWEEN_COMMANDS = /^(?:[ \t\n]|\\\n)*$/;
/** A redirection between standard output and standard error, or to or from /dev/null: `2>&1`, `>/dev/null`. */
const HARMLESS_REDIRECT = /^(?:[12]?>&[12]|(?:[12&]?>>?|<) *\/dev\/null)$/;

/** The plain commands of a Bash line. Substitutions, loops, assignments, background jobs and the like give undefined. */
export function parseBash(line: string, variables: Record<string, string>): ShellStep[] | undefined {
  const command = inlineHereDocuments(line);
  // The grammar takes a continuation inside a word for a space, and Bash does not.
  if (/[^ ]\\\n/.test(command)) return undefined;
  const nodes = flatten(parseSyntax("bash", command));
  if (!isSpacedBy(command, nodes, BETWEEN_COMMANDS)) return undefined;

  const steps: ShellStep[] = [];
  let joiner: ShellStep["joiner"] = ";";
  for (const node of nodes) {
    const kind = String(node.kind());
    const operator = JOINERS.find((known) => known === kind);
    const last = steps.at(-1);
    if (operator) {
      joiner = operator;
    } else if (kind === "command") {
      const parsed = parseCommand(node, variables);
      if (!parsed) return undefined;
      steps.push({ joiner, ...parsed });
      joiner = ";";
    } else if (kind === "file_redirect" && last) {
      if (!addRedirect(last, node.text(), variables)) return undefined;
    } else if (kind !== "comment") {
      return undefined;
    }
  }
  return steps;
}

function parseCommand(node: SgNode, variables: Record<string, string>): Omit<ShellStep, "joiner"> | undefined {
  const children = node.children();
  const setsVariable = node.child(0)?.kind() !== "command_name";
  if (setsVariable || !isSpacedBy(node.text(), children, BETWEEN_WORDS)) return undefined;

  const isHereString = (child: SgNode) => child.kind() === "herestring_redirect";
  const words = children.filter((child) => !isHereString(child)).map((child) => parseWord(child.text(), variables));
  if (!words.every((word) => word !== undefined)) return undefined;

  const [hereString, ...others] = children.filter(isHereString);
  if (!hereString) return { words, redirects: [] };
  const input = parseWord(hereString.text().replace(/^<<< */, ""), variables);
  if (!input || others.length > 0) return undefined;
  return { words, redirects: [`<<<${quoteForBash(input.text)}`] };
}

/** Returns false unless the redirection is harmless, or is the step's one `< file`. */
function addRedirect(step: ShellStep, redirect: string, variables: Record<string, string>): boolean {
  if (HARMLESS_REDIRECT.test(redirect)) {
    step.redirects.push(redirect);
    return true;
  }

  const input = parseWord(/^< *(.+)$/.exec(redirect)?.[1] ?? "", variables);
  if (!input || step.input !== undefined) return false;
  step.input = input.text;
  return true;
}

const flatten = (node: SgNode): SgNode[] =>
  GROUPS.includes(String(node.kind())) ? node.children().flatMap(flatten) : [node];

/**
 * The grammar skips some text that Bash keeps, and splits some words that Bash does not. So the parse is trusted only
 * where nothing but `gap` lies between its nodes, and no two words touch.
 */
function isSpacedBy(source: string, nodes: SgNode[], gap: RegExp): boolean {
  let end = 0;
  const spaced = nodes.every((node, index) => {
    const start = source.indexOf(node.text(), end);
    const between = source.slice(end, start);
    const touches = index > 0 && !between && ![node, nodes[index - 1]].some(isOperator);
    end = start + node.text().length;
    return start >= 0 && gap.test(between) && (!touches || node.text().startsWith(">"));
  });
  return spaced && gap.test(source.slice(end));
}

const isOperator = (node: SgNode | undefined) => JOINERS.some((joiner) => joiner === node?.kind());

/** One part of a word: `a'b'"c"\d` has a plain, a single-quoted, a double-quoted and an escaped one. */
const PIECE = /'(?<single>[^']*)'|"(?<double>(?:[^"\\]|\\.)*)"|\\(?<escaped>.)|(?<plain>[^\s'"\\$`()<>|&;[\]]+)/gsy;
/** What Bash acts on between double quotes: an escape, `${NAME}`, `$NAME`, or any other dollar or backquote. */
const IN_DOUBLE_QUOTES = /\\([$`"\\])|\$\{(\w+)\}|\$(\w+)|\$(?=$|[\s|)/])|[$`]/g;

/** A word's value, where it does not depend on anything unknown. */
function parseWord(source: string, variables: Record<string, string>): Word | undefined {
  const pieces = [...source.matchAll(PIECE)];
  if (!source || pieces.map(([whole]) => whole).join("") !== source) return undefined;

  // Only unquoted text is expanded, so here each quoted part stands as a space.
  const plain = pieces.map(({ groups }) => groups?.plain ?? " ").join("");
  const bare = !plain.includes(" ");
  const hasBracesOrTilde = /\{.*(?:,|\.\.)|(?:^|[=:])~/.test(plain);
  const isPartlyQuotedGlob = !bare && /[*?]/.test(plain);
  if (hasBracesOrTilde || isPartlyQuotedGlob) return undefined;

  const values = pieces.map(({ groups = {} }) =>
    groups.double === undefined
      ? (groups.single ?? groups.escaped ?? groups.plain)
      : expandDoubleQuoted(groups.double, variables),
  );
  return values.includes(undefined) ? undefined : { text: values.join(""), bare };
}

function expandDoubleQuoted(source: string, variables: Record<string, string>): string | undefined {
  let known = true;
  const text = source.replace(IN_DOUBLE_QUOTES, (whole, escaped, braced, named, at) => {
    if (escaped) return escaped;
    const name = braced ?? named;
    if (name && Object.hasOwn(variables, name)) return variables[name];
    // A dollar that ends a pattern is just a dollar.
    known &&= whole === "$" && /^$|[\s|)/]/.test(source.charAt(at + 1));
    return whole;
  });
  return known && !text.includes("\0") ? text : undefined;
}
