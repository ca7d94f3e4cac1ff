import type { SqlToken } from "./tokens.ts";

/** Brackets, a `{ts …}` escape or CASE…END, with what lies between. `key` is the opening token's. */
export interface TokenGroup extends Omit<SqlToken, "kind"> {
  kind: "group";
  nodes: SqlNode[];
}

export type SqlNode = SqlToken | TokenGroup;

export interface SyntaxFault {
  kind: "unclosed" | "unmatched" | "tooDeep";
  at: SqlNode;
}

export const MAX_DEPTH = 200;
export const DIALECT_MARKER = "/*dialect*/";

const CLOSERS = new Map([
  ["(", ")"],
  ["{", "}"],
  ["CASE", "END"],
]);

// A comment's end is left over where comments nest. Some databases allow that, and there it hides more than it does here.
const ONLY_CLOSES = new Set([")", "}", "*/"]);

/** Nests the tokens. Spaces and comments go, but for a dialect marker between statements. */
export function nestTokens(tokens: readonly SqlToken[]): { nodes: SqlNode[]; faults: SyntaxFault[] } {
  const nodes: SqlNode[] = [];
  const faults: SyntaxFault[] = [];
  const open: TokenGroup[] = [];
  // One open bracket must not swallow the statements after it.
  const abandon = () => {
    for (const at of open.splice(0).slice(0, 1)) faults.push({ kind: "unclosed", at });
  };

  for (const token of tokens) {
    if (token.kind === "space" || (token.kind === "comment" && (token.text !== DIALECT_MARKER || open.length)))
      continue;
    if (token.kind === "separator") abandon();
    const inner = open.at(-1);
    const siblings = inner?.nodes ?? nodes;
    if (token.kind === "unclosed") faults.push({ kind: "unclosed", at: token });
    if (CLOSERS.has(token.key) && siblings.at(-1)?.key !== "END") {
      if (open.length === MAX_DEPTH) return { nodes: [], faults: [{ kind: "tooDeep", at: token }] };
      const group: TokenGroup = { ...token, kind: "group", nodes: [] };
      siblings.push(group);
      open.push(group);
    } else if (inner && token.key === CLOSERS.get(inner.key)) open.pop();
    else if (ONLY_CLOSES.has(token.key)) faults.push({ kind: "unmatched", at: token });
    else siblings.push(token);
  }
  abandon();
  return { nodes, faults };
}

export const isBrackets = (node: SqlNode | undefined): node is TokenGroup => node?.kind === "group" && node.key === "(";

export const isName = (node: SqlNode | undefined): node is SqlToken & { kind: "word" | "quoted" } =>
  node?.kind === "word" || node?.kind === "quoted";

/** Without its quotes. */
export const unquoteName = ({ kind, text }: SqlNode): string => (kind === "quoted" ? text.slice(1, -1) : text);

/** A set of keywords, from one string of them. */
export const keywords = (list: string): ReadonlySet<string | undefined> => new Set(list.trim().split(/\s+/));

export function splitAt(nodes: readonly SqlNode[], key: string): SqlNode[][] {
  const parts: SqlNode[][] = [[]];
  for (const node of nodes) {
    if (node.key === key) parts.push([]);
    else parts.at(-1)?.push(node);
  }
  return parts;
}

/** This run of nodes, and the run inside each of its groups, at any depth. */
export function listNodeSequences(
  nodes: readonly SqlNode[],
  runs: (readonly SqlNode[])[] = [],
): (readonly SqlNode[])[] {
  runs.push(nodes);
  for (const node of nodes) if (node.kind === "group") listNodeSequences(node.nodes, runs);
  return runs;
}

/** The dotted name that starts at `start`, such as `dbo.t_a`, and the index after it. */
export function readDottedName(nodes: readonly SqlNode[], start: number): { parts: SqlNode[]; end: number } {
  const parts: SqlNode[] = [];
  let end = start;
  for (let node = nodes[end]; node && (isName(node) || node.kind === "parameter"); node = nodes[end]) {
    parts.push(node);
    if (nodes[++end]?.key !== ".") break;
    while (nodes[end]?.key === ".") end++;
  }
  return { parts, end };
}
