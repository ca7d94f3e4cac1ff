import type { Family } from "../product.ts";
import { isTrueFlag, normalizeId } from "./design.ts";
import type { DesignSet } from "./design-set.ts";
import type { Entity, FormField } from "./form.ts";
import type { DesignLayer } from "./lineage.ts";
import type { Merged } from "./merge.ts";

type FieldValues = Merged<DesignLayer>["values"];

interface FieldContext {
  /** Absent where it lies in a missing ancestor. */
  owner: Entity | undefined;
  family: Family;
  /** False for a dynamic form or a report, which has no tables. */
  stored: boolean;
  designSet: DesignSet;
}

/** The ids of Cosmic's most used base data, which are the same in every installation. */
const STANDARD_FORMS = new Map([
  ["a86c9c130002f7ac", "bd_customer"],
  ["73f9bf0200001dac", "bos_org"],
]);

/** Undefined for an edit of a field whose key only a missing ancestor knows. */
export function buildField(item: Merged<DesignLayer>, context: FieldContext): FormField | undefined {
  const { values, addedBy } = item;
  if (!values.key) return undefined;

  const place = locateColumn(values, context);
  const options = listOptions(item, context);
  const parts = listParts(values.key, values, place.column, context);
  return {
    key: values.key,
    property: values.property || null,
    name: values.name || null,
    type: values.tag ?? "",
    entity: context.owner?.key ?? null,
    ...place,
    inherited: addedBy?.role !== "own" && addedBy?.role !== "extension",
    addedBy: addedBy?.extends && addedBy.role !== "own" ? addedBy.formId : undefined,
    required: isTrueFlag(values.required),
    size: formatSize(values),
    lookup: resolveLookup(values, context),
    enumType: values.enum || undefined,
    options: options.length > 0 ? options : undefined,
    parts: parts.length > 0 ? parts : undefined,
  };
}

const findDesigns = (id: string | undefined, { family, designSet }: FieldContext) =>
  id ? designSet.parts({ family, id: normalizeId(family, id) }) : [];

/** Cosmic keeps a list's values in the field, and Enterprise in rows of their own. */
function listOptions({ values, children }: Merged<DesignLayer>, context: FieldContext) {
  const enumItems = findDesigns(values.enum, context).find(({ part }) => part === "enum")?.elements ?? [];
  return [...children.values(), ...enumItems].flatMap(({ values: { key, name } }) =>
    typeof key === "string" ? { value: key, label: name ?? null } : [],
  );
}

function resolveLookup({ lookup, lookupForm }: FieldValues, context: FieldContext): FormField["lookup"] {
  const id = lookup || lookupForm;
  if (!id) return undefined;
  const formId = lookupForm || findDesigns(id, context).find((design) => design.formId)?.formId;
  return { id, formId: formId ?? STANDARD_FORMS.get(id) ?? null };
}

/** A date range has a key and a column for each end. Cosmic keeps a large text's full value under `key_tag`. */
function listParts(key: string, values: FieldValues, column: string | null, { family, stored }: FieldContext) {
  const parts = [
    { key: values.startKey, column: values.startColumn },
    { key: values.endKey, column: values.endColumn },
  ];
  if (family === "cosmic" && values.tag?.startsWith("LargeText")) {
    parts.push({ key: `${key}_tag`, column: column ? `${column}_tag` : undefined });
  }
  return parts
    .filter((part) => part.key || part.column)
    .map((part) => ({ key: part.key || key, column: stored && part.column ? part.column : null }));
}

/** "50" for a text, and "23,10" for a decimal. */
function formatSize({ length, precision, scale }: FieldValues): string | undefined {
  if (length) return length;
  return precision || scale ? `${precision ?? "?"},${scale ?? "?"}` : undefined;
}

/** Fields that show a property of base data, or stand in for another field, have no column. */
const DISPLAY_ONLY = /Prop(?:erty)?Field$|^ProxyField$/;
/** Cosmic spells it MuliLang. */
const MULTILINGUAL = /^Mul(?:i|ti)Lang/;

/** For the table `t_order`, a field with the suffix `a` is in `t_order_a`, and a multilingual one in `t_order_l`. */
function locateColumn(
  { tag = "", table, column, suffix, startColumn, alsoInMain }: FieldValues,
  { owner, family, stored }: FieldContext,
): Pick<FormField, "table" | "column" | "storage" | "alsoInMain"> {
  if (!stored) return { table: null, column: null, storage: "none" };
  if (table) return { table, column: column || null, storage: "own" };
  if (!column && !startColumn) {
    const hasNoColumn = column === "" || DISPLAY_ONLY.test(tag);
    return { table: null, column: null, storage: hasNoColumn ? "none" : "unknown" };
  }

  const inOwnersTable = (ending: string) => ({
    table: owner?.table ? owner.table + ending : null,
    column: column || null,
  });
  if (MULTILINGUAL.test(tag)) {
    const ending = family === "cosmic" ? "_l" : "_L";
    return { ...inOwnersTable(ending), storage: "language", alsoInMain: isTrueFlag(alsoInMain) || undefined };
  }
  if (suffix) return { ...inOwnersTable(`_${suffix}`), storage: "split" };
  return { ...inOwnersTable(""), storage: "main" };
}
