// Finds the places where a string becomes SQL: a call to the database, a filter, or the end of its building.
import { isCosmic } from "../languages.ts";
import { cachedPerFile } from "../model/cached.ts";
import { asCall, findCallOn, findCalls, findCreations, findReceivingCall } from "../model/calls.ts";
import { findNodes } from "../model/search.ts";
import { APPEND } from "../model/strings.ts";
import type { Node, SourceFile } from "../model/tree.ts";
import { findAssignedVariable, findReads } from "../model/values.ts";
import { resolveVariable, type Variable } from "../model/variables.ts";
import { getHelperName } from "./data-access.ts";

const DATABASE = /^(?:DB(?:Utils|ServiceHelper)?|IDBService)$/;
const EXECUTES = /^(?:query(?:DataSet)?$|execute(?:Batch)?$|update$|Execute)/;

/** The strings that a file hands to the database. */
export function findStatementArguments(file: SourceFile): Node[] {
  const executed = findCalls(file, EXECUTES).flatMap((call) => {
    if (!DATABASE.test(getHelperName(call)) || call.name === "ExecuteStoreProcedure") return [];
    // The statement is the second argument, after the route or the context, unless a name or a CommandType precedes it.
    const isThird = call.name === "queryDataSet" || call.args[1]?.text.includes("CommandType.");
    return call.args[isThird && call.args.length > 2 ? 2 : 1] ?? [];
  });
  return [...executed, ...findCreations(file, /^SqlObject$/).flatMap((created) => created.as("new")?.args[0] ?? [])];
}

const FILTER_PROPERTY = /^(?:FilterClauseWihtKey|FilterString|Filter)$/;

/** The strings that a file uses as a query's condition. */
export function findFilterArguments(file: SourceFile): Node[] {
  const written = findCalls(file, /^(?:of|sqlExpress)$/).flatMap((call) =>
    getHelperName(call) === "QFilter" ? (call.args[call.name === "of" ? 0 : 1] ?? []) : [],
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

/** The strings that a file uses as a condition on a DataSet's rows. Streams have a `filter` too, which takes a lambda. */
export function findDataSetFilters(file: SourceFile): Node[] {
  const calls = findCalls(file, /^(?:where|filter)$/);
  // The receiver is often a long chain whose type the code does not write, so the file's use of DataSets stands for it.
  if (calls.length === 0 || !file.text.includes("DataSet")) return [];
  return calls.flatMap(({ args: [value] }) => (value && value.kind !== "lambda" ? value : []));
}

/** The expressions in which a literal ends up once its string is complete. */
export function findFinishedStrings(literal: Node): Node[] {
  const whole = widenToWholeString(literal);
  const variable = findBuilder(whole) ?? findAssignedVariable(whole);
  const forms = variable ? findReadStrings(literal.file, variable) : [];
  return forms.length > 0 ? forms : [whole];
}

const findReadStrings = cachedPerFile((_, variable: Variable) =>
  findReads(variable)
    .map(widenToWholeString)
    .filter((form) => form.parent?.kind !== "statement" && findAssignedVariable(form) !== variable),
);

const BUILDS = /^(?:format(?:ted)?|concat|Insert|replace|toString|append\w*)$/i;

/** The largest expression around a string that is still that string being built. */
function widenToWholeString(part: Node): Node {
  let whole = part;
  for (let next = findBuildingStep(whole); next; next = findBuildingStep(whole)) whole = next;
  return whole;
}

/** The `+`, the `format` or `append`, or the `new StringBuilder` that takes a string and builds on it. */
function findBuildingStep(string: Node): Node | undefined {
  const { parent } = string.wrapped;
  if (/^[+%]$/.test(parent?.as("binary")?.operator ?? "")) return parent;

  const receivingCall = findReceivingCall(string);
  const call = findCallOn(string) ?? asCall(receivingCall);
  if (call && BUILDS.test(call.name)) return call.node;
  return receivingCall?.as("new")?.type.text.startsWith("StringBu") ? receivingCall : undefined;
}

/** The variable at the start of `sql.append(…).append(…)`. */
function findBuilder(chain: Node): Variable | undefined {
  let start = chain;
  for (let call = asCall(start); call?.receiver && APPEND.test(call.name); call = asCall(start)) start = call.receiver;
  return start === chain ? undefined : resolveVariable(start);
}
