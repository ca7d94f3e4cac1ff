// Writes one KSQL or SQL Server statement as SQLite's.

import { findDefinedTable } from "../rules/tables.ts";
import { type Clause, findClause, type SqlQuery } from "../syntax/queries.ts";
import type { ParsedStatement } from "../syntax/script.ts";
import { isBrackets, isName, keywords, readDottedName, type SqlNode, splitAt, unquoteName } from "../syntax/tree.ts";
import { type ExpressionScope, renderSql } from "./expressions.ts";
import { StatementError } from "./types.ts";
import { classifyType, MANY_ROWS, quoteName, raiseError, SQLITE_TYPES } from "./values.ts";

const CONSTRAINTS = keywords("CONSTRAINT PRIMARY FOREIGN UNIQUE CHECK KEY INDEX");
const SOURCE_CLAUSES = keywords("FROM USING JOIN ON");
const UPDATE_CLAUSES = keywords("UPDATE DELETE SET FROM USING JOIN ON WHERE");

/** Throws a StatementError for what has no translation. */
export function translateStatement(statement: ParsedStatement, scope: ExpressionScope): string {
  const { start, nodes, queries } = statement;
  const [query] = queries;
  if (start.key === "CREATE" || start.key === "ALTER") return translateDefinition(statement, scope);
  if (start.key === "DROP" && nodes[1]?.key === "TABLE" && !nodes.some(({ key }) => key === ",")) {
    const ifExists = nodes[2]?.key === "IF";
    return `DROP TABLE ${ifExists ? "IF EXISTS " : ""}${readTableName(nodes, ifExists ? 4 : 2)}`;
  }
  if (start.key === "TRUNCATE") return `DELETE FROM ${readTableName(nodes, nodes[1]?.key === "TABLE" ? 2 : 1)}`;
  // SQLite has WITH, and runs the rest as it stands.
  if (start.key === "WITH" && !queries.some(({ target }) => target)) return renderSql(nodes, scope);
  if (query?.verb !== start) throw notTranslated(start);
  switch (start.key) {
    case "SELECT":
      return translateSelect(nodes, query, scope);
    case "INSERT":
      return `INSERT INTO ${renderSql(nodes.slice(nodes[1]?.key === "INTO" ? 2 : 1), scope)}`;
    case "MERGE":
      return translateMerge(query, scope);
    default:
      return translateChange(query, scope);
  }
}

const notTranslated = ({ text }: SqlNode) => new StatementError("not_translated", text);

function readTableName(nodes: readonly SqlNode[], start: number): string {
  const name = readDottedName(nodes, start).parts.at(-1);
  if (!name) throw new StatementError("malformed", "");
  return quoteName(unquoteName(name));
}

function translateSelect(nodes: readonly SqlNode[], query: SqlQuery, scope: ExpressionScope): string {
  const into = findClause(query, "INTO");
  if (!into) return renderSql(nodes, scope);
  const select = nodes.toSpliced(nodes.indexOf(into.keyword), into.nodes.length + 1);
  return `CREATE TABLE ${readTableName(into.nodes, 0)} AS ${renderSql(select, scope)}`;
}

function translateDefinition(statement: ParsedStatement, scope: ExpressionScope): string {
  const { start, nodes } = statement;
  const table = nodes.slice(1, 4).some(({ key }) => key === "TABLE") ? findDefinedTable(statement) : undefined;
  if (!table) throw new StatementError("not_translated", `${start.text} ${nodes[1]?.text ?? ""}`);
  const name = quoteName(unquoteName(table.name));
  const [first, ...rest] = table.rest;
  if (start.key === "ALTER") {
    const column = rest[0]?.key === "COLUMN" ? rest.slice(1) : rest;
    const addsOne = first?.key === "ADD" && isName(column[0]) && !CONSTRAINTS.has(column[0].key);
    if (!addsOne || column.some(({ key }) => key === ",")) throw notTranslated(start);
    return `ALTER TABLE ${name} ADD ${translateColumn(column, scope)}`;
  }
  const create = `CREATE TABLE ${nodes.some(({ key }) => key === "IF") ? "IF NOT EXISTS " : ""}${name}`;
  if (first?.key === "AS") return `${create} AS ${renderSql(isBrackets(rest[0]) ? rest[0].nodes : rest, scope)}`;
  if (!isBrackets(first)) throw notTranslated(start);
  return `${create} (${translateColumns(first.nodes, scope)})`;
}

/** The list in CREATE TABLE's brackets. Constraints are left out. */
export const translateColumns = (list: readonly SqlNode[], scope: ExpressionScope): string =>
  splitAt(list, ",")
    .filter(([name]) => name && !CONSTRAINTS.has(name.key))
    .map((column) => translateColumn(column, scope))
    .join(", ");

function translateColumn([name, type, ...rest]: readonly SqlNode[], scope: ExpressionScope): string {
  if (!name || !type) throw new StatementError("malformed", "");
  const identity = rest.find(({ key }) => key === "IDENTITY");
  if (identity) throw notTranslated(identity);
  const definition = `${quoteName(unquoteName(name))} ${SQLITE_TYPES[classifyType(unquoteName(type))]}`;
  const at = rest.findIndex(({ key }) => key === "DEFAULT");
  if (at < 0) return definition;

  // A default is one node, but for a negative number or a call, as in `-1` and `GETDATE()`.
  const value = rest.slice(at + 1);
  const hasTwoNodes = value[0]?.key === "-" || (isName(value[0]) && isBrackets(value[1]));
  return `${definition} DEFAULT ${renderSql(value.slice(0, hasTwoNodes ? 2 : 1), scope)}`;
}

