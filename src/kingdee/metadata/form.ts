// A form with its ancestors and extensions applied. Null is what the input does not say.
import type { Family } from "../product.ts";
import type { DesignSource } from "./design.ts";

export interface Form {
  family: Family;
  id: string;
  formId: string | null;
  name: string | null;
  subsystem: string | null;
  dbRoute: string | null;
  /** For an extension, the form that it extends. */
  extends: { id: string; formId: string | null } | null;
  /** The ids of the ancestors that were applied. */
  ancestors: string[];
  missingAncestors: string[];
  parentUnknown: boolean;
  /** Edits of fields and entities that no known ancestor has. */
  unresolvedEdits: number;
  /** Nothing is missing, so a key that it lacks does not exist, unless an unparsed extension adds it. */
  complete: boolean;
  /** It exists only for other forms to inherit from. */
  template: boolean;
  /** Cosmic keeps form and list plugins in the layout, apart from fdata. */
  hasLayout: boolean;
  /** The source does not tell split and language tables from the main one. */
  roughTables: boolean;
  /** A model supplied its id or its parent, so it proves nothing. */
  claimed: boolean;
  entities: Entity[];
  fields: FormField[];
  operations: Operation[];
  plugins: Plugin[];
  sources: DesignSource[];
}

export interface Entity {
  key: string;
  kind: "head" | "entry" | "subEntry";
  name: string | null;
  /** Its name in an Enterprise DynamicObject. */
  property: string | null;
  table: string | null;
  primaryKey: string | null;
  /** A sub-entry's entry. */
  parent: string | null;
}

export interface FormField {
  /** For the form model, and in Cosmic for DynamicObject too. */
  key: string;
  /** For an Enterprise DynamicObject. */
  property: string | null;
  name: string | null;
  type: string;
  entity: string | null;
  /** For SQL, with the suffix of a split or language table. */
  table: string | null;
  column: string | null;
  /** `own` is a table for this field alone. `unknown` has a column that the metadata does not name. */
  storage: "main" | "split" | "language" | "own" | "none" | "unknown";
  /** A translated field whose column is in the main table as well. */
  alsoInMain?: boolean;
  inherited: boolean;
  /** The extension that added it. */
  addedBy?: string;
  required: boolean;
  /** A length, or precision and scale. */
  size?: string;
  lookup?: { id: string; formId: string | null };
  /** Enterprise keeps a list's values apart from the form, under this id. */
  enumType?: string;
  options?: { value: string; label: string | null }[];
  /** Further keys and columns: the ends of a range, the full value of a large text. */
  parts?: { key: string; column: string | null }[];
}

export interface Operation {
  key: string;
  name: string | null;
  type: string | null;
}

export interface Plugin {
  /** Without the assembly. For a Python plugin, the name that it was given. */
  className: string;
  place: "form" | "list" | "mobile" | "builder" | "operation";
  /** The operation's key, or its id where the ancestor that names it is missing. */
  operation?: string;
  python: boolean;
  /** The digest of a Python plugin's text. */
  script?: string;
  enabled: boolean | null;
}

/** Enterprise's WebAPI may give a form without the names that a DynamicObject takes. */
export const lacksPropertyNames = ({ family, fields }: Form): boolean =>
  family === "enterprise" && fields.length > 0 && fields.every(({ property }) => property === null);

/** Such as "pm_purorderbill (采购订单)". */
export const formatFormTitle = ({ formId, id, name }: Pick<Form, "formId" | "id" | "name">): string =>
  [formId ?? id, name && `(${name})`].filter(Boolean).join(" ");

export const sameName = (a: string | null | undefined, b: string): boolean => a?.toLowerCase() === b.toLowerCase();

/** What `--json` and the evidence show: labels, and no path of this machine. */
export const formToJson = ({ sources, claimed: _, ...form }: Form) => ({
  ...form,
  sources: sources.map(({ label }) => label),
});

export const listSourceFiles = (forms: readonly Form[]): string[] => [
  ...new Set(forms.flatMap(({ sources }) => sources.flatMap(({ file }) => file ?? []))),
];
