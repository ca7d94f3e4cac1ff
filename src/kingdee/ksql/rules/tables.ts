import type { ParsedStatement } from "../syntax/script.ts";
import { isDefinition } from "../syntax/statements.ts";
import { normalizeName, readDottedName, type SqlNode } from "../syntax/tree.ts";

/** The table or view that a CREATE or ALTER is about, and the nodes after its name. */
export function findDefinedTable(statement: ParsedStatement): { name: SqlNode; rest: SqlNode[] } | undefined {
  if (!isDefinition(statement)) return undefined;
  const { nodes } = statement;
  const object = nodes.slice(0, 4).findIndex(({ key }) => key === "TABLE" || key === "VIEW");
  if (object < 0) return undefined;

  const beforeName = nodes[object + 1]?.key === "IF" ? nodes.findIndex(({ key }) => key === "EXISTS") : object;
  const { parts, end } = readDottedName(nodes, beforeName + 1);
  const name = parts.at(-1);
  return name && { name, rest: nodes.slice(end) };
}

/** The table that the statement makes, with CREATE or with SELECT … INTO, in lower case. */
export function findCreatedTable(statement: ParsedStatement): string | undefined {
  const name = statement.start.key === "CREATE" ? findDefinedTable(statement)?.name : undefined;
  return name ? normalizeName(name) : statement.queries.find(({ verb }) => verb.key === "SELECT")?.target?.name;
}
