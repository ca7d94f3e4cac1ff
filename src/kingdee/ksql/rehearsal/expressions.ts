// Writes KSQL's queries and expressions as SQLite's.

import { isSubquery, withoutTop } from "../syntax/queries.ts";
import { stringValue } from "../syntax/tokens.ts";
import {
  hasKey,
  hasNestedNode,
  isBrackets,
  isName,
  keywords,
  normalizeName,
  readDottedName,
  type SqlNode,
  splitAt,
  type TokenGroup,
  unquoteName,
} from "../syntax/tree.ts";
import { DATE_FUNCTIONS, TEXT_FUNCTIONS, translateCall } from "./functions.ts";
import { type ColumnKind, StatementError } from "./types.ts";
import {
  INTEGER_DIVISION,
  MANY_ROWS,
  normalizeDate,
  quoteName,
  quoteText,
  raiseError,
  ZERO_DIVISOR,
} from "./values.ts";

export interface ExpressionScope {
  /** The nodes of this statement that name a table. */
  tables: ReadonlySet<SqlNode>;
  /** By the column's name, in any table. */
  columnKinds: ReadonlyMap<string, ColumnKind>;
  /** Each variable's value as a literal, by its name in lower case. */
  variables: ReadonlyMap<string, string>;
  /** The variables and the columns of its own tables that the script declares as decimals, in lower case. */
  decimalNames: ReadonlySet<string>;
  /** The time, as a literal. */
  now: string;
  /** Whether a name is one of SQLite's own tables, some of which read files. */
  isReserved(name: string): boolean;
}

const BEFORE_BRACKETS =
  keywords(`AND OR NOT IN EXISTS ON AS FROM JOIN WHERE HAVING SELECT DISTINCT VALUES OVER BY WHEN THEN ELSE
  BETWEEN LIKE UNION ALL EXCEPT INTERSECT USING`);
const TAKES_A_VALUE = keywords("= <> != < <= > >= + - * / ||");
const COMPARES = keywords("= <> != < <= > >= BETWEEN");
const TYPE_NAMES = keywords("CHAR VARCHAR VARCHAR2 NCHAR NVARCHAR DECIMAL NUMERIC NUMBER");
const DECIMAL_WORDS = keywords("DECIMAL NUMERIC NUMBER FLOAT REAL MONEY TO_DECIMAL TO_NUMBER");
const CLOCKS = keywords("SYSDATE CURRENT_TIMESTAMP");

/** SQLite's text for the nodes from `start` up to, but without, `end`. */
interface Piece {
  text: string;
  start: number;
  end: number;
}

/** A SELECT, or any sequence of nodes that is no statement of its own. `SELECT TOP 1 a` becomes `SELECT a LIMIT 1`. */
export function renderSql(nodes: readonly SqlNode[], scope: ExpressionScope): string {
  const top = nodes.findIndex(({ key }) => key === "TOP");
  if (top < 0) return renderSequence(nodes, scope);

  const isPlainSelect = hasKey(nodes.slice(0, top), "SELECT") && !hasKey(nodes, "UNION", "PERCENT", "TIES");
  if (!isPlainSelect) throw new StatementError("not_translated", "TOP");
  const count = nodes.slice(top + 1, top + 2);
  return `${renderSequence(nodes.toSpliced(top, 2), scope)} LIMIT ${renderSequence(count, scope)}`;
}

function renderSequence(nodes: readonly SqlNode[], scope: ExpressionScope): string {
  const pieces: Piece[] = [];
  let index = 0;
  while (index < nodes.length) {
    const isDivision = nodes[index]?.key === "/" && index > 0 && index + 1 < nodes.length;
    const piece = isDivision
      ? renderDivision(nodes, takeProduct(pieces), renderDivisor(nodes, index + 1, scope), scope)
      : renderAt(nodes, index, scope);
    pieces.push(piece);
    index = piece.end;
  }
  return joinPieces(pieces);
}

const joinPieces = (pieces: readonly Piece[]) => pieces.map(({ text }) => text).join(" ");

function renderAt(nodes: readonly SqlNode[], index: number, scope: ExpressionScope): Piece {
  const node = nodes[index] as SqlNode;
  const toPiece = (text: string, length = 1) => ({ text, start: index, end: index + length });
  // A hint, such as WITH (NOLOCK), is dropped.
  if (node.key === "WITH" && isBrackets(nodes[index + 1])) return toPiece("", 2);
  if (isLockHint(node)) return toPiece("");

  if (node.kind === "group") return toPiece(renderGroup(node, nodes[index - 1], scope));
  if (node.kind === "string") return toPiece(renderString(nodes, index, scope));
  if (node.key === "+" || node.key === "-") return toPiece(chooseOperator(nodes, index, scope));
  if (CLOCKS.has(node.key)) return toPiece(scope.now);
  if (node.kind === "parameter" && !scope.tables.has(node)) {
    const value = scope.variables.get(node.text.toLowerCase());
    if (value === undefined) throw new StatementError("not_translated", node.text);
    return toPiece(`(${value})`);
  }
  return isName(node) || node.kind === "parameter" ? renderDottedName(nodes, index, scope) : toPiece(node.text);
}

