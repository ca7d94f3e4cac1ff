import { parseSyntax, type SgNode } from "../syntax.ts";
import { inlineHereDocuments, quoteForBash } from "./here-documents.ts";
import type { ShellStep, Word } from "./step.ts";

const GROUPS = ["program", "list", "pipeline", "redirected_statement"];
const JOINERS = [";", "&&", "||", "|"] as const;
const BETWEEN_WORDS = /^(?:[ \t]|\\\n)*$/;
const BETWEEN_COMMANDS = /^(?:[ \t\n]|\\\n)*$/;
const HARMLESS_REDIRECT = /^(?:[12]?>&[12]|(?:[12&]?>>?|<) *\/dev\/null)$/;

/** The plain commands of a Bash line. Substitutions, loops, assignments, background jobs and the like give undefined. */
export function parseBash(line: string, variables: Record<string, string>): ShellStep[] | undefined {
  const command = inlineHereDocuments(line);
  // The grammar takes a continuation inside a word for a space, and Bash does not.
  if (/[^ ]\\\n/.test(command)) return undefined;
  const steps: ShellStep[] = [];
  let joiner: ShellStep["joiner"] = ";";
  const nodes = flatten(parseSyntax("bash", command));
  if (!isSpacedBy(command, nodes, BETWEEN_COMMANDS)) return undefined;
  for (const node of nodes) {
    const kind = String(node.kind());
    const operator = JOINERS.find((known) => known === kind);
    const last = steps.at(-1);
    if (operator) joiner = operator;
    else if (kind === "command") {
      const [hereString, ...others] = node.children().filter((child) => child.kind() === "herestring_redirect");
      const input = hereString && parseWord(hereString.text().replace(/^<<< */, ""), variables);
      if (others.length > 0 || (hereString && !input)) return undefined;
      const words = node
        .children()
        .filter((child) => child.kind() !== "herestring_redirect")
        .map((child) => parseWord(child.text(), variables));
      const assigns = node.child(0)?.kind() !== "command_name";
      if (
        assigns ||
        !isSpacedBy(node.text(), node.children(), BETWEEN_WORDS) ||
        !words.every((word) => word !== undefined)
      )
        return undefined;
      steps.push({ joiner, words, redirects: input ? [`<<<${quoteForBash(input.text)}`] : [] });
      joiner = ";";
    } else if (kind === "file_redirect" && last) {
      const input = parseWord(/^< *(.+)$/.exec(node.text())?.[1] ?? "", variables);
      if (HARMLESS_REDIRECT.test(node.text())) last.redirects.push(node.text());
      else if (input && last.input === undefined) last.input = input.text;
      else return undefined;
    } else if (kind !== "comment") return undefined;
  }
  return steps;
}

const flatten = (node: SgNode): SgNode[] =>
  GROUPS.includes(String(node.kind())) ? node.children().flatMap(flatten) : [node];

/** The grammar skips some text that Bash keeps, and splits some words that Bash does not. Its gaps show where. */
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

const PIECE = /'(?<single>[^']*)'|"(?<double>(?:[^"\\]|\\.)*)"|\\(?<escaped>.)|(?<plain>[^\s'"\\$`()<>|&;[\]]+)/gsy;
const IN_DOUBLE_QUOTES = /\\([$`"\\])|\$\{(\w+)\}|\$(\w+)|\$(?=$|[\s|)/])|[$`]/g;

/** A word's value, where it does not depend on anything unknown. */
function parseWord(source: string, variables: Record<string, string>): Word | undefined {
  const pieces = [...source.matchAll(PIECE)];
  if (!source || pieces.map(([whole]) => whole).join("") !== source) return undefined;
  const plain = pieces.map(({ groups }) => groups?.plain ?? " ").join("");
  const bare = !plain.includes(" ");
  const expands = /\{.*(?:,|\.\.)|(?:^|[=:])~/.test(plain) || (!bare && /[*?]/.test(plain));
  const values = pieces.map(({ groups = {} }) =>
    groups.double === undefined
      ? (groups.single ?? groups.escaped ?? groups.plain)
      : expandDoubleQuoted(groups.double, variables),
  );
  return expands || values.includes(undefined) ? undefined : { text: values.join(""), bare };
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
