import { isCosmic } from "../languages.ts";
import { asCall, findCalls, findReceivingCall, getValueName, isFunction, type MethodCall } from "../model/calls.ts";
import { ANY_NAME, findNodes } from "../model/search.ts";
import { readConstantString } from "../model/strings.ts";
import type { Node, SourceFile, SourceRange } from "../model/tree.ts";
import { getWrittenType } from "../model/types.ts";
import { comesFrom, traceOriginsInFile } from "../model/values.ts";
import { resolveVariable } from "../model/variables.ts";
import type { ConstantReader } from "./constants.ts";
import { getHelperName } from "./data-access.ts";
import { findOperationClasses } from "./plugins.ts";
import { isOwnModel } from "./views.ts";

/** Where a data object came from: the operation's bills, the form's model, or the call that loaded or created it. */
export type RecordSource = "operation" | "form" | MethodCall;

const LOADS_ONE = /^(?:loadSingle\w*|newDynamicObject)$/i;
const LOADS_MANY = /^load(?:FromCache)?$/i;
/** The methods that give the same records in another collection. */
const KEEPS_RECORDS = /^(?:stream|asList|of|filter|where|sorted|orderBy|toList|toArray)$/i;
const MAX_STEPS = 12;

/** The source of a bill or of one of its rows. A base-data value inside it has none, being another form's record. */
export function findRecordSource(value: Node | undefined, steps = MAX_STEPS): RecordSource | undefined {
  return findCommonSource(value, steps, (origin) => {
    const collection = resolveVariable(origin)?.collection ?? findCollection(origin);
    if (collection) return findCollectionSource(collection, steps - 1);

    const call = asCall(origin);
    if (call && LOADS_ONE.test(call.name)) return keepIfOnHelper(call, "BusinessDataServiceHelper");
    if (call?.name === "queryOne") return keepIfOnHelper(call, "QueryServiceHelper");

    const receiver = (call ?? origin.as("member"))?.receiver;
    if (call?.name === "addNew") return findCollectionSource(receiver, steps - 1);
    if (!/^(?:getDataEntity|DataEntity|DataObject|getEntryRowEntity)$/.test(getValueName(origin))) return undefined;
    return isOwnModel(receiver) ? "form" : findRecordSource(receiver, steps - 1);
  });
}

/** The source of a collection of bills or rows. */
export function findCollectionSource(value: Node | undefined, steps = MAX_STEPS): RecordSource | undefined {
  return findCommonSource(value, steps, (origin) => {
    const name = getValueName(origin);
    if (/^(?:getDataEntities|getValidExtDataEntities|DataEntitys|SelectedRows|dataEntities)$/.test(name)) {
      return findOperationClasses(origin.file).some((type) => type.contains(origin)) ? "operation" : undefined;
    }

    // `bill["Entry"]` is the bill's rows.
    const index = origin.as("index");
    if (index) return index.key.kind === "string" ? findRecordSource(index.receiver, steps - 1) : undefined;

    const call = asCall(origin);
    if (!call) return undefined;
    if (LOADS_MANY.test(name)) return keepIfOnHelper(call, "BusinessDataServiceHelper");
    if (name === "query") return keepIfOnHelper(call, "QueryServiceHelper");
    if (name === "getEntryEntity") return isOwnModel(call.receiver) ? "form" : undefined;
    if (name === "getDynamicObjectCollection") return findRecordSource(call.receiver, steps - 1);
    if (!KEEPS_RECORDS.test(name)) return undefined;

    const isStatic = /^(?:Arrays|Stream)$/.test(getValueName(call.receiver));
    return findCollectionSource(isStatic ? call.args[0] : call.receiver, steps - 1);
  });
}

const keepIfOnHelper = (call: MethodCall, helper: string) => (getHelperName(call) === helper ? call : undefined);

/** The source that a value's origins agree on. Only the first three are asked. */
function findCommonSource(
  value: Node | undefined,
  steps: number,
  findSource: (origin: Node) => RecordSource | undefined,
) {
  const [first, ...others] = value && steps > 0 ? traceOriginsInFile(value).slice(0, 3) : [];
  const source = first && findSource(first);
  return source && others.every((other) => findSource(other) === source) ? source : undefined;
}

/** The collection in `rows[0]`, `rows.get(i)`, `rows.First()` or `rows.forEach(this::helper)`. */
function findCollection(element: Node): Node | undefined {
  if (isFunction(element)) return asCall(findReceivingCall(element))?.receiver;
  const call = asCall(element);
  const { receiver, key } = element.as("index") ?? { receiver: call?.receiver, key: call?.args[0] };
  if (call && /^(?:First|Last|Single)(?:OrDefault)?$/.test(call.name)) return receiver;
  const isPosition =
    comesFrom(key, ({ kind }) => kind === "number") || (key && /^(?:int|Integer)$/.test(getWrittenType(key) ?? ""));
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

/** The places that read or write a field by its key: `row.getLong("id")`, or on Enterprise also `row["Id"]`. */
export function findFieldUses(
  file: SourceFile,
  within: SourceRange = file.root,
  readKey: ConstantReader = readConstantString,
): FieldUse[] {
  const byCall = findCalls(file, ACCESSORS, within).flatMap(({ name, receiver: holder, args: [at] }) => {
    const key = readKey(at);
    if (!holder || !at || !key || at.kind === "number") return [];
    return { at, key, holder, via: name, isWrite: /^set/i.test(name) };
  });

  const indexers = isCosmic(file) ? [] : findNodes(file, "index", ANY_NAME, within);
  const byIndex = indexers.flatMap((node) => {
    const { receiver: holder, key: at } = node.as("index") ?? {};
    const key = at?.kind !== "number" ? readKey(at) : undefined;
    if (!holder || !at || !key) return [];
    return { at, key, holder, via: "", isWrite: node.parent?.as("assign")?.target === node };
  });
  return [...byCall, ...byIndex];
}
