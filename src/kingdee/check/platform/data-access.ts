import { joinPatterns } from "../../../core/patterns.ts";
import { isCosmic } from "../languages.ts";
import { asCall, getValueName, type MethodCall } from "../model/calls.ts";
import { readConstantString } from "../model/strings.ts";
import { getPlatformClass } from "../model/types.ts";
import { traceOrigins } from "../model/values.ts";

/** Each helper, and those of its methods that go to the database. */
const QUERIES: Record<string, RegExp> = {
  BusinessDataServiceHelper: /^[lL]oad(?:Single|Refence)?(?:FromCache)?$/,
  QueryServiceHelper: /^(?:query|exists|GetDynamicObjectCollection|GetDataTable)/,
  BusinessDataReader: /^load(?:Single|Refence)?(?:FromCache)?$/,
  BaseDataServiceHelper: /^queryBaseData/,
  ORM: /^(?:query|exists|count|aggregate)/,
  DB: /^(?:query(?:DataSet)?|execute(?:Batch)?|update)$/,
  DBUtils: /^(?:Execute|Batch|Bulk)/,
  DBServiceHelper: /^(?:Execute|Bulk)/,
  IDBService: /^(?:Execute|Bulk)/,
  IQueryService: /^GetDynamicObjectCollection/,
  IViewService: /^Load(?:Single)?$/,
};

const WRITES: Record<string, RegExp> = {
  SaveServiceHelper: /^(?:save|saveOperate|update)$/,
  DeleteServiceHelper: /^delete(?:Operate)?$/,
  OperationServiceHelper: /^executeOperate$/,
  BusinessDataServiceHelper: /^(?:[sS]ave|[dD]elete|Draft|Submit|(?:Un)?Audit|DoNothing\w*|SetBillStatus)$/,
  ORM: /^(?:save|insert|update|delete)$/,
  ISaveService: /^Save(?:AndAudit)?$/,
  ISubmitService: /^Submit$/,
  IAuditService: /^Audit$/,
  IDeleteService: /^Delete$/,
  IDoNothingService: /^DoNothing/,
  ISetStatusService: /^SetBillStatus$/,
};

export const QUERY_NAMES = joinPatterns(Object.values(QUERIES));
export const WRITE_NAMES = joinPatterns(Object.values(WRITES));

export const isQuery = (call: MethodCall): boolean => QUERIES[getHelperName(call)]?.test(call.name) ?? false;

export const isWrite = (call: MethodCall): boolean => WRITES[getHelperName(call)]?.test(call.name) ?? false;

/** The name of the platform's helper that a call goes to, also through a factory. It is empty for any other call. */
export function getHelperName(call: MethodCall): string {
  const owner = getPlatformClass(call);
  if (owner || !call.receiver) return owner ?? "";

  const factory = asCall(traceOrigins(call.receiver)[0]);
  if (!factory) return "";
  // `ORM.create()` gives an ORM.
  if (factory.name === "create") return getPlatformClass(factory) === "ORM" ? "ORM" : "";
  // `GetService<ISaveService>()` gives an ISaveService.
  if (factory.name === "GetService") return factory.node.text.match(/<(?:[\w.]+\.)?(\w+)>/)?.[1] ?? "";
  // So does `ServiceFactory.GetSaveService()`.
  return getValueName(factory.receiver) === "ServiceFactory" ? factory.name.replace(/^Get/, "I") : "";
}

/** Where the form's name stands among the arguments of a query. */
export function getFormArgumentIndex({ name, args, node }: MethodCall): number {
  if (name === "queryDataSet" || !isCosmic(node.file)) return 1;
  if (!name.startsWith("loadSingle")) return 0;
  // There are both `loadSingle("bd_unit", filters)` and `loadSingle(id, "bd_unit")`.
  return readConstantString(args[0])?.includes("_") ? 0 : 1;
}
