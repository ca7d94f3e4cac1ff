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

// Where one comment stands inside another, the outer one's end is left over. That is a fault, since databases
// disagree on how much of such a text is a comment.
const ONLY_CLOSES = new Set([")", "}", "*/"]);

/** Nests the tokens by their brackets. Spaces and comments are dropped, except for a dialect marker outside brackets. */
export function nestTokens(tokens: readonly SqlToken[]): { nodes: SqlNode[]; faults: SyntaxFault[] } {
  const nodes: SqlNode[] = [];
  const faults: SyntaxFault[] = [];
  const open: TokenGroup[] = [];

  /** One open bracket must not swallow the statements after it. */
  function endStatement(): void {
    const [outermost] = open;
    if (outermost) faults.push({ kind: "unclosed", at: outermost });
    open.length = 0;
  }

  for (const token of tokens) {
    const isMarker = token.text === DIALECT_MARKER && open.length === 0;
    if (token.kind === "space" || (token.kind === "comment" && !isMarker)) continue;
    if (token.kind === "separator") endStatement();
    if (token.kind === "unclosed") faults.push({ kind: "unclosed", at: token });

    const inner = open.at(-1);
    const siblings = inner?.nodes ?? nodes;
    // The CASE of END CASE opens nothing.
    if (CLOSERS.has(token.key) && siblings.at(-1)?.key !== "END") {
      if (open.length === MAX_DEPTH) return { nodes: [], faults: [{ kind: "tooDeep", at: token }] };
      const group: TokenGroup = { ...token, kind: "group", nodes: [] };
      siblings.push(group);
      open.push(group);
    } else if (inner && token.key === CLOSERS.get(inner.key)) {
      open.pop();
    } else if (ONLY_CLOSES.has(token.key)) {
      faults.push({ kind: "unmatched", at: token });
    } else {
      siblings.push(token);
    }
  }
  endStatement();
  return { nodes, faults };
}

export const isBrackets = (node: SqlNode | undefined): node is TokenGroup => node?.kind === "group" && node.key === "(";

export const isName = (node: SqlNode | undefined): node is SqlToken & { kind: "word" | "quoted" } =>
  node?.kind === "word" || node?.kind === "quoted";

/** `[t_a]`, `"t_a"` and `t_a` all give `t_a`. */
export const unquoteName = ({ kind, text }: SqlNode): string => (kind === "quoted" ? text.slice(1, -1) : text);

/** A set of keywords, from one string of them. */
export const keywords = (list: string): ReadonlySet<string | undefined> => new Set(list.trim().split(/\s+/));

/** The name as it is compared: without quotes, and in lower case. */
export const normalizeName = (node: SqlNode): string => unquoteName(node).toLowerCase();

/** Whether one of these nodes is one of these keywords or symbols. It does not look inside brackets. */
export const hasKey = (nodes: readonly SqlNode[], ...keys: string[]): boolean =>
  nodes.some(({ key }) => keys.includes(key));

export function splitAt(nodes: readonly SqlNode[], key: string): SqlNode[][] {
  const parts: SqlNode[][] = [[]];
  for (const node of nodes) {
    if (node.key === key) parts.push([]);
    else parts.at(-1)?.push(node);
  }
  return parts;
}

/** These nodes as one sequence, and then the nodes inside each group, at any depth. `a (b c)` gives `a (…)` and `b c`. */
export function listNodeSequences(
  nodes: readonly SqlNode[],
  sequences: (readonly SqlNode[])[] = [],
): (readonly SqlNode[])[] {
  sequences.push(nodes);
  for (const node of nodes) {
    if (node.kind === "group") listNodeSequences(node.nodes, sequences);
  }
  return sequences;
}

/** Whether any node passes the test, also inside brackets. */
export const hasNestedNode = (nodes: readonly SqlNode[], test: (node: SqlNode) => boolean): boolean =>
  listNodeSequences(nodes).some((sequence) => sequence.some(test));

/** The dotted name that starts at `start`, such as `dbo.t_a`, and the index after it. */
export function readDottedName(nodes: readonly SqlNode[], start: number): { parts: SqlNode[]; end: number } {
  const parts: SqlNode[] = [];
  let end = start;
  for (let node = nodes[end]; node && (isName(node) || node.kind === "parameter"); node = nodes[end]) {
    parts.push(node);
    end++;
    if (nodes[end]?.key !== ".") break;
    // SQL Server may leave the schema out, as in `tempdb..#t`.
    while (nodes[end]?.key === ".") end++;
  }
  return { parts, end };
}
