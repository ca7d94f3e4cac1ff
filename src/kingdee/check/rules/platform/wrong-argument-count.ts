import { say } from "../../../../core/language.ts";
import type { SdkMember } from "../../../sdk/lookup.ts";
import { asCall } from "../../model/calls.ts";
import { findNodes } from "../../model/search.ts";
import type { Node, SourceFile } from "../../model/tree.ts";
import { resolveVariable } from "../../model/variables.ts";
import type { SdkLookup } from "../../platform/sdk-lookup.ts";
import { listMemberUses } from "../../platform/sdk-members.ts";
import { findSdkType } from "../../platform/sdk-types.ts";
import type { CheckRule, Hit } from "../../rule.ts";

export const wrongArgumentCount: CheckRule = {
  name: "wrong-argument-count",
  severity: "error",
  needs: "sdk",
  reason: say(
    "这个方法或构造函数的所有重载都不接受这么多个参数：C# 无法编译，IronPython 运行到这里会报错。",
    "No overload of the method or constructor takes that many arguments. C# does not compile, and IronPython fails when the line runs.",
  ),
  fix: say("用 kd_sdk_signature 查看各个重载。", "Look up the overloads with kd_sdk_signature."),
  message: (what) => say(`${what} 的参数个数不对。`, `${what} is given the wrong number of arguments.`),
  examples: {
    csharp: {
      failing: `
using Kingdee.BOS.App.Data;
void Run(object ctx, string sql) { DBUtils.Execute(sql); }`,
      clean: `
using Kingdee.BOS.App.Data;
void Run(object ctx, string sql) { DBUtils.Execute(ctx, sql); }`,
    },
    python: {
      failing: 'this.Model.SetValue("FQty")',
      clean: 'this.Model.SetValue("FQty", 0)',
    },
  },
  check: (file, { sdk }) => (sdk ? [...checkCalls(file, sdk), ...checkCreations(file, sdk)] : []),
};

const checkCalls = (file: SourceFile, sdk: SdkLookup): Hit[] =>
  listMemberUses(file, sdk).flatMap(({ at, node, types, mayBeSubclass }) => {
    const call = asCall(node);
    if (!call || mayBeSubclass || types.some(({ missingAncestors }) => missingAncestors.length > 0)) return [];
    const overloads = types.flatMap(({ members }) => members.filter(({ name }) => name === at.text));
    const hits = checkCount(at, call.args, overloads);
    return hits.length > 0 && types.some((type) => sdk.mayExtend(type, at.text)) ? [] : hits;
  });

const checkCreations = (file: SourceFile, sdk: SdkLookup): Hit[] =>
  findNodes(file, file.language === "python" ? "call" : "new").flatMap((node) => {
    const { type: at, args = [] } = readCreation(node) ?? {};
    const type = at && !resolveVariable(at) ? findSdkType(file, at.text, sdk) : undefined;
    // A struct also has a constructor that is not declared, and a delegate's is the runtime's.
    if (!at || type?.kind !== "class") return [];
    const members = sdk.types(type.name).flatMap((variant) => variant.members);
    const constructors = members.filter(({ kind }) => kind === "constructor");
    return checkCount(at, args, constructors);
  });

/** Python creates an object by calling its class. */
function readCreation(node: Node) {
  const call = asCall(node);
  if (!call) return node.as("new");
  return call.receiver ? undefined : { type: call.at, args: call.args };
}

function checkCount(at: Node, args: Node[], overloads: SdkMember[]): Hit[] {
  // With `*items` the count is unknown, and a Python keyword may set a property.
  const isUncounted = args.some(({ grammarKind }) => /splat|keyword_argument/.test(grammarKind));
  if (isUncounted || overloads.length === 0 || overloads.some(({ parameters }) => !parameters)) return [];

  const ranges = overloads.map(({ parameters = [] }) => ({
    // IronPython returns an `out` parameter's value in place of taking it.
    least: parameters.filter(({ kind }) => kind === "required" || (kind === "out" && at.file.language === "csharp"))
      .length,
    most: parameters.some(({ kind }) => kind === "rest") ? Number.POSITIVE_INFINITY : parameters.length,
  }));
  if (ranges.some(({ least, most }) => least <= args.length && args.length <= most)) return [];

  const counts = [...new Set(ranges.sort((a, b) => a.least - b.least).map(describeRange))].join(", ");
  const message = say(
    `${at.text} 没有接受 ${args.length} 个参数的重载，可用的参数个数：${counts}。`,
    `No overload of ${at.text} takes ${args.length} argument${args.length === 1 ? "" : "s"}; it takes ${counts}.`,
  );
  return [{ at, message }];
}

function describeRange({ least, most }: { least: number; most: number }): string {
  if (least === most) return String(least);
  return Number.isFinite(most) ? `${least}-${most}` : `${least}+`;
}