const isLockHint = (node: SqlNode) => isBrackets(node) && node.nodes[0]?.key === "NOLOCK";

/** A table, a column, a keyword, or a call or type with its brackets. */
function renderDottedName(nodes: readonly SqlNode[], start: number, scope: ExpressionScope): Piece {
  const { parts, end } = readDottedName(nodes, start);
  const last = parts.at(-1) as SqlNode;
  for (const part of parts) refuseReserved(unquoteName(part), scope);
  if (scope.tables.has(last)) return { text: quoteName(unquoteName(last)), start, end };

  const brackets = nodes[end];
  if (isBrackets(brackets) && !BEFORE_BRACKETS.has(last.key) && !isLockHint(brackets)) {
    const name = parts.map(unquoteName).join(".");
    const args = brackets.nodes.length > 0 ? splitAt(brackets.nodes, ",").map((arg) => renderSql(arg, scope)) : [];
    // CHAR(10) is a function, except in `CAST(a AS CHAR(10))` and `CONVERT(CHAR(10), a)`.
    const isTypePosition = nodes[start - 1]?.key === "AS" || nodes[end + 1]?.key === ",";
    const isType = last.key === "CHAR" ? isTypePosition : TYPE_NAMES.has(last.key);
    return { text: isType ? `${name}(${args.join(",")})` : translateCall(name, args, scope.now), start, end: end + 1 };
  }

  // In `t.*` the name ends with its dot.
  if (nodes[end - 1]?.key === ".") return { text: `${renderName(last)}.`, start, end };
  // A schema before the table is dropped.
  return { text: parts.slice(-2).map(renderName).join("."), start, end };
}

/** Removes and joins the last pieces, as far as they are one product: of `a + b * c`, that is `b * c`. */
function takeProduct(pieces: Piece[]): Piece {
  let first = pieces.length - 1;
  // A window function is three pieces too: the call, OVER and the window.
  while (first >= 2 && ["*", "%", "OVER"].includes(pieces[first - 1]?.text.toUpperCase() ?? "")) first -= 2;
  const product = pieces.splice(first);
  return { text: joinPieces(product), start: product[0]?.start ?? 0, end: product.at(-1)?.end ?? 0 };
}

function renderDivisor(nodes: readonly SqlNode[], start: number, scope: ExpressionScope): Piece {
  if (nodes[start]?.key !== "-" || start + 1 === nodes.length) return renderAt(nodes, start, scope);
  const { text, end } = renderAt(nodes, start + 1, scope);
  return { text: `(- ${text})`, start, end };
}

/**
 * SQLite divides by zero without an error, and stores a quantity of 10.00 as 10, which it would truncate.
 * Databases disagree on whether 7 / 2 is 3 or 3.5, so a remainder of two whole numbers stops the statement.
 */
function renderDivision(nodes: readonly SqlNode[], dividend: Piece, divisor: Piece, scope: ExpressionScope): Piece {
  const { text: a, start } = dividend;
  const { text: b, end } = divisor;
  const checks = [`WHEN ${b} + 0 = 0 THEN ${raiseError(ZERO_DIVISOR)}`];
  if (!hasNestedNode(nodes.slice(start, end), (node) => isDecimal(node, scope))) {
    // A remainder is a whole number only where both sides are.
    checks.push(`WHEN typeof(nullif(${a} % ${b}, 0)) = 'integer' THEN ${raiseError(INTEGER_DIVISION)}`);
  }
  return { text: `(${a} * 1.0 / CASE ${checks.join(" ")} ELSE ${b} END)`, start, end };
}

/** A number with a point, a decimal column or variable, or a conversion to a decimal type. */
function isDecimal(node: SqlNode, { columnKinds, decimalNames }: ExpressionScope): boolean {
  if (node.kind === "number") return /[.e]/i.test(node.text);
  if (!isName(node) && node.kind !== "parameter") return false;
  const name = normalizeName(node);
  return columnKinds.get(name) === "decimal" || decimalNames.has(name) || DECIMAL_WORDS.has(node.key);
}

