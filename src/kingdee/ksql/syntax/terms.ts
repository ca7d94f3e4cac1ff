import { isSubquery, type SqlQuery, withoutTop } from "./queries.ts";
import { isBrackets, isName, keywords, normalizeName, readDottedName, type SqlNode, splitAt } from "./tree.ts";

export interface ColumnUse {
  at: SqlNode;
  /** The table or alias before the dot, in lower case. */
  qualifier?: string;
  /** The key of the clause that it stands in. */
  clause: string;
}

/** The names in a query's own expressions, by the part that each plays. */
export interface Terms {
  columns: ColumnUse[];
  calls: SqlNode[];
  /** Names that the select list gives, in lower case. */
  aliases: Set<string>;
}

const EXPRESSIONS = keywords("IF WHERE ON SET GROUP HAVING ORDER VALUES");
const KEYWORDS = keywords(`AND OR NOT IN IS LIKE ILIKE BETWEEN EXISTS ANY SOME ALL AS BY ASC DESC WHEN THEN ELSE
  DISTINCT ESCAPE OVER PARTITION ORDER FROM WITH WITHIN FILTER COLLATE INTERVAL NULLS FIRST LAST ROWS RANGE UNBOUNDED
  PRECEDING FOLLOWING CURRENT ROW LEFT RIGHT FULL INNER OUTER CROSS NATURAL TOP TIES SEPARATOR`);
const CONSTANTS = keywords(`NULL TRUE FALSE DEFAULT CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP CURRENT_USER SYSDATE
  SYSTIMESTAMP ROWNUM ROWID`);
/** Their first argument is a type or a unit, not a column. */
const NAMES_A_UNIT = keywords("CONVERT DATEADD DATEDIFF DATEPART DATENAME EXTRACT TIMESTAMPDIFF TIMESTAMPADD");
const UNITS =
  keywords(`YEAR YY YYYY QUARTER QQ Q MONTH MM M WEEK WK WW WEEKDAY DW DAY DD D DAYOFYEAR HOUR HH MINUTE MI N
  SECOND SS S MS CHAR VARCHAR NCHAR NVARCHAR INT BIGINT SMALLINT DECIMAL NUMERIC FLOAT DATE DATETIME`);

export function collectTerms({ clauses }: Pick<SqlQuery, "clauses">): Terms {
  const terms: Terms = { columns: [], calls: [], aliases: new Set() };
  for (const { keyword, nodes } of clauses) {
    if (keyword.key === "SELECT") for (const item of splitAt(withoutTop(nodes), ",")) readSelectItem(item, terms);
    else if (EXPRESSIONS.has(keyword.key)) readExpression(nodes, keyword.key, terms);
  }
  return terms;
}

/** Whether an expression can end with this node, so that a name after it is an alias. */
export const endsAValue = (node: SqlNode | undefined): boolean =>
  node !== undefined && node.kind !== "symbol" && !KEYWORDS.has(node.key);

/** SQL Server may name an item first: `total = a + b`. */
function readSelectItem(item: readonly SqlNode[], terms: Terms): void {
  const [alias, equals, ...value] = item;
  const named = isName(alias) && equals?.key === "=";
  if (named) terms.aliases.add(normalizeName(alias));
  readExpression(named ? value : item, "SELECT", terms);
}

function readExpression(nodes: readonly SqlNode[], clause: string, terms: Terms): void {
  for (let index = 0; index < nodes.length; index++) {
    const previous = nodes[index - 1];
    const node = nodes[index];
    if (node?.kind === "group" && node.key !== "{" && !isSubquery(node)) {
      readExpression(withoutUnit(previous, node.nodes), clause, terms);
    }
    if (!isName(node) || KEYWORDS.has(node.key) || CONSTANTS.has(node.key)) continue;

    const { parts, end } = readDottedName(nodes, index);
    const [at = node, qualifier] = parts.reverse();
    index = end - 1;
    if (previous?.key === "AS" || endsAValue(previous)) {
      terms.aliases.add(normalizeName(at));
      continue;
    }

    // `a::text`, `COLLATE name` and `t.*` name no column.
    if (previous?.key === "::" || previous?.key === "COLLATE" || nodes[index]?.key === ".") continue;
    // A name before a string is a type, as in `DATE '2024-01-31'`. In a select list the string may be an alias.
    const isType = nodes[end]?.kind === "string" && clause !== "SELECT";
    if (isBrackets(nodes[end])) terms.calls.push(at);
    else if (!isType) terms.columns.push({ at, clause, qualifier: qualifier && normalizeName(qualifier) });
  }
}

/** The arguments of `DATEADD(day, 1, fdate)` without `day`, and of `CONVERT(VARCHAR(9), a)` without `VARCHAR(9)`. */
function withoutUnit(call: SqlNode | undefined, args: readonly SqlNode[]): readonly SqlNode[] {
  if (!NAMES_A_UNIT.has(call?.key) || !UNITS.has(args[0]?.key)) return args;
  return args.slice(isBrackets(args[1]) ? 2 : 1);
}
