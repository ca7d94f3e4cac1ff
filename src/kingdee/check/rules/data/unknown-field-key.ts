import { basename } from "node:path";
import { say } from "../../../../core/language.ts";
import { findNearest } from "../../../../core/nearest.ts";
import { type Form, formatFormTitle as formTitle, lacksPropertyNames } from "../../../metadata/form.ts";
import { asCall, findCalls, getValueName, isOwnCall, type MethodCall } from "../../model/calls.ts";
import { findCallsDuring, getDeclaredName, getEnclosingClass, listSupertypes } from "../../model/classes.ts";
import { findPackage } from "../../model/imports.ts";
import { findNearMiss } from "../../model/near-miss.ts";
import { readConstantString } from "../../model/strings.ts";
import type { Node, SourceFile } from "../../model/tree.ts";
import { getPlatformType, getWrittenType } from "../../model/types.ts";
import { traceOrigins } from "../../model/values.ts";
import type { ConstantReader } from "../../platform/constants.ts";
import { getFormArgumentIndex, isQuery } from "../../platform/data-access.ts";
import type { Forms } from "../../platform/forms.ts";
import { type FieldUse, findFieldUses, findRecordSource } from "../../platform/records.ts";
import { isOwnModel, isOwnView } from "../../platform/views.ts";
import type { CheckRule, Hit } from "../../rule.ts";

export const unknownFieldKey: CheckRule = {
  name: "unknown-field-key",
  severity: "error",
  needs: "metadata",
  reason: say(
    "表单没有这个字段，运行到这里会报“不存在名为 X 的属性”，而编译时发现不了。",
    "The form has no such field. It compiles, and fails only when the line runs.",
  ),
  fix: say(
    "用 kd_metadata_parse 查看真实的字段标识；如果字段来自扩展，请一并导入扩展的元数据。",
    "Look up the real key with kd_metadata_parse. If an extension adds the field, import its metadata too.",
  ),
  message: (what) => say(`表单中没有字段 ${what}。`, `The form has no field ${what}.`),
  examples: {
    java: {
      failing: `
DynamicObject order = BusinessDataServiceHelper.loadSingle(id, "demo_order");
order.set("demo_limt", limit);`,
      clean: `
DynamicObject order = BusinessDataServiceHelper.loadSingle(id, "demo_order");
order.set("demo_limit", limit);`,
    },
    csharp: {
      failing: 'var limit = this.Model.GetValue("F_DEMO_Limt");',
      clean: 'var limit = this.Model.GetValue("F_DEMO_Limit");',
    },
    python: {
      failing: 'limit = this.Model.DataObject["F_DEMO_Limt"]',
      clean: 'limit = this.Model.DataObject["F_DEMO_Limit"]',
    },
    kingscript: {
      failing: `
const order = BusinessDataServiceHelper.loadSingle(id, "demo_order");
order.set("demo_limt", limit);`,
      clean: `
const order = BusinessDataServiceHelper.loadSingle(id, "demo_order");
order.set("demo_limit", limit);`,
    },
  },
  check(file, { forms, readConstant = readConstantString }) {
    if (!forms) return [];
    const scope = { file, forms, readConstant, uses: findFieldUses(file, file.root, readConstant) };
    return [
      ...scope.uses.flatMap((use) => checkFieldUse(use, scope)),
      ...checkQueries(scope),
      ...checkPreparedKeys(scope),
      ...listComputedKeys(scope),
      ...checkControls(scope),
    ];
  },
};

/** What every step of the check needs. */
interface Scope {
  file: SourceFile;
  forms: Forms;
  readConstant: ConstantReader;
  /** The file's reads and writes of fields. */
  uses: FieldUse[];
}

type KeyUse = Pick<FieldUse, "at" | "key">;

const QUERIES = /^(?:load(?:Single)?(?:FromCache)?|query(?:One|DataSet)?|exists)$/;
const TAKES_CONTROLS = /^(?:setEnable|setVisible|updateView|getControl|GetFieldEditor)$/i;

/** Checks a key that is read or written, against the form that its model or its record belongs to. */
function checkFieldUse(use: FieldUse, scope: Scope): Hit[] {
  if (isOwnModel(use.holder)) return checkOwnKey(use, scope, "key");

  const source = findRecordSource(use.holder);
  if (!source) return mayBeRecord(use) ? [{ at: use.at, what: use.key, gap: "recordUnknown" }] : [];
  if (typeof source === "string") return checkOwnKey(use, scope, use.via ? undefined : "property");
  // A query's rows are flat, and have whatever names its select list gave them.
  return source.name.startsWith("query") ? [] : checkKeyInCall(use, source, scope, true);
}

