import { isRecord } from "../../core/schema.ts";
import type { Design, DesignSource, Element } from "../metadata/design.ts";
import type { Answer } from "../metadata/live/source.ts";

type Item = Record<string, unknown>;

const WRAPPERS = ["data", "result", "respData", "response"];

/** An endpoint's reply as a design, or its list of candidates. Undefined where it is neither. */
export function readEndpointReply(reply: Item, source: DesignSource): Answer | undefined {
  const inside = (item: Item) => itemsOf(WRAPPERS.map((key) => item[key]));
  const levels = [reply, ...inside(reply), ...inside(reply).flatMap(inside)];
  const unsettled = levels.find(({ code }) => code === "MULTI_MATCH" || code === "BILL_NOT_FOUND");
  if (unsettled) {
    const candidates = itemsOf(unsettled.candidates).flatMap((item) => {
      const formId = text(item.formId);
      return formId ? { formId, formName: text(item.formName) ?? null } : [];
    });
    return { candidates };
  }
  const payload = levels.find(({ form }) => isRecord(form));
  const [form] = itemsOf([payload?.form]);
  const formId = text(form?.formId);
  if (!payload || !form || !formId) return undefined;
  const design: Design = {
    family: "cosmic",
    id: formId,
    part: "entity",
    formId,
    name: text(form.formName),
    ancestors: [],
    roughTables: true,
    elements: [
      { kind: "head", id: "", values: { table: text(form.dbTableKey), route: text(form.dbRoute) } },
      ...fieldsOf([...itemsOf(payload.formFields), ...itemsOf(payload.entityFields)]),
      ...itemsOf(payload.operateMetas ?? payload.buttons).map(operationOf),
    ],
    source,
  };
  return { id: formId, designs: [design] };
}

/** A key may be in both lists, each saying part of it. Entries come as fields, with their table as dbKey. */
function fieldsOf(items: readonly Item[]): Element[] {
  const byKey = new Map<string, Item>();
  for (const item of items) {
    const key = text(item.key);
    const stated = Object.entries(item).filter(([, value]) => (value ?? "") !== "");
    if (key) byKey.set(key, { ...byKey.get(key), ...Object.fromEntries(stated) });
  }
  const isEntry = (item: Item | undefined) => /entry(?!.*field)/i.test(text(item?.type) ?? "");
  return [...byKey].map(([key, item]) => {
    const parent = text(item.parentKey);
    const values = { key, name: text(item.name), owner: isEntry(byKey.get(parent ?? "")) ? parent : undefined };
    if (isEntry(item)) return { kind: "entity", id: key, values: { ...values, table: text(item.dbKey) } };
    return {
      kind: "field",
      id: key,
      values: { ...values, tag: text(item.type), column: text(item.dbKey) ?? "", lookupForm: text(item.refType) },
      children: Object.entries(isRecord(item.extMap) ? item.extMap : {}).map(([value, label]) => ({
        kind: "option",
        id: value,
        values: { key: value, name: text(label) },
      })),
    };
  });
}

function operationOf(item: Item): Element {
  const key = text(item.opKey ?? item.key);
  const values = { key, name: text(item.opName ?? item.name), type: text(item.opType ?? item.type) };
  return { kind: "operation", id: key ?? "", values };
}

const itemsOf = (list: unknown): Item[] => (Array.isArray(list) ? list.filter(isRecord) : []);

const text = (value: unknown) => (typeof value === "string" && value.trim()) || undefined;
