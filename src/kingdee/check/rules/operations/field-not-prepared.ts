import { say } from "../../../../core/language.ts";
import { isCosmic } from "../../languages.ts";
import { asCall, findCalls, getValueName } from "../../model/calls.ts";
import { findClass, findMethods, listSupertypes } from "../../model/classes.ts";
import { ANY_NAME } from "../../model/search.ts";
import { readConstantString } from "../../model/strings.ts";
import type { Node } from "../../model/tree.ts";
import { findAssignedVariable, findReads, traceOrigins } from "../../model/values.ts";
import { resolveVariable } from "../../model/variables.ts";
import { findOperationClasses, hasHiddenBase } from "../../platform/plugins.ts";
import { type FieldUse, findFieldUses, findRecordSource } from "../../platform/records.ts";
import type { CheckRule, Hit } from "../../rule.ts";

/** What the platform loads by itself for any operation. */
const ALWAYS_LOADED = /^f?(?:id|billno|number|name|seq|billstatus|documentstatus|status|enable|org|masterid|formid)$/i;

export const fieldNotPrepared: CheckRule = {
  name: "field-not-prepared",
  severity: "warning",
  reason: say(
    "从列表或接口发起的操作只加载声明过的字段，读取其他字段会报“不存在名为 X 的属性”；在单据界面上测试时却不会出错。",
    "An operation started from a list or an API loads only the declared fields. Reading another fails there, though it works when tried from the bill.",
  ),
  fix: say(
    "在 onPreparePropertys 中把该字段加入 FieldKeys。",
    "Add the field to the field keys in onPreparePropertys.",
  ),
  message: (what) =>
    say(
      `读取了字段 ${what}，但没有在 onPreparePropertys 中声明。`,
      `The field ${what} is read, but onPreparePropertys does not declare it.`,
    ),
  examples: {
    java: {
      failing: `
public class OrderOpPlugin extends AbstractOperationServicePlugIn {
    public void beginOperationTransaction(BeginOperationTransactionArgs e) {
        for (DynamicObject bill : e.getDataEntities()) reserve(bill.getBigDecimal("demo_limit"));
    }
}`,
      clean: `
public class OrderOpPlugin extends AbstractOperationServicePlugIn {
    private static final String LIMIT = "demo_limit";
    public void onPreparePropertys(PreparePropertysEventArgs e) {
        e.getFieldKeys().add(LIMIT);
    }
    public void beginOperationTransaction(BeginOperationTransactionArgs e) {
        for (DynamicObject bill : e.getDataEntities()) reserve(bill.getBigDecimal("demo_limit"));
    }
}`,
    },
    csharp: {
      failing: `
public class OrderAudit : AbstractOperationServicePlugIn {
    public override void EndOperationTransaction(EndOperationTransactionArgs e) {
        foreach (var bill in e.DataEntitys) Reserve(bill["SupplierId"]);
    }
}`,
      clean: `
public class OrderAudit : AbstractOperationServicePlugIn {
    public override void OnPreparePropertys(PreparePropertysEventArgs e) {
        e.FieldKeys.Add("FSupplierId");
    }
    public override void EndOperationTransaction(EndOperationTransactionArgs e) {
        foreach (var bill in e.DataEntitys) Reserve(bill["SupplierId"]);
    }
}`,
    },
    python: {
      failing: `
def EndOperationTransaction(e):
    for bill in e.DataEntitys:
        reserve(bill["SupplierId"])`,
      clean: `
def OnPreparePropertys(e):
    e.FieldKeys.Add("FSupplierId")

def EndOperationTransaction(e):
    for bill in e.DataEntitys:
        reserve(bill["SupplierId"])`,
    },
    kingscript: {
      failing: `
class OrderPlugin extends AbstractOperationServicePlugIn {
  beginOperationTransaction(e: BeginOperationTransactionArgs) {
    for (const bill of e.getDataEntities()) reserve(bill.get("demo_limit"));
  }
}`,
      clean: `
class OrderPlugin extends AbstractOperationServicePlugIn {
  onPreparePropertys(e: PreparePropertysEventArgs) {
    e.getFieldKeys().add("demo_limit");
  }
  beginOperationTransaction(e: BeginOperationTransactionArgs) {
    for (const bill of e.getDataEntities()) reserve(bill.get("demo_limit"));
  }
}`,
    },
  },
  check: (file) =>
    findOperationClasses(file)
      // A validator in a file of its own has its fields declared by the plugin that adds it.
      .filter((type) => !listSupertypes(type).includes("AbstractValidator"))
      .flatMap(checkPlugin),
};

