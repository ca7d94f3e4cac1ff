import { isTemporary } from "./rules/safety.ts";
import { findCreatedTable } from "./rules/tables.ts";
import { parseScript } from "./syntax/script.ts";

/** The tables whose rows these scripts change, in lower case. Those that they make themselves are left out. */
export function listChangedTables(scripts: readonly string[]): string[] {
  const statements = scripts.flatMap((text) => parseScript(text).statements);
  const created = new Set(statements.map(findCreatedTable));
  const targets = statements.flatMap(({ queries }) => queries.flatMap(({ target }) => target?.name ?? []));
  return [...new Set(targets)].filter((name) => !created.has(name) && !isTemporary(name));
}
