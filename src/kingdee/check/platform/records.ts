import { isCosmic } from "../languages.ts";
import { asCall, findCalls, findReceivingCall, getValueName, isFunction, type MethodCall } from "../model/calls.ts";
import { ANY_NAME, findNodes } from "../model/search.ts";
import { readConstantString } from "../model/strings.ts";
import type { Node, SourceFile, SourceRange } from "../model/tree.ts";
import { writtenType } from "../model/types.ts";
import { comesFrom, originsInFile } from "../model/values.ts";
import { resolveVariable } from "../model/variables.ts";
import type { ConstantReader } from "./constants.ts";
import { getHelperName } from "./data-access.ts";
import { operationClasses } from "./plugins.ts";
import { isOwnModel } from "./views.ts";

/** Where a data object came from: the operation's bills, the form's model, or the call that loaded or created it. */
export type RecordSource = "operation" | "form" | MethodCall;

const LOADS_ONE = /^(?:loadSingle\w*|newDynamicObject)$/i;
const LOADS_MANY = /^load(?:FromCache)?$/i;
const MAX_STEPS = 12;

/** The source of a bill or of one of its rows. A base-data value inside it has none, being another form's record. */
export function sourceOfRecord(value: Node | undefined, steps = MAX_STEPS): RecordSource | undefined {
  return commonSource(value, steps, (origin) => {
    const collection = resolveVariable(origin)?.elementOf ?? pickedFrom(origin);
    if (collection) return sourceOfRecords(collection, steps - 1);
    const call = asCall(origin);
    if (call && LOADS_ONE.test(call.name))
      return getHelperName(call) === "BusinessDataServiceHelper" ? call : undefined;
    if (call?.name === "queryOne") return getHelperName(call) === "QueryServiceHelper" ? call : undefined;
    const receiver = (call ?? origin.as("member"))?.receiver;
    if (call?.name === "addNew") return sourceOfRecords(receiver, steps - 1);
    if (!/^(?:getDataEntity|DataEntity|DataObject|getEntryRowEntity)$/.test(getValueName(origin))) return undefined;
    return isOwnModel(receiver) ? "form" : sourceOfRecord(receiver, steps - 1);
  });
}

/** The source of a collection of bills or rows. */
export function sourceOfRecords(value: Node | undefined, steps = MAX_STEPS): RecordSource | undefined {
  return commonSource(value, steps, (origin) => {
    const name = getValueName(origin);
    if (/^(?:getDataEntities|getValidExtDataEntities|DataEntitys|SelectedRows|dataEntities)$/.test(name)) {
      return operationClasses(origin.file).some((type) => type.contains(origin)) ? "operation" : undefined;
    }
    const index = origin.as("index");
    if (index) return index.key.kind === "string" ? sourceOfRecord(index.receiver, steps - 1) : undefined;
    const call = asCall(origin);
    if (!call) return undefined;
    if (LOADS_MANY.test(name)) return getHelperName(call) === "BusinessDataServiceHelper" ? call : undefined;
    if (name === "query") return getHelperName(call) === "QueryServiceHelper" ? call : undefined;
    if (name === "getEntryEntity") return isOwnModel(call.receiver) ? "form" : undefined;
    if (name === "getDynamicObjectCollection") return sourceOfRecord(call.receiver, steps - 1);
    if (!/^(?:stream|asList|of|filter|where|sorted|orderBy|toList|toArray)$/i.test(name)) return undefined;
    return sourceOfRecords(
      /^(?:Arrays|Stream)$/.test(getValueName(call.receiver)) ? call.args[0] : call.receiver,
      steps - 1,
    );
  });
}

function commonSource(value: Node | undefined, steps: number, sourceOf: (origin: Node) => RecordSource | undefined) {
  const [first, ...others] = value && steps > 0 ? originsInFile(value).slice(0, 3) : [];
  const source = first && sourceOf(first);
  return source && others.every((other) => sourceOf(other) === source) ? source : undefined;
}

/** The collection in `rows[0]`, `rows.get(i)`, `rows.First()` or `rows.forEach(this::helper)`. */
function pickedFrom(element: Node): Node | undefined {
  if (isFunction(element)) return asCall(findReceivingCall(element))?.receiver;
  const call = asCall(element);
  const { receiver, key } = element.as("index") ?? { receiver: call?.receiver, key: call?.args[0] };
  if (call && /^(?:First|Last|Single)(?:OrDefault)?$/.test(call.name)) return receiver;
  const isPosition =
    comesFrom(key, ({ kind }) => kind === "number") || (key && /^(?:int|Integer)$/.test(writtenType(key) ?? ""));
  return isPosition && (!call || call.name === "get") ? receiver : undefined;
}

/** A field that the code names by a constant key. */
export interface FieldUse {
  at: Node;
  key: string;
  /** The data object or the model that it is read from or written to. */
  holder: Node;
  /** The method's name; empty for an indexer. */
  via: string;
  isWrite: boolean;
}

const ACCESSORS =
  /^(?:[gs]et(?:Value)?|get(?:String|Long|Int|Boolean|Date|BigDecimal|LocaleString|DynamicObject(?:Collection)?|EntryEntity|EntryRowCount)|setItemValueBy(?:ID|Number))$/i;

export function fieldUses(
  file: SourceFile,
  within: SourceRange = file.root,
  readKey: ConstantReader = readConstantString,
): FieldUse[] {
  const byCall = findCalls(file, ACCESSORS, within).flatMap(({ name, receiver: holder, args: [at] }) => {
    const key = readKey(at);
    return holder && at && key && at.kind !== "number"
      ? { at, key, holder, via: name, isWrite: /^set/i.test(name) }
      : [];
  });
  const indexers = isCosmic(file) ? [] : findNodes(file, "index", ANY_NAME, within);
  const byIndex = indexers.flatMap((node) => {
    const { receiver: holder, key: at } = node.as("index") ?? {};
    const key = at?.kind !== "number" ? readKey(at) : undefined;
    return holder && at && key ? { at, key, holder, via: "", isWrite: node.parent?.as("assign")?.target === node } : [];
  });
  return [...byCall, ...byIndex];
}
