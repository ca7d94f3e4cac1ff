// What the platform hands an IronPython script: `this`, which is the plugin, and each event's argument.
import type { SdkType } from "../../sdk/lookup.ts";
import { getDeclaredName, listMethods } from "../model/classes.ts";
import type { SourceFile } from "../model/tree.ts";
import type { SdkLookup } from "./sdk-lookup.ts";

const inCore = (names: string) => names.split(/\s+/).map((name) => `Kingdee.BOS.Core.${name}`);

/** A script does not say which kind of plugin it is registered as, so it may use what any of them has. */
const PLUGINS = [
  ...inCore(`DynamicForm.PlugIn.AbstractDynamicFormPlugIn Bill.PlugIn.AbstractBillPlugIn Base.PlugIn.AbstractBasePlugIn
    List.PlugIn.AbstractListPlugIn DynamicForm.PlugIn.AbstractOperationServicePlugIn
    DynamicForm.PlugIn.AbstractDynamicWebFormBuilderPlugIn Metadata.ConvertElement.PlugIn.AbstractConvertPlugIn
    BusinessFlow.PlugIn.AbstractBusinessFlowServicePlugIn Report.PlugIn.AbstractSysReportPlugIn
    CommonFilter.PlugIn.AbstractCommonFilterPlugIn`),
  "Kingdee.BOS.Contracts.Report.SysReportBaseService",
];

/** The object behind `this.View` or `this.Model` has several interfaces, and IronPython needs no cast to use them. */
const PARTS = new Map([
  [
    "View",
    inCore(`DynamicForm.IDynamicFormView DynamicForm.IDynamicFormViewService Bill.IBillView Bill.IBillViewService
      List.IListView List.IListViewService Report.ISysReportView Report.ISysReportViewService
      CommonFilter.ICommonFilterView`),
  ],
  [
    "Model",
    inCore(`DynamicForm.IDynamicFormModel DynamicForm.IDynamicFormModelService Bill.IBillModel List.IListModel
      List.IListModelService Report.ISysReportModel CommonFilter.ICommonFilterModel`),
  ],
]);

const findAll = (names: readonly string[], sdk: SdkLookup) => names.flatMap((name) => sdk.type(name) ?? []);

export const findPluginTypes = (sdk: SdkLookup): SdkType[] => findAll(PLUGINS, sdk);

/** The types of the plugin's `View` or `Model`; none for any other name. */
export const findPartTypes = (name: string, sdk: SdkLookup): SdkType[] => findAll(PARTS.get(name) ?? [], sdk);

const LIST_OR_REPORT = /\.(?:List|Report|CommonFilter)\./;

/** Whether a type belongs to lists, reports or filters, and not to the plugins of a form or a bill. */
export const isForListOrReport = ({ name }: SdkType): boolean => LIST_OR_REPORT.test(name);

/** The kinds of plugin that have all of the events which a script handles. */
export function findPossibleKinds(file: SourceFile, sdk: SdkLookup): SdkType[] {
  const kinds = findPluginTypes(sdk);
  const has = (kind: SdkType, event: string) => sdk.memberNames(kind.name).has(event);
  const events = listMethods(file)
    .map(getDeclaredName)
    .filter((name) => kinds.some((kind) => has(kind, name)));
  return kinds.filter((kind) => events.every((event) => has(kind, event)));
}

/** The types that an event's parameter has, in any kind of plugin with that event. */
export function findEventArgumentTypes(event: string, position: number, sdk: SdkLookup): SdkType[] {
  const handlers = findPluginTypes(sdk)
    .flatMap(({ members }) => members)
    .filter(({ name, signature }) => name === event && /\b(?:virtual|override|abstract)\b/.test(signature));
  return findAll([...new Set(handlers.flatMap(({ parameters }) => parameters?.[position]?.type ?? []))], sdk);
}