/** In double quotes, SQLite would take a name that is no column for a string. */
const renderName = (node: SqlNode) =>
  node.kind === "word" && !/[#$]/.test(node.text) ? node.text : `\`${unquoteName(node).replaceAll("`", "``")}\``;

function refuseReserved(name: string, scope: ExpressionScope): void {
  if (scope.isReserved(name.toLowerCase())) throw new StatementError("not_translated", name);
}

function renderGroup(group: TokenGroup, previous: SqlNode | undefined, scope: ExpressionScope): string {
  if (group.key === "CASE") return `CASE ${renderSql(group.nodes, scope)} END`;
  // {ts '…'} and its like.
  if (group.key === "{") return renderSql(group.nodes.slice(1), scope);
  const inner = renderSql(group.nodes, scope);
  if (!isSubquery(group) || !TAKES_A_VALUE.has(previous?.key) || group.nodes[0]?.key !== "SELECT") return `(${inner})`;

  // SQLite takes the first of several rows, where every real database stops with an error.
  const from = group.nodes.findIndex(({ key }) => key === "FROM");
  const list = withoutTop(group.nodes.slice(1, from < 0 ? undefined : from));
  const names = splitAt(list, ",").map((_, at) => `kcode_${at}`);
  const checked = names.with(0, `CASE WHEN count(*) > 1 THEN ${raiseError(MANY_ROWS)} ELSE kcode_0 END`);
  return `(WITH kcode_value(${names.join(", ")}) AS (${inner}) SELECT ${checked.join(", ")} FROM kcode_value)`;
}

function renderString(nodes: readonly SqlNode[], index: number, scope: ExpressionScope): string {
  const [previous, node] = [nodes[index - 1], nodes[index] as SqlNode];
  const text = stringValue(node);
  // SQLite takes a string for a table's name.
  if (!TAKES_A_VALUE.has(previous?.key)) refuseReserved(text, scope);
  if (previous?.key === "LIKE" && text.includes("[")) throw new StatementError("not_translated", `LIKE ${node.text}`);
  // Kingdee stores a space for "nothing", and a sample's cells are trimmed.
  if (["=", "<>", "!="].includes(previous?.key ?? "") && text.trim() === "") return "'' COLLATE RTRIM";

  const compared = findCompared(nodes, index);
  const kind = findKind(compared, scope);
  // `LEFT(fdate, 10)` gives text, which has no time of day.
  if (previous?.key === "LIKE" || (kind === "text" && compared.length > 1)) return quoteText(text);
  if (kind !== "date" || nodes[index + 1]?.key === "+") return quoteText(normalizeDate(text) ?? text);
  // SQL Server also reads '20240131' as a date.
  const date = normalizeDate(text.replace(/^(\d{4})(\d\d)(\d\d)\b/, "$1-$2-$3"));
  if (!date) throw new StatementError("not_translated", `${node.text} → date`);
  return quoteText(date);
}

/** The column or call that the value at `index` is compared with or assigned to. */
function findCompared(nodes: readonly SqlNode[], index: number): SqlNode[] {
  const operator = nodes[index - 3]?.key === "BETWEEN" ? index - 3 : index - 1;
  return COMPARES.has(nodes[operator]?.key) ? findLeftOperand(nodes, operator) : [];
}

const findLeftOperand = (nodes: readonly SqlNode[], operator: number) =>
  nodes.slice(Math.max(0, operator - (isBrackets(nodes[operator - 1]) ? 2 : 1)), operator);

/** SQL Server's `+` joins text. Beside a date, `+` and `-` count days, where SQLite would read the year as a number. */
function chooseOperator(nodes: readonly SqlNode[], index: number, scope: ExpressionScope): string {
  const left = findLeftOperand(nodes, index);
  const nameEnd = readDottedName(nodes, index + 1).end;
  const right = nodes.slice(Math.max(index + 1, nameEnd - 1), Math.max(index + 2, nameEnd + 1));
  const kinds = [findKind(left, scope), findKind(right, scope)];
  const operator = nodes[index]?.text ?? "";
  if (kinds.includes("date")) throw new StatementError("not_translated", `date ${operator} …`);
  return operator === "+" && kinds.includes("text") ? "||" : operator;
}

/** The kind of the value that these nodes start with, where it shows. */
function findKind([node, next]: readonly SqlNode[], scope: ExpressionScope): ColumnKind | undefined {
  if (node?.kind === "string") return "text";
  if (node?.kind === "parameter")
    return scope.variables.get(node.text.toLowerCase())?.startsWith("'") ? "text" : undefined;
  if (CLOCKS.has(node?.key)) return "date";
  if (!isName(node)) return undefined;
  if (!isBrackets(next)) return scope.columnKinds.get(normalizeName(node));
  if (DATE_FUNCTIONS.test(node.key)) return "date";
  if (TEXT_FUNCTIONS.test(node.key)) return "text";
  if (node.key === "CAST" || node.key === "CONVERT")
    return next.nodes.some(({ key }) => key.includes("CHAR")) ? "text" : undefined;
  return ["ISNULL", "COALESCE", "NVL"].includes(node.key) ? findKind(next.nodes.slice(-1), scope) : undefined;
}
