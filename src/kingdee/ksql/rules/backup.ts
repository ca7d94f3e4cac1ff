import { findClause, type SqlQuery } from "../syntax/queries.ts";
import type { ParsedStatement } from "../syntax/script.ts";
import { isBrackets, isName, readDottedName, type SqlNode, splitAt, unquoteName } from "../syntax/tree.ts";
import { evaluateConstantCondition, findPinnedValues } from "../syntax/truth.ts";
import { m } from "./messages.ts";
import { createProblem, type LintProblem } from "./rule.ts";
import { isTemporary } from "./safety.ts";
import { findCreatedTable } from "./tables.ts";

/** What the copies of one table hold between them. */
interface Copies {
  /** Absent where one has them all. */
  columns?: Set<string>;
  /** For each column that every copy's WHERE ties to literals, those values. */
  values: Map<string, Set<string>>;
}

const BACKUP_NAME = /(?:^|_)(?:bak|backup)(?![a-z])/;
const EVERYTHING: Copies = { values: new Map() };

/** Each table is reported once, at its first change that has no copy before it, or provably none of its rows. */
export function findBackupProblems(statements: readonly ParsedStatement[]): LintProblem[] {
  const copies = new Map<string | undefined, Copies>([[undefined, EVERYTHING]]);
  const problems: LintProblem[] = [];
  const written = new Set<string | undefined>();
  for (const statement of statements) {
    const { queries } = statement;
    const created = findCreatedTable(statement);
    const copy = created ?? queries.find(({ verb }) => verb.key === "INSERT")?.target?.name;
    written.add(copy);
    // A table that only a subquery reads, to choose the rows, is not copied.
    const copying = copy && !isTemporary(copy) ? queries.filter(({ outer }) => outer?.verb.key !== "SELECT") : [];
    for (const query of copying) {
      if (created && query.sources.length) copies.set(created, EVERYTHING);
      // WHERE 1 = 0 copies the structure alone.
      if (evaluateConstantCondition(readWhere(query)) === false) continue;
      for (const { name } of query.sources) if (name !== copy) copies.set(name, addCopy(copies.get(name), query));
    }
    // A rollback reads the copy that an earlier script made.
    const sources = queries.flatMap((query) => query.sources);
    if (sources.some(({ name = "" }) => BACKUP_NAME.test(name) && !written.has(name))) continue;
    for (const query of queries) {
      const { verb, target } = query;
      if (!["UPDATE", "DELETE", "MERGE"].includes(verb.key) || !target || isTemporary(target.name)) continue;
      const earlier = copies.get(target.name);
      const lacking = earlier && findGap(earlier, query);
      if (earlier && !lacking) continue;
      problems.push(createProblem("no-backup", verb, m.noBackup(unquoteName(target.at), lacking)));
      copies.set(target.name, EVERYTHING);
    }
  }
  return problems;
}

const readWhere = (query: SqlQuery) => findClause(query, "WHERE")?.nodes ?? [];

const listNames = (nodes: readonly SqlNode[]): string[] =>
  nodes.flatMap((node) =>
    isBrackets(node) ? listNames(node.nodes) : isName(node) ? unquoteName(node).toLowerCase() : [],
  );

/** Adds to `earlier` in place, since a script may copy its rows one by one. */
function addCopy(earlier: Copies | undefined, query: SqlQuery): Copies {
  const selected = findClause(query, "SELECT")?.nodes ?? [];
  const columns = selected.some(({ key }) => key === "*") ? undefined : new Set(listNames(selected));
  const values = findPinnedValues(readWhere(query));
  if (!earlier || earlier === EVERYTHING) return earlier ?? { columns, values };
  for (const column of columns ?? []) earlier.columns?.add(column);
  for (const [column, known] of earlier.values) {
    if (!values.has(column)) earlier.values.delete(column);
    for (const value of values.get(column) ?? []) known.add(value);
  }
  return { columns: columns && earlier.columns, values: earlier.values };
}

/** A column or a row that the change touches and the copies lack. */
function findGap({ columns, values }: Copies, change: SqlQuery): string | undefined {
  const assigned = splitAt(findClause(change, "SET")?.nodes ?? [], ",").flatMap((item) =>
    listNames(isBrackets(item[0]) ? item.slice(0, 1) : readDottedName(item, 0).parts.slice(-1)),
  );
  const rows = [...findPinnedValues(readWhere(change))].flatMap(([column, wanted]) =>
    [...wanted].filter((value) => values.get(column)?.has(value) === false).map((value) => `${column} = ${value}`),
  );
  return assigned.find((column) => columns?.has(column) === false) ?? rows[0];
}
