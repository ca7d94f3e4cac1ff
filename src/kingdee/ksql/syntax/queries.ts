import { GRANTS, isUpdateTest, type Statement, startsCte } from "./statements.ts";
import { isBrackets, isName, keywords, normalizeName, readDottedName, type SqlNode, splitAt } from "./tree.ts";

export interface Clause {
  keyword: SqlNode;
  nodes: SqlNode[];
}

export interface TableUse {
  at: SqlNode;
  /** In lower case, without its schema. Absent for a subquery or a function. */
  name?: string;
  alias?: string;
  /** The bracketed list after the name, as in an INSERT. */
  columns?: SqlNode[];
}

/** One SELECT, INSERT, UPDATE, DELETE or MERGE. Each subquery and each arm of a UNION is a query of its own. */
export interface SqlQuery {
  verb: SqlNode;
  clauses: Clause[];
  /** The table that it writes: for a SELECT, that of INTO. */
  target?: TableUse;
  /** The tables of FROM, JOIN and USING, without the target. */
  sources: TableUse[];
  /** The query whose tables this one can also see. */
  outer?: SqlQuery;
}

const VERBS = keywords("SELECT INSERT UPDATE DELETE MERGE");
const CLAUSES = keywords(`SELECT INSERT UPDATE DELETE MERGE INTO FROM JOIN APPLY ON USING WHERE GROUP HAVING ORDER SET
  VALUES LIMIT OFFSET FETCH UNION INTERSECT EXCEPT MINUS WHEN RETURNING OUTPUT FOR OPTION CONNECT`);
const NOT_AN_ALIAS = keywords("LEFT RIGHT FULL INNER OUTER CROSS NATURAL WITH PIVOT UNPIVOT DEFAULT");
const BEFORE_A_COLUMN = keywords(". , = AS SET BY WHERE AND OR SELECT");
/** These start a clause, but are also used as columns' names. */
const ALSO_NAMES = keywords("LIMIT OFFSET OUTPUT OPTION APPLY");

/** Every query in a statement, an outer one before those inside it. */
export function findQueries({ nodes }: Statement): SqlQuery[] {
  const queries: SqlQuery[] = [];
  collectQueries(nodes, undefined, queries);
  return queries;
}

export const isSubquery = (node: SqlNode | undefined): boolean =>
  isBrackets(node) && (VERBS.has(node.nodes[0]?.key) || startsCte(node.nodes.slice(0, 5)));

export const findClause = ({ clauses }: SqlQuery, key: string): Clause | undefined =>
  clauses.find(({ keyword }) => keyword.key === key);

function collectQueries(nodes: readonly SqlNode[], outer: SqlQuery | undefined, queries: SqlQuery[]): void {
  // In GRANT SELECT and UPDATE STATISTICS the verb starts no query.
  if (GRANTS.has(nodes[0]?.key) || nodes[1]?.key === "STATISTICS") return;
  // Only here can a change start. In other statements its verb is part of something else, such as ON DELETE CASCADE.
  const mayChange = (VERBS.has(nodes[0]?.key) && !isUpdateTest(nodes)) || nodes[0]?.key === "WITH";

  const own: SqlQuery[] = [];
  for (const [index, node] of nodes.entries()) {
    const opensClause = CLAUSES.has(node.key) && !isPlainWord(node, nodes[index - 1]?.key);
    const isQueryVerb = node.key === "SELECT" || (mayChange && own.length === 0 && VERBS.has(node.key));
    if (opensClause && isQueryVerb) {
      const query = { verb: node, clauses: [], sources: [], outer };
      own.push(query);
      queries.push(query);
    }

    const query = own.at(-1);
    if (opensClause) query?.clauses.push({ keyword: node, nodes: [] });
    else query?.clauses.at(-1)?.nodes.push(node);
    if (node.kind === "group") collectQueries(node.nodes, query ?? outer, queries);
  }
  for (const query of own) assignTables(query);
}

