// The reply of Enterprise's QueryBusinessInfo, from the server or from a file.
import { isRecord } from "../../../core/schema.ts";
import type { Design, DesignSource, Element } from "../design.ts";

type Item = Record<string, unknown>;

const SIMPLIFIED_CHINESE = 2052;

/** The ElementType numbers that public sources name. Any other is shown as its number. */
const FIELD_TYPES = new Map([
  ["1", "TextField"],
  ["2", "DecimalField"],
  ["3", "IntegerField"],
  ["13", "BaseDataField"],
  ["21", "AmountField"],
  ["40", "BillStatusField"],
]);

/** The form in a reply, or in any part of one down to NeedReturnData. Undefined where there is none. */
export function readBusinessInfo(reply: unknown, source: DesignSource): Design | undefined {
  if (!isRecord(reply)) return undefined;
  const formId = readText(reply.Id);
  if (!formId || !Array.isArray(reply.Entrys)) return readBusinessInfo(reply.Result ?? reply.NeedReturnData, source);
  return {
    family: "enterprise",
    // The server has applied the ancestors and extensions. Under the form's own id they would be applied again.
    id: `webapi:${formId.toLowerCase()}`,
    part: "entity",
    formId,
    name: readName(reply.Name),
    ancestors: [],
    roughTables: true,
    elements: [
      { kind: "form", id: "", values: { primaryKey: readText(reply.PkFieldName) } },
      ...listRecords(reply.Entrys).flatMap(readEntity),
    ],
    source,
  };
}

/** The server's own words, where a reply says that the call failed. */
export function readRefusal(reply: unknown): string | undefined {
  const status = isRecord(reply) && isRecord(reply.Result) ? reply.Result.ResponseStatus : undefined;
  if (!isRecord(status) || String(status.IsSuccess).toLowerCase() !== "false") return undefined;
  return listRecords(status.Errors)
    .flatMap(({ Message }) => readText(Message) ?? [])
    .join("; ");
}

function readEntity(entity: Item): Element[] {
  const key = readText(entity.Key);
  if (!key) return [];
  const isHead = entity.EntityType ? entity.EntityType === "HeadEntity" : key === "FBillHead";
  const values = {
    key,
    name: readName(entity.Name),
    table: readText(entity.TableName),
    ...(!isHead && {
      property: readText(entity.EntryName),
      primaryKey: readText(entity.EntryPkFieldName),
      owner: readText(entity.ParentKey),
    }),
  };
  return [
    isHead ? { kind: "head", id: "", values } : { kind: "entity", id: key, values },
    ...listRecords(entity.Fields).flatMap((field) => readField(field, key)),
  ];
}

function readField(field: Item, owner: string): Element[] {
  const key = readText(field.Key);
  if (!key) return [];
  const type = readText(field.ElementType);
  const values = {
    key,
    owner,
    name: readName(field.Name),
    tag: type ? (FIELD_TYPES.get(type) ?? `ElementType ${type}`) : "Field",
    column: field.FieldName === "" ? "" : readText(field.FieldName),
    property: readText(field.PropertyName),
    suffix: readText(field.Suffix),
    required: readText(field.MustInput),
    length: Number(field.Editlen) > 0 ? readText(field.Editlen) : undefined,
    lookupForm: readText(field.LookUpObjectFormId),
  };
  const children = listRecords(field.Extends).flatMap(({ Value, Caption }): Element[] => {
    const value = readText(Value);
    return value ? [{ kind: "option", id: value, values: { key: value, name: readName(Caption) } }] : [];
  });
  return [{ kind: "field", id: key, values, children }];
}

/** A name is a list of its translations, as `[{"Key": 2052, "Value": "单据编号"}]`. */
function readName(name: unknown): string | undefined {
  const translations = listRecords(name);
  const chinese = translations.find(({ Key }) => Number(Key) === SIMPLIFIED_CHINESE);
  return readText(name) ?? readText(chinese?.Value) ?? readText(translations[0]?.Value);
}

/** The objects in a list from a server. Anything that is no list has none. */
export const listRecords = (list: unknown): Item[] => (Array.isArray(list) ? list.filter(isRecord) : []);

const readText = (value: unknown): string | undefined =>
  typeof value === "object" || value === undefined ? undefined : String(value).trim() || undefined;
