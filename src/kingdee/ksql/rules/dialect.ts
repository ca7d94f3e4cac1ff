import { findClause, type SqlQuery, withoutTop } from "../syntax/queries.ts";
import type { ParsedStatement } from "../syntax/script.ts";
import { NATIVE_VERBS, RARE_VERBS, startsCte } from "../syntax/statements.ts";
import { collectTerms } from "../syntax/terms.ts";
import { isBrackets, listNodeSequences, type Node, splitAt, words } from "../syntax/tree.ts";
import { unportable, unsupported } from "./constructs.ts";
import { definitionProblems } from "./definitions.ts";
import { FUNCTION_INSTEAD, FUNCTIONS } from "./grammar.ts";
import { m } from "./messages.ts";
import { type LintProblem, problem } from "./rule.ts";

const TRANSACTIONS = words("COMMIT ROLLBACK START SAVE SAVEPOINT");

/** What KSQL cannot translate, or not for every database. */
export function dialectProblems(statement: ParsedStatement): LintProblem[] {
  const { start, nodes } = statement;
  return [
    ...ofVerb(statement),
    ...definitionProblems(statement),
    ...(start.key === "IF" ? ofFunctions({ clauses: [{ keyword: start, nodes: nodes.slice(1) }] }) : []),
    ...statement.queries.flatMap((query) => [...ofClauses(query), ...ofChange(query), ...ofFunctions(query)]),
    ...listNodeSequences(statement.nodes).flatMap((run) => run.flatMap((node, index) => ofNode(node, run, index))),
  ];
}

function ofVerb({ start, nodes }: ParsedStatement): LintProblem[] {
  const begins = start.key === "BEGIN" && /^(?:TRAN|TRANSACTION|WORK)$/.test(nodes[1]?.key ?? "");
  if (begins || TRANSACTIONS.has(start.key)) return [unportable("transaction", start)];
  if (start.key === "TRUNCATE") return [unportable("truncate", start)];
  return NATIVE_VERBS.has(start.key) || RARE_VERBS.has(start.key) ? [unportable("nativeStatement", start)] : [];
}

function ofNode(node: Node, run: readonly Node[], index: number): LintProblem[] {
  const [previous, next] = [run[index - 1], run[index + 1]];
  if (node.key === "WITH") return startsCte(run.slice(index, index + 5)) ? [unsupported("cte", node)] : [];
  if (node.key === "OVER" && isBrackets(next)) return [unportable("over", node)];
  if (node.key === "+" && (previous?.kind === "string" || next?.kind === "string")) return [unportable("plus", node)];
  if (node.key === "::") return [unsupported("cast", node)];
  if (node.key === "TOP" && run[index + 2]?.key === ",") return [unportable("topSkip", node)];
  const combines = ["INTERSECT", "EXCEPT", "MINUS"].includes(node.key) && previous?.key !== ".";
  return combines ? [unsupported("setOperator", node)] : [];
}

function ofClauses(query: SqlQuery): LintProblem[] {
  const problems: LintProblem[] = [];
  const paging = ["LIMIT", "OFFSET", "FETCH"].map((key) => findClause(query, key)).find(Boolean);
  if (paging) problems.push(unsupported("limit", paging.keyword));
  const values = findClause(query, "VALUES");
  if (values && splitAt(values.nodes, ",").length > 1) problems.push(unsupported("manyRows", values.keyword));
  const join = findClause(query, "JOIN");
  const listed = query.clauses.some(
    ({ keyword, nodes }) => ["FROM", "ON"].includes(keyword.key) && nodes.some(({ key }) => key === ","),
  );
  if (join && listed) problems.push(unportable("commaAndJoin", join.keyword));
  const selected = splitAt(withoutTop(findClause(query, "SELECT")?.nodes ?? []), ",");
  const [, star] = selected.flatMap((item) => (item.length === 1 && item[0]?.key === "*" ? item : []));
  if (star) problems.push(unportable("stars", star));
  return problems;
}

function ofChange(query: SqlQuery): LintProblem[] {
  const { verb, target, sources } = query;
  if (verb.key === "MERGE") return [unportable("merge", verb)];
  if (verb.key === "DELETE" && sources.length) return [unportable("deleteJoin", verb)];
  if (verb.key !== "UPDATE") return [];
  const from = findClause(query, "FROM") ?? findClause(query, "JOIN");
  if (from) return [unportable("updateFrom", from.keyword)];
  return target?.alias ? [unportable("updateAlias", target.at)] : [];
}

const ofFunctions = (query: Pick<SqlQuery, "clauses">) =>
  collectTerms(query)
    // A trigger's `IF UPDATE(column)` only looks like a call.
    .calls.filter(({ key }) => !FUNCTIONS.has(key) && key !== "UPDATE")
    .map((call) => problem("unknown-function", call, m.unknownFunction(call.text, FUNCTION_INSTEAD.get(call.key))));
