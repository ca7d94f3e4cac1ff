// A design is what one metadata document says, in the same terms for both platforms. The word is Cosmic's, as in
// t_meta_entitydesign. read/ makes designs, catalogue.ts stores them, and resolve.ts merges them into a form.
// Since they are stored, a change to these shapes needs a migration in catalogue.ts.
import { sha256 } from "../../core/hash.ts";
import type { Family } from "../product.ts";

/** A design is a delta: it adds to, edits and removes the elements of its ancestors. */
export interface Design {
  family: Family;
  /** Shared by the parts of one form. Enterprise ids ignore case, so they are kept in lower case. */
  id: string;
  /** `lookup` and `enum` are the rows that Enterprise's LookUpObjectID and EnumType point to. */
  part: "entity" | "layout" | "lookup" | "enum" | `language:${string}`;
  formId?: string;
  name?: string;
  subsystem?: string;
  /** Their ids as the document spells them, the root template first. */
  ancestors: string[];
  /** It has a parent, and the input does not say which. */
  parentUnknown?: boolean;
  /** For an extension, the id of the form that it extends. */
  extends?: string;
  /** A layout that shows another form's entity. */
  borrowsEntity?: boolean;
  /** The source does not tell split and language tables from the main one. */
  roughTables?: boolean;
  /** When the designer last saved it, in milliseconds. */
  saved?: number;
  /** Its row's fenabled. */
  enabled?: boolean;
  /** A model supplied its id or its parent, so it proves nothing. */
  claimed?: boolean;
  elements: Element[];
  source: DesignSource;
}

export interface DesignSource {
  /** For people: a path in the project or a package, or the kind of service. */
  label: string;
  /** The absolute path of the file on disk. */
  file?: string;
}

export interface Element {
  kind: "form" | "head" | "entity" | "field" | "option" | "operation" | "plugin";
  id: string;
  /** With no action, the element is added. */
  action?: "edit" | "remove";
  /** Null clears what an ancestor set. */
  values: { [name in ValueName]?: string | null };
  children?: Element[];
}

export type ValueName =
  | "tag"
  | "key"
  | "name"
  | "property"
  | "table"
  | "column"
  | "suffix"
  | "owner"
  | "oid"
  | "primaryKey"
  | "route"
  | "template"
  | "required"
  | "length"
  | "precision"
  | "scale"
  | "lookup"
  | "lookupForm"
  | "enum"
  | "alsoInMain"
  | "startKey"
  | "startColumn"
  | "endKey"
  | "endColumn"
  | "type"
  | "place"
  | "script"
  | "enabled";

export const normalizeId = (family: Family, id: string): string => (family === "enterprise" ? id.toLowerCase() : id);

export const isGuid = (id: string): boolean => /^[\da-f]{8}(?:-?[\da-f]{4}){3}-?[\da-f]{12}$/i.test(id);

export const CHINESE_PART = "language:zh_CN";

/** Cosmic translates a form's layout apart from its entity. */
export const LAYOUT_SUFFIX = " layout";

/** What a Python plugin is known by: its text, whatever the line ends and the space after each line. */
export const digestScript = (text: string): string =>
  sha256(
    text
      .split(/[\r\n]/)
      .flatMap((line) => line.trimEnd() || [])
      .join("\n")
      .trim(),
  );

export const isTrueFlag = (value: string | undefined): boolean => /^(?:true|1)$/i.test(value ?? "");
