import { say } from "../../../../core/language.ts";
import type { MethodCall } from "../../model/calls.ts";
import { findCalls } from "../../model/calls.ts";
import { findMethods, listWithHelpers } from "../../model/classes.ts";
import { findIndexEntries, findMentions } from "../../model/search.ts";
import type { Node } from "../../model/tree.ts";
import { toCallHit } from "../../platform/references.ts";
import { isModel, SETS_VALUE } from "../../platform/views.ts";
import type { CheckRule } from "../../rule.ts";

export const unguardedChangeHandler: CheckRule = {
  name: "unguarded-change-handler",
  severity: "warning",
  reason: say(
    "任何字段变化都会触发值更新事件，包括它自己写入的字段，可能覆盖用户的输入或反复触发。",
    "The change event fires for every field, those that it writes too, so it can overwrite input or fire itself again.",
  ),
  fix: say("先判断是哪个字段变化，再写入。", "Test which field changed before writing."),
  message: (what) =>
    say(
      `值更新事件没有判断字段就调用了 ${what}。`,
      `The change handler calls ${what} without testing which field changed.`,
    ),
  examples: {
    java: {
      failing: `
public void propertyChanged(PropertyChangedArgs e) {
    getModel().setValue("amount", total());
}`,
      clean: `
public void propertyChanged(PropertyChangedArgs e) {
    if ("qty".equals(e.getProperty().getName())) {
        getModel().setValue("amount", total());
    }
}`,
    },
    csharp: {
      failing: `
public override void DataChanged(DataChangedEventArgs e) {
    this.Model.SetValue("FAmount", Total(), e.Row);
}`,
      clean: `
public override void DataChanged(DataChangedEventArgs e) {
    if (e.Field.Key != "FQty") return;
    this.Model.SetValue("FAmount", Total(), e.Row);
}`,
    },
    python: {
      failing: `
def DataChanged(e):
    this.Model.SetValue("FAmount", total(), e.Row)`,
      clean: `
def DataChanged(e):
    if e.Field.Key == "FQty":
        this.Model.SetValue("FAmount", total(), e.Row)`,
    },
    kingscript: {
      failing: `
class OrderPlugin extends AbstractBillPlugIn {
  propertyChanged(e) { this.getModel().setValue("amount", total()); }
}`,
      clean: `
class OrderPlugin extends AbstractBillPlugIn {
  propertyChanged(e) {
    if (e.getProperty().getName() === "qty") this.getModel().setValue("amount", total());
  }
}`,
    },
  },
  check: (file) =>
    findMethods(file, /^(?:propertyChanged|DataChanged)$/).flatMap((handler) => {
      const write = findUnguardedWrite(handler);
      return write ? toCallHit(write) : [];
    }),
};

/** The first write to the model that runs whichever field has changed. */
function findUnguardedWrite(handler: Node): MethodCall | undefined {
  const methods = listWithHelpers(handler);
  if (!methods.some(asksWhichField)) {
    return methods
      .flatMap((method) => findCalls(handler.file, SETS_VALUE, method))
      .find(({ receiver }) => isModel(receiver));
  }

  const writes = findCalls(handler.file, SETS_VALUE, handler);
  return writes.find(({ node, receiver }) => isUnconditional(node, handler) && isModel(receiver));
}

/** Whether a method reads `e.getProperty()`, or on Enterprise `e.Field` or `e.Key`. */
const asksWhichField = (method: Node) =>
  findCalls(method.file, "getProperty", method).some(({ args }) => args.length === 0) ||
  findIndexEntries(method.file, "member", /^(?:Field|Key)$/, method).length > 0;

const isUnconditional = (node: Node, handler: Node) =>
  !node.ancestors.some(({ kind }) => kind === "branch" || kind === "lambda") &&
  findMentions(node.file, "return", { start: handler.start, end: node.start }).length === 0;
