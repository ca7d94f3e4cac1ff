import { basename } from "node:path";
import { say } from "../../../../core/language.ts";
import { findNearest } from "../../../../core/nearest.ts";
import { type Form, formatFormTitle as formTitle, lacksPropertyNames } from "../../../metadata/form.ts";
import { asCall, findCalls, getValueName, isOwn, type MethodCall } from "../../model/calls.ts";
import { callsDuring, declaredName, getEnclosingClass, listSupertypes } from "../../model/classes.ts";
import { findPackage } from "../../model/imports.ts";
import { findNearMiss } from "../../model/near-miss.ts";
import { readConstantString } from "../../model/strings.ts";
import type { Node } from "../../model/tree.ts";
import { platformType, writtenType } from "../../model/types.ts";
import { traceOrigins } from "../../model/values.ts";
import type { ConstantReader } from "../../platform/constants.ts";
import { formPosition, isQuery } from "../../platform/data-access.ts";
import type { Forms } from "../../platform/forms.ts";
import { type FieldUse, fieldUses, sourceOfRecord } from "../../platform/records.ts";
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
    const uses = fieldUses(file, file.root, readConstant);
    const checkOwnKey = (use: KeyUse, wanted?: "key" | "property"): Hit[] => {
      const own = ownForms(getEnclosingClass(use.at), uses, forms);
      if (own.length === 0) return [{ at: use.at, what: basename(file.path), gap: "formUnknown" }];
      return [...missing(use, own, forms, wanted !== "key"), ...(wanted ? wrongName(use, wanted, own) : [])];
    };
    const checkNamedKey = (use: KeyUse, call: MethodCall, isProperty = false): Hit[] => {
      const formId = readConstant(call.args[formPosition(call)]);
      if (!formId) return [{ at: use.at, what: use.key, gap: "recordUnknown" }];
      const named = forms.named(formId);
      return named.length > 0
        ? missing(use, named, forms, isProperty)
        : [{ at: use.at, what: formId, gap: "formNotImported" }];
    };

    const accessed = uses.flatMap((use): Hit[] => {
      if (isOwnModel(use.holder)) return checkOwnKey(use, "key");
      const source = sourceOfRecord(use.holder);
      if (typeof source === "string") return checkOwnKey(use, use.via ? undefined : "property");
      // A query's rows are flat, and have whatever names its select list gave them.
      if (source) return source.name.startsWith("query") ? [] : checkNamedKey(use, source, true);
      return mayBeRecord(use) ? [{ at: use.at, what: use.key, gap: "recordUnknown" }] : [];
    });
    const selected = findCalls(file, /^(?:load(?:Single)?(?:FromCache)?|query(?:One|DataSet)?|exists)$/)
      .filter(isQuery)
      .flatMap((call) => keysPassedTo(call, readConstant).flatMap((use) => checkNamedKey(use, call)));
    const prepared = callsDuring(file, /^onPreparePropertys$/i, /^add$/i).flatMap(({ args: [at] }) => {
      const key = readConstant(at);
      return at && key ? checkOwnKey({ at, key }, "key") : [];
    });
    const computed = findCalls(file, /^[gs]etValue$/i).flatMap(({ receiver, args: [at] }): Hit | [] =>
      at && readConstant(at) === undefined && isOwnModel(receiver)
        ? { at, what: getValueName(at) || at.text.slice(0, 30), gap: "keyComputed" }
        : [],
    );
    // A control may be a button or a panel, which the catalogue does not list, so only a near miss of a field counts.
    const controls = findCalls(file, TAKES_CONTROLS)
      .filter((call) => isOwn(call) || isOwnView(call.receiver))
      .flatMap(({ args }) => args)
      .flatMap((at): Hit[] => {
        const key = readConstant(at) ?? "";
        const own = ownForms(getEnclosingClass(at), uses, forms);
        if (!/^[A-Za-z]/.test(key) || own.length === 0 || own.some((form) => forms.hasKey(form, key))) return [];
        const near = findNearMiss(key, own.flatMap(forms.keysOf));
        if (!near) return [{ at, what: key, gap: "controlUnknown" }];
        const message = say(
          `${key} 不是已知的字段，是否想用 ${near}？`,
          `${key} is no known field. Did you mean ${near}?`,
        );
        return [{ at, message, severity: "warning" }];
      });
    return [...accessed, ...selected, ...prepared, ...computed, ...controls];
  },
};

const TAKES_CONTROLS = /^(?:setEnable|setVisible|updateView|getControl|GetFieldEditor)$/i;

