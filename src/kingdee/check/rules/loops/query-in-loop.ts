import { say } from "../../../../core/language.ts";
import { describeCall, type MethodCall } from "../../model/calls.ts";
import { isQuery, QUERY_NAMES } from "../../platform/data-access.ts";
import { toCallHit } from "../../platform/references.ts";
import { findRepeatedCalls, findRepeatedHelperCalls } from "../../platform/repeats.ts";
import type { CheckRule, Hit } from "../../rule.ts";

export const queryInLoop: CheckRule = {
  name: "query-in-loop",
  severity: "error",
  reason: say(
    "每次循环都访问一次数据库，数据量一大就会变慢甚至超时。",
    "Each turn of the loop makes a round trip to the database, which is slow on real volumes and can time out.",
  ),
  fix: say(
    "先收集主键，在循环前用 in 条件一次查出，再放入 Map 供循环使用。",
    "Collect the ids, query once before the loop with an `in` filter, and look the rows up in a map.",
  ),
  message: (what) =>
    say(`循环中的 ${what} 每次都访问数据库。`, `${what} goes to the database in every turn of a loop.`),
  examples: {
    java: {
      failing: 'ids.forEach(id -> names.add(BusinessDataServiceHelper.loadSingle(id, "bd_material", "name")));',
      clean: `
QFilter[] filters = {new QFilter("id", QCP.in, ids)};
for (DynamicObject row : QueryServiceHelper.query("bd_material", "name", filters)) {
    names.add(row);
}`,
    },
    csharp: {
      failing: `
foreach (var id in ids) {
    rows.Add(BusinessDataServiceHelper.LoadSingle(ctx, id, type));
}`,
      clean: `
foreach (var row in BusinessDataServiceHelper.Load(ctx, ids, type)) {
    rows.Add(row);
}`,
    },
    python: {
      failing: "rows = [BusinessDataServiceHelper.LoadSingle(this.Context, id, kind) for id in ids]",
      clean: "rows = [row for row in BusinessDataServiceHelper.Load(this.Context, ids, kind)]",
    },
    kingscript: {
      failing: `
for (const id of ids) names.push(BusinessDataServiceHelper.loadSingle(id, "bd_material", "name"));`,
      clean: `
const rows = QueryServiceHelper.query("bd_material", "name", [new QFilter("id", QCP.in, ids)]);`,
    },
  },
  check: (file) => [
    ...findRepeatedCalls(file, QUERY_NAMES, isQuery).map(reportQuery),
    ...findRepeatedHelperCalls(file, QUERY_NAMES, (call) => isQuery(call) && !isCached(call)),
  ],
};

function reportQuery(call: MethodCall): Hit {
  if (!isCached(call)) return toCallHit(call);
  return { at: call.at, severity: "warning", isMinor: true, message: askedEachTurn(describeCall(call)) };
}

const isCached = ({ name }: MethodCall) => name.endsWith("FromCache");

const askedEachTurn = (what: string) =>
  say(
    `循环中的 ${what} 每次都访问缓存，未命中时访问数据库。`,
    `${what} asks the cache in every turn of a loop, and the database on each miss.`,
  );
