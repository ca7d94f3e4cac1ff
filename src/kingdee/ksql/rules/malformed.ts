import { findClause, type SqlQuery } from "../syntax/queries.ts";
import type { ParsedStatement, Script } from "../syntax/script.ts";
import { KSQL_VERBS, NATIVE_VERBS, RARE_VERBS } from "../syntax/statements.ts";
import { listNodeSequences, MAX_DEPTH, type Node, words } from "../syntax/tree.ts";
import { m } from "./messages.ts";
import { type LintProblem, problem } from "./rule.ts";

const NEEDS_CONTENT = words("SELECT FROM JOIN ON WHERE SET VALUES HAVING INTO UPDATE");
const NEEDS_MORE = words(", = <> != < <= > >= + - / || AND OR NOT LIKE IN IS BY");
const CANNOT_START = words(", = <> != < <= > >= || AND OR");

/** Text that is not SQL at all. Open quotes and brackets count in native SQL too, since they hide what follows. */
export function malformedProblems({ statements, faults }: Script): LintProblem[] {
  if (faults.length) {
    return faults.map(({ kind, at }) =>
      malformed(at, kind === "tooDeep" ? m.tooDeep(MAX_DEPTH) : m[kind](at.key || at.text.slice(0, 1))),
    );
  }
  return statements.flatMap((statement) => (statement.native ? [] : ofStatement(statement).slice(0, 1)));
}

const malformed = (at: Node, words: Pick<LintProblem, "message" | "fix">) => problem("unsupported-syntax", at, words);

function ofStatement({ start, nodes, queries }: ParsedStatement): LintProblem[] {
  const stray = listNodeSequences(nodes)
    .flat()
    .find(({ kind }) => kind === "stray");
  if (stray) return [malformed(stray, m.stray(stray.text))];
  const known = [KSQL_VERBS, NATIVE_VERBS, RARE_VERBS].some((verbs) => verbs.has(start.key)) || start.key === "(";
  return known ? queries.flatMap(ofQuery) : [malformed(start, m.noStatement(start.text.slice(0, 40)))];
}

function ofQuery(query: SqlQuery): LintProblem[] {
  const { verb, clauses, target } = query;
  if (verb.key !== "SELECT" && !target) return [malformed(verb, m.incomplete(verb.text))];
  if (verb.key === "UPDATE" && !findClause(query, "SET")) return [malformed(verb, m.incomplete(verb.text))];
  return clauses.flatMap(({ keyword, nodes }) => {
    const mayBeEmpty = !NEEDS_CONTENT.has(keyword.key) || (keyword.key === "UPDATE" && keyword !== verb);
    const dangling = nodes.length || mayBeEmpty ? danglingIn(nodes) : keyword;
    return dangling ? [malformed(dangling, m.incomplete(dangling.text))] : [];
  });
}

/** An operator or comma that lacks a value on one side. Subqueries are looked at as queries of their own. */
function danglingIn(nodes: readonly Node[]): Node | undefined {
  const lacksLeft = (node: Node, index: number) =>
    CANNOT_START.has(node.key) && (index === 0 || NEEDS_MORE.has(nodes[index - 1]?.key));
  const last = nodes.at(-1);
  return (
    nodes.find(lacksLeft) ??
    (NEEDS_MORE.has(last?.key) ? last : undefined) ??
    nodes.map((node) => (isList(node) ? danglingIn(node.nodes) : undefined)).find(Boolean)
  );
}

// Oracle marks an outer join with (+).
const isList = (node: Node): node is Node & { nodes: Node[] } =>
  node.kind === "group" && node.nodes[0]?.key !== "SELECT" && node.nodes[0]?.key !== "+";
