import { say } from "../../../../core/language.ts";
import { getPlatformClass } from "../../model/types.ts";
import { toCallHit } from "../../platform/references.ts";
import { findRepeatedCalls } from "../../platform/repeats.ts";
import type { CheckRule } from "../../rule.ts";

export const ormCreateInLoop: CheckRule = {
  name: "orm-create-in-loop",
  severity: "warning",
  reason: say(
    "每个 ORM 实例都有自己的元数据缓存，反复创建会重复加载。",
    "Each ORM instance keeps its own cache of entity types, so a new one in every turn loads them again.",
  ),
  fix: say("在循环前创建一次并复用。", "Create it once before the loop."),
  message: () => say("循环中反复调用 ORM.create。", "ORM.create is called in every turn of a loop."),
  examples: {
    java: {
      failing: `
for (DynamicObject row : rows) {
    row.set("id", ORM.create().genLongId("demo_order"));
}`,
      clean: `
ORM orm = ORM.create();
for (DynamicObject row : rows) {
    row.set("id", orm.genLongId("demo_order"));
}`,
    },
  },
  check: (file) => findRepeatedCalls(file, "create", (call) => getPlatformClass(call) === "ORM").map(toCallHit),
};
