import { say } from "../../../../core/language.ts";
import { findCallsDuring } from "../../model/classes.ts";
import { toCallHit } from "../../platform/references.ts";
import { isModel, isOwnView } from "../../platform/views.ts";
import type { CheckRule } from "../../rule.ts";

export const workInInitialize: CheckRule = {
  name: "work-in-initialize",
  severity: "error",
  reason: say(
    "每次请求都会调用 initialize，而此时数据和控件还没有准备好。",
    "initialize runs on every request, before the data and the controls are ready.",
  ),
  fix: say(
    "监听放到 registerListener，默认值放到 afterCreateNewData，界面状态放到 afterBindData。",
    "Add listeners in registerListener, set values in afterCreateNewData, and set the screen's state in afterBindData.",
  ),
  message: (what) => say(`initialize 中调用了 ${what}。`, `${what} is called in initialize.`),
  examples: {
    java: {
      failing: `
public void initialize() {
    addClickListeners("demo_button");
}`,
      clean: `
public void registerListener(EventObject e) {
    addClickListeners("demo_button");
}`,
    },
    kingscript: {
      failing: `
class OrderPlugin extends AbstractBillPlugIn {
  initialize() { this.addClickListeners("demo_button"); }
}`,
      clean: `
class OrderPlugin extends AbstractBillPlugIn {
  registerListener(e) { this.addClickListeners("demo_button"); }
}`,
    },
  },
  check: (file) =>
    findCallsDuring(file, /^initialize$/, /^(?:add\w*Listeners?|set(?:Value|Enable|Visible)|update(?:View|Cache))$/)
      .filter(({ name, receiver }) => name.startsWith("add") || isOwnView(receiver) || isModel(receiver))
      .map(toCallHit),
};
