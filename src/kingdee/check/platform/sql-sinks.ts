import { isCosmic } from "../languages.ts";
import { cachedPerFile } from "../model/cached.ts";
import { asCall, callOn, findCalls, findCreations, findReceivingCall } from "../model/calls.ts";
import { findNodes } from "../model/search.ts";
import { APPEND } from "../model/strings.ts";
import type { Node, SourceFile } from "../model/tree.ts";
import { findAssignedVariable, findReads } from "../model/values.ts";
import { resolveVariable, type Variable } from "../model/variables.ts";
import { getHelperName } from "./data-access.ts";

const DATABASE = /^(?:DB(?:Utils|ServiceHelper)?|IDBService)$/;
const EXECUTES = /^(?:query(?:DataSet)?$|execute(?:Batch)?$|update$|Execute)/;

/** The strings that a file hands to the database. */
export function statementArguments(file: SourceFile): Node[] {
  const executed = findCalls(file, EXECUTES).flatMap((call) => {
    if (!DATABASE.test(getHelperName(call)) || call.name === "ExecuteStoreProcedure") return [];
    const isThird = call.name === "queryDataSet" || call.args[1]?.text.includes("CommandType.");
    return call.args[isThird && call.args.length > 2 ? 2 : 1] ?? [];
  });
  return [...executed, ...findCreations(file, /^SqlObject$/).flatMap((created) => created.as("new")?.args[0] ?? [])];
}

const FILTER_PROPERTY = /^(?:FilterClauseWihtKey|FilterString|Filter)$/;

/** The strings that a file uses as a query's condition. */
export function filterArguments(file: SourceFile): Node[] {
  const written = findCalls(file, /^(?:of|sqlExpress)$/).flatMap((call) =>
    getHelperName(call) === "QFilter" ? (call.args[Number(call.name !== "of")] ?? []) : [],
  );
  const passed = findCalls(file, /^(?:AppendQueryFilter|CreateHeadEntityFilter|JoinFilterString)$/).flatMap((call) =>
    call.receiver ? (call.args[0] ?? []) : [],
  );
  const assigned = (isCosmic(file) ? [] : findNodes(file, "assign", FILTER_PROPERTY)).flatMap((node) => {
    const { target, value } = node.as("assign") ?? {};
    // Many things have a plain `Filter`. Only a query parameter's is SQL.
    return value && /(?:Parameter\.Filter|WihtKey|String)$/.test(target?.text ?? "") ? value : [];
  });
  return [...written, ...passed, ...assigned];
}

/** The expressions in which a literal ends up once its string is complete. */
export function finishedForms(literal: Node): Node[] {
  const whole = wholeString(literal);
  const variable = builderOf(whole) ?? findAssignedVariable(whole);
  const forms = variable ? readForms(literal.file, variable) : [];
  return forms.length > 0 ? forms : [whole];
}

const readForms = cachedPerFile((_, variable: Variable) =>
  findReads(variable)
    .map(wholeString)
    .filter((form) => form.parent?.kind !== "statement" && findAssignedVariable(form) !== variable),
);

const BUILDS = /^(?:format(?:ted)?|concat|Insert|replace|toString|append\w*)$/i;

/** The largest expression around a string that is still that string being built. */
function wholeString(part: Node): Node {
  for (let whole = part; ; ) {
    const { parent } = whole.wrapped;
    const call = callOn(whole) ?? asCall(findReceivingCall(whole));
    const created = findReceivingCall(whole)?.as("new");
    if (/^[+%]$/.test(parent?.as("binary")?.operator ?? "") && parent) whole = parent;
    else if (call && BUILDS.test(call.name)) whole = call.node;
    else if (created?.type.text.startsWith("StringBu")) whole = findReceivingCall(whole) ?? whole;
    else return whole;
  }
}

/** The variable at the start of `sql.append(…).append(…)`. */
function builderOf(chain: Node): Variable | undefined {
  let start = chain;
  for (let call = asCall(start); call?.receiver && APPEND.test(call.name); call = asCall(start)) start = call.receiver;
  return start === chain ? undefined : resolveVariable(start);
}
