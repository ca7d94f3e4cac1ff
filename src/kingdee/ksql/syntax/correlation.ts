import { type Clause, findQueries, isSubquery, type SqlQuery } from "./queries.ts";
import { collectTerms } from "./terms.ts";
import { hasNestedNode, isName, keywords, type SqlNode } from "./tree.ts";

const LOGIC = keywords("AND OR NOT IN IS NULL EXISTS LIKE BETWEEN");

/**
 * Whether a WHERE provably reads nothing of the row, as `@all = 1` or an EXISTS that is not tied to it, and so picks
 * every row or none. A subquery's column with no table before it may be the outer row's.
 */
export const ignoresTheRow = ({ nodes }: Clause): boolean => nodes.every(isIndependentOfRow);

function isIndependentOfRow(node: SqlNode): boolean {
  if (node.kind !== "group") return isName(node) ? LOGIC.has(node.key) : node.text !== "?";
  if (!isSubquery(node)) return node.key === "(" && node.nodes.every(isIndependentOfRow);
  const queries = findQueries({ start: node, nodes: node.nodes, marked: false });
  // A function in FROM takes columns where no clause shows them.
  if (queries.some(({ sources }) => sources.some(({ columns }) => columns))) return false;
  const isInner = (query: SqlQuery) => collectTerms(query).columns.every(({ qualifier }) => declares(query, qualifier));
  return queries.every(isInner) && !hasNestedNode(node.nodes, ({ key }) => key === "ROWID");
}

/** Whether the qualifier is a table or alias of this subquery, or of a subquery around it. */
function declares(query: SqlQuery | undefined, qualifier: string | undefined): boolean {
  if (!query || qualifier === undefined) return false;
  return query.sources.some(({ alias, name }) => (alias ?? name) === qualifier) || declares(query.outer, qualifier);
}
