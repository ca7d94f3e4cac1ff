import type { Project } from "../../core/project.ts";
import { sameName } from "../metadata/form.ts";
import { openLookup } from "../metadata/lookup.ts";
import type { Family } from "../product.ts";

/** What one field is called, in lower case. */
export interface FieldNames {
  /** In code: its key, its property on Enterprise, and either with `_id` for a reference's id. */
  keys: Set<string>;
  /** In SQL. */
  columns: Set<string>;
  /** No imported form has the field, so the names follow the platform's conventions. */
  isGuessed: boolean;
}

/** Any form may have the field under another column, so the search has no real limit. */
const EVERY_FORM = 1_000_000_000;

export async function findFieldNames(field: string, project: Project, family: Family | undefined): Promise<FieldNames> {
  const lookup = await openLookup(project);
  try {
    const fields = lookup.search("", EVERY_FORM, family).flatMap((form) => form.fields);
    const known = fields.filter(({ key, property, column }) =>
      [key, property, column].some((name) => sameName(name, field)),
    );

    const guessed = guessNames(field, family);
    const keys = known.length > 0 ? known.flatMap(({ key, property }) => [key, property]) : guessed.keys;
    const columns = known.flatMap(({ column }) => column ?? []);
    return {
      keys: toLowerSet(keys.flatMap((key) => (key ? [key, `${key}_id`] : []))),
      columns: toLowerSet(columns.length > 0 ? columns : guessed.columns),
      isGuessed: columns.length === 0,
    };
  } finally {
    lookup.close();
  }
}

/** Enterprise's `FQty` has the property `Qty` and the column `FQTY`. Cosmic's `qty` is `fqty`, and `demo_qty` is `fk_demo_qty`. */
function guessNames(field: string, family: Family | undefined) {
  const isEnterprise = family ? family === "enterprise" : /^F[A-Z_]/.test(field);
  if (isEnterprise) return { keys: [field, field.replace(/^F(?=[A-Za-z])/, "")], columns: [field] };
  return { keys: [field], columns: [`f${field}`, `fk_${field}`, `f${field}id`] };
}

const toLowerSet = (names: readonly string[]) => new Set(names.map((name) => name.toLowerCase()));
