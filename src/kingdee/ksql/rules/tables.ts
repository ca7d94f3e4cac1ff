import type { ParsedStatement } from "../syntax/script.ts";
import { dottedName, type Node, unquoteName } from "../syntax/tree.ts";

/** The table or view that a CREATE or ALTER is about, and the nodes after its name. */
export function definedBy({ start, nodes }: ParsedStatement): { name: Node; rest: Node[] } | undefined {
  if (start.key !== "CREATE" && start.key !== "ALTER") return undefined;
  const object = nodes.slice(0, 4).findIndex(({ key }) => key === "TABLE" || key === "VIEW");
  if (object < 0) return undefined;
  const exists = nodes[object + 1]?.key === "IF" ? nodes.findIndex(({ key }) => key === "EXISTS") : object;
  const { parts, end } = dottedName(nodes, exists + 1);
  const name = parts.at(-1);
  return name && { name, rest: nodes.slice(end) };
}

/** The table that the statement makes, with CREATE or with SELECT … INTO, in lower case. */
export function createdBy(statement: ParsedStatement): string | undefined {
  const name = statement.start.key === "CREATE" ? definedBy(statement)?.name : undefined;
  return name
    ? unquoteName(name).toLowerCase()
    : statement.queries.find(({ verb }) => verb.key === "SELECT")?.target?.name;
}
