import { findClause, type SqlQuery } from "../syntax/queries.ts";
import type { ParsedStatement, Script } from "../syntax/script.ts";
import { KSQL_VERBS, NATIVE_VERBS, RARE_VERBS } from "../syntax/statements.ts";
import { keywords, listNodeSequences, MAX_DEPTH, type SqlNode } from "../syntax/tree.ts";
import { m } from "./messages.ts";
import { createProblem, type LintProblem } from "./rule.ts";

const NEEDS_CONTENT = keywords("SELECT FROM JOIN ON WHERE SET VALUES HAVING INTO UPDATE");
const NEEDS_MORE = keywords(", = <> != < <= > >= + - / || AND OR NOT LIKE IN IS BY");
const CANNOT_START = keywords(", = <> != < <= > >= || AND OR");

/** Text that is not SQL at all. Open quotes and brackets count in native SQL too, since they hide what follows. */
export function findMalformedProblems({ statements, faults }: Script): LintProblem[] {
  if (faults.length) {
    return faults.map(({ kind, at }) =>
      reportMalformed(at, kind === "tooDeep" ? m.tooDeep(MAX_DEPTH) : m[kind](at.key || at.text.slice(0, 1))),
    );
  }
  return statements.flatMap((statement) => (statement.native ? [] : checkStatement(statement).slice(0, 1)));
}

const reportMalformed = (at: SqlNode, words: Pick<LintProblem, "message" | "fix">) =>
  createProblem("unsupported-syntax", at, words);

function checkStatement({ start, nodes, queries }: ParsedStatement): LintProblem[] {
  const unexpected = listNodeSequences(nodes)
    .flat()
    .find(({ kind }) => kind === "unexpected");
  if (unexpected) return [reportMalformed(unexpected, m.unexpectedCharacter(unexpected.text))];

  const hasVerb = [KSQL_VERBS, NATIVE_VERBS, RARE_VERBS].some((verbs) => verbs.has(start.key)) || start.key === "(";
  return hasVerb ? queries.flatMap(checkQuery) : [reportMalformed(start, m.noStatement(start.text.slice(0, 40)))];
}

function checkQuery(query: SqlQuery): LintProblem[] {
  const { verb, clauses, target } = query;
  if (verb.key !== "SELECT" && !target) return [reportMalformed(verb, m.incomplete(verb.text))];
  if (verb.key === "UPDATE" && !findClause(query, "SET")) return [reportMalformed(verb, m.incomplete(verb.text))];
  return clauses.flatMap(({ keyword, nodes }) => {
    // The UPDATE of a MERGE or of FOR UPDATE names no table.
    const mayBeEmpty = !NEEDS_CONTENT.has(keyword.key) || (keyword.key === "UPDATE" && keyword !== verb);
    const dangling = nodes.length || mayBeEmpty ? findDangling(nodes) : keyword;
    return dangling ? [reportMalformed(dangling, m.incomplete(dangling.text))] : [];
  });
}

/** An operator or comma that lacks a value on one side. Subqueries are looked at as queries of their own. */
function findDangling(nodes: readonly SqlNode[]): SqlNode | undefined {
  const lacksLeft = nodes.find(
    (node, index) => CANNOT_START.has(node.key) && (index === 0 || NEEDS_MORE.has(nodes[index - 1]?.key)),
  );
  if (lacksLeft) return lacksLeft;

  const last = nodes.at(-1);
  if (NEEDS_MORE.has(last?.key)) return last;
  return nodes
    .filter(isList)
    .map((list) => findDangling(list.nodes))
    .find(Boolean);
}

/** Brackets that hold values. Oracle's `(+)`, which marks an outer join, holds none. */
const isList = (node: SqlNode): node is SqlNode & { nodes: SqlNode[] } =>
  node.kind === "group" && node.nodes[0]?.key !== "SELECT" && node.nodes[0]?.key !== "+";
