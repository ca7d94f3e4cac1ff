import type { ProjectFolders } from "../../core/project-folders.ts";
import type { Form } from "../metadata/form.ts";
import { type Lookup, openLookup } from "../metadata/lookup.ts";
import type { Family } from "../product.ts";
import { readBundledTables } from "./bundled.ts";
import { listFormTables } from "./form-tables.ts";
import { type Imported, openImported } from "./imported.ts";
import { combineDescriptions, listTableNames, type Structure } from "./table.ts";

/** The bundled, parsed and imported structures as one. Names go in and come out in lower case. */
export interface Structures {
  table(family: Family, table: string): Structure | undefined;
  /** The tables of a form, or with a Chinese name. */
  named(family: Family, word: string): string[];
  containing(family: Family, text: string, most: number): string[];
  /** The parsed forms that are stored in the table. */
  formsIn(family: Family, table: string): Form[];
  imported: Imported;
  lookup: Lookup;
  close(): void;
}

export async function openStructures(folders: ProjectFolders): Promise<Structures> {
  const lookup = await openLookup(folders);
  const imported = await openImported(folders);
  const bundled = readBundledTables();

  const tableNames = (forms: readonly Form[]) => forms.flatMap(listFormTables).map(({ table }) => table.toLowerCase());
  const bundledWith = (family: Family, matches: (name: string) => boolean) =>
    bundled
      .filter((table) => table.family === family && listTableNames(table).some(matches))
      .map(({ table }) => table.toLowerCase());

  // Metadata states only the main table; a split or language table adds a suffix to that.
  const formsIn = (family: Family, table: string) =>
    [...lookup.storedIn(table, family), ...lookup.storedIn(table.replace(/_[^_]+$/, ""), family)].filter((form) =>
      tableNames([form]).includes(table),
    );

  return {
    table: (family, name) =>
      combineDescriptions(
        [...imported.tables(family, name), ...formsIn(family, name).flatMap(listFormTables), ...bundled].filter(
          (table) => table.family === family && table.table.toLowerCase() === name,
        ),
      ),
    named: (family, word) => [
      ...new Set([
        ...tableNames(lookup.named(word, family)),
        ...imported.named(family, word),
        ...bundledWith(family, (name) => name === word),
      ]),
    ],
    containing: (family, text, most) =>
      [
        ...new Set([
          ...tableNames(lookup.search(text, most, family)),
          ...imported.containing(family, text, most),
          ...bundledWith(family, (name) => name.includes(text)),
        ]),
      ].slice(0, most),
    formsIn,
    imported,
    lookup,
    close() {
      lookup.close();
      imported.close();
    },
  };
}

/** `t_pm_` for t_pm_purorderbill: the tables of one module or vendor share it. */
export const getModulePrefix = (table: string): string => table.match(/^[^_]+_[^_]+_/)?.[0] ?? table.slice(0, 3);

/** The platforms to look in: the one that is known, or both. */
export const listFamilies = (family: Family | undefined): Family[] => (family ? [family] : ["cosmic", "enterprise"]);
