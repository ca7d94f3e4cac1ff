import { say } from "../../../../core/language.ts";
import { findCallOn, findCalls, getValueName, type MethodCall } from "../../model/calls.ts";
import { findCallsDuring, findMemberAt } from "../../model/classes.ts";
import { findIndexEntries } from "../../model/search.ts";
import type { Node } from "../../model/tree.ts";
import { comesFrom, findAssignedVariable, findReads, isNullTest, isRead } from "../../model/values.ts";
import { hasUse, resolveVariable } from "../../model/variables.ts";
import { isQuery, WRITE_NAMES } from "../../platform/data-access.ts";
import { toCallHit } from "../../platform/references.ts";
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
    const prepared = findCallsDuring(file, /^onPreparePropertys$/i, /^(?:getAllFields|GetFieldList)$/);
    const loaded = findCalls(file, /^load(?:Single)?$/i, (offset) => !savesRecords(findMemberAt(file, offset))).filter(
      (call) => isQuery(call) && namesNoFields(call) && isOnlyRead(call.node),
    );
    return [...prepared, ...loaded].map(toCallHit);
  },
};

/** Whether a load has no list of fields: `loadSingle(id, "bd_unit")`, or on Enterprise a load by the whole type. */
function namesNoFields({ node, args }: MethodCall): boolean {
  if (node.file.language === "java") return args.length === 2 || args.some((fields) => fields.text === '"*"');
  return args.length === 3 && comesFrom(args[2], (type) => getValueName(type) === "GetDynamicObjectType");
}

/** A method that saves may well need the whole record. */
const savesRecords = (member: Node) =>
  findIndexEntries(member.file, "call", WRITE_NAMES, member.kind === "method" ? member : member.file.root).length > 0;

/** Whether the code only reads fields of a loaded record. One that is changed or handed on may be needed whole. */
function isOnlyRead(result: Node): boolean {
  const holder = findAssignedVariable(result);

  function hasRecordUse(test: (use: Node) => boolean): boolean {
    if (!holder || holder.isField) return listRecordUses(result).some(test);
    return hasUse(holder, (use) => isRead(use) && listRecordUses(use).some(test));
  }

  const isUsed = hasRecordUse((use) => use.parent?.kind !== "statement");
  if (!isUsed) return true;
  const hasOtherUse = hasRecordUse((use) => !readsField(use) && !isNullTest(use));
  return !hasOtherUse && hasRecordUse(readsField);
}

const readsField = (use: Node) =>
  /^get(?!DataEntity|DynamicObjectType)/.test(findCallOn(use)?.name ?? "") ||
  use.wrapped.parent?.as("index")?.key.kind === "string";

/** Where a value is an array that is looped over or picked from, the uses of its records. */
function listRecordUses(use: Node): Node[] {
  const { parent } = use.wrapped;
  const loop = parent?.as("loop");
  const element = loop?.source === use.wrapped ? resolveVariable(loop.element) : undefined;
  if (element) return findReads(element);
  return [parent?.as("index")?.key.kind === "number" ? parent : use];
}
