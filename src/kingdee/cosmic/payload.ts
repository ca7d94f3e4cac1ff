import { isRecord } from "../../core/schema.ts";
import type { Design, DesignSource, Element } from "../metadata/design.ts";
import type { LiveAnswer } from "../metadata/live/source.ts";
import { listRecords } from "../metadata/read/business-info.ts";

type Item = Record<string, unknown>;

const WRAPPERS = ["data", "result", "respData", "response"];

/** An endpoint's reply as a design, or its list of candidates. Undefined where it is neither. */
export function readEndpointReply(reply: Item, source: DesignSource): LiveAnswer | undefined {
  // Gateways wrap the answer up to two levels deep.
  const inside = (item: Item) => listRecords(WRAPPERS.map((key) => item[key]));
  const levels = [reply, ...inside(reply), ...inside(reply).flatMap(inside)];
  const unsettled = levels.find(({ code }) => code === "MULTI_MATCH" || code === "BILL_NOT_FOUND");
  if (unsettled) {
    const candidates = listRecords(unsettled.candidates).flatMap((item) => {
      const formId = readText(item.formId);
      return formId ? { formId, formName: readText(item.formName) ?? null } : [];
    });
    return { candidates };
  }

  const payload = levels.find(({ form }) => isRecord(form));
  const [form] = listRecords([payload?.form]);
  const formId = readText(form?.formId);
  if (!payload || !form || !formId) return undefined;
  const design: Design = {
    family: "cosmic",
    id: formId,
    part: "entity",
    formId,
    name: readText(form.formName),
    ancestors: [],
    roughTables: true,
    elements: [
      { kind: "head", id: "", values: { table: readText(form.dbTableKey), route: readText(form.dbRoute) } },
      ...readFields([...listRecords(payload.formFields), ...listRecords(payload.entityFields)]),
      ...listRecords(payload.operateMetas ?? payload.buttons).map(readOperation),
    ],
    source,
  };
  return { id: formId, designs: [design] };
}

/** A key may be in both lists, each saying part of it. Entries come as fields, with their table as dbKey. */
function readFields(items: readonly Item[]): Element[] {
  const byKey = new Map<string, Item>();
  for (const item of items) {
    const key = readText(item.key);
    const stated = Object.entries(item).filter(([, value]) => (value ?? "") !== "");
    if (key) byKey.set(key, { ...byKey.get(key), ...Object.fromEntries(stated) });
  }

  // EntryEntity is an entry, and EntrySeqField is not.
  const isEntry = (item: Item | undefined) => /entry(?!.*field)/i.test(readText(item?.type) ?? "");
  return [...byKey].map(([key, item]) => {
    const parent = readText(item.parentKey);
    const values = { key, name: readText(item.name), owner: isEntry(byKey.get(parent ?? "")) ? parent : undefined };
    if (isEntry(item)) return { kind: "entity", id: key, values: { ...values, table: readText(item.dbKey) } };
    return {
      kind: "field",
      id: key,
      values: {
        ...values,
        tag: readText(item.type),
        column: readText(item.dbKey) ?? "",
        lookupForm: readText(item.refType),
      },
      children: Object.entries(isRecord(item.extMap) ? item.extMap : {}).map(([value, label]) => ({
        kind: "option",
        id: value,
        values: { key: value, name: readText(label) },
      })),
    };
  });
}

function readOperation(item: Item): Element {
  const key = readText(item.opKey ?? item.key);
  const values = { key, name: readText(item.opName ?? item.name), type: readText(item.opType ?? item.type) };
  return { kind: "operation", id: key ?? "", values };
}

const readText = (value: unknown) => (typeof value === "string" && value.trim()) || undefined;
