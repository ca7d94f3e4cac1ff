import { say } from "../../../../core/language.ts";
import { findCallsDuring } from "../../model/classes.ts";
import { isOwnView } from "../../platform/views.ts";
import type { CheckRule, Hit } from "../../rule.ts";

export const updateViewInBind: CheckRule = {
  name: "update-view-in-bind",
  severity: "error",
  reason: say(
    "updateView() 会再次触发 afterBindData，造成死循环。",
    "updateView() fires afterBindData again, without end.",
  ),
  fix: say(
    "删除这次调用；要修改数据，请提前到 afterCreateNewData 或 afterLoadData。",
    "Remove the call. To change data, do so earlier, in afterCreateNewData or afterLoadData.",
  ),
  message: () =>
    say("afterBindData 中的 updateView() 会再次触发该事件。", "updateView() in afterBindData fires the event again."),
  examples: {
    java: {
      failing: `
public void afterBindData(EventObject e) {
    getView().updateView();
}`,
      clean: `
public void afterDoOperation(AfterDoOperationEventArgs e) {
    getView().updateView();
}`,
    },
    kingscript: {
      failing: `
class OrderPlugin extends AbstractBillPlugIn {
  afterBindData(e) { this.getView().updateView(); }
}`,
      clean: `
class OrderPlugin extends AbstractBillPlugIn {
  afterDoOperation(e) { this.getView().updateView(); }
}`,
    },
  },
  check: (file) =>
    findCallsDuring(file, /^afterBindData$/, /^updateView$/)
      .filter(({ receiver }) => isOwnView(receiver))
      .map(
        ({ at, args }): Hit =>
          args.length === 0 ? { at } : { at, severity: "warning", isMinor: true, message: BOUND_TWICE },
      ),
};

const BOUND_TWICE = say(
  "afterBindData 中的 updateView 把刚绑定的控件又绑定了一次。",
  "updateView in afterBindData binds a control that has just been bound.",
);