function checkPlugin(type: Node): Hit[] {
  const { keys, isComplete } = findDeclaredKeys(type);
  const undeclared = findFieldUses(type.file, type).filter((use) => {
    const [field = ""] = use.key.split(".");
    return !ALWAYS_LOADED.test(field) && !keys.has(normaliseKey(field, type)) && readsBill(use);
  });

  // Each key is reported once, at its first read.
  const firstReads = new Map(undeclared.toReversed().map(({ at, key }) => [key, at]));
  const gap = isComplete ? undefined : "declarationsHidden";
  return [...firstReads].map(([what, at]) => ({ at, what, gap }));
}

function readsBill({ at, key, holder, via, isWrite }: FieldUse): boolean {
  // An entry is loaded with any one of its fields, and only the metadata says which those are.
  const isEntry = /ent(?:ry|ity)$/i.test(key) || (via ? via === "getDynamicObjectCollection" : isCollection(at));
  return !isWrite && !isEntry && findRecordSource(holder) === "operation";
}

function isCollection(key: Node): boolean {
  const value = key.closest("index")?.wrapped;
  const holder = value && findAssignedVariable(value);
  const isIterated = (use: Node | undefined) => use?.parent?.as("loop")?.source === use;
  return (
    `${value?.text}${holder?.type}`.includes("DynamicObjectCollection") ||
    (holder ? findReads(holder) : [value]).some(isIterated)
  );
}

/** Enterprise declares the key `FSupplierId` or `FAmount_H`, and reads the property `SupplierId_Id` or `Amount`. */
function normaliseKey(key: string, { file }: Node): string {
  const field = key.toLowerCase().replace(/_id$/, "");
  return isCosmic(file) ? field : field.replace(/^f+_?|(?:id)?(?:_\w)?$/g, "");
}

/** The calls that an `onPreparePropertys` may make without declaring keys out of sight. */
const PLAIN_CALLS = /^(?:onPreparePropertys|[gs]etFieldKeys|add\w*|asList|of|newArrayList)$/i;

/** The list is not complete if a base class in another file, a helper or a computed key may add to it. */
function findDeclaredKeys(type: Node): { keys: Set<string>; isComplete: boolean } {
  const { file } = type;
  const classes = [type, ...listSupertypes(type).flatMap((name) => findClass(file, name) ?? [])];
  const handlers = classes.flatMap((owner) => findMethods(file, /^onPreparePropertys$/i, owner));
  const calls = handlers.flatMap((handler) => findCalls(file, ANY_NAME, handler));
  const added = calls
    .filter(({ name }) => /^(?:add|setFieldKeys)/i.test(name))
    .flatMap(({ args }) => args.flatMap(listElements))
    .map(readConstantString);

  return {
    keys: new Set(added.flatMap((key) => key?.split(".") ?? []).map((part) => normaliseKey(part, type))),
    isComplete: !hasHiddenBase(type) && calls.every(({ name }) => PLAIN_CALLS.test(name)) && !added.includes(undefined),
  };
}

/** The keys that a value stands for: itself, or the elements of the list that it is or that it runs over. */
const listElements = (value: Node): Node[] =>
  traceOrigins(resolveVariable(value)?.collection ?? value).flatMap((origin) => {
    if (getValueName(origin) === "getFieldKeys") return [];

    const call = asCall(origin);
    if (call && /^(?:asList|of|newArrayList)$/.test(call.name)) return call.args;
    const initialiser = origin.kind === "new" ? origin.last : origin;
    return initialiser?.as("list")?.items ?? origin;
  });