const checkQueries = (scope: Scope): Hit[] =>
  findCalls(scope.file, QUERIES)
    .filter(isQuery)
    .flatMap((call) => listPassedKeys(call, scope.readConstant).flatMap((use) => checkKeyInCall(use, call, scope)));

const checkPreparedKeys = (scope: Scope): Hit[] =>
  findCallsDuring(scope.file, /^onPreparePropertys$/i, /^add$/i).flatMap(({ args: [at] }) => {
    const key = scope.readConstant(at);
    return at && key ? checkOwnKey({ at, key }, scope, "key") : [];
  });

/** The keys that are known only at run time are listed as unchecked. */
const listComputedKeys = ({ file, readConstant }: Scope): Hit[] =>
  findCalls(file, /^[gs]etValue$/i).flatMap(({ receiver, args: [at] }): Hit | [] => {
    if (!at || readConstant(at) !== undefined || !isOwnModel(receiver)) return [];
    return { at, what: getValueName(at) || at.text.slice(0, 30), gap: "keyComputed" };
  });

const checkControls = (scope: Scope): Hit[] =>
  findCalls(scope.file, TAKES_CONTROLS)
    .filter((call) => isOwnCall(call) || isOwnView(call.receiver))
    .flatMap(({ args }) => args.flatMap((at) => checkControl(at, scope)));

/** A control may be a button or a panel, which the catalogue does not list, so only a near miss of a field counts. */
function checkControl(at: Node, { forms, readConstant, uses }: Scope): Hit[] {
  const key = readConstant(at) ?? "";
  const own = findOwnForms(getEnclosingClass(at), uses, forms);
  if (!/^[A-Za-z]/.test(key) || own.length === 0 || own.some((form) => forms.hasKey(form, key))) return [];

  const near = findNearMiss(key, own.flatMap(forms.listKeys));
  if (!near) return [{ at, what: key, gap: "controlUnknown" }];

  const message = say(`${key} 不是已知的字段，是否想用 ${near}？`, `${key} is no known field. Did you mean ${near}?`);
  return [{ at, message, severity: "warning" }];
}

/** Checks a key against the plugin's own forms. `wanted` says which of a field's two names this place takes. */
function checkOwnKey(use: KeyUse, { file, forms, uses }: Scope, wanted?: "key" | "property"): Hit[] {
  const own = findOwnForms(getEnclosingClass(use.at), uses, forms);
  if (own.length === 0) return [{ at: use.at, what: basename(file.path), gap: "formUnknown" }];

  const hits = checkKeyExists(use, own, forms, wanted !== "key");
  return wanted ? [...hits, ...checkKeyOrProperty(use, wanted, own)] : hits;
}

/** Checks a key against the form that a load or a query names. */
function checkKeyInCall(use: KeyUse, call: MethodCall, { forms, readConstant }: Scope, isProperty = false): Hit[] {
  const formId = readConstant(call.args[getFormArgumentIndex(call)]);
  if (!formId) return [{ at: use.at, what: use.key, gap: "recordUnknown" }];

  const named = forms.findById(formId);
  if (named.length === 0) return [{ at: use.at, what: formId, gap: "formNotImported" }];
  return checkKeyExists(use, named, forms, isProperty);
}

/** Maps and JSON objects are read in the same ways, and a script does not say which it has. */
function mayBeRecord({ holder }: FieldUse): boolean {
  const type = getWrittenType(holder);
  return type === undefined || type.endsWith("DynamicObject");
}

/**
 * A plugin that serves several forms may use a field that only one of them has. Where an ancestor is missing, the key
 * may be one of its fields, so only a near miss of a known key is reported, as a warning.
 */
