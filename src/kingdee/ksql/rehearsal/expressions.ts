// Writes KSQL's queries and expressions as SQLite's.
import { isSubquery, withoutTop } from "../syntax/queries.ts";
import { stringValue } from "../syntax/tokens.ts";
import {
  isBrackets,
  isName,
  keywords,
  readDottedName,
  type SqlNode,
  splitAt,
  type TokenGroup,
  unquoteName,
} from "../syntax/tree.ts";
import { DATE_FUNCTIONS, TEXT_FUNCTIONS, translateCall } from "./functions.ts";
import { type ColumnKind, StatementError } from "./types.ts";
import { MANY_ROWS, normalizeDate, quoteName, quoteText, raiseError, ZERO_DIVISOR } from "./values.ts";

export interface ExpressionScope {
  /** The nodes of this statement that name a table. */
  tables: ReadonlySet<SqlNode>;
  /** By the column's name, in any table. */
  columnKinds: ReadonlyMap<string, ColumnKind>;
  /** Each variable's value as a literal, by its name in lower case. */
  variables: ReadonlyMap<string, string>;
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
const CLOCKS = keywords("SYSDATE CURRENT_TIMESTAMP");

/** A SELECT, or any run of nodes that is no statement of its own. */
export function renderSql(nodes: readonly SqlNode[], scope: ExpressionScope): string {
  const top = nodes.findIndex(({ key }) => key === "TOP");
  if (top < 0) return renderSequence(nodes, scope);
  const count = nodes.slice(top + 1, top + 2);
  const isPlain = !nodes.some(({ key }) => ["UNION", "PERCENT", "TIES"].includes(key));
  if (!isPlain || !nodes.slice(0, top).some(({ key }) => key === "SELECT"))
    throw new StatementError("not_translated", "TOP");
  return `${renderSequence(nodes.toSpliced(top, 2), scope)} LIMIT ${renderSequence(count, scope)}`;
}

function renderSequence(nodes: readonly SqlNode[], scope: ExpressionScope): string {
  const pieces: string[] = [];
  for (let index = 0; index < nodes.length; ) {
    const { text, end } = renderAt(nodes, index, scope);
    pieces.push(text);
    index = end;
  }
  return pieces.join(" ");
}

/** The piece that starts at `index`, and the index after it. */
function renderAt(nodes: readonly SqlNode[], index: number, scope: ExpressionScope): { text: string; end: number } {
  const [previous, node, next] = [nodes[index - 1], nodes[index] as SqlNode, nodes[index + 1]];
  const one = (text: string) => ({ text, end: index + 1 });
  // A hint, such as WITH (NOLOCK).
  if (node.key === "WITH" && isBrackets(next)) return { text: "", end: index + 2 };
  if (isBrackets(node) && node.nodes[0]?.key === "NOLOCK") return one("");
  if (node.kind === "group") return one(renderGroup(node, previous, scope));
  if (node.kind === "string") return one(renderString(nodes, index, scope));
  if (node.key === "+" || node.key === "-") return one(chooseOperator(nodes, index, scope));
  if (node.key === "/" && next) return renderDivisor(nodes, index + 1, scope);
  if (CLOCKS.has(node.key)) return one(scope.now);
  if (node.kind === "parameter" && !scope.tables.has(node)) {
    const value = scope.variables.get(node.text.toLowerCase());
    if (value === undefined) throw new StatementError("not_translated", node.text);
    return one(`(${value})`);
  }
  if (!isName(node) && node.kind !== "parameter") return one(node.text);

  const { parts, end } = readDottedName(nodes, index);
  const [last, brackets] = [parts.at(-1) ?? node, nodes[end]];
  for (const part of parts) refuseReserved(unquoteName(part), scope);
  if (scope.tables.has(last)) return { text: quoteName(unquoteName(last)), end };
  if (isBrackets(brackets) && !BEFORE_BRACKETS.has(last.key) && brackets.nodes[0]?.key !== "NOLOCK") {
    const args = brackets.nodes.length ? splitAt(brackets.nodes, ",").map((arg) => renderSql(arg, scope)) : [];
    const isType =
      TYPE_NAMES.has(last.key) && (last.key !== "CHAR" || previous?.key === "AS" || nodes[end + 1]?.key === ",");
    const name = parts.map(unquoteName).join(".");
    return { text: isType ? `${name}(${args.join(",")})` : translateCall(name, args, scope.now), end: end + 1 };
  }
  // A schema before the table is dropped. In `t.*` the name ends with its dot.
  const dot = nodes[end - 1]?.key === "." ? "." : "";
  return {
    text:
      parts
        .slice(dot ? -1 : -2)
        .map(renderName)
        .join(".") + dot,
    end,
  };
}

/** SQLite divides by zero without an error. A quantity such as 10.00 is stored as 10, and must not be truncated. */
function renderDivisor(nodes: readonly SqlNode[], index: number, scope: ExpressionScope) {
  const isNegated = nodes[index]?.key === "-" && index + 1 < nodes.length;
  const { text, end } = renderAt(nodes, isNegated ? index + 1 : index, scope);
  const checked = `CASE WHEN ${text} + 0 = 0 THEN ${raiseError(ZERO_DIVISOR)} ELSE ${text} END`;
  return { text: `* 1.0 / ${isNegated ? "-" : ""}${checked}`, end };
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
  if (!isBrackets(next)) return scope.columnKinds.get(unquoteName(node).toLowerCase());
  if (DATE_FUNCTIONS.test(node.key)) return "date";
  if (TEXT_FUNCTIONS.test(node.key)) return "text";
  if (node.key === "CAST" || node.key === "CONVERT")
    return next.nodes.some(({ key }) => key.includes("CHAR")) ? "text" : undefined;
  return ["ISNULL", "COALESCE", "NVL"].includes(node.key) ? findKind(next.nodes.slice(-1), scope) : undefined;
}
