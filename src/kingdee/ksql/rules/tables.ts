import type { ParsedStatement } from "../syntax/script.ts";
import { readDottedName, type SqlNode, unquoteName } from "../syntax/tree.ts";

/** The table or view that a CREATE or ALTER is about, and the nodes after its name. */
export function findDefinedTable({ start, nodes }: ParsedStatement): { name: SqlNode; rest: SqlNode[] } | undefined {
  if (start.key !== "CREATE" && start.key !== "ALTER") return undefined;
  const object = nodes.slice(0, 4).findIndex(({ key }) => key === "TABLE" || key === "VIEW");
  if (object < 0) return undefined;
  const exists = nodes[object + 1]?.key === "IF" ? nodes.findIndex(({ key }) => key === "EXISTS") : object;
  const { parts, end } = readDottedName(nodes, exists + 1);
  const name = parts.at(-1);
  return name && { name, rest: nodes.slice(end) };
}

/** The table that the statement makes, with CREATE or with SELECT … INTO, in lower case. */
export function findCreatedTable(statement: ParsedStatement): string | undefined {
  const name = statement.start.key === "CREATE" ? findDefinedTable(statement)?.name : undefined;
  return name
    ? unquoteName(name).toLowerCase()
    : statement.queries.find(({ verb }) => verb.key === "SELECT")?.target?.name;
}
