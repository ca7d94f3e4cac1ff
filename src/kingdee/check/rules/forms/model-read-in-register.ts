import { say } from "../../../../core/language.ts";
import { findCallsDuring } from "../../model/classes.ts";
import { toCallHit } from "../../platform/references.ts";
import { isOwnModel } from "../../platform/views.ts";
import type { CheckRule } from "../../rule.ts";

export const modelReadInRegister: CheckRule = {
  name: "model-read-in-register",
  severity: "warning",
  reason: say(
    "registerListener 在数据包创建或加载之前执行，此时读不到单据数据。",
    "registerListener runs before the bill's data is created or loaded, so there is nothing to read yet.",
  ),
  fix: say(
    "在监听的回调里读取，或移到 afterBindData。",
    "Read it inside the listener's callback, or in afterBindData.",
  ),
  message: (what) =>
    say(`registerListener 中通过 ${what} 读取了模型。`, `${what} reads the model in registerListener.`),
  examples: {
    java: {
      failing: `
public void registerListener(EventObject e) {
    Object org = getModel().getValue("org");
}`,
      clean: `
public void registerListener(EventObject e) {
    supplier.addBeforeF7SelectListener(event -> filterBy(getModel().getValue("org")));
}`,
    },
  },
  check: (file) =>
    findCallsDuring(
      file,
      /^registerListener$/,
      /^get(?:Value|DataEntity|Entry(?:Entity|RowCount|RowEntity|CurrentRowIndex))$/,
    )
      .filter(({ receiver }) => isOwnModel(receiver))
      .map(toCallHit),
};