type KeyUse = Pick<FieldUse, "at" | "key">;

/** Maps and JSON objects are read in the same ways, and a script does not say which it has. */
function mayBeRecord({ holder }: FieldUse): boolean {
  const type = writtenType(holder);
  return type === undefined || type.endsWith("DynamicObject");
}

/**
 * A plugin that serves several forms may use a field that only one of them has. Where an ancestor is missing, the key
 * may be one of its fields, so only a near miss of a known key is reported, as a warning.
 */
function missing({ at, key }: KeyUse, candidates: Form[], forms: Forms, isProperty: boolean): Hit[] {
  const [field = ""] = key.split(".");
  const [form] = candidates;
  if (!form || candidates.some((candidate) => forms.hasKey(candidate, field))) return [];
  const namesUnknown = isProperty && candidates.some(lacksPropertyNames);
  if (!namesUnknown && candidates.every(({ complete }) => complete)) {
    const [near] = findNearest(field, forms.keysOf(form), 1);
    const message = say(
      `${formTitle(form)} 没有字段 ${field}${near ? `，是否想用 ${near}？` : "。"}`,
      `${formTitle(form)} has no field ${field}.${near ? ` Did you mean ${near}?` : ""}`,
    );
    return [{ at, message }];
  }
  const near = findNearMiss(field, candidates.flatMap(forms.keysOf));
  // Where the metadata names no properties, `Qty` may well be the property of the key `FQty`.
  const mayBeProperty = form.family === "enterprise" && near?.toLowerCase() === `f${field.toLowerCase()}`;
  if (!near || mayBeProperty)
    return [{ at, what: field, gap: namesUnknown ? "propertiesUnknown" : "ancestorsMissing" }];
  const message = say(
    `${formTitle(form)} 的已知字段中没有 ${field}，是否想用 ${near}？（元数据不完整）`,
    `${formTitle(form)} has no known field ${field}. Did you mean ${near}? Its metadata is incomplete.`,
  );
  return [{ at, message, severity: "warning" }];
}

/** Enterprise names a field twice: the model takes its key, `FQty`, and a DynamicObject its property, `Qty`. */
function wrongName({ at, key }: KeyUse, wanted: "key" | "property", candidates: Form[]): Hit[] {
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
function ownForms(type: Node, uses: FieldUse[], forms: Forms): Form[] {
  if (listSupertypes(type).some((name) => /List|Report|Convert|WriteBack|Print/.test(name))) return [];
  const registered = forms.ofPlugin(fullNameOf(type));
  if (registered.length > 0) return registered;
  // A plain form plugin may belong to a dialog beside the bill, and then shares no field with it.
  const mayBeDialog = listSupertypes(type).some((name) => /^Abstract(?:Dynamic|Mob)?FormPlug/.test(name));
  return forms.assumed.filter((form) => !mayBeDialog || uses.some(({ key }) => forms.hasKey(form, key)));
}

function fullNameOf(type: Node): string {
  const namespace = type.ancestors.find(({ grammarKind }) => grammarKind === "namespace_declaration")?.parts[0];
  return [(namespace ?? findPackage(type.file))?.text, declaredName(type)].filter(Boolean).join(".");
}

/** The plain keys of a call's select list and of its filters. */
function keysPassedTo(call: MethodCall, readConstant: ConstantReader): KeyUse[] {
  const rest = call.args.slice(formPosition(call) + 1);
  const [list] = rest;
  const names = list && !readConstant(list)?.includes("(") ? (readConstant(list)?.split(",") ?? []) : [];
  const selected = names.flatMap((item) => item.match(/^\s*([a-z_][\w.]*)(?:\s+(?:as\s+)?\w+)?\s*$/i)?.[1] ?? []);
  const filtered = rest.flatMap(filtersIn).flatMap((filter) => {
    const [at] = filter.as("new")?.args ?? [];
    const key = readConstant(at);
    return at && key && /^[a-z_][\w.]*$/i.test(key) ? { at, key } : [];
  });
  return [...(list ? selected.map((key) => ({ at: list, key })) : []), ...filtered];
}

const filtersIn = (value: Node): Node[] =>
  traceOrigins(value)
    .flatMap(
      (origin) =>
        origin.as("list")?.items ?? (getValueName(origin) === "toArray" ? (asCall(origin)?.receiver ?? []) : origin),
    )
    .flatMap(traceOrigins)
    .filter((origin) => origin.kind === "new" && platformType(origin) === "QFilter");
