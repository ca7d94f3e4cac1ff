import { say } from "../../../../core/language.ts";
import { findCallsDuring } from "../../model/classes.ts";
import { toCallHit } from "../../platform/references.ts";
import { isModel, WRITES_MODEL } from "../../platform/views.ts";
import type { CheckRule } from "../../rule.ts";

export const modelWriteInBind: CheckRule = {
  name: "model-write-in-bind",
  severity: "warning",
  reason: say(
    "绑定数据时修改字段，会让刚打开的单据变成“已修改”，而且每次刷新都会再改一次。",
    "A value set while data is bound marks a bill as changed on opening, and is set again at every refresh.",
  ),
  fix: say(
    "默认值放在 afterCreateNewData 中设置；绑定事件只设置可见性和锁定状态。",
    "Set defaults in afterCreateNewData. Keep the bind events for visibility and locking.",
  ),
  message: (what) => say(`绑定数据时通过 ${what} 修改了模型。`, `${what} changes the model while data is being bound.`),
  examples: {
    java: {
      failing: `
public void afterBindData(EventObject e) {
    getModel().setValue("biztime", new Date());
}`,
      clean: `
public void afterCreateNewData(EventObject e) {
    getModel().setValue("biztime", new Date());
}`,
    },
    kingscript: {
      failing: `
class OrderPlugin extends AbstractBillPlugIn {
  afterBindData(e) { this.getModel().setValue("comment", text); }
}`,
      clean: `
class OrderPlugin extends AbstractBillPlugIn {
  afterCreateNewData(e) { this.getModel().setValue("comment", text); }
}`,
    },
  },
  check: (file) =>
    findCallsDuring(file, /^(?:before|after)BindData$/, WRITES_MODEL)
      .filter(({ receiver }) => isModel(receiver))
      .map(toCallHit),
};
