import { say } from "../../../../core/language.ts";
import { findCalls, findReceivingCall, getValueName } from "../../model/calls.ts";
import { findLoopsAround } from "../../model/loops.ts";
import type { Node } from "../../model/tree.ts";
import { findAssignedVariable, isRead } from "../../model/values.ts";
import { hasUse } from "../../model/variables.ts";
import { isWrite } from "../../platform/data-access.ts";
import { toCallHit } from "../../platform/references.ts";
import type { CheckRule } from "../../rule.ts";

export const resultIgnored: CheckRule = {
  name: "result-ignored",
  severity: "warning",
  reason: say(
    "操作校验失败时不抛异常，只在返回结果里说明；不检查就会把失败当成成功。",
    "An operation that fails validation throws nothing and says so only in its result, so a failure passes for success.",
  ),
  fix: say(
    "检查 isSuccess()，失败时报告 getAllErrorOrValidateInfo()。",
    "Test isSuccess(), and report getAllErrorOrValidateInfo() where it is false.",
  ),
  message: (what) => say(`没有检查 ${what} 的结果。`, `The result of ${what} is never looked at.`),
  examples: {
    java: {
      failing: `
OperationServiceHelper.executeOperate("audit", "pm_purorderbill", ids, OperateOption.create());`,
      clean: `
OperationResult result = OperationServiceHelper.executeOperate("audit", "pm_purorderbill", ids, OperateOption.create());
if (!result.isSuccess()) {
    throw new KDBizException(result.getMessage());
}`,
    },
    kingscript: {
      failing: `
OperationServiceHelper.executeOperate("audit", "demo_order", ids, option);`,
      clean: `
const result = OperationServiceHelper.executeOperate("audit", "demo_order", ids, option);
if (!result.isSuccess()) throw new Error(result.getMessage());`,
    },
  },
  check: (file) =>
    findCalls(file, /^(?:execute|save|delete)Operate$/)
      .filter((call) => isWrite(call) && isDiscarded(call.node))
      .map((call) => ({ ...toCallHit(call), isMinor: cleansUp(call.node) })),
};

/** Whether an operation undoes something after a failure. Little more could be done if it failed too. */
const cleansUp = (operation: Node) =>
  operation.ancestors.some((around) => {
    // The condition is `(!result.isSuccess())`.
    const isFailureTest = /^\(\s*!\s*\w+\.isSuccess\(\)\s*\)$/.test(around.as("branch")?.condition.text ?? "");
    return around.kind === "catch" || (isFailureTest && around.parts[1]?.contains(operation));
  });

function isDiscarded(result: Node): boolean {
  if (result.parent?.kind === "lambda") return getValueName(findReceivingCall(result.parent)).startsWith("forEach");

  const holder = findAssignedVariable(result);
  if (!holder) return result.parent?.kind === "statement" && result.parent.parent?.grammarKind !== "switch_rule";

  // In a loop, a use further up sees the result in the next turn.
  const isLookedAt = (use: Node) => isRead(use) && (use.start > result.start || findLoopsAround(use).length > 0);
  return !holder.isField && !hasUse(holder, isLookedAt);
}
