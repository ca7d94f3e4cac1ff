import type { ProjectFolders } from "../../core/project-folders.ts";

import type { Family } from "../product.ts";
import { listChangedFiles, openCatalogue } from "./catalogue.ts";
import { normalizeId } from "./design.ts";
import { type DesignSet, getReferenceKey, type Reference } from "./design-set.ts";
import { type Form, listSourceFiles, type Plugin, sameName } from "./form.ts";
import { resolveForm } from "./resolve.ts";

/** Answers from the project's catalogue. Names may be in any case. */
export interface Lookup {
  /** By its FormId. Only a form that is `complete` proves that a key does not exist. */
  form(formId: string, family?: Family): Form | undefined;
  /** By FormId or id; failing that, all that have this name. */
  named(name: string, family?: Family): Form[];
  /** The forms whose FormId or name contains the text. */
  search(text: string, most: number, family?: Family): Form[];
  /** The forms that state this main table. */
  storedIn(table: string, family?: Family): Form[];
  /** Where a class or a script's digest is registered. For an extension, `form` holds the original's fields too. */
  registrations(name: string): { form: Form; plugin: Plugin }[];
  /** The files that these forms came from and that have changed or gone since they were last parsed. */
  changedSources(forms: readonly Form[]): string[];
  close(): void;
}

export async function openLookup(folders: ProjectFolders): Promise<Lookup> {
  const catalogue = await openCatalogue(folders);
  const resolveForms = createResolver(catalogue);
  const named = (name: string, family?: Family) => {
    const forms = resolveForms(catalogue.find("name", name), family);
    const exact = forms.filter(({ formId, id }) => sameName(formId, name) || sameName(id, name));
    return exact.length ? exact : withoutExtensions(forms);
  };
  return {
    form: (formId, family) => named(formId, family).find((form) => sameName(form.formId, formId)),
    named,
    search: (text, most, family) => withoutExtensions(resolveForms(catalogue.search(text, most), family)),
    storedIn: (table, family) => resolveForms(catalogue.find("table", table), family),
    registrations: (name) =>
      resolveForms(catalogue.find("plugin", name)).flatMap((form) =>
        form.plugins
          .filter((plugin) => plugin.script === name || sameName(plugin.className, name))
          .map((plugin) => ({ form, plugin })),
      ),
    changedSources: (forms) => listChangedFiles(catalogue, listSourceFiles(forms)),
    close: catalogue.close,
  };
}

/** A field of one of these types refers to base data, even where the metadata does not say to which. */
const REFERENCE_TYPES = /Assistant|ItemClass|Org|User|Unit|Currency|BaseData/i;

/** Every name that code may use for a field or entity of the form, as the metadata spells it. */
export function listFormKeys({ family, entities, fields }: Form): string[] {
  const isCosmic = family === "cosmic";
  const names: (string | null)[] = isCosmic ? ["id", "seq", "pid"] : ["Id", "Seq", "FID"];
  for (const { key, property, primaryKey } of entities) {
    names.push(key, property);
    if (!isCosmic) names.push(primaryKey);
  }
  for (const { key, property, parts = [], type, lookup } of fields) {
    names.push(key, property, ...parts.map((part) => part.key));
    // Base data's own id is read as `supplier_id` in Cosmic, and as `SupplierId_Id` in Enterprise.
    if (lookup || REFERENCE_TYPES.test(type)) names.push((property ?? key) + (isCosmic ? "_id" : "_Id"));
  }
  return [...new Set(names.filter((name) => name !== null))];
}

/** Drops each extension whose original is in the list too, since the original has the extension applied. */
export function withoutExtensions(forms: readonly Form[]): Form[] {
  const ids = new Set(forms.map(getReferenceKey));
  return forms.filter(
    ({ family, extends: original }) =>
      !original || !ids.has(getReferenceKey({ family, id: normalizeId(family, original.id) })),
  );
}

/** Resolves each form once. Where two designs have one FormId, as a file's and an endpoint's do, the first counts. */
function createResolver(designSet: DesignSet) {
  const resolved = new Map<string, Form>();
  return (references: readonly Reference[], family?: Family): Form[] => {
    const forms = new Map<string, Form>();
    for (const reference of references) {
      if (family && reference.family !== family) continue;
      const form = resolved.get(getReferenceKey(reference)) ?? resolveForm(designSet, reference);
      resolved.set(getReferenceKey(reference), form);
      const name = getReferenceKey({ family: form.family, id: form.formId?.toLowerCase() ?? form.id });
      if (!forms.has(name)) forms.set(name, form);
    }
    return [...forms.values()];
  };
}
