import { asCall, callOn, findReceivingCall, getValueName } from "../check/model/calls.ts";
import { declaredName } from "../check/model/classes.ts";
import type { Node } from "../check/model/tree.ts";
import { formPosition, getHelperName, isQuery } from "../check/platform/data-access.ts";
import type { Access } from "./use.ts";

/** What a method or a constructor does with a key that it is given. The first that matches counts. */
const TAKERS: [RegExp, Access][] = [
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
  const { wrapped } = value;
  const { parent } = wrapped;
  const element = value.closest("index");
  if (element?.as("index")?.key.bare === value.bare)
    return element.parent?.as("assign")?.target === element ? "write" : "read";
  if (parent?.kind === "case" || /label|pattern/.test(parent?.grammarKind ?? "")) return "compare";
  if (/^(?:[=!]==?|<>|in)$/.test(parent?.as("binary")?.operator ?? "") || /^equals/i.test(callOn(value)?.name ?? ""))
    return "compare";
  const taker = findReceivingCall(value);
  if (!taker) return "other";
  const call = asCall(taker);
  const name = call?.name ?? taker.as("new")?.type.text.split(".").at(-1) ?? "";
  if (/^add/i.test(name) && preparesFields(taker)) return "prepare";
  const access = TAKERS.find(([names]) => names.test(name))?.[1] ?? "other";
  // In `setValue("note", "qty")` the second string is a value.
  const isValue = (access === "write" || access === "filter") && !(call ?? taker.as("new"))?.args[0]?.contains(value);
  return isValue ? "other" : access;
}

/** A base-data field is often named like the form that it refers to, and a form's name is no use of the field. */
export function namesForm(value: Node): boolean {
  const call = asCall(findReceivingCall(value));
  // An object such as HRBaseServiceHelper is told its form when it is made, so only a static call names one.
  const isStatic = !call?.receiver || /(?:^|\.)[A-Z]\w*ServiceHelper$/.test(call.receiver.text);
  if (!call || !isStatic || !/ServiceHelper$/.test(getHelperName(call))) return false;
  return !isQuery(call) || call.args[formPosition(call)] === value.wrapped;
}

const preparesFields = (call: Node) =>
  /FieldKeys$/i.test(getValueName(asCall(call)?.receiver)) ||
  /^onPreparePropertys$/i.test(declaredName(call.closest("method")));

/** The largest expression that still carries the key: a longer string, a choice, or a list of keys. */
export function widen(value: Node): Node {
  for (let whole = value; ; ) {
    const { parent } = whole.wrapped;
    const choice = parent?.as("choice");
    const isCarried =
      parent?.as("binary")?.operator === "+" ||
      parent?.kind === "list" ||
      (choice && !choice.condition.contains(whole));
    const taker = findReceivingCall(whole);
    const isListed =
      /^(?:asList|newArrayList|singletonList|join|format)$/i.test(getValueName(taker)) ||
      /^(?:List|Set|Stream)\.of\(/.test(taker?.text ?? "");
    const next = (isCarried ? parent : undefined) ?? (isListed ? taker : undefined);
    if (!next) return whole;
    whole = next;
  }
}
