import type { UncheckedRule } from "../findings/report.ts";
import type { Family } from "../product.ts";
import type { Schema } from "../tables/schema.ts";
import { m } from "./messages.ts";
import { isTemporary, runsHiddenSql } from "./rules/safety.ts";
import { findCreatedTable } from "./rules/tables.ts";
import { parseScript } from "./syntax/script.ts";

/** KSQL's and SQL Server's own views of the database. */
const SYSTEM_TABLES = /^(?:ksql_|sys|dual$|inserted$|deleted$)/;

/** What the lint of these scripts could not judge, each with the step that would let it. */
export function listUncheckedRules(
  scripts: readonly { path: string; text: string }[],
  schema: Schema,
  family: Family | undefined,
  createdElsewhere: readonly string[] = [],
): UncheckedRule[] {
  const used = new Set<string>();
  const created = new Set<string | undefined>(createdElsewhere);
  const withHiddenSql = new Set<string>();
  for (const { path, text } of scripts) {
    for (const statement of parseScript(text).statements) {
      created.add(findCreatedTable(statement));
      if (runsHiddenSql(statement)) withHiddenSql.add(path);
      for (const { target, sources } of statement.queries) {
        for (const use of [target, ...sources]) if (use?.name) used.add(use.name);
      }
    }
  }
  const unknown = [...used].filter(
    (name) => !created.has(name) && !isTemporary(name) && !SYSTEM_TABLES.test(name) && !schema.table(name)?.isComplete,
  );

  const unchecked: UncheckedRule[] = [];
  if (unknown.length > 0) unchecked.push({ rule: "unknown-column", reason: m.unknownStructures(unknown, family) });
  if (withHiddenSql.size > 0) unchecked.push({ rule: "update-without-where", reason: m.hiddenSql([...withHiddenSql]) });
  return unchecked;
}
