import { findNearest } from "../../core/nearest.ts";
import type { ProjectFolders } from "../../core/project-folders.ts";
import type { KnownTable, Schema } from "../ksql/rules/names.ts";
import type { Form } from "../metadata/form.ts";
import type { Family } from "../subject.ts";
import { getModulePrefix, openStructures, type Structures } from "./structures.ts";
import type { Structure } from "./table.ts";

/** With this many tables of one module imported, the module is taken to be whole. */
const WHOLE_MODULE = 20;
/** The platform adds these to a table, and no metadata names them. */
const PLATFORM_COLUMNS = /^f(?:masterid|parententryid|bitindex|srcindex)$/;

/** What the SQL rules for names may rely on. With no family, a table is looked for in both. */
export async function openSchema(
  places: ProjectFolders,
  family: Family | undefined,
): Promise<Schema & { close(): void }> {
  const structures = await openStructures(places);
  const families: Family[] = family ? [family] : ["cosmic", "enterprise"];
  const first = <T>(find: (family: Family, name: string) => T | undefined) => {
    const answers = new Map<string, T | undefined>();
    return (name: string) => {
      if (!answers.has(name)) answers.set(name, families.map((each) => find(each, name)).find(Boolean));
      return answers.get(name);
    };
  };
  return {
    table: first((each, name) => {
      const structure = structures.table(each, name);
      return structure && toKnownTable(structure, structures.formsIn(each, name));
    }),
    suggestTables: first((each, name) => suggestTables(structures, each, name)),
    close: structures.close,
  };
}

function toKnownTable({ table, columns, sources }: Structure, forms: readonly Form[]): KnownTable {
  const bases = new Set(sources.map(({ basis }) => basis));
  const fields = new Map<string, NonNullable<ReturnType<KnownTable["field"]>>>();
  const translated = new Set<string>();
  for (const { formId, id, fields: listed } of forms) {
    for (const field of listed) {
      if (field.storage === "language" && field.column) translated.add(field.column.toLowerCase());
      for (const { key, column } of [field, ...(field.parts ?? []), { key: field.property, column: field.column }]) {
        const place = column && { formId: formId ?? id, table: field.table ?? "?", column };
        if (key && place) fields.set(key.toLowerCase(), place);
        if (place && !fields.has(column.toLowerCase())) fields.set(column.toLowerCase(), place);
      }
    }
  }
  return {
    name: table,
    columns: new Set(columns.map(({ column }) => column.toLowerCase())),
    isComplete: bases.has("export") || bases.has("metadata") || bases.has("dictionary"),
    field: (key) => fields.get(key),
    lacks(column) {
      if (bases.has("export")) return true;
      if (bases.has("metadata")) return !PLATFORM_COLUMNS.test(column) && !translated.has(column);
      // A dictionary cannot know this customer's own columns.
      return bases.has("dictionary") && !column.startsWith("fk_");
    },
  };
}

function suggestTables({ named, table, imported }: Structures, family: Family, name: string): string[] | undefined {
  const ofForm = named(family, name).filter((other) =>
    table(family, other)?.forms.some(({ formId }) => formId.toLowerCase() === name),
  );
  if (ofForm.length) return ofForm.sort((a, b) => a.length - b.length).slice(0, 3);
  const module = imported.startingWith(family, getModulePrefix(name));
  // One more suffix makes another table, not a slip of the pen.
  const similar = findNearest(name, module).filter((other) => Math.abs(other.length - name.length) < 2);
  return module.length >= WHOLE_MODULE || similar.length ? similar : undefined;
}
