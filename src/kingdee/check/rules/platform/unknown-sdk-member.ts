import { say } from "../../../../core/language.ts";
import { findNearest } from "../../../../core/nearest.ts";
import type { SdkType } from "../../../sdk/lookup.ts";
import { hasKingdeeMarks, isCosmic } from "../../languages.ts";
import { getEnclosingClass, isMarkedOverride, listMethods } from "../../model/classes.ts";
import { getLastSegment } from "../../model/imports.ts";
import { findNearMiss } from "../../model/near-miss.ts";
import { findMentions } from "../../model/search.ts";
import type { Node, SourceFile } from "../../model/tree.ts";
import { findPossibleKinds, isForListOrReport } from "../../platform/python-plugin.ts";
import type { SdkLookup } from "../../platform/sdk-lookup.ts";
import { listMemberUses, type MemberUse } from "../../platform/sdk-members.ts";
import { findSdkSupertypes } from "../../platform/sdk-types.ts";
import type { CheckRule, Hit } from "../../rule.ts";

export const unknownSdkMember: CheckRule = {
  name: "unknown-sdk-member",
  severity: "error",
  needs: "sdk",
  reason: say(
    "SDK 中没有这个成员，代码无法编译，或脚本运行到这里会报错。平台的一些名称本身就拼错了，如 onPreparePropertys，必须照它写。",
    "The SDK has no such member, so the code does not compile or the script fails. Some of the platform's names are misspelt, such as onPreparePropertys, and must be written so.",
  ),
  fix: say("用 kd_sdk_signature 查出真实的成员。", "Look up the real members with kd_sdk_signature."),
  message: (what) => say(`SDK 中没有 ${what}。`, `The SDK has no ${what}.`),
  examples: {
    java: {
      failing: `
import kd.bos.servicehelper.QueryServiceHelper;
Object material = QueryServiceHelper.loadSingle(id, "bd_material");`,
      clean: `
import kd.bos.servicehelper.BusinessDataServiceHelper;
Object material = BusinessDataServiceHelper.loadSingle(id, "bd_material");`,
    },
    csharp: {
      failing: `
using Kingdee.BOS.Orm.DataEntity;
object Supplier(DynamicObject bill) { return bill.GetDynamicObject("SupplierId"); }`,
      clean: `
using Kingdee.BOS.Orm.DataEntity;
object Supplier(DynamicObject bill) { return bill["SupplierId"]; }`,
    },
    python: {
      failing: 'this.View.ShowWarningMessage("数量不能为空")',
      clean: 'this.View.ShowWarnningMessage("数量不能为空")',
    },
    kingscript: {
      failing: `
import { QueryServiceHelper } from "@cosmic/bos-core/kd/bos/servicehelper";
const found = QueryServiceHelper.exist("bd_material", filters);`,
      clean: `
import { QueryServiceHelper } from "@cosmic/bos-core/kd/bos/servicehelper";
const found = QueryServiceHelper.exists("bd_material", filters);`,
    },
  },
  check(file, { sdk }) {
    if (!sdk || !hasKingdeeMarks(file.language, file.text)) return [];
    return [...listMemberUses(file, sdk), ...listOverrides(file, sdk)].flatMap((use) => checkMember(use, sdk));
  },
};

/** An event whose name is misspelt overrides nothing. Without `@Override` only a slip in the name shows the intent. */
const listOverrides = (file: SourceFile, sdk: SdkLookup): MemberUse[] =>
  listMethods(file).flatMap((node) => {
    const at = node.as("method")?.name;
    const types = findSdkSupertypes(getEnclosingClass(node), sdk) ?? [];
    if (!at || types.length === 0) return [];
    if (isMarkedOverride(node)) return { at, node, types };

    const isUnused = isCosmic(file) && findMentions(file, at.text).length === 1;
    if (!isUnused || !findNearMiss(at.text, listMemberNames(types, sdk))) return [];
    return { at, node, types, mayBeSubclass: true };
  });

const listMemberNames = (types: SdkType[], sdk: SdkLookup) => types.flatMap(({ name }) => [...sdk.memberNames(name)]);

