import { say } from "../../../../core/language.ts";
import { hasKingdeeMarks, isCosmic } from "../../languages.ts";
import { cached } from "../../model/cached.ts";
import { findCalls } from "../../model/calls.ts";
import { findClass, findMethods, getEnclosingClass, listSupertypes } from "../../model/classes.ts";
import { findImports, getLastSegment, type Import, resolveImport } from "../../model/imports.ts";
import { findNearMiss } from "../../model/near-miss.ts";
import { findMentions, findNodes } from "../../model/search.ts";
import { readConstantString } from "../../model/strings.ts";
import type { Node, SourceFile } from "../../model/tree.ts";
import { findVariablesNamed } from "../../model/variables.ts";
import type { SdkLookup } from "../../platform/sdk-lookup.ts";
import { listFrameworkTypes } from "../../platform/sdk-lookup.ts";
import { findSdkSupertypes, isPartialClass } from "../../platform/sdk-types.ts";
import { listTypeNames } from "../../platform/type-names.ts";
import type { CheckRule, Hit } from "../../rule.ts";

export const unknownSdkType: CheckRule = {
  name: "unknown-sdk-type",
  severity: "error",
  needs: "sdk",
  reason: say(
    "SDK、项目和导入的命名空间中都没有这个类型，代码无法编译，或脚本无法运行。",
    "Neither the SDK, the project nor an imported namespace has this type, so the code does not compile or the script does not run.",
  ),
  fix: say(
    "用 kd_sdk_signature 查出真实的类型，并导入它所在的包或命名空间。",
    "Look up the real type with kd_sdk_signature, and import it from its own package or namespace.",
  ),
  message: (what) => say(`找不到 ${what}。`, `${what} was not found.`),
  examples: {
    java: {
      failing: "import kd.bos.servicehelper.QueryServiceHelpr;",
      clean: "import kd.bos.servicehelper.QueryServiceHelper;",
    },
    csharp: {
      failing: `
using Kingdee.BOS.Orm.DataEntity;
class Order { DynamicObjectList rows; }`,
      clean: `
using Kingdee.BOS.Orm.DataEntity;
class Order { DynamicObjectCollection rows; }`,
    },
    python: {
      failing: "from Kingdee.BOS.App.Data import DBHelper",
      clean: "from Kingdee.BOS.App.Data import DBUtils",
    },
    kingscript: {
      failing: 'import { QueryServiceHelper } from "@cosmic/bos-core/kd/bos/form";',
      clean: 'import { QueryServiceHelper } from "@cosmic/bos-core/kd/bos/servicehelper";',
    },
  },
  check(file, { sdk }) {
    if (!sdk || !hasKingdeeMarks(file.language, file.text)) return [];
    const imports = findImports(file).flatMap((imported) => checkImport(imported, sdk));
    return isCosmic(file) ? imports : [...imports, ...checkAssemblies(file, sdk), ...checkNames(file, sdk)];
  },
};

const KINGDEE = /^(?:kd|Kingdee)\./;
const getParentName = (name: string) => name.slice(0, Math.max(0, name.lastIndexOf(".")));

function checkImport({ node: at, target, alias, isStatic }: Import, sdk: SdkLookup): Hit[] {
  const { language } = at.file;
  const name = language === "java" && isStatic && alias ? getParentName(target) : target;
  if (!KINGDEE.test(name) || sdk.has(name) || sdk.isNamespace(name)) return [];
  if (sdk.ownTypes.has(getLastSegment(name)) || (language === "python" && sdk.has(getParentName(name)))) return [];

  const isJavaWithoutJars = language === "java" && sdk.isPartial;
  // Applications' classes are not declared for scripts, and the platform has namesakes of its helpers in many packages.
  const isCoreClass = /^kd\.bos\.(?!.*Utils?$)/.test(name);
  if (isJavaWithoutJars && !isCoreClass) return [{ at, what: name, gap: "notDeclared" }];

  // The SDK may lack a whole assembly or module, so only a namespace that it has proves that a type is missing.
  const isProved = language === "java" ? !sdk.isPartial : sdk.packages().has(getParentName(name));
  const near = alias ? findMeantType(name, sdk) : findNearMiss(name, sdk.packages());
  if (alias !== undefined && sdk.isWhole && isProved) return [describeMiss(at, name, near)];
  if (near) return [{ ...describeMiss(at, name, near), severity: "warning" }];
  return [{ at, what: name, gap: isJavaWithoutJars ? "notDeclared" : "notInSdk" }];
}

/** The type that the name is a slip for, or else a type of the same name in another package. */
function findMeantType(name: string, sdk: SdkLookup): string | undefined {
  const alike = sdk.nearTypes(getLastSegment(name)).filter((other) => KINGDEE.test(other));
  return findNearMiss(name, alike) ?? alike.find((other) => getLastSegment(other) === getLastSegment(name));
}

function describeMiss(at: Node, name: string, near: string | undefined): Hit {
  const message = say(`找不到 ${name}，是否想用 ${near}？`, `${name} was not found. Did you mean ${near}?`);
  return { at, what: name, message: near ? message : undefined };
}

