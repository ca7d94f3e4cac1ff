// The no-backup rule: a script should copy the rows of a table before it changes them.

import { findClause, type SqlQuery } from "../syntax/queries.ts";
import type { ParsedStatement } from "../syntax/script.ts";
import {
  isBrackets,
  isName,
  normalizeName,
  readDottedName,
  type SqlNode,
  splitAt,
  unquoteName,
} from "../syntax/tree.ts";
import { evaluateConstantCondition, findPinnedValues } from "../syntax/truth.ts";
import { m } from "./messages.ts";
import { createProblem, type LintProblem } from "./rule.ts";
import { isTemporary } from "./safety.ts";
import { findCreatedTable } from "./tables.ts";

/** What the copies of one table hold between them. */
interface Copies {
  /** Absent where one copy has every column. */
  columns?: Set<string>;
  /** For each column that every copy's WHERE ties to literals, those values. */
  values: Map<string, Set<string>>;
}

/** `t_order_bak` and `backup_20240131`, but not `t_bakery`. */
const BACKUP_NAME = /(?:^|_)(?:bak|backup)(?![a-z])/;
const EVERYTHING: Copies = { values: new Map() };

/** Each table is reported once, at its first change that has no copy before it, or whose copy provably lacks something. */
export function findBackupProblems(statements: readonly ParsedStatement[]): LintProblem[] {
  // A target with no name is a subquery, which cannot be judged.
  const copies = new Map<string | undefined, Copies>([[undefined, EVERYTHING]]);
  const filledTables = new Set<string | undefined>();
  const refilledTables = new Set(statements.filter((one) => listBackups(one).length > 0).map(findInsertTarget));
  const problems: LintProblem[] = [];

  function recordCopies(statement: ParsedStatement): void {
    const created = findCreatedTable(statement);
    const filled = created ?? findInsertTarget(statement);
    filledTables.add(filled);
    if (!filled || isTemporary(filled)) return;

    // A table that only a subquery reads, to choose the rows, is not copied.
    for (const query of statement.queries.filter(({ outer }) => outer?.verb.key !== "SELECT")) {
      // A table that is itself a copy needs no backup.
      if (created && query.sources.length > 0) copies.set(created, EVERYTHING);
      // WHERE 1 = 0 copies the structure alone.
      if (evaluateConstantCondition(readWhere(query)) === false) continue;
      for (const { name } of query.sources) {
        if (name !== filled) copies.set(name, addCopy(copies.get(name), query));
      }
    }
  }

  /**
   * A rollback puts back what an earlier script copied: it sets every column from that backup, or deletes rows that it
   * inserts again from there. `SET a = 0 WHERE fid IN (SELECT fid FROM t_bak)` only chooses its rows by a backup.
   */
  function isRollback(change: SqlQuery, statement: ParsedStatement): boolean {
    if (change.verb.key === "DELETE") return refilledTables.has(change.target?.name);

    const backups = listBackups(statement).filter(({ name }) => !filledTables.has(name));
    if (backups.length === 0) return false;
    // A subquery in FROM has only an alias, and may stand for the backup.
    const readable = [...backups, ...change.sources.filter(({ name }) => !name)];
    const names = new Set(readable.flatMap(({ name, alias }) => [name, alias]));
    const assignments = findClause(change, "SET")?.nodes;
    if (!assignments) return false;
    return splitAt(assignments, ",").every((item) => listNames(item).some((name) => names.has(name)));
  }

  function checkChange(query: SqlQuery, statement: ParsedStatement): void {
    const { verb, target } = query;
    if (!["UPDATE", "DELETE", "MERGE"].includes(verb.key) || !target || isTemporary(target.name)) return;
    if (isRollback(query, statement)) return;
    const earlier = copies.get(target.name);
    const gap = earlier && findGap(earlier, query);
    if (earlier && !gap) return;
    problems.push(createProblem("no-backup", verb, m.noBackup(unquoteName(target.at), gap)));
    copies.set(target.name, EVERYTHING);
  }

  for (const statement of statements) {
    recordCopies(statement);
    for (const query of statement.queries) checkChange(query, statement);
  }
  return problems;
}

const findInsertTarget = ({ queries }: ParsedStatement) =>
  queries.find(({ verb }) => verb.key === "INSERT")?.target?.name;

/** The tables that the statement reads and that are named as backups. */
const listBackups = ({ queries }: ParsedStatement) =>
  queries.flatMap(({ sources }) => sources.filter(({ name = "" }) => BACKUP_NAME.test(name)));

const readWhere = (query: SqlQuery) => findClause(query, "WHERE")?.nodes ?? [];

function listNames(nodes: readonly SqlNode[]): string[] {
  return nodes.flatMap((node) => {
    if (isBrackets(node)) return listNames(node.nodes);
    return isName(node) ? normalizeName(node) : [];
  });
}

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
