import { say } from "../../../../core/language.ts";
import { asCall, findCallOn, findCalls } from "../../model/calls.ts";
import { getEnclosingBody } from "../../model/classes.ts";
import type { Node } from "../../model/tree.ts";
import { getPlatformType } from "../../model/types.ts";
import { findAssignedVariable, findWrites, isNullTest, isRead } from "../../model/values.ts";
import { findVariablesByType, hasUse, resolveVariable, type Variable } from "../../model/variables.ts";
import type { CheckRule } from "../../rule.ts";

/** What leaves a DataSet open. Any other method hands it to a derived one, which closes it in turn. */
const READS = /^(?:hasNext|next|iterator|isEmpty|getRowMeta|count|print|copy|forEach\w*|spliterator|toString)$/;

export const datasetNotClosed: CheckRule = {
  name: "dataset-not-closed",
  severity: "error",
  reason: say(
    "DataSet 占用数据库连接和计算资源，不关闭会一直占用到请求结束，数量超限时平台会报错。",
    "A DataSet holds a connection and working memory until it is closed, and the platform limits how many may be open.",
  ),
  fix: say(
    "用 try-with-resources 声明它，或在 finally 中关闭。",
    "Declare it in a try-with-resources, or close it in a finally.",
  ),
  message: (what) => say(`DataSet ${what} 从未关闭。`, `The DataSet ${what} is never closed.`),
  examples: {
    java: {
      failing: `
DataSet rows = QueryServiceHelper.queryDataSet("demo", "bd_material", "id", filters, null);
boolean found = rows.hasNext();`,
      clean: `
try (DataSet rows = QueryServiceHelper.queryDataSet("demo", "bd_material", "id", filters, null)) {
    found = rows.hasNext();
}`,
    },
    kingscript: {
      failing: `
const rows = QueryServiceHelper.queryDataSet("demo", "bd_material", "id", filters, null);
const found = rows.hasNext();`,
      clean: `
const rows = QueryServiceHelper.queryDataSet("demo", "bd_material", "id", filters, null);
try {
  found = rows.hasNext();
} finally {
  rows.close();
}`,
    },
  },
  check(file) {
    const opened = findCalls(file, "queryDataSet").map(({ node }) => node);
    const variables = new Set([
      ...findVariablesByType(file, "DataSet"),
      ...opened.flatMap((node) => findAssignedVariable(node) ?? []),
    ]);
    return [
      ...[...variables].filter(isLeaked).map(({ name }) => ({ at: name, what: name.text })),
      ...opened
        .filter((node) => isOnlyRead(node) && !isManaged(node))
        .map((node) => ({ at: node, what: "queryDataSet(…)" })),
    ];
  },
};

function isLeaked(variable: Variable): boolean {
  const { name, isField, type } = variable;
  if (isField || isResource(variable) || (type && getPlatformType(name) !== "DataSet")) return false;

  // A DataSet that is closed, returned or passed on is no longer this variable's concern.
  const isKept = (use: Node) => !isOnlyRead(use) && isRead(use) && !isNullTest(use) && !isReplacedBy(use, variable);
  if (hasUse(variable, isKept)) return false;
  return findWrites(variable).some(({ value }) => isOwned(value)) && !isManaged(name);
}

/** In `rows = rows.groupBy(…).finish()` the derived DataSet is still this variable's to close. */
function isReplacedBy(use: Node, variable: Variable): boolean {
  let derived = use;
  for (let call = findCallOn(derived); call; call = findCallOn(derived)) derived = call.node;
  return derived !== use && findAssignedVariable(derived) === variable;
}

const isResource = ({ name }: Variable) => name.parent?.grammarKind === "resource";

const isOnlyRead = (value: Node) =>
  READS.test(findCallOn(value)?.name ?? "") || value.parent?.as("loop")?.source === value;

/** An AlgoContext closes all that was opened inside it. */
const isManaged = (node: Node) => getEnclosingBody(node).text.includes("Algo.newContext");

/** Whether the code opened it, and did not borrow it or derive it from one that something else closes. */
function isOwned(value: Node): boolean {
  let root = value.bare;
  for (let call = asCall(root); call?.receiver; call = asCall(root)) {
    if (/^(?:query|create)DataSet$|^(?:copy|build)$/.test(call.name)) return true;
    if (call.name.startsWith("get")) return false;
    root = call.receiver.bare;
  }

  const source = resolveVariable(root);
  if (!source) return root.kind !== "null";

  // What is left is a DataSet that is derived from a variable. It is owned if that one was opened here and stays open.
  const isDerived = root !== value.bare;
  const isClosed = isResource(source) || hasUse(source, (use) => findCallOn(use)?.name === "close");
  const isInitialisedLocal = !source.isField && findWrites(source).some(({ node }) => node.contains(source.name));
  return isDerived && !isClosed && isInitialisedLocal;
}
