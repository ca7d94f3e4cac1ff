import type { Family } from "../subject.ts";
import { isTrueFlag, normalizeId } from "./design.ts";
import type { DesignSet } from "./design-set.ts";
import type { Entity, FormField } from "./form.ts";
import type { DesignLayer } from "./lineage.ts";
import type { Merged } from "./merge.ts";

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
export function buildField(
  { values, children, addedBy }: Merged<DesignLayer>,
  context: FieldContext,
): FormField | undefined {
  const { key, tag = "", precision, scale, length } = values;
  if (!key) return undefined;
  const { owner, family, designSet } = context;
  const designs = (id: string | undefined) => (id ? designSet.parts({ family, id: normalizeId(family, id) }) : []);
  const listed = designs(values.enum).find(({ part }) => part === "enum")?.elements ?? [];
  const place = locateColumn(values, context);
  const options = [...children.values(), ...listed].flatMap((option) =>
    typeof option.values.key === "string" ? { value: option.values.key, label: option.values.name ?? null } : [],
  );
  const lookup = values.lookup || values.lookupForm;
  const target = values.lookupForm || designs(lookup).find(({ formId }) => formId)?.formId;
  const parts = [
    { key: values.startKey, column: values.startColumn },
    { key: values.endKey, column: values.endColumn },
    ...(family === "cosmic" && tag.startsWith("LargeText")
      ? [{ key: `${key}_tag`, column: place.column && `${place.column}_tag` }]
      : []),
  ].flatMap((part) =>
    part.key || part.column ? { key: part.key || key, column: (context.stored && part.column) || null } : [],
  );
  return {
    key,
    property: values.property || null,
    name: values.name || null,
    type: tag,
    entity: owner?.key ?? null,
    ...place,
    inherited: addedBy?.role !== "own" && addedBy?.role !== "extension",
    addedBy: addedBy?.extends && addedBy.role !== "own" ? addedBy.formId : undefined,
    required: isTrueFlag(values.required),
    size: length || (precision || scale ? `${precision ?? "?"},${scale ?? "?"}` : undefined),
    lookup: lookup ? { id: lookup, formId: target ?? STANDARD_FORMS.get(lookup) ?? null } : undefined,
    enumType: values.enum || undefined,
    options: options.length ? options : undefined,
    parts: parts.length ? parts : undefined,
  };
}

function locateColumn(
  { tag = "", table, column, suffix, startColumn, alsoInMain }: Merged<DesignLayer>["values"],
  { owner, family, stored }: FieldContext,
): Pick<FormField, "table" | "column" | "storage" | "alsoInMain"> {
  const nowhere = { table: null, column: null };
  if (!stored) return { ...nowhere, storage: "none" };
  if (table) return { table, column: column || null, storage: "own" };
  if (!column && !startColumn) {
    const onlyShows = column === "" || /Prop(?:erty)?Field$|^ProxyField$/.test(tag);
    return { ...nowhere, storage: onlyShows ? "none" : "unknown" };
  }
  const beside = (ending: string) => (owner?.table ? owner.table + ending : null);
  const named = { column: column || null };
  // Cosmic spells it MuliLang.
  if (/^Mul(?:i|ti)Lang/.test(tag)) {
    const both = isTrueFlag(alsoInMain) || undefined;
    return { table: beside(family === "cosmic" ? "_l" : "_L"), ...named, storage: "language", alsoInMain: both };
  }
  return { table: beside(suffix ? `_${suffix}` : ""), ...named, storage: suffix ? "split" : "main" };
}
