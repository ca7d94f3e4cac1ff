import { say } from "../../../../core/language.ts";
import { findCalls } from "../../model/calls.ts";
import type { Node } from "../../model/tree.ts";
import { findAssignedVariable, findReads, isNullTest } from "../../model/values.ts";
import { getHelperName } from "../../platform/data-access.ts";
import { toCallHit } from "../../platform/references.ts";
import type { CheckRule } from "../../rule.ts";

export const queryOneForExists: CheckRule = {
  name: "query-one-for-exists",
  severity: "note",
  reason: say("只想知道记录是否存在时，不必取回字段。", "To learn whether a record exists, no field need be fetched."),
  fix: say("改用 QueryServiceHelper.exists。", "Use QueryServiceHelper.exists."),
  message: () => say("queryOne 的结果只用来判空。", "The result of queryOne is only tested for null."),
  examples: {
    java: {
      failing: 'boolean found = QueryServiceHelper.queryOne("bd_material", "id", filters) != null;',
      clean: 'boolean found = QueryServiceHelper.exists("bd_material", filters);',
    },
  },
  check: (file) =>
    findCalls(file, "queryOne")
      .filter((call) => getHelperName(call) === "QueryServiceHelper" && isOnlyTested(call.node))
      .map(toCallHit),
};

function isOnlyTested(result: Node): boolean {
  const holder = findAssignedVariable(result);
  const reads = holder && !holder.isField ? findReads(holder) : [result];
  return reads.length > 0 && reads.every(isNullTest);
}
