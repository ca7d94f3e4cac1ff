import { groupBy } from "../../core/groups.ts";
import type { Family } from "../product.ts";
import { CHINESE_PART, type Design, isTrueFlag, LAYOUT_SUFFIX, normalizeId } from "./design.ts";
import type { DesignSet, Reference } from "./design-set.ts";
import { buildField } from "./fields.ts";
import type { Entity, Form, Plugin } from "./form.ts";
import { type DesignLayer, traceLineage } from "./lineage.ts";
import { type Merged, mergeLayers } from "./merge.ts";

type Item = Merged<DesignLayer>;

/** Enterprise's PlugInType for IronPython. */
const PYTHON_PLUGIN_TYPE = "1";

/** Cosmic's dynamic forms and reports have these head entities, and no tables. */
const HEADS_WITHOUT_TABLES = ["MainEntity", "ReportEntity"];

/** A form with its ancestors and extensions applied, as far as `designSet` has them. */
export function resolveForm(designSet: DesignSet, reference: Reference): Form {
  const { family, id } = reference;
  const own = designSet.parts(reference);
  const { layers, missing } = traceLineage(designSet, reference);
  const byKind = groupBy(mergeLayers(layers), ({ kind }) => kind);
  const listItems = (kind: Item["kind"]) => byKind.get(kind) ?? [];

  const formId = findStated(own, "formId") ?? null;
  const original = findStated(own, "extends");
  const name = findName(own);

  const [head] = listItems("head");
  const headKey = family === "cosmic" ? (formId ?? id) : head?.values.key || "FBillHead";
  const headEntity = toEntity(headKey, "head", { ...listItems("form")[0]?.values, ...head?.values });
  const headIds = [headKey, head?.values.oid ?? "", ...layers.map((layer) => layer.id)];
  const { entries, findOwner } = linkEntries(family, listItems("entity"), headEntity, headIds);

  const stored = !HEADS_WITHOUT_TABLES.includes(head?.values.tag ?? "");
  const fields = listItems("field").flatMap(
    (item) => buildField(item, { owner: findOwner(item), family, stored, designSet }) ?? [],
  );
  const unresolvedEdits = [...listItems("field"), ...listItems("entity")].filter(({ addedBy }) => !addedBy).length;
  const parentUnknown = layers.some((layer) => layer.parentUnknown);
  // A missing ancestor may override the route of the known ones, so then only the form's own route counts.
  const ownLayers = layers.filter((layer) => layer.id === id || layer.id === original);
  const dbRoute = missing.length > 0 ? findRoute(ownLayers) : head?.values.route;

  return {
    family,
    id,
    formId,
    name,
    subsystem: findStated(own, "subsystem") ?? null,
    dbRoute: dbRoute || null,
    extends: original ? { id: original, formId: findFormId(designSet, { family, id: original }) } : null,
    ancestors: [...new Set(layers.filter(({ role }) => role === "ancestor").map((layer) => layer.id))],
    missingAncestors: missing,
    parentUnknown,
    unresolvedEdits,
    complete: missing.length === 0 && !parentUnknown && unresolvedEdits === 0,
    template: own.some(({ elements }) => elements.some(({ values }) => isTrueFlag(values.template ?? undefined))),
    hasLayout: family === "enterprise" || own.some(({ part }) => part === "layout"),
    roughTables: layers.some((layer) => layer.roughTables),
    claimed: layers.some((layer) => layer.claimed),
    entities: head ? [{ ...headEntity, name }, ...entries] : entries,
    fields,
    operations: listItems("operation").flatMap(({ values: { key, name = null, type = null } }) =>
      key ? { key, name, type } : [],
    ),
    plugins: [
      ...listItems("plugin").map((item) => toPlugin(item)),
      ...listItems("operation").flatMap(listOperationPlugins),
    ],
    sources: [...new Map([...layers, ...own].map(({ source }) => [source.label, source])).values()],
  };
}

/**
 * Makes the entries, and tells sub-entries by their owner. `headIds` are the ids by which an element may name the head.
 * `findOwner` gives undefined for an element whose owner lies in a missing ancestor.
 */
function linkEntries(family: Family, items: readonly Item[], head: Entity, headIds: readonly string[]) {
  const named = items.filter(({ values }) => values.key);
  // Cosmic names an owner by its id, and Enterprise by its key.
  const getOwnerId = (item: Item) => normalizeId(family, family === "cosmic" ? item.id : (item.values.key ?? ""));
  const entries = new Map(
    named.map((item) => [getOwnerId(item), toEntity(item.values.key ?? "", "entry", item.values)]),
  );
  const ofHead = new Set(["", ...headIds.map((id) => normalizeId(family, id))]);

  function findOwner({ values }: Item): Entity | undefined {
    const ownerId = normalizeId(family, values.owner ?? "");
    return entries.get(ownerId) ?? (ofHead.has(ownerId) ? head : undefined);
  }

  for (const item of named) {
    const entry = entries.get(getOwnerId(item));
    const owner = findOwner(item);
    if (!entry || owner === head) continue;
    entry.kind = "subEntry";
    entry.parent = owner?.key ?? null;
  }
  return { entries: [...entries.values()], findOwner };
}

const findRoute = (layers: readonly DesignLayer[]) =>
  mergeLayers(layers).find(({ kind }) => kind === "head")?.values.route;

/** The Chinese name where there is one, since Cosmic keeps that in a language file. */
function findName(parts: readonly Design[]): string | null {
  const findTranslation = (wanted: string) => parts.find(({ part }) => part === wanted)?.name;
  const translated = findTranslation(CHINESE_PART) ?? findTranslation(CHINESE_PART + LAYOUT_SUFFIX);
  return translated ?? findStated(parts, "name") ?? null;
}

/** Where the parts of a form disagree, the entity counts first, then the layout, then a translation. */
function findStated<Name extends keyof Design>(parts: readonly Design[], name: Name): Design[Name] | undefined {
  const stating = parts.filter((design) => design[name]);
  const findPart = (wanted: Design["part"]) => stating.find(({ part }) => part === wanted);
  return (findPart("entity") ?? findPart("layout") ?? stating[0])?.[name];
}

/** An Enterprise form's id is its FormId, so that one needs no design. */
const findFormId = (designSet: DesignSet, { family, id }: Reference) =>
  findStated(designSet.parts({ family, id: normalizeId(family, id) }), "formId") ??
  (family === "enterprise" ? id : null);

const toEntity = (key: string, kind: Entity["kind"], values: Item["values"]): Entity => ({
  key,
  kind,
  name: values.name || null,
  property: values.property || null,
  table: values.table || null,
  primaryKey: values.primaryKey || null,
  parent: null,
});

/** An operation whose key only a missing ancestor knows goes by its id. */
const listOperationPlugins = ({ id, values, children }: Item) =>
  [...children.values()].map((item) => toPlugin(item, values.key ?? id));

function toPlugin({ values, addedBy }: Item, operation?: string): Plugin {
  // Enterprise leaves out the default, which is on. Cosmic writes `true` out, so there silence is not a yes.
  const enabledByDefault = addedBy?.family === "enterprise" ? true : null;
  return {
    className: values.key ?? "",
    place: operation ? "operation" : (values.place as Plugin["place"]),
    operation,
    python: values.type === PYTHON_PLUGIN_TYPE,
    script: values.script,
    enabled: values.enabled ? isTrueFlag(values.enabled) : enabledByDefault,
  };
}
