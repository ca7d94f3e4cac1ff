import { CHINESE_PART, type Design, isTrueFlag, LAYOUT_SUFFIX, normalizeId } from "./design.ts";
import type { DesignSet, Reference } from "./design-set.ts";
import { buildField } from "./fields.ts";
import type { Entity, Form, Plugin } from "./form.ts";
import { type DesignLayer, traceLineage } from "./lineage.ts";
import { type Merged, mergeLayers } from "./merge.ts";

type Item = Merged<DesignLayer>;

/** A form with its ancestors and extensions applied, as far as the designSet has them. */
export function resolveForm(designSet: DesignSet, reference: Reference): Form {
  const { family, id } = reference;
  const own = designSet.parts(reference);
  const { layers, missing } = traceLineage(designSet, reference);
  const merged = mergeLayers(layers);
  const all = (kind: Item["kind"]) => merged.filter((item) => item.kind === kind);
  const stated = <Name extends keyof Design>(name: Name) => findStated(own, name) ?? null;
  const formId = stated("formId");
  const [head] = all("head");
  const headKey = family === "cosmic" ? (formId ?? id) : head?.values.key || "FBillHead";
  const headEntity = toEntity(headKey, "head", { ...all("form")[0]?.values, ...head?.values });

  // Cosmic names an owner by its id, and Enterprise by its key.
  const entries = all("entity").filter(({ values }) => values.key);
  const handle = (item: Item) => normalizeId(family, (family === "cosmic" ? item.id : item.values.key) ?? "");
  const owners = new Map(entries.map((item) => [handle(item), toEntity(item.values.key ?? "", "entry", item.values)]));
  const headHandles = new Set(
    [headKey, head?.values.oid, ...layers.map((layer) => layer.id)].map((name) => normalizeId(family, name ?? "")),
  );
  const findOwner = ({ values: { owner = "" } }: Item) =>
    owners.get(normalizeId(family, owner)) ??
    (!owner || headHandles.has(normalizeId(family, owner)) ? headEntity : undefined);
  for (const item of entries) {
    const [entity, owner] = [owners.get(handle(item)), findOwner(item)];
    if (entity && owner !== headEntity) Object.assign(entity, { kind: "subEntry", parent: owner?.key ?? null });
  }

  const stored = !["MainEntity", "ReportEntity"].includes(head?.values.tag ?? "");
  const original = stated("extends");
  const unresolvedEdits = [...all("field"), ...all("entity")].filter(({ addedBy }) => !addedBy).length;
  const parentUnknown = layers.some((layer) => layer.parentUnknown);
  const translated = (wanted: string) => own.find(({ part }) => part === wanted)?.name;
  const name = translated(CHINESE_PART) ?? translated(CHINESE_PART + LAYOUT_SUFFIX) ?? stated("name");
  return {
    family,
    id,
    formId,
    name,
    subsystem: stated("subsystem"),
    // A missing ancestor may be the one that sets the route.
    dbRoute:
      (missing.length
        ? findRoute(layers.filter((layer) => layer.id === id || layer.id === original))
        : head?.values.route) || null,
    extends: original ? { id: original, formId: findFormId(designSet, { family, id: original }) } : null,
    ancestors: [...new Set(layers.flatMap((layer) => (layer.role === "ancestor" ? layer.id : [])))],
    missingAncestors: missing,
    parentUnknown,
    unresolvedEdits,
    complete: !missing.length && !parentUnknown && !unresolvedEdits,
    template: own.some(({ elements }) => elements.some(({ values }) => isTrueFlag(values.template ?? undefined))),
    hasLayout: family === "enterprise" || own.some(({ part }) => part === "layout"),
    roughTables: layers.some((layer) => layer.roughTables),
    claimed: layers.some((layer) => layer.claimed),
    entities: [...(head ? [{ ...headEntity, name }] : []), ...owners.values()],
    fields: all("field").flatMap(
      (item) => buildField(item, { owner: findOwner(item), family, stored, designSet: designSet }) ?? [],
    ),
    operations: all("operation").flatMap(({ values: { key, name = null, type = null } }) =>
      key ? { key, name, type } : [],
    ),
    plugins: [
      ...all("plugin").map((item) => toPlugin(item)),
      ...all("operation").flatMap(({ id, values, children }) =>
        [...children.values()].map((item) => toPlugin(item, values.key ?? id)),
      ),
    ],
    sources: [...new Map([...layers, ...own].map(({ source }) => [source.label, source])).values()],
  };
}

const findRoute = (layers: readonly DesignLayer[]) =>
  mergeLayers(layers).find(({ kind }) => kind === "head")?.values.route;

/** The entity part has the last word, and a translation the least. */
const findStated = <Name extends keyof Design>(parts: readonly Design[], name: Name) =>
  parts.toSorted((a, b) => rank(a) - rank(b)).find((part) => part[name])?.[name];

const rank = ({ part }: Design) => (part === "entity" ? 0 : part === "layout" ? 1 : 2);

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

const toPlugin = ({ values, addedBy }: Item, operation?: string): Plugin => ({
  className: values.key ?? "",
  place: operation ? "operation" : (values.place as Plugin["place"]),
  operation,
  python: values.type === "1",
  script: values.script,
  // Enterprise leaves out the default, which is on. Cosmic writes `true` out, so there silence is not a yes.
  enabled: values.enabled ? isTrueFlag(values.enabled) : addedBy?.family === "enterprise" || null,
});
