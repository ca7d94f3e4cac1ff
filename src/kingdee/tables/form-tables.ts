import type { Entity, Form, FormField } from "../metadata/form.ts";
import type { TableColumn, TableDescription } from "./table.ts";

const KEYS = { head: ["fid"], entry: ["fentryid", "fid", "fseq"], subEntry: ["fdetailid", "fentryid", "fseq"] };

/** The tables that a form's metadata implies. Key columns are by the platform's convention, and have no types. */
export function listFormTables(form: Form): TableDescription[] {
  const { family, entities, fields } = form;
  const formId = form.extends?.formId ?? form.formId;
  const certain = form.complete && !form.roughTables;
  const unstated = new Set(fields.flatMap(({ storage, entity }) => (storage === "unknown" ? entity : [])));
  const tables = new Map<string, TableDescription>();
  const ensureTable = (table: string, entity: Entity | undefined, storage: FormField["storage"]): TableDescription => {
    const known = tables.get(table.toLowerCase()) ?? {
      family,
      table,
      name: entity?.name ?? undefined,
      forms: formId ? [{ formId, name: form.name ?? undefined }] : [],
      basis: certain && entity && storage !== "own" && !unstated.has(entity.key) ? "metadata" : "partial-metadata",
      source: form.formId ?? form.id,
      columns: entity && storage !== "own" ? listKeyColumns(form, entity, storage) : [],
    };
    tables.set(table.toLowerCase(), known);
    return known;
  };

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
  const [usual = "", parent, ...rest] = KEYS[entity.kind];
  const above = entities.find(({ kind, key }) => (entity.kind === "entry" ? kind === "head" : key === entity.parent));
  const own = entity.primaryKey ?? usual;
  const link = parent ? [above?.primaryKey ?? parent] : [];
  const names =
    storage === "language" ? ["fpkid", own, "flocaleid"] : [own, ...link, ...(storage === "main" ? rest : [])];
  return names.map((name) => ({ column: family === "cosmic" ? name.toLowerCase() : name.toUpperCase() }));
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