function checkKeyExists({ at, key }: KeyUse, candidates: Form[], forms: Forms, isProperty: boolean): Hit[] {
  const [field = ""] = key.split(".");
  const [form] = candidates;
  if (!form || candidates.some((candidate) => forms.hasKey(candidate, field))) return [];

  const namesUnknown = isProperty && candidates.some(lacksPropertyNames);
  if (!namesUnknown && candidates.every(({ complete }) => complete)) {
    const [near] = findNearest(field, forms.listKeys(form), 1);
    const message = say(
      `${formTitle(form)} 没有字段 ${field}${near ? `，是否想用 ${near}？` : "。"}`,
      `${formTitle(form)} has no field ${field}.${near ? ` Did you mean ${near}?` : ""}`,
    );
    return [{ at, message }];
  }

  const near = findNearMiss(field, candidates.flatMap(forms.listKeys));
  // Where the metadata names no properties, `Qty` may well be the property of the key `FQty`.
  const mayBeProperty = form.family === "enterprise" && near?.toLowerCase() === `f${field.toLowerCase()}`;
  if (!near || mayBeProperty) {
    return [{ at, what: field, gap: namesUnknown ? "propertiesUnknown" : "ancestorsMissing" }];
  }

  const message = say(
    `${formTitle(form)} 的已知字段中没有 ${field}，是否想用 ${near}？（元数据不完整）`,
    `${formTitle(form)} has no known field ${field}. Did you mean ${near}? Its metadata is incomplete.`,
  );
  return [{ at, message, severity: "warning" }];
}

/** Enterprise names a field twice: the model takes its key, `FQty`, and a DynamicObject its property, `Qty`. */
function checkKeyOrProperty({ at, key }: KeyUse, wanted: "key" | "property", candidates: Form[]): Hit[] {
  const given = wanted === "key" ? "property" : "key";
  const isNamed = (name: string | null) => name?.toLowerCase() === key.toLowerCase();
  const meant = candidates.map(({ family, complete, entities, fields }) => {
    const all = family === "enterprise" && complete ? [...entities, ...fields] : [];
    return all.some((one) => isNamed(one[wanted])) ? undefined : all.find((one) => isNamed(one[given]))?.[wanted];
  });
  const [name] = meant;
  if (!name || !meant.every(Boolean)) return [];
  const message =
    wanted === "key"
      ? say(`${key} 是属性名，这里要用字段标识 ${name}。`, `${key} is the property; this takes the key, ${name}.`)
      : say(
          `${key} 是字段标识，DynamicObject 要用属性名 ${name}。`,
          `${key} is the key; a DynamicObject takes ${name}.`,
        );
  return [{ at, message }];
}

/** The forms that a plugin is registered on; failing that, those that the work is about. */
function findOwnForms(type: Node, uses: FieldUse[], forms: Forms): Form[] {
  if (listSupertypes(type).some((name) => /List|Report|Convert|WriteBack|Print/.test(name))) return [];
  const registered = forms.findByPlugin(getFullName(type));
  if (registered.length > 0) return registered;
  // A plain form plugin may belong to a dialog beside the bill, and then shares no field with it.
  const mayBeDialog = listSupertypes(type).some((name) => /^Abstract(?:Dynamic|Mob)?FormPlug/.test(name));
  return forms.assumed.filter((form) => !mayBeDialog || uses.some(({ key }) => forms.hasKey(form, key)));
}

function getFullName(type: Node): string {
  const namespace = type.ancestors.find(({ grammarKind }) => grammarKind === "namespace_declaration")?.parts[0];
  return [(namespace ?? findPackage(type.file))?.text, getDeclaredName(type)].filter(Boolean).join(".");
}

/** One item of a select list that is a plain key, with or without an alias: `entry.qty as quantity`. */
const SELECTED_KEY = /^\s*([a-z_][\w.]*)(?:\s+(?:as\s+)?\w+)?\s*$/i;

/** The plain keys of a call's select list and of its filters. */
function listPassedKeys(call: MethodCall, readConstant: ConstantReader): KeyUse[] {
  const afterForm = call.args.slice(getFormArgumentIndex(call) + 1);
  const filtered = afterForm.flatMap(listFilters).flatMap((filter) => {
    const [at] = filter.as("new")?.args ?? [];
    const key = readConstant(at);
    return at && key && /^[a-z_][\w.]*$/i.test(key) ? { at, key } : [];
  });

  const [at] = afterForm;
  const selectList = readConstant(at);
  // The commas of a function's arguments would be taken for the list's own.
  if (!at || !selectList || selectList.includes("(")) return filtered;

  const keys = selectList.split(",").flatMap((item) => item.match(SELECTED_KEY)?.[1] ?? []);
  return [...keys.map((key) => ({ at, key })), ...filtered];
}

/** The `new QFilter(…)` expressions behind an argument, which may be an array or `filter.toArray()`. */
function listFilters(value: Node): Node[] {
  const elements = traceOrigins(value).flatMap((origin) => {
    if (getValueName(origin) === "toArray") return asCall(origin)?.receiver ?? [];
    return origin.as("list")?.items ?? origin;
  });
  return elements
    .flatMap(traceOrigins)
    .filter((origin) => origin.kind === "new" && getPlatformType(origin) === "QFilter");
}
