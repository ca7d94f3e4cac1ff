import { say } from "../../../../core/language.ts";
import { findCalls } from "../../model/calls.ts";
import { findMethods, withHelpers } from "../../model/classes.ts";
import { findIndexEntries, findMentions } from "../../model/search.ts";
import type { Node } from "../../model/tree.ts";
import { callHit } from "../../platform/references.ts";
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
      const looks = (method: Node) =>
        findCalls(file, "getProperty", method).some(({ args }) => args.length === 0) ||
        findIndexEntries(file, "member", /^(?:Field|Key)$/, method).length > 0;
      const looksAtField = looks(handler) || withHelpers(handler).some(looks);
      const writes = looksAtField
        ? findCalls(file, SETS_VALUE, (offset) => isOutsideBranches(handler, offset))
        : withHelpers(handler).flatMap((method) => findCalls(file, SETS_VALUE, method));
      const first = writes.find(
        ({ node, receiver }) => (!looksAtField || isUnconditional(node, handler)) && isModel(receiver),
      );
      return first ? callHit(first) : [];
    }),
};

const isOutsideBranches = (handler: Node, offset: number) =>
  (handler.childAt(offset)?.childAt(offset)?.kind ?? "branch") !== "branch";

const isUnconditional = (node: Node, handler: Node) =>
  !node.ancestors.some(({ kind }) => kind === "branch" || kind === "lambda") &&
  findMentions(node.file, "return", { start: handler.start, end: node.start }).length === 0;
