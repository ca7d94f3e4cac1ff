import { say } from "../../../../core/language.ts";
import { findCalls } from "../../model/calls.ts";
import { getEnclosingClass, listSupertypes } from "../../model/classes.ts";
import type { Node } from "../../model/tree.ts";
import { findEventMethods } from "../../platform/plugins.ts";
import type { CheckRule } from "../../rule.ts";

export const missingSuper: CheckRule = {
  name: "missing-super",
  severity: "note",
  reason: say(
    "父类可能在同一事件里有自己的处理，现在或以后的版本都是如此。",
    "The base class may do work of its own in the same event, now or in a later version.",
  ),
  fix: say("在方法开头调用 super 的同名方法。", "Begin the method by calling the same one on super."),
  message: (what) => say(`${what} 没有调用 super。`, `${what} does not call super.`),
  examples: {
    java: {
      failing: `
public class OrderBillPlugin extends AbstractBillPlugIn {
    @Override
    public void afterBindData(EventObject e) {
        lockFields();
    }
}`,
      clean: `
public class OrderBillPlugin extends AbstractBillPlugIn {
    @Override
    public void afterBindData(EventObject e) {
        super.afterBindData(e);
        lockFields();
    }
}`,
    },
  },
  check: (file) =>
    findEventMethods(file).flatMap((method) => {
      const name = method.as("method")?.name;
      if (!name || !method.field("body") || implementsListener(method, name.text)) return [];

      const callsSuper = findCalls(file, name.text, method).some(({ receiver }) => receiver?.kind === "super");
      return callsSuper ? [] : { at: name, what: name.text };
    }),
};

/** The class names the interface itself, and so implements the method rather than overrides it. */
function implementsListener(method: Node, name: string): boolean {
  const event = name.replace(/^before/, "").toLowerCase();
  return listSupertypes(getEnclosingClass(method)).some((type) => type.toLowerCase() === `${event}listener`);
}
