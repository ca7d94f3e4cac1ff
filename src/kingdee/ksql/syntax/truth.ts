import { isSubquery } from "./queries.ts";
import { stringValue } from "./tokens.ts";
import { isBrackets, listNodeSequences, readDottedName, type SqlNode, splitAt, unquoteName } from "./tree.ts";

type Value = number | string;

const COMPARISONS = new Map<string, (a: Value, b: Value) => boolean>([
  ["=", (a, b) => a === b],
  ["<>", (a, b) => a !== b],
  ["!=", (a, b) => a !== b],
  ["<", (a, b) => a < b],
  ["<=", (a, b) => a <= b],
  [">", (a, b) => a > b],
  [">=", (a, b) => a >= b],
]);

/** A condition's value where it is the same for every row; undefined where it depends on the row. */
export function evaluateConstantCondition(nodes: readonly SqlNode[]): boolean | undefined {
  const alternatives = splitAt(nodes, "OR");
  const values = alternatives.map((alternative) => combine(splitAtAnd(alternative).map(evaluateTest), false));
  return coversNulls(alternatives) || combine(values, true);
}

/** The columns that a condition ties to literals, as in `fid = 1 AND fstatus IN ('A', 'B')`, all in lower case. */
export function findPinnedValues(nodes: readonly SqlNode[]): Map<string, Set<string>> {
  const pinned = new Map<string, Set<string>>();
  for (const test of nodes.some(({ key }) => key === "OR") ? [] : splitAtAnd(nodes)) {
    const { parts, end } = readDottedName(test, 0);
    const [column, operator, ...value] = [parts.at(-1), ...test.slice(end)];
    const [list] = value;
    const listed = operator?.key === "IN" && isBrackets(list) ? splitAt(list.nodes, ",") : [];
    const values = (operator?.key === "=" ? [value] : listed).map(readLiteral);
    if (!column || !values.length || values.includes(undefined)) continue;
    pinned.set(unquoteName(column).toLowerCase(), new Set(values.map((one) => String(one).toLowerCase())));
  }
  return pinned;
}

/** `decisive` is the value that settles the whole: true for OR, false for AND. */
function combine(values: readonly (boolean | undefined)[], decisive: boolean): boolean | undefined {
  if (values.includes(decisive)) return decisive;
  return values.includes(undefined) ? undefined : !decisive;
}

/** Splits at each AND that does not belong to a BETWEEN. */
function splitAtAnd(nodes: readonly SqlNode[]): SqlNode[][] {
  const parts: SqlNode[][] = [[]];
  let between = false;
  for (const node of nodes) {
    if (node.key === "AND" && !between) parts.push([]);
    else parts.at(-1)?.push(node);
    if (node.key === "BETWEEN" || node.key === "AND") between = node.key === "BETWEEN";
  }
  return parts;
}

function evaluateTest(test: readonly SqlNode[]): boolean | undefined {
  const nodes = test.filter(({ key }) => key !== "NOT");
  const value = evaluatePositiveTest(nodes);
  return value === undefined ? undefined : value !== ((test.length - nodes.length) % 2 === 1);
}

function evaluatePositiveTest(nodes: readonly SqlNode[]): boolean | undefined {
  const [first, second] = nodes;
  if (nodes.length === 1 && isBrackets(first))
    return isSubquery(first) ? undefined : evaluateConstantCondition(first.nodes);
  if (nodes.length === 1) {
    if (first?.key === "TRUE" || first?.key === "FALSE") return first.key === "TRUE";
    return first?.kind === "number" ? Number(first.text) !== 0 : undefined;
  }
  if (first?.key === "EXISTS" && isBrackets(second)) {
    return second.nodes.some(({ key }) => key === "FROM" || key === "WHERE" || key === "(") ? undefined : true;
  }
  const at = nodes.findIndex(({ key }) => COMPARISONS.has(key) || ["LIKE", "IN", "IS", "BETWEEN"].includes(key));
  const [left, right, operator = ""] = [nodes.slice(0, at), nodes.slice(at + 1), nodes[at]?.key];
  const [a, b] = [readConstant(left), readConstant(right)];
  const compare = COMPARISONS.get(operator);
  if (compare && a !== undefined && b !== undefined) return typeof a === typeof b ? compare(a, b) : compare(+a, +b);
  if (compare) return spellNodes(left) === spellNodes(right) && !hasParameter(left) ? compare(0, 0) : undefined;
  if (operator === "LIKE") return typeof b === "string" && (/^%+$/.test(b) || a === b) ? true : undefined;
  if (operator === "IS" && spellNodes(right) === "NULL")
    return a === undefined ? spellNodes(left) === "NULL" || a : false;
  if (a === undefined) return undefined;
  if (operator === "IN" && isBrackets(right[0]))
    return splitAt(right[0].nodes, ",").map(readConstant).includes(a) || undefined;
  const [low, high] = splitAt(right, "AND").map(readConstant);
  return low === undefined || high === undefined ? undefined : low <= a && a <= high;
}

/** A number stays as it is written, since Cosmic's ids have more digits than a double holds. */
const readLiteral = (nodes: readonly SqlNode[]) =>
  nodes.length === 1 && nodes[0]?.kind === "number" ? nodes[0].text.replace(/\.0*$/, "") : readConstant(nodes);

function readConstant(nodes: readonly SqlNode[]): Value | undefined {
  const [first, second] = nodes;
  if (nodes.length === 2 && first?.key === "-" && second?.kind === "number") return -Number(second.text);
  if (nodes.length !== 1) return undefined;
  if (isBrackets(first)) return readConstant(first.nodes);
  if (first?.kind === "string") return stringValue(first);
  return first?.kind === "number" ? Number(first.text) : undefined;
}

/** `a IS NULL OR a IS NOT NULL`. */
function coversNulls(alternatives: readonly SqlNode[][]): boolean {
  const tests = new Set(
    alternatives.filter((nodes) => nodes.at(-1)?.key === "NULL" && nodes.length <= 6).map(spellNodes),
  );
  return [...tests].some((test) => test.endsWith(" IS NOT NULL") && tests.has(test.replace(" NOT NULL", " NULL")));
}

const spellNodes = (nodes: readonly SqlNode[]): string => nodes.map(spellNode).join(" ");

function spellNode(node: SqlNode): string {
  if (node.kind === "group") return node.nodes.length === 1 ? spellNodes(node.nodes) : `(${spellNodes(node.nodes)})`;
  return node.kind === "quoted" ? unquoteName(node).toUpperCase() : node.key || node.text;
}

/** Two question marks are two different values. */
const hasParameter = (nodes: readonly SqlNode[]) =>
  listNodeSequences(nodes).some((run) => run.some(({ text }) => text === "?"));
