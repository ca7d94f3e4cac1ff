import { asCall, getValueName, isThis } from "../model/calls.ts";
import type { Node } from "../model/tree.ts";
import { getPlatformType } from "../model/types.ts";
import { comesFrom, traceOriginsInFile } from "../model/values.ts";
import { resolveVariable } from "../model/variables.ts";

/** Whether a value is the plugin's own view: `getView()`, `this.View`, or a variable or parameter that holds it. */
export const isOwnView = (value: Node | undefined): boolean =>
  comesFrom(value, (origin) => isOwnPart(origin, /^(?:getView|View|ListView|BillView)$/), traceOriginsInFile);

/** Whether a value is the plugin's own data model. */
export const isOwnModel = (value: Node | undefined): boolean =>
  comesFrom(value, (origin) => isOwnPart(origin, /^(?:getModel|Model)$/), traceOriginsInFile);

/** Whether it is the plugin's own, or any other by its type. */
export const isModel = (value: Node | undefined): boolean =>
  isOwnModel(value) ||
  comesFrom(value, (origin) => /^I(?:Data|Bill|DynamicForm)Model$/.test(getPlatformType(origin) ?? ""));

function isOwnPart(node: Node, names: RegExp): boolean {
  if (!names.test(getValueName(node)) || asCall(node)?.args.length || resolveVariable(node)) return false;
  const receiver = (node.as("call") ?? node.as("member"))?.receiver;
  return !receiver || isThis(receiver) || receiver.kind === "super" || isOwnView(receiver);
}

/** The model's methods that change a value, and so fire the change event. */
export const SETS_VALUE = /^(?:setValue|setItemValueBy(?:ID|Number))$/i;

export const WRITES_MODEL =
  /^(?:setValue|setItemValueBy(?:ID|Number)|(?:batchC|c)reateNewEntryRow|(?:batchI|i)nsertEntryRow|deleteEntry(?:Rows?|Data))$/i;
