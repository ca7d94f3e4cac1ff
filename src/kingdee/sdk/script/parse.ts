// Reads the TypeScript declarations that Kingdee generates for KingScript. They describe Java classes:
//
//   namespace kd.bos.form {
//     interface X_S { …static members… }
//     interface X_C extends X_ST { new(): X; }
//     interface X$ { …instance members… }
//     type X_T = Parent & X_S & X$;
//   }
//
// An enum is a `class` or an `enum`. The main file has 8 MB, which a syntax tree would take several seconds to walk,
// and the generator writes only these few statements, so they are scanned.
import type { Declaration, DeclaredMember } from "../declaration.ts";

/** A comment, a closing brace, or a statement up to its `;` or its opening brace. */
const TOKEN = /\/\*[\s\S]*?(?:\*\/|$)|\/\/.*|\}|[^\s;{}/][^;{}/]*[;{]?/g;
/** The start of a block: `declare namespace kd.bos {` gives "namespace" and "kd.bos". */
const BLOCK = /^(?:(?:declare|export|abstract)\s+)*(namespace|interface|class|enum)\s+([\w$.]+)/;
/** A type alias: `type X_T = A & X$;` gives "X", "_T" and "A & X$". */
const ALIAS = /^type\s+([\w$]+?)(_S?T)?\s*=\s*([^;]*)/;
/** A field or a method: `get(key: string): any;` gives "get", "key: string" and "any". */
const MEMBER = /^(static\s+)?(readonly\s+)?([\w$]+)\s*(\?)?\s*(?:\(([\s\S]*)\)\s*)?:\s*([^;]*)/;
/** The ending that says which of a class's members an interface holds. */
const PART_SUFFIX = /(?:_S|_C|\$)$/;
const BUILT_IN = /^(?:string|number|boolean|void|any|long|bigint|object|Date)(?:\[\])*$/;

/** What the scanner knows inside one pair of braces. */
interface Scope {
  /** The Java package. */
  packageName: string;
  type?: Declaration;
  holdsStatics?: boolean;
}

export function parseDeclarations(text: string): Declaration[] {
  const types = new Map<string, Declaration>();
  const getOrAddType = (id: string): Declaration => {
    const type = types.get(id) ?? createEmptyType(id);
    types.set(id, type);
    return type;
  };
  const scopes: Scope[] = [];
  let doc: string | undefined;

  function openScope(statement: string, { packageName }: Scope): Scope {
    const [, keyword, name = ""] = BLOCK.exec(statement) ?? [];
    if (keyword === "namespace") {
      // The namespace `$` holds all the others, and is no Java package.
      if (name === "$") return { packageName };
      return { packageName: toJavaName(packageName ? `${packageName}.${name}` : name) };
    }
    if (!keyword || !packageName) return { packageName };
    const type = getOrAddType(`${packageName}.${name.replace(PART_SUFFIX, "")}`);
    if (doc) Object.assign(type, describeDoc(doc));
    if (keyword !== "interface") {
      type.kind = "enum";
      type.parents = [{ id: "java.lang.Enum", arguments: [] }];
    } else if (name.endsWith("_C")) {
      type.kind = "class";
    }
    return { packageName, type, holdsStatics: name.endsWith("_S") };
  }

  function readAlias(statement: string, packageName: string) {
    const [, name, ending, parts = ""] = ALIAS.exec(statement) ?? [];
    if (!name || ending === "_ST") return;

    const partIds = parts.split("&").map((part) => qualify(part.trim(), packageName));
    const parentIds = [...partIds.filter((id) => !PART_SUFFIX.test(id)), "java.lang.Object"];
    getOrAddType(`${packageName}.${name}`).parents = parentIds.map((id) => ({ id, arguments: [] }));
  }

  for (const [token] of text.matchAll(TOKEN)) {
    const scope = scopes.at(-1) ?? { packageName: "" };
    if (token.startsWith("/")) {
      if (token.startsWith("/**")) doc = token;
      continue;
    }
    if (token === "}") scopes.pop();
    else if (token.endsWith("{")) scopes.push(openScope(token, scope));
    else if (scope.type) scope.type.members.push(...readMembers(token, scope.type, scope, doc));
    else if (scope.packageName) readAlias(token, scope.packageName);
    doc = undefined;
  }
  if (scopes.length > 0) throw new RangeError("the data ends too early");

  for (const type of types.values()) {
    for (const parent of type.parents) parent.id = resolveInEnclosingPackages(parent.id, types);
    for (const member of type.members) member.type &&= resolveInEnclosingPackages(member.type, types);
    type.signature = writeHeading(type);
  }
  return [...types.values()];
}

/** A plain name may belong to an enclosing namespace: `IFormView` in kd.bos.form.plugin is kd.bos.form.IFormView. */
function resolveInEnclosingPackages(id: string, types: ReadonlyMap<string, unknown>): string {
  if (types.has(id)) return id;

  const segments = id.split(".");
  const name = segments.pop();
  while (segments.length > 0) {
    const candidate = `${segments.join(".")}.${name}`;
    if (types.has(candidate)) return candidate;
    segments.pop();
  }
  return id;
}

const createEmptyType = (id: string): Declaration => ({
  id,
  kind: "interface",
  visible: true,
  signature: "",
  annotations: [],
  variables: [],
  parents: [],
  contracts: [],
  members: [],
});

/** The declarations do not tell a base class from an interface, so all parents follow one colon. */
function writeHeading({ id, parents }: Declaration): string {
  const names = parents.map((parent) => parent.id).filter((name) => name !== "java.lang.Object");
  return names.length > 0 ? `${id} : ${names.join(", ")}` : id;
}

/** A package that is named like a reserved word, such as `function`, has an underscore after it. */
const toJavaName = (name: string) => name.replace(/_(?=\.|$)/g, "");

/** Gives a type its Java name: `$.kd.bos.function_.X` is "kd.bos.function.X", and a plain `X` is in the package. */
function qualify(type: string, packageName: string): string {
  if (BUILT_IN.test(type)) return type;
  return type.includes(".") ? type.replace(/^\$\.|_(?=\.)/g, "") : `${packageName}.${type}`;
}

function readMembers(statement: string, type: Declaration, scope: Scope, doc: string | undefined): DeclaredMember[] {
  const [, isStatic, isReadonly, name, , list, result = ""] = MEMBER.exec(statement) ?? [];
  if (!name) {
    const constants = type.kind === "enum" ? (statement.match(/[A-Za-z_]\w*/g) ?? []) : [];
    return constants.map((name) => ({ name, kind: "constant", signature: name, type: type.id, identities: [name] }));
  }

  const formatType = (text: string) => text.replaceAll("$.", "").replace(/\s*([:,])\s*/g, "$1 ");
  const modifiers = `${isStatic || scope.holdsStatics ? "static " : ""}${isReadonly ? "readonly " : ""}`;
  const call = list === undefined ? "" : `(${formatType(list)})`;
  let kind: DeclaredMember["kind"] = list === undefined ? "field" : "method";
  if (name === "new") kind = "constructor";

  const member: DeclaredMember = {
    name,
    kind,
    signature: `${modifiers}${name}${call}: ${formatType(result)}`,
    type: result === "this" ? type.id : qualify(result, scope.packageName),
    identities: [name + call.replace(/\w+: /g, "")],
    own: kind === "constructor" || undefined,
  };
  return [doc ? { ...member, ...describeDoc(doc) } : member];
}

/** A Javadoc comment without its stars and its HTML. */
function describeDoc(comment: string): Pick<DeclaredMember, "doc" | "deprecated"> {
  const doc = comment
    .slice("/**".length, -"*/".length)
    .replace(/<\/?(?:p|br|b|i|li|[uo]l|pre|code|strong|h\d)\s*\/?>/gi, "")
    .replace(/\{@(?:link|code)\s+([^{}]*)\}/g, "$1")
    .split(/[\r\n]+/)
    .map((line) => line.trim().replace(/^\*+\s*/, ""))
    .filter(Boolean)
    .join("\n");
  return { doc: doc || undefined, deprecated: /^@deprecated *(.*)/m.exec(doc)?.[1] };
}
