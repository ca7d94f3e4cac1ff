import { findNearest } from "../../core/nearest.ts";
import type { ProjectFolders } from "../../core/project-folders.ts";
import type { Form } from "../metadata/form.ts";
import type { Family } from "../product.ts";
import { getModulePrefix, listFamilies, openStructures, type Structures } from "./structures.ts";
import type { Structure } from "./table.ts";

/** What is known of the database. Every name that goes in is in lower case. */
export interface Schema {
  table(name: string): KnownTable | undefined;
  /** Where the table is known not to exist, the names that were probably meant. */
  suggestTables(name: string): string[] | undefined;
}

export interface KnownTable {
  name: string;
  /** In lower case. */
  columns: ReadonlySet<string>;
  /** Some source lists all of its columns, or all of the standard ones. */
  isComplete: boolean;
  /** Whether the structure is known well enough to say that it has no such column. */
  lacks(column: string): boolean;
  /** The field that plugins call by this name, on a form that is stored in the table. */
  field(key: string): { formId: string; table: string; column: string } | undefined;
}

/** With this many tables of one module imported, the module is taken to be whole. */
const WHOLE_MODULE = 20;
/** The platform adds these to a table, and no metadata names them. */
const PLATFORM_COLUMNS = /^f(?:masterid|parententryid|bitindex|srcindex)$/;

/** What the SQL rules for names may rely on. With no family, a table is looked for in both. */
export async function openSchema(
  folders: ProjectFolders,
  family: Family | undefined,
): Promise<Schema & { close(): void }> {
  const structures = await openStructures(folders);

  /** The first platform's answer for a name. It is remembered, since a script names one table many times. */
  function askFamilies<T>(ask: (family: Family, name: string) => T | undefined) {
    const answers = new Map<string, T | undefined>();
    return (name: string) => {
      if (!answers.has(name))
        answers.set(
          name,
          listFamilies(family)
            .map((each) => ask(each, name))
            .find(Boolean),
        );
      return answers.get(name);
    };
  }

  return {
    table: askFamilies((each, name) => {
      const structure = structures.table(each, name);
      return structure && toKnownTable(structure, structures.formsIn(each, name));
    }),
    suggestTables: askFamilies((each, name) => suggestTables(structures, each, name)),
    close: structures.close,
  };
}

function toKnownTable({ table, columns, sources }: Structure, forms: readonly Form[]): KnownTable {
  const bases = new Set(sources.map(({ basis }) => basis));
  const fields = indexFields(forms);
  // The metadata does not always say whether a multilingual field has a column in the main table too.
  const multilingual = forms.flatMap((form) => form.fields.filter(({ storage }) => storage === "language"));
  const multilingualColumns = new Set(multilingual.map(({ column }) => column?.toLowerCase()));
  return {
    name: table,
    columns: new Set(columns.map(({ column }) => column.toLowerCase())),
    isComplete: bases.has("export") || bases.has("metadata") || bases.has("dictionary"),
    field: (key) => fields.get(key),
    lacks(column) {
      if (bases.has("export")) return true;
      if (bases.has("metadata")) return !PLATFORM_COLUMNS.test(column) && !multilingualColumns.has(column);
      // A dictionary cannot know this customer's own columns.
      return bases.has("dictionary") && !column.startsWith("fk_");
    },
  };
}

/** Each field's table and column, by its key, its property name and its column, all in lower case. A key counts first. */
function indexFields(forms: readonly Form[]) {
  const places = new Map<string, ReturnType<KnownTable["field"]>>();
  for (const { formId, id, fields } of forms) {
    for (const field of fields) {
      for (const { key, column } of [field, ...(field.parts ?? []), { key: field.property, column: field.column }]) {
        if (!column) continue;
        const place = { formId: formId ?? id, table: field.table ?? "?", column };
        if (key) places.set(key.toLowerCase(), place);
        if (!places.has(column.toLowerCase())) places.set(column.toLowerCase(), place);
      }
    }
  }
  return places;
}

/** The tables that were probably meant. Undefined where too little is imported to say that this one does not exist. */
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
