import type { Entity, Form, FormField } from "../metadata/form.ts";
import type { TableColumn, TableDescription } from "./table.ts";

/** The columns that the platform gives each kind of table: its key, the link to its owner, and the row's number. */
const KEY_COLUMNS: Record<Entity["kind"], { key: string; link?: string; sequence?: string }> = {
  head: { key: "fid" },
  entry: { key: "fentryid", link: "fid", sequence: "fseq" },
  subEntry: { key: "fdetailid", link: "fentryid", sequence: "fseq" },
};

/** The tables that a form's metadata implies. Key columns are by the platform's convention, and have no types. */
export function listFormTables(form: Form): TableDescription[] {
  const { family, entities, fields } = form;
  const formId = form.extends?.formId ?? form.formId;
  const certain = form.complete && !form.roughTables;
  const unstated = new Set(fields.flatMap(({ storage, entity }) => (storage === "unknown" ? entity : [])));
  const tables = new Map<string, TableDescription>();

  function ensureTable(table: string, entity: Entity | undefined, storage: FormField["storage"]): TableDescription {
    const known = tables.get(table.toLowerCase());
    if (known) return known;

    // The key columns of a table that one field has for itself follow no known convention.
    const hasUsualKeys = entity !== undefined && storage !== "own";
    const isComplete = certain && hasUsualKeys && !unstated.has(entity.key);
    const created: TableDescription = {
      family,
      table,
      name: entity?.name ?? undefined,
      forms: formId ? [{ formId, name: form.name ?? undefined }] : [],
      basis: isComplete ? "metadata" : "partial-metadata",
      source: form.formId ?? form.id,
      columns: hasUsualKeys ? listKeyColumns(form, entity, storage) : [],
    };
    tables.set(table.toLowerCase(), created);
    return created;
  }

  const owners = new Map(entities.map((entity) => [entity.key as string | null, entity]));
  for (const entity of entities) if (entity.table) ensureTable(entity.table, entity, "main");
  for (const field of fields) {
    const owner = owners.get(field.entity);
    if (field.table) ensureTable(field.table, owner, field.storage).columns.push(...listFieldColumns(field));
    if (field.alsoInMain && owner?.table)
      ensureTable(owner.table, owner, "main").columns.push(...listFieldColumns(field));
  }
  return [...tables.values()];
}

function listKeyColumns({ family, entities }: Form, entity: Entity, storage: FormField["storage"]): TableColumn[] {
  const usual = KEY_COLUMNS[entity.kind];
  const toColumn = (name: string) => ({ column: family === "cosmic" ? name.toLowerCase() : name.toUpperCase() });
  const primaryKey = entity.primaryKey ?? usual.key;
  if (storage === "language") return ["fpkid", primaryKey, "flocaleid"].map(toColumn);

  const names = [primaryKey];
  const owner = entities.find(({ kind, key }) => (entity.kind === "entry" ? kind === "head" : key === entity.parent));
  if (usual.link) names.push(owner?.primaryKey ?? usual.link);
  if (usual.sequence && storage === "main") names.push(usual.sequence);
  return names.map(toColumn);
}

function listFieldColumns(field: FormField): TableColumn[] {
  const { name, lookup, options, parts = [] } = field;
  const remark =
    options?.map(({ value, label }) => `${value}=${label ?? "?"}`).join(", ") ??
    (lookup?.formId && `→ ${lookup.formId}`);
  return [field, ...parts].flatMap(({ key, column }) =>
    column ? { column, key, name: name ?? undefined, remark: remark ?? undefined } : [],
  );
}
