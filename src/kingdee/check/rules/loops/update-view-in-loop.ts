import { say } from "../../../../core/language.ts";
import { isOwnCall } from "../../model/calls.ts";
import { toCallHit } from "../../platform/references.ts";
import { findRepeatedCalls } from "../../platform/repeats.ts";
import type { CheckRule } from "../../rule.ts";

export const updateViewInLoop: CheckRule = {
  name: "update-view-in-loop",
  severity: "warning",
  isMinor: true,
  reason: say(
    "每次刷新都会重新生成控件数据并发送到浏览器。",
    "Each refresh builds the controls' data again and sends it to the browser.",
  ),
  fix: say(
    "循环结束后刷新一次，并只刷新变化的控件。",
    "Refresh once after the loop, and name the control that changed.",
  ),
  message: (what) => say(`循环中反复调用 ${what}。`, `${what} is called in every turn of a loop.`),
  examples: {
    java: {
      failing: `
for (int row = 0; row < count; row++) {
    getModel().setValue("qty", 0, row);
    getView().updateView("billentry");
}`,
      clean: `
for (int row = 0; row < count; row++) {
    getModel().setValue("qty", 0, row);
}
getView().updateView("billentry");`,
    },
    csharp: {
      failing: `
foreach (var row in rows) {
    row["Qty"] = 0;
    this.View.UpdateView("FEntity");
}`,
      clean: `
foreach (var row in rows) {
    row["Qty"] = 0;
}
this.View.UpdateView("FEntity");`,
    },
    python: {
      failing: `
for row in rows:
    row["Qty"] = 0
    this.View.UpdateView("FEntity")`,
      clean: `
for row in rows:
    row["Qty"] = 0
this.View.UpdateView("FEntity")`,
    },
    kingscript: {
      failing: `
for (const row of rows) this.getView().updateView("billentry");`,
      clean: `
this.getView().updateView("billentry");`,
    },
  },
  check: (file) => findRepeatedCalls(file, /^updateView$/i, (call) => !isOwnCall(call)).map(toCallHit),
};
