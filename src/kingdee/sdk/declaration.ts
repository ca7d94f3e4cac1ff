// The one shape in which the readers of jars, DLLs and KingScript's declarations all describe a type.

export type SdkLanguage = "java" | "csharp";

export const LANGUAGES = { cosmic: "java", enterprise: "csharp" } as const;

/** A type as one jar or assembly declares it. Its own type variables are marked with `markTypeVariable`. */
export interface Declaration {
  /** As the platform spells it: `a.Outer$Inner`, or ``A.Outer`1+Inner``. */
  id: string;
  kind: "class" | "interface" | "enum" | "annotation" | "struct" | "delegate";
  /** Whether a plugin can name it. A hidden type still hands down its public members. */
  visible: boolean;
  signature: string;
  /** Present on a deprecated type. It is the author's advice, which may be empty. */
  deprecated?: string;
  /** Its Javadoc, which only KingScript's declarations carry. */
  doc?: string;
  /** The full names of a Java type's annotations. */
  annotations: string[];
  variables: string[];
  /** The types that it inherits members from, the base class first. */
  parents: TypeUse[];
  /** Interfaces that add no members to it, as those of a C# class. */
  contracts: string[];
  /** The public and protected ones. */
  members: DeclaredMember[];
}

/** A declaration, and the jar or assembly that holds it. */
export interface LocatedDeclaration extends Declaration {
  source: string;
}

/** A type with its type arguments, such as `List` with `String`. */
export interface TypeUse {
  id: string;
  arguments: string[];
}

export interface DeclaredMember {
  name: string;
  kind: "constructor" | "method" | "property" | "indexer" | "event" | "field" | "constant" | "type";
  signature: string;
  deprecated?: string;
  doc?: string;
  /** Those of a .NET method or constructor. */
  parameters?: Parameter[];
  /** What it returns or holds, as its signature spells it. */
  type?: string;
  /** Keys such as "save(int)". A member overrides or hides an ancestor's member that has one of the same keys. */
  identities: string[];
  /** True for a member that subtypes do not inherit, such as a constructor. */
  own?: boolean;
  /** On a C# extension method, the id of the type that it extends. */
  extends?: string;
}

export interface Parameter {
  type: string;
  /** A `rest` parameter takes any number of arguments. */
  kind: "required" | "optional" | "out" | "rest";
}

/** What the index keeps of one file. */
export interface TypeListing {
  types: string[];
  extensions: { method: string; type: string }[];
  /** Given where the file is too slow to read again for one type. */
  declarations?: Declaration[];
}

/** Reads those of one file's types whose id is wanted. It throws where the file is damaged. */
export type DeclarationReader = (wanted: (id: string) => boolean) => Declaration[];

/** Marks a type's variable, so that a subtype can fill it in. */
export const markTypeVariable = (name: string) => `\0${name}\0`;

/** Replaces each marked type variable with its binding. One that has no binding keeps its name. */
export const fillVariables = (text: string, bindings?: ReadonlyMap<string, string>) =>
  text.replace(/\0([^\0]*)\0/g, (_, name: string) => bindings?.get(name) ?? name);

/** A type's name as source code spells it: `a.Outer$Inner` and ``a.Outer`1+Inner`` are both "a.Outer.Inner". */
export const toSourceName = (id: string) => id.replace(/`\d+/g, "").replace(/(?<=[^.$])[$+](?=[^$])/g, ".");

export const toSimpleName = (id: string) => toSourceName(id).replace(/^.*\./s, "");

export const getPackagePrefix = (id: string) => id.slice(0, id.lastIndexOf(".") + 1);

export const isKingdeeType = (id: string) => id.startsWith("kd.") || id.startsWith("Kingdee.");

/** The platform itself, as against its applications, Kingdee's tools and customers' code. */
export const isPlatformType = (id: string) => /^(?:kd\.bos|kd\.sdk|Kingdee\.BOS)\./.test(id);

/** Joins the words of a signature, leaving out those that do not apply. */
export const joinWords = (...parts: (string | false | 0 | undefined)[]) => parts.filter(Boolean).join(" ");

export const formatTypeArguments = (names: readonly string[]) => (names.length ? `<${names.join(", ")}>` : "");
