import { findClause, type SqlQuery, withoutTop } from "../syntax/queries.ts";
import type { ParsedStatement } from "../syntax/script.ts";
import { NATIVE_VERBS, RARE_VERBS, startsCte } from "../syntax/statements.ts";
import { collectTerms } from "../syntax/terms.ts";
import { isBrackets, keywords, listNodeSequences, type SqlNode, splitAt } from "../syntax/tree.ts";
import { reportUnportable, reportUnsupported } from "./constructs.ts";
import { findDefinitionProblems } from "./definitions.ts";
import { FUNCTION_REPLACEMENTS, FUNCTIONS } from "./grammar.ts";
import { m } from "./messages.ts";
import { createProblem, type LintProblem } from "./rule.ts";

const TRANSACTIONS = keywords("COMMIT ROLLBACK START SAVE SAVEPOINT");

/** What KSQL cannot translate, or not for every database. */
export function findDialectProblems(statement: ParsedStatement): LintProblem[] {
  const { start, nodes } = statement;
  return [
    ...checkVerb(statement),
    ...findDefinitionProblems(statement),
    ...(start.key === "IF" ? checkFunctions({ clauses: [{ keyword: start, nodes: nodes.slice(1) }] }) : []),
    ...statement.queries.flatMap((query) => [...checkClauses(query), ...checkChange(query), ...checkFunctions(query)]),
    ...listNodeSequences(statement.nodes).flatMap((siblings) =>
      siblings.flatMap((node, index) => checkNode(node, siblings, index)),
    ),
  ];
}

function checkVerb({ start, nodes }: ParsedStatement): LintProblem[] {
  const begins = start.key === "BEGIN" && /^(?:TRAN|TRANSACTION|WORK)$/.test(nodes[1]?.key ?? "");
  if (begins || TRANSACTIONS.has(start.key)) return [reportUnportable("transaction", start)];
  if (start.key === "TRUNCATE") return [reportUnportable("truncate", start)];
  return NATIVE_VERBS.has(start.key) || RARE_VERBS.has(start.key) ? [reportUnportable("nativeStatement", start)] : [];
}

function checkNode(node: SqlNode, siblings: readonly SqlNode[], index: number): LintProblem[] {
  const [previous, next] = [siblings[index - 1], siblings[index + 1]];
  if (node.key === "WITH") return startsCte(siblings.slice(index, index + 5)) ? [reportUnsupported("cte", node)] : [];
  if (node.key === "OVER" && isBrackets(next)) return [reportUnportable("over", node)];
  if (node.key === "+" && (previous?.kind === "string" || next?.kind === "string"))
    return [reportUnportable("plus", node)];
  if (node.key === "::") return [reportUnsupported("cast", node)];
  if (node.key === "TOP" && siblings[index + 2]?.key === ",") return [reportUnportable("topSkip", node)];
  const combines = ["INTERSECT", "EXCEPT", "MINUS"].includes(node.key) && previous?.key !== ".";
  return combines ? [reportUnsupported("setOperator", node)] : [];
}

function checkClauses(query: SqlQuery): LintProblem[] {
  const problems: LintProblem[] = [];
  const paging = ["LIMIT", "OFFSET", "FETCH"].map((key) => findClause(query, key)).find(Boolean);
  if (paging) problems.push(reportUnsupported("limit", paging.keyword));
  const values = findClause(query, "VALUES");
  if (values && splitAt(values.nodes, ",").length > 1) problems.push(reportUnsupported("manyRows", values.keyword));
  const join = findClause(query, "JOIN");
  const listed = query.clauses.some(
    ({ keyword, nodes }) => ["FROM", "ON"].includes(keyword.key) && nodes.some(({ key }) => key === ","),
  );
  if (join && listed) problems.push(reportUnportable("commaAndJoin", join.keyword));
  const selected = splitAt(withoutTop(findClause(query, "SELECT")?.nodes ?? []), ",");
  const [, star] = selected.flatMap((item) => (item.length === 1 && item[0]?.key === "*" ? item : []));
  if (star) problems.push(reportUnportable("stars", star));
  return problems;
}

function checkChange(query: SqlQuery): LintProblem[] {
  const { verb, target, sources } = query;
  if (verb.key === "MERGE") return [reportUnportable("merge", verb)];
  if (verb.key === "DELETE" && sources.length) return [reportUnportable("deleteJoin", verb)];
  if (verb.key !== "UPDATE") return [];
  const from = findClause(query, "FROM") ?? findClause(query, "JOIN");
  if (from) return [reportUnportable("updateFrom", from.keyword)];
  return target?.alias ? [reportUnportable("updateAlias", target.at)] : [];
}

const checkFunctions = (query: Pick<SqlQuery, "clauses">) =>
  collectTerms(query)
    // A trigger's `IF UPDATE(column)` only looks like a call.
    .calls.filter(({ key }) => !FUNCTIONS.has(key) && key !== "UPDATE")
    .map((call) =>
      createProblem("unknown-function", call, m.unknownFunction(call.text, FUNCTION_REPLACEMENTS.get(call.key))),
    );
