import { findNearest } from "../../../core/nearest.ts";
import type { KnownTable, Schema } from "../../tables/schema.ts";
import type { SqlQuery, TableUse } from "../syntax/queries.ts";
import type { ParsedStatement } from "../syntax/script.ts";
import { type ColumnUse, collectTerms } from "../syntax/terms.ts";
import { isName, listNodeSequences, normalizeName, type SqlNode, unquoteName } from "../syntax/tree.ts";
import { m } from "./messages.ts";
import { createProblem, type LintProblem } from "./rule.ts";
import { findCreatedTable, findDefinedTable } from "./tables.ts";

/** The tables in which a column may lie. It gives none where one of them is unknown, since the column may be there. */
type ColumnScope = (qualifier: string | undefined) => KnownTable[];

/** A select list's aliases may stand for columns in these clauses. */
const SEES_ALIASES = ["GROUP", "HAVING", "ORDER"];

/** Tables and columns that do not exist. What the script itself creates or adds counts as existing. */
export function findNameProblems(statements: readonly ParsedStatement[], schema: Schema): LintProblem[] {
  const declared = new Set(statements.flatMap(listDeclaredNames));
  const scopes = new Map<SqlQuery | undefined, ColumnScope>();

  // An outer query comes before its subqueries, so its scope is there when they need it.
  function checkQuery(query: SqlQuery): LintProblem[] {
    const scope = createColumnScope(query, scopes.get(query.outer), schema);
    scopes.set(query, scope);
    const tables = listTables(query).filter(({ name }) => !declared.has(name));
    const columns = listColumnUses(query).filter(({ at }) => !declared.has(normalizeName(at)));
    return [
      ...tables.flatMap((use) => checkTable(use, schema)),
      ...columns.flatMap(({ at, qualifier }) => checkColumn(at, scope(qualifier))),
    ];
  }

  return statements.flatMap(({ queries }) => queries.flatMap(checkQuery));
}

/** The table that the statement creates, the columns that it defines, and the names that its WITH gives. */
function listDeclaredNames(statement: ParsedStatement): (string | undefined)[] {
  const { start, nodes } = statement;
  const defined = listNodeSequences(findDefinedTable(statement)?.rest ?? []).flat();
  const named = start.key === "WITH" ? nodes.filter((_, at) => nodes[at + 1]?.key === "AS") : [];
  return [findCreatedTable(statement), ...[...defined, ...named].filter(isName).map(normalizeName)];
}

/** The target of SELECT … INTO is left out, since it does not exist yet. */
const listTables = ({ verb, target, sources }: SqlQuery) =>
  target && verb.key !== "SELECT" ? [target, ...sources] : sources;

function listColumnUses(query: SqlQuery): ColumnUse[] {
  const { columns, aliases } = collectTerms(query);
  const isAlias = ({ at, clause }: ColumnUse) => aliases.has(normalizeName(at)) && SEES_ALIASES.includes(clause);
  const insertList = query.verb.key === "INSERT" ? (query.target?.columns ?? []) : [];
  const inserted = insertList.filter(isName).map((at) => ({ at, clause: "INTO" }));
  return [...inserted, ...columns.filter((use) => !isAlias(use))];
}

function checkTable({ at, name }: TableUse, schema: Schema): LintProblem[] {
  if (!name || !isName(at) || schema.table(name)) return [];
  const similar = schema.suggestTables(name);
  return similar ? [createProblem("unknown-table", at, m.unknownTable(unquoteName(at), similar))] : [];
}

/** A subquery sees its own tables first, and then those of the query around it. */
function createColumnScope(query: SqlQuery, outer: ColumnScope | undefined, schema: Schema): ColumnScope {
  const byQualifier = new Map(
    listTables(query).map(({ alias, name }) => [alias ?? name, name ? schema.table(name) : undefined]),
  );
  const own = [...new Set(byQualifier.values())];
  const known = own.filter((table) => table !== undefined);
  const around = outer?.(undefined);
  const areAllKnown = known.length === own.length && around?.length !== 0;
  const unqualified = areAllKnown ? [...known, ...(around ?? [])] : [];

  return (qualifier) => {
    if (!qualifier) return unqualified;
    if (!byQualifier.has(qualifier)) return outer?.(qualifier) ?? [];
    const table = byQualifier.get(qualifier);
    return table ? [table] : [];
  };
}

function checkColumn(at: SqlNode, tables: readonly KnownTable[]): LintProblem[] {
  const written = unquoteName(at);
  const column = written.toLowerCase();
  if (tables.length === 0 || tables.some(({ columns }) => columns.has(column))) return [];

  const field = tables.map((table) => table.field(column)).find(Boolean);
  if (field && field.column.toLowerCase() !== column) {
    return [createProblem("field-key-as-column", at, m.keyAsColumn(written, field.formId, field.column, field.table))];
  }
  if (!tables.every((table) => table.lacks(column))) return [];

  // The form may have this column in another of its tables, such as a split table.
  const candidates = tables.flatMap(({ columns }) => [...columns]);
  const similar = field ? [`${field.table}.${field.column}`] : findNearest(column, candidates);
  const tableNames = tables.map(({ name }) => name);
  return [createProblem("unknown-column", at, m.unknownColumn(written, tableNames, similar))];
}
