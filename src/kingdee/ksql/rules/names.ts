import { findNearest } from "../../../core/nearest.ts";
import type { SqlQuery, TableUse } from "../syntax/queries.ts";
import type { ParsedStatement } from "../syntax/script.ts";
import { type ColumnUse, collectTerms } from "../syntax/terms.ts";
import { isName, listNodeSequences, type SqlNode, unquoteName } from "../syntax/tree.ts";
import { m } from "./messages.ts";
import { createProblem, type LintProblem } from "./rule.ts";
import { findCreatedTable, findDefinedTable } from "./tables.ts";

/** What is known of the database. Every name that goes in is in lower case. */
export interface Schema {
  table(name: string): KnownTable | undefined;
  /** Where the table is known not to exist, the names that were probably meant. */
  suggestTables(name: string): string[] | undefined;
}

export interface KnownTable {
  name: string;
  /** In lower case. */
  columns: ReadonlySet<string>;
  /** Some source lists all of its columns, or all of the standard ones. */
  isComplete: boolean;
  /** Whether the structure is known well enough to say that it has no such column. */
  lacks(column: string): boolean;
  /** The field that plugins call by this name, on a form that is stored in the table. */
  field(key: string): { formId: string; table: string; column: string } | undefined;
}

/** Tables and columns that do not exist. What the script itself creates or adds counts as existing. */
export function findNameProblems(statements: readonly ParsedStatement[], schema: Schema): LintProblem[] {
  const own = new Set<string | undefined>();
  for (const statement of statements) {
    own.add(findCreatedTable(statement));
    const declared = listNodeSequences(findDefinedTable(statement)?.rest ?? []).flat();
    const named = statement.nodes.filter(
      (_, at) => statement.start.key === "WITH" && statement.nodes[at + 1]?.key === "AS",
    );
    for (const node of [...declared, ...named]) if (isName(node)) own.add(unquoteName(node).toLowerCase());
  }
  const reaches = new Map<SqlQuery | undefined, Reach>();
  return statements
    .flatMap(({ queries }) => queries)
    .flatMap((query) => {
      const reach = reachOf(query, reaches.get(query.outer), schema);
      reaches.set(query, reach);
      const { columns, aliases } = collectTerms(query);
      const inserted = (query.verb.key === "INSERT" && query.target?.columns?.filter(isName)) || [];
      const uses: ColumnUse[] = [...inserted.map((at) => ({ at, clause: "INTO" })), ...columns].filter(
        ({ at, clause }) => {
          const name = unquoteName(at).toLowerCase();
          return !own.has(name) && !(aliases.has(name) && ["GROUP", "HAVING", "ORDER"].includes(clause));
        },
      );
      return [
        ...tablesOf(query).flatMap((use) => (own.has(use.name) ? [] : ofTable(use, schema))),
        ...uses.flatMap(({ at, qualifier }) => ofColumn(at, reach(qualifier))),
      ];
    });
}

const tablesOf = ({ verb, target, sources }: SqlQuery) =>
  target && verb.key !== "SELECT" ? [target, ...sources] : sources;

function ofTable({ at, name }: TableUse, schema: Schema): LintProblem[] {
  const similar = name && isName(at) && !schema.table(name) && schema.suggestTables(name);
  return similar ? [createProblem("unknown-table", at, m.unknownTable(unquoteName(at), similar))] : [];
}

/** Gives the tables in which a column may lie; none where one of them is unknown, since it may be that one's. */
type Reach = (qualifier: string | undefined) => KnownTable[];

/** A subquery sees its own tables first, then those of the query around it. */
function reachOf(query: SqlQuery, outer: Reach | undefined, schema: Schema): Reach {
  const byName = new Map(tablesOf(query).map(({ alias, name }) => [alias ?? name, name && schema.table(name)]));
  const own = [...new Set(byName.values())];
  const around = outer?.(undefined);
  const unqualified = own.every((table) => table) && around?.length !== 0 ? [...own, ...(around ?? [])] : [];
  return (qualifier) => {
    if (qualifier && !byName.has(qualifier)) return outer?.(qualifier) ?? [];
    return (qualifier ? [byName.get(qualifier)] : unqualified).flatMap((table) => table || []);
  };
}

function ofColumn(at: SqlNode, tables: readonly KnownTable[]): LintProblem[] {
  const written = unquoteName(at);
  const column = written.toLowerCase();
  if (!tables.length || tables.some(({ columns }) => columns.has(column))) return [];
  const field = tables.map((table) => table.field(column)).find(Boolean);
  if (field && field.column.toLowerCase() !== column) {
    return [createProblem("field-key-as-column", at, m.keyAsColumn(written, field.formId, field.column, field.table))];
  }
  if (!tables.every((table) => table.lacks(column))) return [];
  const similar = field
    ? [`${field.table}.${field.column}`]
    : findNearest(
        column,
        tables.flatMap(({ columns }) => [...columns]),
      );
  return [
    createProblem(
      "unknown-column",
      at,
      m.unknownColumn(
        written,
        tables.map(({ name }) => name),
        similar,
      ),
    ),
  ];
}
