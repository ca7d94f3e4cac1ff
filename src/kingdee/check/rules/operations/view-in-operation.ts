import { say } from "../../../../core/language.ts";
import { isCosmic } from "../../languages.ts";
import { findCalls, isOwnCall, isThis } from "../../model/calls.ts";
import { findMethods, listWithHelpers } from "../../model/classes.ts";
import { findByText } from "../../model/search.ts";
import type { Node } from "../../model/tree.ts";
import { resolveVariable } from "../../model/variables.ts";
import { findOperationClasses, OPERATION_EVENTS } from "../../platform/plugins.ts";
import type { CheckRule } from "../../rule.ts";

export const viewInOperation: CheckRule = {
  name: "view-in-operation",
  severity: "error",
  reason: say(
    "操作插件在服务端运行，可能由列表、接口或工作流触发，没有界面，也没有表单模型。",
    "An operation plugin runs on the server, for lists, APIs and workflows too. It has no view and no form model.",
  ),
  fix: say(
    "从事件参数读取数据包；通过操作结果或校验器返回消息。",
    "Read the bills from the event's argument, and return messages through the operation's result or a validator.",
  ),
  message: (what) => say(`操作插件中使用了 ${what}。`, `An operation plugin uses ${what}.`),
  examples: {
    java: {
      failing: `
public class OrderOpPlugin extends AbstractOperationServicePlugIn {
    public void endOperationTransaction(EndOperationTransactionArgs e) {
        this.getView().showMessage(text);
    }
}`,
      clean: `
public class OrderOpPlugin extends AbstractOperationServicePlugIn {
    public void endOperationTransaction(EndOperationTransactionArgs e) {
        this.getOperationResult().setMessage(text);
    }
}`,
    },
    csharp: {
      failing: `
public class OrderAudit : AbstractOperationServicePlugIn {
    public override void EndOperationTransaction(EndOperationTransactionArgs e) {
        var date = this.Model.GetValue("FDate");
    }
}`,
      clean: `
public class OrderAudit : AbstractOperationServicePlugIn {
    public override void EndOperationTransaction(EndOperationTransactionArgs e) {
        var model = device.Model;
    }
}`,
    },
    python: {
      failing: `
def EndOperationTransaction(e):
    this.View.ShowMessage(text)`,
      clean: `
def EndOperationTransaction(e):
    this.OperationResult.IsShowMessage = True`,
    },
    kingscript: {
      failing: `
class OrderPlugin extends AbstractOperationServicePlugIn {
  endOperationTransaction(e) { this.getView().showMessage(text); }
}`,
      clean: `
class OrderPlugin extends AbstractOperationServicePlugIn {
  endOperationTransaction(e) { this.getOperationResult().setMessage(text); }
}`,
    },
  },
  check: (file) =>
    findOperationClasses(file).flatMap((type) => {
      // One script may hold the events of several plugins.
      const scopes = type.kind === "class" ? [type] : findMethods(file, OPERATION_EVENTS).flatMap(listWithHelpers);
      return scopes.flatMap(findViewUses).map((at) => ({ at, what: at.text }));
    }),
};

function findViewUses(scope: Node): Node[] {
  const { file } = scope;
  const getters = findCalls(file, /^get(?:View|Model)$/, scope)
    .filter((call) => isOwnCall(call) && findMethods(file, call.name).length === 0)
    .map(({ node }) => node);
  if (isCosmic(file)) return getters;
  return [...getters, ...findByText(file, /\b(?:View|Model)\b/g, scope).flatMap(asOwnProperty)];
}

function asOwnProperty(name: Node): Node[] {
  const member = name.parent?.as("member");
  if (!name.parent || !member || resolveVariable(name)) return [];
  if (member.name === name) return isThis(member.receiver) || member.receiver.kind === "super" ? [name.parent] : [];
  // A bare `Model.Order` is more likely a namespace.
  return /^(?:[GS]etValue|Show\w+|UpdateView|DataObject|Model|GetControl)$/.test(member.name.text) ? [name] : [];
}
