import { asCall, findCallOn, findReceivingCall, getValueName } from "../check/model/calls.ts";
import { getDeclaredName } from "../check/model/classes.ts";
import type { Node } from "../check/model/tree.ts";
import { getFormArgumentIndex, getHelperName, isQuery } from "../check/platform/data-access.ts";
import type { Access } from "./use.ts";

/** What a method or a constructor does with a key that it is given. The first that matches counts. */
const ACCESS_BY_METHOD: [RegExp, Access][] = [
  [/^(?:QFilter|and|or|of|where|filter|FilterItemInfo|addFilterItem|AppendQueryFilter)$/, "filter"],
  [
    /^(?:set(?:Enable|Visible|MustInput)|get(?:Field)?Control|GetField(?:Editor)?|updateView|InvokeFieldUpdateService|add\w*Listeners)$/i,
    "control",
  ],
  [/^(?:set|setValue\w*|setItemValueBy\w+|SetDynamicObjectItemValue)$/i, "write"],
  [/^(?:get|get(?:Value|String|Long|Int|Integer|Boolean|Date|BigDecimal|LocaleString|Dynamic\w+|Entry\w+))$/i, "read"],
  [/^(?:(?:load|query|select)\w*|groupBy|orderBy|sum|max|min|CreateItems|SelectorItemInfo)$/i, "read"],
  [/^(?:equals|equalsIgnoreCase)$/i, "compare"],
];

/** What the code does with the key that this expression holds. */
export function classifyAccess(value: Node): Access {
  const element = value.closest("index");
  if (element?.as("index")?.key.bare === value.bare) {
    return element.parent?.as("assign")?.target === element ? "write" : "read";
  }
  if (isCompared(value)) return "compare";

  const receivingCall = findReceivingCall(value);
  if (!receivingCall) return "other";

  const call = asCall(receivingCall);
  const name = call?.name ?? receivingCall.as("new")?.type.text.split(".").at(-1) ?? "";
  if (/^add/i.test(name) && preparesFields(receivingCall)) return "prepare";

  const access = ACCESS_BY_METHOD.find(([names]) => names.test(name))?.[1] ?? "other";
  // In `setValue("note", "qty")` the second string is a value.
  const isValue =
    (access === "write" || access === "filter") && !(call ?? receivingCall.as("new"))?.args[0]?.contains(value);
  return isValue ? "other" : access;
}

/** Whether a value is a case's label, an operand of `==` or `in`, or the receiver of `equals`. */
function isCompared(value: Node): boolean {
  const { parent } = value.wrapped;
  if (parent?.kind === "case" || /label|pattern/.test(parent?.grammarKind ?? "")) return true;
  if (/^(?:[=!]==?|<>|in)$/.test(parent?.as("binary")?.operator ?? "")) return true;
  return /^equals/i.test(findCallOn(value)?.name ?? "");
}

/** A base-data field is often named like the form that it refers to, and a form's name is no use of the field. */
export function isFormName(value: Node): boolean {
  const call = asCall(findReceivingCall(value));
  // An object such as HRBaseServiceHelper is told its form when it is made, so only a static call names one.
  const isStatic = !call?.receiver || /(?:^|\.)[A-Z]\w*ServiceHelper$/.test(call.receiver.text);
  if (!call || !isStatic || !/ServiceHelper$/.test(getHelperName(call))) return false;
  return !isQuery(call) || call.args[getFormArgumentIndex(call)] === value.wrapped;
}

const preparesFields = (call: Node) =>
  /FieldKeys$/i.test(getValueName(asCall(call)?.receiver)) ||
  /^onPreparePropertys$/i.test(getDeclaredName(call.closest("method")));

/** The largest expression that still carries the key: a longer string, a choice, or a list of keys. */
export function widenToCarrier(value: Node): Node {
  let whole = value;
  for (let next = findCarrier(whole); next; next = findCarrier(whole)) whole = next;
  return whole;
}

function findCarrier(value: Node): Node | undefined {
  const { parent } = value.wrapped;
  if (parent?.kind === "list" || parent?.as("binary")?.operator === "+") return parent;

  const choice = parent?.as("choice");
  if (choice && !choice.condition.contains(value)) return parent;

  const call = findReceivingCall(value);
  const makesList =
    /^(?:asList|newArrayList|singletonList)$/i.test(getValueName(call)) ||
    /^(?:List|Set|Stream)\.of\(/.test(call?.text ?? "");
  const makesString = /^(?:join|format)$/i.test(getValueName(call));
  return makesList || makesString ? call : undefined;
}