/** A clause's keyword opens no clause in `t.order`, `IS DISTINCT FROM` or `SELECT limit`. */
const isPlainWord = ({ key }: SqlNode, previous: string | undefined) =>
  previous === "." ||
  (key === "FROM" && previous === "DISTINCT") ||
  (ALSO_NAMES.has(key) && BEFORE_A_COLUMN.has(previous));

/** Fills in the query's `target` and `sources`. */
function assignTables(query: SqlQuery): void {
  const { verb, clauses, sources } = query;
  for (const [index, { keyword, nodes }] of clauses.entries()) {
    const { key } = keyword;
    // In `JOIN u USING (fid)` the list holds columns, not tables.
    const joinsByColumns = key === "USING" && clauses[index - 1]?.keyword.key === "JOIN";
    const namesTarget = (key === "INTO" && verb.key !== "DELETE") || (keyword === verb && key !== "SELECT");
    if (["FROM", "JOIN", "APPLY", "USING"].includes(key) && !joinsByColumns) {
      for (const part of splitAt(nodes, ",")) sources.push(...readTableUse(part));
    } else if (key === "ON") {
      // The list of tables may go on after a condition: `a JOIN b ON a.x = b.x, c`.
      for (const part of splitAt(nodes, ",").slice(1)) sources.push(...readTableUse(part));
    } else if (namesTarget) {
      const [first = [], ...others] = splitAt(withoutTop(nodes), ",");
      query.target ??= readTableUse(first)[0];
      if (key === "UPDATE") sources.push(...others.flatMap(readTableUse));
    }
  }

  if (verb.key === "DELETE") query.target ??= sources.shift();
  const realTarget = verb.key === "UPDATE" || verb.key === "DELETE" ? findTargetInFrom(query) : undefined;
  if (realTarget) {
    query.target = realTarget;
    sources.splice(sources.indexOf(realTarget), 1);
  }
}

/** SQL Server names the changed table twice: `UPDATE a SET … FROM t_real a`, or `UPDATE t_real SET … FROM t_real a`. */
function findTargetInFrom({ target, sources, clauses }: SqlQuery): TableUse | undefined {
  if (!target?.name) return undefined;
  const exact = sources.find(({ alias, name }) => (alias ?? name) === target.name);
  if (exact || target.alias) return exact;
  // PostgreSQL reads the second spelling as a join of the table with itself, which then names both sides.
  const namesTarget = clauses.some(({ nodes }) =>
    nodes.some((node, at) => nodes[at + 1]?.key === "." && normalizeName(node) === target.name),
  );
  const [only, ...others] = sources.filter(({ name }) => name === target.name);
  return namesTarget || others.length > 0 ? undefined : only;
}

/** `DISTINCT TOP 10 a, b` gives `a, b`. */
export function withoutTop(nodes: readonly SqlNode[]): readonly SqlNode[] {
  const rest = ["DISTINCT", "ALL", "ONLY", "IGNORE"].includes(nodes[0]?.key ?? "") ? nodes.slice(1) : nodes;
  if (rest[0]?.key !== "TOP") return rest;
  return rest.slice(rest[2]?.key === "PERCENT" ? 3 : 2);
}

function readTableUse(nodes: readonly SqlNode[]): TableUse[] {
  const { parts, end } = readDottedName(nodes, 0);
  const at = parts.at(-1) ?? nodes[0];
  if (!at) return [];
  const rest = nodes.slice(parts.length ? end : 1);
  const list = rest[0];
  const [first, second] = isBrackets(list) ? rest.slice(1) : rest;
  const alias = first?.key === "AS" ? second : first;
  return [
    {
      at,
      name: parts.length ? normalizeName(at) : undefined,
      alias: isName(alias) && !NOT_AN_ALIAS.has(alias.key) ? normalizeName(alias) : undefined,
      columns: isBrackets(list) ? list.nodes : undefined,
    },
  ];
}
