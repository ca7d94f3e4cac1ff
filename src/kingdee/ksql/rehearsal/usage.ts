// What the scripts show about the tables and columns that they use.

import { findCreatedTable } from "../rules/tables.ts";
import type { ParsedStatement } from "../syntax/script.ts";
import { stringValue } from "../syntax/tokens.ts";
import { isName, keywords, listNodeSequences, normalizeName, type SqlNode, unquoteName } from "../syntax/tree.ts";
import { normalizeDate } from "./values.ts";

export interface TableUsage {
  /** The tables that the scripts use and do not make. */
  tables: string[];
  changed: Set<string | undefined>;
  names: Set<string>;
  /** For each column, the strings that it is set to or tested for. */
  strings: Map<string, Set<string>>;
  /** The columns that are tested for being before or after a date. */
  dates: Set<string>;
}

const MATCHES = keywords("= <> != IN LIKE");
const ORDERS = keywords("< <= > >= BETWEEN");

export function findUsage(statements: readonly ParsedStatement[]): TableUsage {
  const queries = statements.flatMap((statement) => statement.queries);
  const created = new Set(statements.map(findCreatedTable));
  const used = queries.flatMap(({ target, sources }) => [target, ...sources].flatMap((use) => use?.name ?? []));
  const truncated = statements.flatMap(({ start, nodes }) =>
    start.key === "TRUNCATE" ? nodes.slice(-1).map(unquoteName) : [],
  );

  const usage: TableUsage = {
    tables: used.filter((name) => !created.has(name)),
    changed: new Set([...queries.map(({ target }) => target?.name), ...truncated.map((name) => name.toLowerCase())]),
    names: new Set(),
    strings: new Map(),
    dates: new Set(),
  };
  for (const sequence of statements.flatMap(({ nodes }) => listNodeSequences(nodes))) {
    for (const [at, node] of sequence.entries()) {
      if (!isName(node)) continue;
      const name = normalizeName(node);
      usage.names.add(name);
      const next = sequence[at + 1]?.key === "NOT" ? at + 2 : at + 1;
      const operator = sequence[next]?.key;
      if (ORDERS.has(operator) && listStrings(sequence[next + 1]).some(normalizeDate)) usage.dates.add(name);
      for (const text of MATCHES.has(operator) ? listStrings(sequence[next + 1]) : []) {
        usage.strings.set(name, (usage.strings.get(name) ?? new Set<string>()).add(text));
      }
    }
  }
  return usage;
}

/** A string, or those in a list or in `{ts '…'}`. */
function listStrings(value: SqlNode | undefined): string[] {
  const isList = value?.kind === "group" && value.key !== "CASE" && value.nodes[0]?.key !== "SELECT";
  return (isList ? value.nodes : [value]).flatMap((node) => (node?.kind === "string" ? stringValue(node) : []));
}
