import { say } from "../../../../core/language.ts";
import { asCall, findCalls } from "../../model/calls.ts";
import { findMemberAt } from "../../model/classes.ts";
import { findIndexEntries, withinAny } from "../../model/search.ts";
import type { Node } from "../../model/tree.ts";
import { comesFrom } from "../../model/values.ts";
import { resolveVariable } from "../../model/variables.ts";
import { getHelperName } from "../../platform/data-access.ts";
import { toCallHit } from "../../platform/references.ts";
import { isModel } from "../../platform/views.ts";
import type { CheckRule } from "../../rule.ts";

/** The methods that change metadata. `setValue` and its like change a record or a control. */
const MUTATORS = /^(?:set(?!Value|Enable|Visible|ItemValue)[A-Z]|add|remove|register|clear$|put$)/;
/** The getters that lead from one piece of metadata to another. */
const PARTS =
  /^(?:get|(?:get|find)(?:Property|Properties|AllFields|AllEntities|Fields|ItemType|ComboItems|DynamicCollectionItemPropertyType))$/;
/** The getters that give the shared metadata in the first place. */
const ROOTS = /^(?:getDataEntityType|getOriginalEntityType|getProperty)$/;
const MAX_STEPS = 8;

export const cachedMetadataMutation: CheckRule = {
  name: "cached-metadata-mutation",
  severity: "warning",
  reason: say(
    "元数据对象由所有用户共享，修改它会影响其他人打开的单据，直到缓存刷新。",
    "Metadata objects are shared by all users, so a change affects everyone's bills until the cache is refreshed.",
  ),
  fix: say(
    "先 clone() 再修改副本；界面状态请通过控件设置。",
    "Change a clone(). For a state of the screen, set it on the control.",
  ),
  message: (what) => say(`${what} 修改了缓存中的元数据。`, `${what} changes metadata that is cached.`),
  examples: {
    java: {
      failing: `
MainEntityType type = EntityMetadataCache.getDataEntityType("pm_purorderbill");
type.registerSimpleProperty(property);`,
      clean: `
MainEntityType type = (MainEntityType) EntityMetadataCache.getDataEntityType("pm_purorderbill").clone();
type.registerSimpleProperty(property);`,
    },
  },
  check(file) {
    // Metadata stays in the method that fetched it, unless it is kept in a field.
    const members = findIndexEntries(file, "call", ROOTS).map(({ nameStart }) => findMemberAt(file, nameStart));
    const isInField = members.some(({ kind }) => kind !== "method");
    return findCalls(file, MUTATORS, isInField ? undefined : withinAny(members))
      .filter(({ receiver }) => isCached(receiver, MAX_STEPS))
      .map(toCallHit);
  },
};

const isCached = (value: Node | undefined, steps: number): boolean =>
  steps > 0 &&
  comesFrom(value, (origin) => {
    const call = asCall(origin);
    if (!call) return isCached(resolveVariable(origin)?.collection, steps - 1);
    if (call.name === "getOriginalEntityType") return true;
    if (call.name === "getDataEntityType") return isModel(call.receiver) || /Metadata/.test(getHelperName(call));
    if (call.name === "getProperty" && isModel(call.receiver)) return true;
    return PARTS.test(call.name) && isCached(call.receiver, steps - 1);
  });
