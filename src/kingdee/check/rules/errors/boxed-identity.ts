import { say } from "../../../../core/language.ts";
import { asCall } from "../../model/calls.ts";
import { findByText } from "../../model/search.ts";
import { readConstantString } from "../../model/strings.ts";
import type { Node } from "../../model/tree.ts";
import { getWrittenType } from "../../model/types.ts";
import { comesFrom } from "../../model/values.ts";
import type { CheckRule } from "../../rule.ts";

/** An `==` or `!=` that compares with no null, number, boolean or string. It matches in `a == b`, and not in `a == 0`. */
const COMPARISON = /[=!]=(?!\s*(?:null\b|-?\d|true\b|false\b|["']))(?<!\bnull ?..)/g;

export const boxedIdentity: CheckRule = {
  name: "boxed-identity",
  severity: "warning",
  reason: say(
    "对两个包装对象，== 比较的是引用：超过 127 的相同主键也会被判为不同。",
    "Between two boxed values, == compares references, so equal ids above 127 count as different.",
  ),
  fix: say("使用 Objects.equals(a, b)。", "Use Objects.equals(a, b)."),
  message: (what) => say(`用 ${what} 比较两个包装对象。`, `Two boxed values are compared with ${what}.`),
  examples: {
    java: {
      failing: "boolean same = order.getPkValue() == source.getPkValue();",
      clean: "boolean same = Objects.equals(order.getPkValue(), source.getPkValue());",
    },
  },
  check: (file) =>
    findByText(file, COMPARISON).flatMap((at) => {
      const { left, right, operator } = at.as("binary") ?? {};
      return left && right && isBoxed(left) && isBoxed(right) ? { at, what: operator } : [];
    }),
};

/** Whether a value is a Long or an Integer: by its type, or by being a record's id, as `row.get("org_id")` is. */
function isBoxed(value: Node): boolean {
  const type = getWrittenType(value);
  if (type && type !== "Object") return /^(?:java\.lang\.)?(?:Long|Integer)$/.test(type);
  return comesFrom(value, (origin) => {
    const call = asCall(origin);
    if (call?.name === "get") return /(?:^|[._])id$/.test(readConstantString(call.args[0]) ?? "");
    return /^get(?:Pk|(?:Entry)?PrimaryKey)Value$/.test(call?.name ?? "") || /^Long\.valueOf\(/.test(origin.text);
  });
}