const checkAssemblies = (file: SourceFile, { assemblies }: SdkLookup): Hit[] =>
  findCalls(file, "AddReference").flatMap(({ args: [at] }): Hit | [] => {
    const name = readConstantString(at)?.replace(/\.dll$/i, "") ?? "";
    const near = findNearMiss(name, assemblies);
    if (!at || !KINGDEE.test(name) || near?.toLowerCase() === name.toLowerCase()) return [];
    return near ? { ...describeMiss(at, name, near), severity: "warning" } : { at, what: name, gap: "notInSdk" };
  });

/** The names that C# or IronPython uses as types, each against all the namespaces that the file has opened. */
function checkNames(file: SourceFile, sdk: SdkLookup): Hit[] {
  const opened = listOpenNamespaces(file);
  const isListed = (namespace: string) =>
    sdk.packages().has(namespace) || sdk.ownNamespaces.has(namespace) || listFrameworkTypes(namespace);
  // A name is proved missing only if every namespace that the file opens is known.
  const seesAll = sdk.isWhole && findImports(file).every(({ alias, target }) => alias || isListed(target));
  const exists = cached((name: string) => {
    if (sdk.ownTypes.has(name) || resolveImport(file, name) || isDeclaredIn(file, name)) return true;
    return (
      sdk.has(name) ||
      opened.some((namespace) => listFrameworkTypes(namespace)?.has(name) || sdk.has(`${namespace}.${name}`))
    );
  });

  const types = file.language === "csharp" ? listTypeNames(file) : [];
  return [...types, ...listStaticReceivers(file, opened, sdk)].flatMap((at): Hit[] => {
    const name = at.text.replace(/<.*/s, "");
    if (name.includes(".")) return checkImport({ node: at, target: name, alias: name, isStatic: false }, sdk);
    if (!/^[A-Z]\w+$/.test(name) || exists(name) || isInheritedName(at, sdk)) return [];

    const alike = sdk.nearTypes(name).filter((other) => KINGDEE.test(other));
    const slip = findNearMiss(name, alike.filter((other) => opened.includes(getParentName(other))).map(getLastSegment));
    const miss = describeMiss(at, name, alike.find((other) => getLastSegment(other) === name) ?? slip);
    if (seesAll) return [miss];
    return slip ? [{ ...miss, severity: "warning" }] : [{ at, what: name, gap: "notInSdk" }];
  });
}

/** The namespaces that are imported whole, and in C# the file's own with all that enclose it. */
function listOpenNamespaces(file: SourceFile): string[] {
  const opened = findImports(file).flatMap(({ alias, target }) => (alias ? [] : target));
  for (const keyword of file.language === "csharp" ? findMentions(file, "namespace") : []) {
    for (let name = keyword.field("name")?.text; name; name = getParentName(name)) opened.push(name);
  }
  // A project of the newer kind opens these without saying so.
  const implied = ["System", "System.Collections.Generic", "System.IO", "System.Linq", "System.Threading.Tasks"];
  return [...opened, ...implied];
}

const PYTHON_BUILT_INS = /^(?:\w*(?:Error|Exception|Warning)|StopIteration|SystemExit|KeyboardInterrupt)$/;

function isDeclaredIn(file: SourceFile, name: string): boolean {
  if (findClass(file, name) || findMethods(file, name).length > 0 || findVariablesNamed(file, name).length > 0)
    return true;
  if (file.language === "python" && PYTHON_BUILT_INS.test(name)) return true;
  const DECLARES = /^(?:type_parameter|declaration_pattern|variable_declarator|as_pattern_target|pattern_list)$/;
  return findMentions(file, name).some(({ parent }) => DECLARES.test(parent?.grammarKind ?? ""));
}

/** `DBUtils` in `DBUtils.Execute(…)`, and in Python the class that a call creates. */
function listStaticReceivers(file: SourceFile, opened: string[], sdk: SdkLookup): Node[] {
  const receivers = findNodes(file, "member").map((node) => node.as("member")?.receiver);
  const created =
    file.language === "python" ? findCalls(file, /^[A-Z]/).map((call) => (call.receiver ? undefined : call.at)) : [];
  const startsNamespace = cached(
    (name: string) =>
      /^(?:System|Microsoft|Newtonsoft)$/.test(name) ||
      sdk.isNamespace(name) ||
      opened.some((namespace) => sdk.isNamespace(`${namespace}.${name}`)),
  );
  return [...receivers, ...created].flatMap((node) =>
    node?.grammarKind === "identifier" && /^[A-Z]/.test(node.text) && !startsNamespace(node.text) ? node : [],
  );
}

/** Whether a base class, or another part of a partial class, has or may have a member or a nested type of this name. */
function isInheritedName(at: Node, sdk: SdkLookup): boolean {
  for (let type = getEnclosingClass(at); type.kind === "class"; type = getEnclosingClass(type)) {
    if (isPartialClass(type)) return true;
    if (listSupertypes(type).length === 0 || type.as("class")?.supers.includes(at)) continue;

    const supers = findSdkSupertypes(type, sdk);
    // Under a base class that cannot be seen, any receiver may be an inherited property.
    if (!supers && at.parent?.kind === "member") return true;
    if (supers?.some(({ name }) => sdk.memberNames(name).has(at.text))) return true;
  }
  return false;
}
