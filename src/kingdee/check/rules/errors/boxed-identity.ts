import { say } from "../../../../core/language.ts";
import { asCall } from "../../model/calls.ts";
import { findByText } from "../../model/search.ts";
import { readConstantString } from "../../model/strings.ts";
import type { Node } from "../../model/tree.ts";
import { writtenType } from "../../model/types.ts";
import { comesFrom } from "../../model/values.ts";
import type { CheckRule } from "../../rule.ts";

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
    findByText(file, /[=!]=(?!\s*(?:null\b|-?\d|true\b|false\b|["']))(?<!\bnull ?..)/g).flatMap((at) => {
      const { left, right, operator } = at.as("binary") ?? {};
      return left && right && isBoxed(left) && isBoxed(right) ? { at, what: operator } : [];
    }),
};

function isBoxed(value: Node): boolean {
  const type = writtenType(value);
  if (type && type !== "Object") return /^(?:java\.lang\.)?(?:Long|Integer)$/.test(type);
  return comesFrom(value, (origin) => {
    const call = asCall(origin);
    if (call?.name === "get") return /(?:^|[._])id$/.test(readConstantString(call.args[0]) ?? "");
    return /^get(?:Pk|(?:Entry)?PrimaryKey)Value$/.test(call?.name ?? "") || /^Long\.valueOf\(/.test(origin.text);
  });
}
