import type { SqlQuery } from "./queries.ts";
import { collectTerms } from "./terms.ts";
import type { SqlNode } from "./tree.ts";
import { keywords } from "./tree.ts";
import { evaluateConstantCondition } from "./truth.ts";

const JOIN_KINDS = keywords("LEFT RIGHT FULL CROSS");

/**
 * Whether a join leaves out the changed table's rows that have no partner. An inner join does where its ON reads that
 * table, and so does an outer join on whose optional side the table stands. `t LEFT JOIN u` keeps every row of `t`.
 */
export function isNarrowedByJoin({ clauses, target }: SqlQuery): boolean {
  const name = target?.alias ?? target?.name;
  const joins = clauses.flatMap((join, index) => {
    const condition = clauses[index + 1];
    if (join.keyword.key !== "JOIN" || condition?.keyword.key !== "ON") return [];
    if (evaluateConstantCondition(withoutJoinKind(condition.nodes)) === true) return [];
    const kind = clauses[index - 1]?.nodes.slice(-2).find(({ key }) => JOIN_KINDS.has(key))?.key ?? "INNER";
    const { columns } = collectTerms({ clauses: [condition] });
    return {
      kind,
      joinsTarget: target !== undefined && join.nodes.includes(target.at),
      readsTarget: columns.some(({ qualifier }) => qualifier === undefined || qualifier === name),
    };
  });
  return joins.some(({ kind, joinsTarget, readsTarget }) => {
    if (!readsTarget) return false;
    return kind === "INNER" || kind === (joinsTarget ? "LEFT" : "RIGHT");
  });
}

/** The LEFT OUTER of the next JOIN is among this condition's nodes, and is no part of the condition. */
function withoutJoinKind(nodes: readonly SqlNode[]): SqlNode[] {
  const isJoinWord = (key: string) => JOIN_KINDS.has(key) || key === "INNER" || key === "OUTER";
  return nodes.filter(({ key }, index) => index < nodes.length - 2 || !isJoinWord(key));
}
