import { say } from "../../../../core/language.ts";
import { findCalls, isThis } from "../../model/calls.ts";
import { findCallsDuring, findClasses, listSupertypes, readModifiers } from "../../model/classes.ts";
import type { Node } from "../../model/tree.ts";
import { getPlatformType } from "../../model/types.ts";
import { hasHiddenBase, PLATFORM_BASE } from "../../platform/plugins.ts";
import type { CheckRule } from "../../rule.ts";

/** The listeners that a plugin must add itself, and a word of the method that adds each. */
const REGISTRATIONS: Record<string, string> = {
  BeforeF7SelectListener: "BeforeF7Select",
  AfterF7SelectListener: "AfterF7Select",
  ClickListener: "addClick",
  ItemClickListener: "ItemClick",
  RowClickEventListener: "RowClick",
  CellClickListener: "CellClick",
  HyperLinkClickListener: "Hyper",
  TabSelectListener: "TabSelect",
  TreeNodeClickListener: "TreeNodeClick",
  TreeNodeQueryListener: "TreeNodeQuery",
  TreeNodeCheckListener: "TreeNodeCheck",
  SearchEnterListener: "Enter",
  UploadListener: "Upload",
};

export const listenerNotRegistered: CheckRule = {
  name: "listener-not-registered",
  severity: "warning",
  reason: say(
    "只实现监听接口不会收到事件，还必须把插件注册到控件上。",
    "Implementing a listener brings no events until the plugin is added to a control.",
  ),
  fix: say(
    "在 registerListener 中调用控件对应的 add…Listener(this)。",
    "In registerListener, call the control's add…Listener(this).",
  ),
  message: (what) => say(`实现了 ${what}，但从未注册。`, `${what} is implemented but never registered.`),
  examples: {
    java: {
      failing: `
public class OrderBillPlugin extends AbstractBillPlugIn implements BeforeF7SelectListener {
    public void beforeF7Select(BeforeF7SelectEvent e) { narrow(e); }
}`,
      clean: `
public class OrderBillPlugin extends AbstractBillPlugIn implements BeforeF7SelectListener {
    public void registerListener(EventObject e) {
        BasedataEdit supplier = getControl("supplier");
        supplier.addBeforeF7SelectListener(this);
    }
    public void beforeF7Select(BeforeF7SelectEvent e) { narrow(e); }
}`,
    },
  },
  check: (file) =>
    findClasses(file)
      .flatMap((type) => listListenersToRegister(type).filter((listener) => isUnregistered(listener, type)))
      .map((at) => ({ at, what: at.text })),
};

/** The interfaces of a plugin class that the platform does not register by itself. */
function listListenersToRegister(type: Node): Node[] {
  const bases = listSupertypes(type).filter((name) => PLATFORM_BASE.test(name));
  // A base class or a subclass in another file may do the registering.
  if (bases.length === 0 || hasHiddenBase(type) || /\babstract\b/.test(readModifiers(type))) return [];

  const isListOrReport = bases.some((name) => /List|Report/.test(name));
  const hasToolbar = !bases.includes("AbstractFormPlugin");
  return (type.as("class")?.supers ?? []).filter(({ text }) => {
    // A list or a report adds its plugins to its own controls, and a bill to its main toolbar.
    if (isListOrReport && !text.includes("F7")) return false;
    return !(hasToolbar && text.includes("ItemClick"));
  });
}

function isUnregistered(listener: Node, type: Node): boolean {
  const word = REGISTRATIONS[getPlatformType(listener) ?? ""];
  if (!word || findCalls(type.file, new RegExp(`^(?=add).*${word}`)).length > 0) return false;
  // A helper that is handed the plugin may register it.
  return !findCallsDuring(type.file, /^registerListener$/, /^(?!add\w*Listeners?$)/).some(({ args }) =>
    args.some(isThis),
  );
}
