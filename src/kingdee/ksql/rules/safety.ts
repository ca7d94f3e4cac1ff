import { ignoresTheRow } from "../syntax/correlation.ts";
import { isNarrowedByJoin } from "../syntax/joins.ts";
import { findClause, type SqlQuery } from "../syntax/queries.ts";
import { type ParsedStatement, parseScript } from "../syntax/script.ts";
import { endsAValue } from "../syntax/terms.ts";
import { stringValue } from "../syntax/tokens.ts";
import {
  hasNestedNode,
  keywords,
  listNodeSequences,
  normalizeName,
  readDottedName,
  type SqlNode,
  splitAt,
  unquoteName,
} from "../syntax/tree.ts";
import { evaluateConstantCondition } from "../syntax/truth.ts";
import { m } from "./messages.ts";
import { createProblem, type LintProblem } from "./rule.ts";

const RUNS_TEXT = keywords("EXEC EXECUTE DO");
const MAX_NESTED_TEXTS = 4;

/** What would lose data. These rules hold for native SQL too, and for SQL in a string that the statement runs. */
export function findSafetyProblems(statement: ParsedStatement, embedded: boolean, depth = 0): LintProblem[] {
  const inner = depth < MAX_NESTED_TEXTS ? findExecutedStrings(statement) : [];
  return [
    ...statement.queries.flatMap((query) => checkUnboundedChange(query, embedded)),
    ...checkDestructive(statement),
    ...inner.flatMap((text) =>
      parseScript(stringValue(text))
        .statements.flatMap((nested) => findSafetyProblems(nested, embedded, depth + 1))
        .map((found) => ({ ...found, offset: text.offset })),
    ),
  ];
}

/** Whether the statement runs SQL that these rules cannot see: a procedure's, or text that is not one whole string. */
export const runsHiddenSql = (statement: ParsedStatement): boolean =>
  (RUNS_TEXT.has(statement.start.key) || statement.start.key === "CALL") && findExecutedStrings(statement).length === 0;

/** A table that lives only as long as the connection holds nobody's data. */
export const isTemporary = (name: string | undefined): boolean => /^[#@]/.test(name ?? "");

function checkUnboundedChange(query: SqlQuery, embedded: boolean): LintProblem[] {
  const { verb, target, clauses } = query;
  if ((verb.key !== "UPDATE" && verb.key !== "DELETE") || !target || isTemporary(target.name)) return [];
  const rule = verb.key === "UPDATE" ? "update-without-where" : "delete-without-where";
  const where = findClause(query, "WHERE");
  const table = unquoteName(target.at);
  if (isNarrowedByJoin(query)) return [];

  if (where?.nodes.length) {
    const truth = evaluateConstantCondition(where.nodes);
    if (truth !== undefined) return truth ? [createProblem(rule, verb, m.alwaysTrue(verb.key, table))] : [];
    // Plugin code may join in the rest of the condition.
    return !embedded && ignoresTheRow(where) ? [createProblem(rule, verb, m.allOrNone(verb.key, table))] : [];
  }
  if (embedded && !where && endsInSplicedText(clauses.at(-1)?.nodes ?? [])) return [];

  const nested = clauses.some(({ nodes }) => hasNestedNode(nodes, ({ key }) => key === "WHERE"));
  return [createProblem(rule, verb, (nested ? m.whereOnlyInSubquery : m.noWhere)(verb.key, table))];
}

/** In `"DELETE FROM t " + filter`, which plugin code hands over with a `?`, the rest may well be the WHERE. */
const endsInSplicedText = (nodes: readonly SqlNode[]) => nodes.at(-1)?.text === "?" && endsAValue(nodes.at(-2));

function checkDestructive(statement: ParsedStatement): LintProblem[] {
  const keys = statement.nodes.map(({ key }) => key);
  const [verb, object = ""] = keys;
  if (verb === "DROP" && ["TABLE", "DATABASE", "SCHEMA"].includes(object)) {
    return reportDestroyed(statement, `DROP ${object}`, 2);
  }
  if (verb === "TRUNCATE" || verb === "RENAME") {
    if (object === "COLUMN") return [];
    return reportDestroyed(statement, verb, object === "TABLE" ? 2 : 1);
  }
  if (verb === "ALTER" && object === "TABLE") {
    const renames = keys.includes("RENAME") && isTableRename(keys.slice(keys.indexOf("RENAME") + 1));
    if (!renames && !keys.includes("TRUNCATE")) return [];
    return reportDestroyed(statement, renames ? "RENAME" : "TRUNCATE", 2).slice(0, 1);
  }
  return checkRenameProcedure(statement);
}

/** One problem for each name in the list that starts at the node `from`. */
function reportDestroyed({ start, nodes }: ParsedStatement, action: string, from: number): LintProblem[] {
  return splitAt(nodes.slice(from), ",").flatMap((part) => {
    const afterIfExists = part[0]?.key === "IF" ? 2 : 0;
    const name = readDottedName(part, afterIfExists).parts.at(-1);
    const table = name ? unquoteName(name) : "?";
    return isTemporary(table) ? [] : [createProblem("destructive-ddl", start, m.destroys(action, table))];
  });
}

/** `t_a.fname` and `dbo.t_a.fname` are parts of a table, and `dbo.t_a` is not. */
const PART_OF_A_TABLE = /^(?!\[?dbo\]?\.[^.]*$).*\./i;

/** SQL Server's `sp_rename`, unless it renames only a column or an index. */
function checkRenameProcedure({ start, nodes }: ParsedStatement): LintProblem[] {
  const call = nodes.findIndex((node) => normalizeName(node) === "sp_rename");
  if (call < 0) return [];
  const [old = "?", ...others] = nodes.slice(call).flatMap((node) => (node.kind === "string" ? stringValue(node) : []));
  const renamesAPart = PART_OF_A_TABLE.test(old) || others.some((text) => /^(?:column|index)$/i.test(text));
  return renamesAPart ? [] : [createProblem("destructive-ddl", start, m.destroys("sp_rename", old))];
}

/** RENAME TO b and RENAME b, but not RENAME COLUMN a TO b or RENAME a TO b. */
const isTableRename = (keys: readonly string[]) => keys[0] === "TO" || !keys.includes("TO");

/** The strings that the statement runs as SQL, as in `EXEC('DELETE FROM t')`, and the body of a PostgreSQL function. */
function findExecutedStrings({ start, nodes }: ParsedStatement): SqlNode[] {
  if (start.key === "CREATE") return nodes.filter(({ kind, text }) => kind === "string" && text.startsWith("$"));
  if (!RUNS_TEXT.has(start.key)) return [];
  const isDirect = nodes[1]?.kind === "group" || nodes[1]?.kind === "string";
  const isIndirect = nodes
    .slice(1, 5)
    .some((node) => node.key === "IMMEDIATE" || normalizeName(node) === "sp_executesql");
  if (!isDirect && !isIndirect) return [];

  const isString = ({ kind }: SqlNode) => kind === "string";
  const sequence = listNodeSequences(nodes).find((candidate) => candidate.some(isString)) ?? [];
  const at = sequence.findIndex(isString);
  // A string that is joined to something else is only part of a statement, so it cannot be judged.
  const isJoined = ["+", "||"].includes(sequence[at + 1]?.key ?? "");
  return isJoined ? [] : sequence.slice(at, at + 1);
}