const flatten = (clauses: readonly Clause[]) => clauses.flatMap(({ keyword, nodes }) => [keyword, ...nodes]);

/** An UPDATE or DELETE, with a join in SQL Server's, PostgreSQL's or MySQL's spelling or with none. */
function translateChange(query: SqlQuery, scope: ExpressionScope): string {
  const { verb, target, clauses } = query;
  const [head] = clauses;
  const other = clauses.find(({ keyword }) => !UPDATE_CLAUSES.has(keyword.key))?.keyword;
  const top = head?.nodes.find(({ key }) => key === "TOP");
  if (!head || !target?.name || other || top) throw notTranslated(other ?? top ?? verb);
  const sources = clauses.filter(({ keyword }) => SOURCE_CLAUSES.has(keyword.key));
  // The target stands first, unless a FROM names it again.
  const listed = head.nodes.includes(target.at) ? [head, ...sources] : sources;
  const from = listed
    .map(({ keyword, nodes }, index) => {
      const joiner = keyword.key === "JOIN" || keyword.key === "ON" ? keyword.key : ",";
      return `${index === 0 ? "" : joiner} ${renderSql(nodes, scope)}`;
    })
    .join(" ");
  const where = renderSql(flatten(clauses.filter(({ keyword }) => keyword.key === "WHERE")), scope);
  const [table, alias] = [quoteName(target.name), quoteName(target.alias ?? target.name)];
  if (verb.key === "DELETE") return `DELETE FROM ${table} WHERE rowid IN (SELECT ${alias}.rowid FROM ${from} ${where})`;
  const assignments = readAssignments(query, scope);
  if (query.sources.length > 0) return updateByJoin(table, alias, assignments, `${from} ${where}`);
  const list = assignments.map(({ column, value }) => `${column} = ${value}`);
  return `UPDATE ${table} AS ${alias} SET ${list.join(", ")} ${where}`;
}

/** Only the MERGE that stands for an UPDATE with a join. */
function translateMerge(query: SqlQuery, scope: ExpressionScope): string {
  const shape = query.clauses.map(({ keyword }) => keyword.key).join(" ");
  const when = findClause(query, "WHEN")?.nodes.map(({ key }) => key) ?? [];
  const isUpdate =
    /^MERGE (?:INTO )?USING ON WHEN UPDATE SET(?: WHERE)?$/.test(shape) && when.join(" ") === "MATCHED THEN";
  if (!isUpdate || !query.target?.name) throw notTranslated(query.verb);
  const [table, alias] = [quoteName(query.target.name), quoteName(query.target.alias ?? query.target.name)];
  const [using, on, where] = ["USING", "ON", "WHERE"].map((key) =>
    renderSql(findClause(query, key)?.nodes ?? [], scope),
  );
  const rows = `${table} AS ${alias} JOIN ${using} ON ${on} ${where && `WHERE ${where}`}`;
  return updateByJoin(table, alias, readAssignments(query, scope), rows);
}

interface Assignment {
  /** One column, or several in brackets. */
  column: string;
  value: string;
}

function readAssignments(query: SqlQuery, scope: ExpressionScope): Assignment[] {
  const columnName = (nodes: readonly SqlNode[]) => {
    const last = nodes.at(-1);
    if (!isName(last)) throw notTranslated(last ?? query.verb);
    return quoteName(unquoteName(last));
  };
  return splitAt(findClause(query, "SET")?.nodes ?? [], ",").map((item) => {
    const equals = item.findIndex(({ key }) => key === "=");
    if (equals < 1) throw new StatementError("malformed", "");
    const [first] = item;
    const columns = (isBrackets(first) ? splitAt(first.nodes, ",") : [item.slice(0, equals)]).map(columnName);
    // The value is written with its "=", which tells a subquery that it must give one row.
    const value = renderSql(item.slice(equals), scope).slice("= ".length);
    return { column: columns.length > 1 ? `(${columns.join(", ")})` : columns.join(""), value };
  });
}

/** `rows` is a FROM list with its WHERE. The new values are selected by rowid first, and then assigned. */
function updateByJoin(table: string, alias: string, assignments: readonly Assignment[], rows: string): string {
  const values = assignments.map(({ value }, at) => `${value} AS kcode_${at}`);
  const list = assignments.map(({ column }, at) => `${column} = kcode_new.kcode_${at}`);
  // Where the join offers a row two different values, SQL Server takes either, and a MERGE fails.
  const checked = assignments.map(
    (_, at) =>
      `CASE WHEN count(DISTINCT quote(kcode_${at})) > 1 THEN ${raiseError(MANY_ROWS)} ELSE kcode_${at} END AS kcode_${at}`,
  );
  const offered = `SELECT ${alias}.rowid AS kcode_row, ${values.join(", ")} FROM ${rows}`;
  return `UPDATE ${table} SET ${list.join(", ")}
    FROM (SELECT kcode_row, ${checked.join(", ")} FROM (${offered}) GROUP BY kcode_row) AS kcode_new
    WHERE ${table}.rowid = kcode_new.kcode_row`;
}
