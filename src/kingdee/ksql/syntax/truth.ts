// Works out what a condition says without any data: whether it is always true, and which values it ties a column to.

import { isSubquery } from "./queries.ts";
import { stringValue } from "./tokens.ts";
import {
  hasKey,
  hasNestedNode,
  isBrackets,
  normalizeName,
  readDottedName,
  type SqlNode,
  splitAt,
  unquoteName,
} from "./tree.ts";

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

/** A condition's value where it is the same for every row: true for `a = 1 OR 2 > 1`, and undefined for `a = 1`. */
export function evaluateConstantCondition(nodes: readonly SqlNode[]): boolean | undefined {
  const alternatives = splitAt(nodes, "OR");
  if (coversNulls(alternatives)) return true;
  const values = alternatives.map((alternative) => combine(splitAtAnd(alternative).map(evaluateTest), false));
  return combine(values, true);
}

/** The columns that a condition ties to literals, as in `fid = 1 AND fstatus IN ('A', 'B')`, all in lower case. */
export function findPinnedValues(nodes: readonly SqlNode[]): Map<string, Set<string>> {
  const pinned = new Map<string, Set<string>>();
  if (hasKey(nodes, "OR")) return pinned;

  for (const test of splitAtAnd(nodes)) {
    const { parts, end } = readDottedName(test, 0);
    const column = parts.at(-1);
    const values = listAllowedValues(test.slice(end)).map(readLiteral);
    if (!column || values.length === 0 || values.includes(undefined)) continue;
    pinned.set(normalizeName(column), new Set(values.map((value) => String(value).toLowerCase())));
  }
  return pinned;
}

/** The values in `= 1` or `IN (1, 2)`. */
function listAllowedValues([operator, ...value]: readonly SqlNode[]): SqlNode[][] {
  if (operator?.key === "=") return [value];
  const [list] = value;
  return operator?.key === "IN" && isBrackets(list) ? splitAt(list.nodes, ",") : [];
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
  if (value === undefined) return undefined;
  const isNegated = (test.length - nodes.length) % 2 === 1;
  return isNegated ? !value : value;
}

/** One test with no AND, OR or NOT. */
function evaluatePositiveTest(nodes: readonly SqlNode[]): boolean | undefined {
  const [first, second] = nodes;
  if (first && nodes.length === 1) return evaluateSingleNode(first);
  if (first?.key === "EXISTS" && isBrackets(second)) {
    // EXISTS (SELECT 1) reads no table.
    return hasKey(second.nodes, "FROM", "WHERE", "(") ? undefined : true;
  }

  const at = nodes.findIndex(({ key }) => COMPARISONS.has(key) || ["LIKE", "IN", "IS", "BETWEEN"].includes(key));
  const operator = nodes[at]?.key ?? "";
  const left = nodes.slice(0, at);
  const right = nodes.slice(at + 1);
  const compare = COMPARISONS.get(operator);
  if (compare) return evaluateComparison(compare, left, right);

  const value = readConstant(left);
  if (operator === "LIKE") {
    const pattern = readConstant(right);
    const matchesAlways = typeof pattern === "string" && (/^%+$/.test(pattern) || value === pattern);
    return matchesAlways ? true : undefined;
  }
  if (operator === "IS" && spellNodes(right) === "NULL") {
    if (value !== undefined) return false;
    return spellNodes(left) === "NULL" ? true : undefined;
  }
  if (value === undefined) return undefined;
  if (operator === "IN" && isBrackets(right[0])) {
    return splitAt(right[0].nodes, ",").map(readConstant).includes(value) ? true : undefined;
  }
  const [low, high] = splitAt(right, "AND").map(readConstant);
  return low === undefined || high === undefined ? undefined : low <= value && value <= high;
}

function evaluateSingleNode(node: SqlNode): boolean | undefined {
  if (node.key === "TRUE" || node.key === "FALSE") return node.key === "TRUE";
  if (node.kind === "number") return Number(node.text) !== 0;
  return isBrackets(node) && !isSubquery(node) ? evaluateConstantCondition(node.nodes) : undefined;
}

function evaluateComparison(
  compare: (a: Value, b: Value) => boolean,
  left: readonly SqlNode[],
  right: readonly SqlNode[],
): boolean | undefined {
  const a = readConstant(left);
  const b = readConstant(right);
  if (a !== undefined && b !== undefined) return typeof a === typeof b ? compare(a, b) : compare(Number(a), Number(b));
  // `fid = fid` compares as any two equal values do.
  const isSameValue = spellNodes(left) === spellNodes(right) && !hasParameter(left);
  return isSameValue ? compare(0, 0) : undefined;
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
const hasParameter = (nodes: readonly SqlNode[]) => hasNestedNode(nodes, ({ text }) => text === "?");
