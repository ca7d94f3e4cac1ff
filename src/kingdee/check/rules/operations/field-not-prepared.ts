import { say } from "../../../../core/language.ts";
import { isCosmic } from "../../languages.ts";
import { asCall, findCalls, getValueName } from "../../model/calls.ts";
import { classNamed, findMethods, listSupertypes } from "../../model/classes.ts";
import { readConstantString } from "../../model/strings.ts";
import type { Node } from "../../model/tree.ts";
import { findAssignedVariable, findReads, traceOrigins } from "../../model/values.ts";
import { resolveVariable } from "../../model/variables.ts";
import { hasHiddenBase, operationClasses } from "../../platform/plugins.ts";
import { type FieldUse, fieldUses, sourceOfRecord } from "../../platform/records.ts";
import type { CheckRule } from "../../rule.ts";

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
    operationClasses(file)
      // A validator in a file of its own has its fields declared by the plugin that adds it.
      .filter((type) => !listSupertypes(type).includes("AbstractValidator") && !hasHiddenBase(type))
      .flatMap((type) => {
        const declared = declaredKeys(type);
        const isUndeclared = (key: string) => {
          const [field = ""] = key.split(".");
          return !ALWAYS_LOADED.test(field) && !declared?.has(comparable(field, type));
        };
        const missing = declared ? fieldUses(file, type).filter((use) => isUndeclared(use.key) && readsBill(use)) : [];
        const firsts = new Map(missing.toReversed().map(({ at, key }) => [key, { at, what: key }]));
        return [...firsts.values()];
      }),
};

function readsBill({ at, key, holder, via, isWrite }: FieldUse): boolean {
  // An entry is loaded with any one of its fields, and only the metadata says which those are.
  const isEntry = /ent(?:ry|ity)$/i.test(key) || (via ? via === "getDynamicObjectCollection" : isCollection(at));
  return !isWrite && !isEntry && sourceOfRecord(holder) === "operation";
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
function comparable(key: string, { file }: Node): string {
  const field = key.toLowerCase().replace(/_id$/, "");
  return isCosmic(file) ? field : field.replace(/^f+_?|(?:id)?(?:_\w)?$/g, "");
}

/** Undefined where the keys are not all constants of this file. */
function declaredKeys(type: Node): Set<string> | undefined {
  const keys = new Set<string>();
  const lineage = [type, ...listSupertypes(type).flatMap((name) => classNamed(type.file, name) ?? [])];
  for (const handler of lineage.flatMap((owner) => findMethods(type.file, /^onPreparePropertys$/i, owner))) {
    const others = findCalls(type.file, /^/, handler).filter(
      ({ name }) => !/^(?:onPreparePropertys|[gs]etFieldKeys|add\w*|asList|of|newArrayList)$/i.test(name),
    );
    if (others.length > 0) return undefined;
    const added = findCalls(type.file, /^(?:add|setFieldKeys)/i, handler).flatMap(({ args }) =>
      args.flatMap(elementsOf),
    );
    for (const value of added) {
      const key = readConstantString(value);
      if (key === undefined) return undefined;
      for (const part of key.split(".")) keys.add(comparable(part, type));
    }
  }
  return keys;
}

const elementsOf = (value: Node): Node[] =>
  traceOrigins(resolveVariable(value)?.elementOf ?? value).flatMap((origin) => {
    if (getValueName(origin) === "getFieldKeys") return [];
    const isFactory = /^(?:asList|of|newArrayList)$/.test(asCall(origin)?.name ?? "");
    return (
      (isFactory ? asCall(origin)?.args : (origin.kind === "new" ? origin.last : origin)?.as("list")?.items) ?? origin
    );
  });
