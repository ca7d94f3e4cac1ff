// Faults for a check with a formatter inside one of its steps, as `make check` or `mvn verify` may have.
//
// A formatter refuses the usual fault, `(true ? (a - b) : (a + b))`, for its layout, before any test runs. A token
// fault changes one token for another of the same width, `a - b`, which a formatter accepts. It cannot be switched
// off, so nothing shows whether it compiles. Only swaps that keep the types are therefore made.
import type { SgNode } from "../../workspace/syntax.ts";
import { changeNumber, type PlantedFault } from "./fault.ts";
import { getKind, listNamedChildren } from "./languages.ts";
import { isValue, type MutationSite, OTHER_BOOLEANS } from "./mutations.ts";

/** Each operator has the width and the precedence of the one that it replaces, so the layout stays right. */
const SAME_WIDTH_OPERATORS = new Map(
  Object.entries({
    "+": "-",
    "-": "+",
    "*": "/",
    "/": "*",
    "<": ">",
    ">": "<",
    "<=": ">=",
    ">=": "<=",
    "==": "!=",
    "!=": "==",
    "===": "!==",
    "!==": "===",
  }),
);

/** In a function with one of these, `+` may join strings and `-` may subtract dates. The other would not compile. */
const MAY_NOT_BE_NUMBERS = /str(?:ing|\b)|date|time|instant|["'`]/i;
/** A type checker learns from `user != null` or `kind === "box"`, and refuses the code after the opposite. */
const NARROWS_TYPE = /\b(?:null|undefined|typeof|None)\b|["'`]/;
/** A string with no escape and no placeholder, such as "too large". The groups split it before its last letter. */
const SIMPLE_STRING = /^(["'][^"'\\%{$]*)([\p{L}\d])([^\p{L}\d"'\\%{$]*["'])$/u;

export function findTokenFault(site: MutationSite): PlantedFault | undefined {
  const swap = swapOperator(site) ?? swapLiteral(site);
  if (!swap) return undefined;

  const { token, text } = swap;
  const { start, end } = token.range();
  const original = site.node.text();
  const offset = start.index - site.node.range().start.index;
  return {
    line: start.line + 1,
    functionStart: site.enclosing?.range().start.index ?? -1,
    original,
    faulty: original.slice(0, offset) + text + original.slice(offset + token.text().length),
    edit: { start: start.index, end: end.index, text },
  };
}

interface TokenSwap {
  token: SgNode;
  text: string;
}

function swapOperator({ node, kind, enclosing, language }: MutationSite): TokenSwap | undefined {
  if (!language.operations.includes(kind)) return undefined;
  const token = node.children().find((child) => !child.isNamed());
  const text = token && SAME_WIDTH_OPERATORS.get(token.text());
  if (!token || !text) return undefined;

  if (/^[!=]=/.test(text)) return NARROWS_TYPE.test(node.text()) ? undefined : { token, text };
  if (/^[<>]/.test(text)) return { token, text };

  const isCompiled = language.grammar !== "JavaScript" && language.grammar !== "python";
  if (MAY_NOT_BE_NUMBERS.test(((isCompiled && enclosing) || node).text())) return undefined;
  // Prettier writes `a * b / c` as `(a * b) / c`, so a product must stand alone.
  const neighbours = [node.parent(), ...listNamedChildren(node)];
  const isNested = neighbours.some((other) => other && language.operations.includes(getKind(other)));
  return /^[*/]/.test(text) && isNested ? undefined : { token, text };
}

function swapLiteral(site: MutationSite): TokenSwap | undefined {
  const text = findOtherLiteral(site);
  return text && isValue(site.node) ? { token: site.node, text } : undefined;
}

function findOtherLiteral({ node, kind, enclosing, language }: MutationSite): string | undefined {
  if (language.numbers.includes(kind)) return changeNumber(node.text());
  // Java refuses the unreachable code after `while (false)`.
  const isCondition = /parenthesized|while/.test(String(node.parent()?.kind()));
  if (language.booleans.includes(kind)) return isCondition ? undefined : OTHER_BOOLEANS[node.text()];

  // In TypeScript a string is often a type too. Outside a function it may name a module that must load.
  const mayChangeString = enclosing && !["TypeScript", "Tsx"].includes(language.grammar);
  if (!mayChangeString || !language.strings.includes(kind)) return undefined;
  const [, start, letter, end] = node.text().match(SIMPLE_STRING) ?? [];
  return letter && `${start}${letter === "k" ? "c" : "k"}${end}`;
}

const COMMENT_MARKS: [path: RegExp, mark: string][] = [
  [/\.(?:pyw?|rb|pl|sh|bash|ps1|exs?|jl|r)$/i, "#"],
  [/\.(?:k?sql|lua|hs)$/i, "--"],
];

export const findCommentMark = (path: string): string =>
  COMMENT_MARKS.find(([pattern]) => pattern.test(path))?.[1] ?? "//";

/**
 * Gives a token fault its control: the real code, with a comment at the end of the file that quotes the line as it is
 * and with the fault. The fault gets the same comment. A check that compares the whole text then fails both, and one
 * that searches for either line treats both alike, so neither can pass for a test.
 */
export function withCommentControl(fault: PlantedFault, path: string, source: string): PlantedFault {
  const { start, end, text } = fault.edit;
  const before = source.slice(source.lastIndexOf("\n", start) + 1, start);
  const after = source.slice(end).match(/^.*/)?.[0] ?? "";
  const comment = toComment(path, [before + source.slice(start, end) + after, before + text + after]);
  const footer = ["", ...comment, ""].join(source.includes("\r\n") ? "\r\n" : "\n");
  return { ...fault, control: { start, end: start, text: "" }, footer };
}

/** A block comment keeps the lines whole, so that even a search for a line's start finds them. */
function toComment(path: string, lines: string[]): string[] {
  // Python has only a string for that, and its formatters want a second blank line after a function.
  if (/\.pyw?$/i.test(path)) return ["", 'r"""', ...lines, '"""'];
  const mark = findCommentMark(path);
  return mark === "//" ? ["/*", ...lines, "*/"] : lines.map((line) => `${mark} ${line.trim()}`);
}
