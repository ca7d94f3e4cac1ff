import { say } from "../../../../core/language.ts";
import { callOn, findCalls, getValueName, type MethodCall } from "../../model/calls.ts";
import { callsDuring, findMemberAt } from "../../model/classes.ts";
import { findIndexEntries } from "../../model/search.ts";
import type { Node, SourceFile } from "../../model/tree.ts";
import { comesFrom, findAssignedVariable, findReads, isNullTest, isRead } from "../../model/values.ts";
import { resolveVariable, someUse } from "../../model/variables.ts";
import { isQuery, WRITE_NAMES } from "../../platform/data-access.ts";
import { callHit } from "../../platform/references.ts";
import type { CheckRule } from "../../rule.ts";

export const loadAllFields: CheckRule = {
  name: "load-all-fields",
  severity: "note",
  reason: say(
    "加载全部字段会连带读取所有分录和基础资料，远比需要的多。",
    "Loading every field also reads every entry and every base-data reference, far more than the code uses.",
  ),
  fix: say("只列出用到的字段。", "Name only the fields that are used."),
  message: (what) => say(`${what} 加载了全部字段。`, `${what} loads every field.`),
  examples: {
    java: {
      failing: `
DynamicObject material = BusinessDataServiceHelper.loadSingle(id, "bd_material");
String name = material.getString("name");`,
      clean: `
DynamicObject material = BusinessDataServiceHelper.loadSingle(id, "bd_material", "name");
String name = material.getString("name");`,
    },
    csharp: {
      failing: `
public override void OnPreparePropertys(PreparePropertysEventArgs e) {
    foreach (var field in this.BusinessInfo.GetFieldList()) e.FieldKeys.Add(field.Key);
}`,
      clean: `
public override void OnPreparePropertys(PreparePropertysEventArgs e) {
    e.FieldKeys.Add("FQty");
}`,
    },
  },
  check(file) {
    const prepared = callsDuring(file, /^onPreparePropertys$/i, /^(?:getAllFields|GetFieldList)$/);
    const loaded = findCalls(file, /^load(?:Single)?$/i, (offset) => !saves(file, findMemberAt(file, offset))).filter(
      (call) => isQuery(call) && namesNoFields(call) && isOnlyRead(call.node),
    );
    return [...prepared, ...loaded].map(callHit);
  },
};

function namesNoFields({ node, args }: MethodCall): boolean {
  if (node.file.language === "java") return args.length === 2 || args.some((fields) => fields.text === '"*"');
  return args.length === 3 && comesFrom(args[2], (type) => getValueName(type) === "GetDynamicObjectType");
}

/** A method that saves may well need the whole record. */
const saves = (file: SourceFile, member: Node) =>
  findIndexEntries(file, "call", WRITE_NAMES, member.kind === "method" ? member : file.root).length > 0;

/** So may a record that is changed or handed on. */
function isOnlyRead(result: Node): boolean {
  const holder = findAssignedVariable(result);
  const anyUse = (test: (use: Node) => boolean) =>
    holder && !holder.isField
      ? someUse(holder, (use) => isRead(use) && recordsIn(use).some(test))
      : recordsIn(result).some(test);
  const isUnused = !anyUse((use) => use.parent?.kind !== "statement");
  return isUnused || (!anyUse((use) => !readsField(use) && !isNullTest(use)) && anyUse(readsField));
}

const readsField = (use: Node) =>
  /^get(?!DataEntity|DynamicObjectType)/.test(callOn(use)?.name ?? "") ||
  use.wrapped.parent?.as("index")?.key.kind === "string";

/** Where a value is an array that is looped over or picked from, the uses of its records. */
function recordsIn(use: Node): Node[] {
  const { parent } = use.wrapped;
  const loop = parent?.as("loop");
  const element = loop?.source === use.wrapped ? resolveVariable(loop.element) : undefined;
  if (element) return findReads(element);
  return [parent?.as("index")?.key.kind === "number" ? parent : use];
}
