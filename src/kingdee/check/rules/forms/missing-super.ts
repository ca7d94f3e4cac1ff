import { say } from "../../../../core/language.ts";
import { findCalls } from "../../model/calls.ts";
import { findMethods, getEnclosingClass, listSupertypes } from "../../model/classes.ts";
import type { Node } from "../../model/tree.ts";
import { OPERATION_EVENTS } from "../../platform/plugins.ts";
import type { CheckRule } from "../../rule.ts";

/** The events that base classes declare. A listener's methods and `validate` have no body to call. */
const EVENTS =
  /^(?:preOpenForm|initialize|registerListener|(?:afterC|c)reateNewData|afterLoadData|afterCopyData|(?:before|after)(?:BindData|DoOperation)|(?:beforeP|p)ropertyChanged|(?:beforeI|i)temClick|(?:beforeC|c)lick|(?:closed|confirm)CallBack|beforeClosed|destory|setFilter)$/;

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
    [...findMethods(file, EVENTS), ...findMethods(file, OPERATION_EVENTS)].flatMap((method) => {
      const name = method.as("method")?.name;
      if (!name || !isInSubclass(method) || !method.field("body") || implementsListener(method, name.text)) return [];

      const callsSuper = findCalls(file, name.text, method).some(({ receiver }) => receiver?.kind === "super");
      return callsSuper ? [] : { at: name, what: name.text };
    }),
};

/** A snippet has no class, so there `@Override` shows it. */
function isInSubclass(method: Node): boolean {
  if (method.parent?.parent?.kind === "class") return getEnclosingClass(method).field("superclass") !== undefined;
  return method.parent === method.file.root && method.text.startsWith("@Override");
}

/** The class names the interface itself, and so implements the method rather than overrides it. */
function implementsListener(method: Node, name: string): boolean {
  const event = name.replace(/^before/, "").toLowerCase();
  return listSupertypes(getEnclosingClass(method)).some((type) => type.toLowerCase() === `${event}listener`);
}