function checkMember(use: MemberUse, sdk: SdkLookup): Hit[] {
  const { at, types } = use;
  const { text: name, file } = at;
  const has = (member: string) =>
    types.some((type) => sdk.memberNames(type.name).has(member) || sdk.has(`${type.name}.${member}`));
  if (has(name)) return file.language === "python" ? checkPluginKind(at, types, sdk) : [];

  const [holder] = types;
  if (!holder || (!isCosmic(file) && sdk.mayExtend(holder, name))) return [];
  // A script reads `row.name` through the getter.
  const capitalised = name.replace(/^./, (letter) => letter.toUpperCase());
  if (file.language === "kingscript" && (has(`get${capitalised}`) || has(`is${capitalised}`))) return [];
  if (types.some((type) => sdk.isUsedInJava(type, name))) return [];

  return reportMissing(use, `${getLastSegment(holder.name)}.${name}`, sdk);
}

/** A missing member is an error, a warning or only unchecked, by how much of its type the SDK shows. */
function reportMissing({ at, node, types, mayBeSubclass }: MemberUse, what: string, sdk: SdkLookup): Hit[] {
  const { text: name, file } = at;
  const names = listMemberNames(types, sdk);
  const outside = types.flatMap(({ missingAncestors }) => missingAncestors);
  const isProved = !mayBeSubclass && outside.length === 0;
  const near = isProved ? findNearest(name, names, 1)[0] : findNearMiss(name, names);
  if (!isProved && !near) return outside.some(isStandardLibrary) ? [] : [{ at, what, gap: "memberUnsure" }];

  // Java can use much that scripts cannot, protected members above all, so there only a slip is likely to be a fault.
  if (sdk.isPartial && file.language === "java" && !findNearMiss(name, names)) {
    if (node.kind === "member" || mayBeProtected(node, at)) return [{ at, what, gap: "notDeclared" }];
    return [{ at, severity: "warning", isMinor: true, message: onlyInJars(what) }];
  }

  const source = sdk.isPartial ? say("KingScript 声明", "KingScript's declarations have") : say("SDK ", "The SDK has");
  const message = say(
    `${source.zh}中没有 ${what}${near ? `，是否想用 ${near}？` : "。"}`,
    `${source.en} no ${what}.${near ? ` Did you mean ${near}?` : ""}`,
  );
  // The class that runs a Python script is not in the assemblies that plugins build against, and may add to `this`.
  const isOnPythonPlugin = file.language === "python" && at.parent?.parts[0]?.text === "this";
  const isCertain = isProved && !sdk.isPartial && !isOnPythonPlugin;
  return [{ at, message, severity: isCertain ? "error" : "warning" }];
}

/** `this.Model.GetRowCount` exists, but only where the script is registered on a list or a report. */
function checkPluginKind(at: Node, types: SdkType[], sdk: SdkLookup): Hit[] {
  const holders = types.filter(({ name }) => sdk.memberNames(name).has(at.text));
  const [holder] = holders;
  if (!holder || !holders.every(isForListOrReport) || types.every(isForListOrReport)) return [];
  const kinds = findPossibleKinds(at.file, sdk);
  const what = `${getLastSegment(holder.name)}.${at.text}`;
  if (kinds.length > 0 && kinds.every(isForListOrReport)) return [];
  if (kinds.length === 0 || kinds.some(isForListOrReport)) return [{ at, what, gap: "pluginKindUnknown" }];
  const message = say(
    `${what} 只在列表、报表或过滤插件中存在，而这个脚本的事件属于其他插件。`,
    `${what} exists only in a list, report or filter plugin, and this script has the events of another kind.`,
  );
  return [{ at, message, severity: "warning" }];
}

/** Only a subclass can call a protected method, or override it without making it public. */
function mayBeProtected(use: Node, name: Node): boolean {
  const call = use.as("call");
  if (!call) return !/\bpublic\b/.test(use.file.text.slice(use.start, name.start));
  return !call.receiver || call.receiver.kind === "this" || call.receiver.kind === "super";
}

const onlyInJars = (what: string) =>
  say(
    `KingScript 声明中没有 ${what}，但 jar 中可能有。`,
    `KingScript's declarations have no ${what}, though the jars may.`,
  );

/** A collection's `size` or `Count` comes from there, and is not the SDK's to confirm. */
const isStandardLibrary = (type: string) => /^(?:javax?|System)\./.test(type);
