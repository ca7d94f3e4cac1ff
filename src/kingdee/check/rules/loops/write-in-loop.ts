import { say } from "../../../../core/language.ts";
import type { MethodCall } from "../../model/calls.ts";
import { readConstantString } from "../../model/strings.ts";
import { isWrite, WRITE_NAMES } from "../../platform/data-access.ts";
import { toCallHit } from "../../platform/references.ts";
import { findRepeatedCalls, findRepeatedHelperCalls } from "../../platform/repeats.ts";
import { isOwnView } from "../../platform/views.ts";
import type { CheckRule } from "../../rule.ts";

export const writeInLoop: CheckRule = {
  name: "write-in-loop",
  severity: "warning",
  reason: say(
    "逐条保存、删除或执行操作，每条都要单独提交一次；中途失败还会留下一半的数据。",
    "Saving, deleting or operating one record at a time pays for each separately, and a failure leaves half the work done.",
  ),
  fix: say(
    "在循环中收集数据，循环结束后用数组调用一次。",
    "Collect the records in the loop, and pass them as one array after it.",
  ),
  message: (what) => say(`循环中的 ${what} 逐条写入。`, `${what} writes in every turn of a loop.`),
  examples: {
    java: {
      failing: `
for (DynamicObject bill : bills) {
    bill.set("comment", text);
    SaveServiceHelper.update(bill);
}`,
      clean: `
for (DynamicObject bill : bills) {
    bill.set("comment", text);
}
SaveServiceHelper.update(bills);`,
    },
    csharp: {
      failing: "bills.ForEach(bill => BusinessDataServiceHelper.Save(ctx, bill));",
      clean: "BusinessDataServiceHelper.Save(ctx, bills.ToArray());",
    },
    python: {
      failing: `
for bill in bills:
    BusinessDataServiceHelper.Save(this.Context, bill)`,
      clean: "BusinessDataServiceHelper.Save(this.Context, Array[DynamicObject](bills))",
    },
    kingscript: {
      failing: `
bills.forEach((bill) => SaveServiceHelper.update(bill));`,
      clean: `
SaveServiceHelper.update(bills);`,
    },
  },
  check: (file) => [
    ...findRepeatedCalls(file, WRITE_NAMES, isWrite).map((call) => ({
      ...toCallHit(call),
      isMinor: continuesChain(call),
    })),
    // A helper that writes one record, such as a log entry, is mostly meant to.
    ...findRepeatedHelperCalls(file, WRITE_NAMES, isWrite).map((hit) => ({ ...hit, isMinor: true })),
    ...findRepeatedCalls(file, /^(?:invoke|InvokeForm)Operation$/, storesTheBill).map(toCallHit),
  ],
};

/** In "save, then submit if that worked, then audit" the first step stands for all three. */
const continuesChain = ({ node }: MethodCall) =>
  node.ancestors.some((around) => around.as("branch")?.condition.text.includes(".isSuccess()"));

/** A view's other operations, such as adding a row, stay in memory. */
const storesTheBill = ({ receiver, args: [key] }: MethodCall) =>
  isOwnView(receiver) && /^(?:save|submit|(?:un)?audit|delete)$/i.test(readConstantString(key) ?? "");
