import { say } from "../../../../core/language.ts";
import { asCall, findCallOn, findCalls } from "../../model/calls.ts";
import { findIndexEntries } from "../../model/search.ts";
import type { Node } from "../../model/tree.ts";
import { traceOrigins } from "../../model/values.ts";
import { findVariableUses, resolveVariable } from "../../model/variables.ts";
import { isWrite } from "../../platform/data-access.ts";
import { findCollectionSource, findRecordSource } from "../../platform/records.ts";
import { toCallHit } from "../../platform/references.ts";
import type { CheckRule } from "../../rule.ts";

export const saveQueryResult: CheckRule = {
  name: "save-query-result",
  severity: "error",
  reason: say(
    "QueryServiceHelper 返回的是平铺的只读数据，没有实体结构，保存时会报错或写坏数据。",
    "QueryServiceHelper returns flat rows without the entity's structure, so saving them fails or damages the record.",
  ),
  fix: say(
    "用 BusinessDataServiceHelper 按主键加载后再修改和保存。",
    "Load the record by its id with BusinessDataServiceHelper, and save that.",
  ),
  message: (what) =>
    say(`${what} 保存了 QueryServiceHelper 的查询结果。`, `${what} saves a result of QueryServiceHelper.`),
  examples: {
    java: {
      failing: `
DynamicObject order = QueryServiceHelper.queryOne("pm_purorderbill", "id,comment", filters);
order.set("comment", text);
SaveServiceHelper.save(new DynamicObject[] {order});`,
      clean: `
DynamicObject order = QueryServiceHelper.queryOne("pm_purorderbill", "id", filters);
order = BusinessDataServiceHelper.loadSingle(order.get("id"), "pm_purorderbill");
order.set("comment", text);
SaveServiceHelper.save(new DynamicObject[] {order});`,
    },
    kingscript: {
      failing: `
const order = QueryServiceHelper.queryOne("demo_order", "id,comment", filters);
SaveServiceHelper.save([order]);`,
      clean: `
const order = BusinessDataServiceHelper.loadSingle(id, "demo_order");
SaveServiceHelper.save([order]);`,
    },
  },
  check(file) {
    if (findIndexEntries(file, "call", /^query(?:One)?$/).length === 0) return [];
    const saves = findCalls(file, /^(?:save|update|saveOperate|executeOperate)$/).filter(isWrite);
    return saves.filter(({ args }) => args.flatMap(listContents).some(isQueried)).map(toCallHit);
  },
};

/** An argument, and the records that were put into it. */
function listContents(argument: Node): Node[] {
  const values = [...listStoredElements(argument), ...traceOrigins(argument)];
  return values.flatMap((value) => value.as("list")?.items ?? [value, ...listAddedElements(value)]);
}

/** For an array variable, the values in `array[i] = value`. */
function listStoredElements(value: Node): Node[] {
  const array = resolveVariable(value);
  if (!array?.type?.endsWith("]")) return [];

  return findVariableUses(array).flatMap(({ parent: element }) => {
    const assignment = element?.parent?.as("assign");
    return element?.kind === "index" && assignment?.target === element ? assignment.value : [];
  });
}

/** For `list.toArray(…)`, the values in `list.add(value)`. */
function listAddedElements(value: Node): Node[] {
  const call = asCall(value);
  const list = call?.name === "toArray" ? resolveVariable(call.receiver) : undefined;
  if (!list) return [];

  return findVariableUses(list).flatMap((use) => {
    const adding = findCallOn(use);
    return adding && /^add(?:All)?$/.test(adding.name) ? adding.args : [];
  });
}

function isQueried(value: Node): boolean {
  const source = findRecordSource(value) ?? findCollectionSource(value);
  return typeof source === "object" && source.name.startsWith("query");
}
