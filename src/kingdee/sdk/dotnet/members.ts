import { angled, type DeclaredMember, type Parameter, simpleName, words } from "../declaration.ts";
import { attribute, constraints, deprecation, EXTENSION, readConstantValue, readTypeVariables } from "./attributes.ts";
import type { MetadataToken } from "./metadata.ts";
import { type GenericScope, type NetType, readSignature, readType, resolveTypeToken, typeId } from "./signature.ts";

/** By the low three bits of a field's or a method's flags. Outside its assembly `protected internal` is `protected`. */
const ACCESS = ["", "", "", "", "protected", "protected", "public"];
const [STATIC, READ_ONLY, LITERAL] = [0x10, 0x20, 0x40];
const [FINAL, VIRTUAL, NEW_SLOT, ABSTRACT, SPECIAL_NAME] = [0x20, 0x40, 0x100, 0x400, 0x800];
const [IN, OUT, OPTIONAL] = [0x1, 0x2, 0x10];
const [SETTER, GETTER] = [0x1, 0x2];

/** A type's public and protected members, as C# would declare them. */
export function readMembers(type: MetadataToken, scope: GenericScope): DeclaredMember[] {
  const { metadata } = scope;
  const properties = metadata
    .ownedBy("PropertyMap", type)
    .flatMap((map) => metadata.list("PropertyMap", map, "properties"));
  const events = metadata.ownedBy("EventMap", type).flatMap((map) => metadata.list("EventMap", map, "events"));
  const accessors = new Set(
    [
      ...properties.flatMap((row) => accessorsOf({ table: "Property", row }, scope)),
      ...events.flatMap((row) => accessorsOf({ table: "Event", row }, scope)),
    ].map(({ method }) => method),
  );
  const methods = metadata.list("TypeDef", type.row, "methods").filter((row) => !accessors.has(row));
  const typeName = simpleName(typeId(metadata, type));
  return [
    ...metadata.list("TypeDef", type.row, "fields").map((row) => describeField(row, scope)),
    ...properties.map((row) => describeProperty(row, scope)),
    ...events.map((row) => describeEvent(row, scope)),
    ...methods.map((row) => describeMethod(row, typeName, scope)),
  ].filter((member) => member !== undefined);
}

const accessOf = (flags: number) => ACCESS[flags & 7];

function modifiers(flags: number): string {
  const overrides = flags & VIRTUAL && !(flags & NEW_SLOT);
  return words(
    accessOf(flags),
    flags & STATIC && "static",
    flags & ABSTRACT && "abstract",
    overrides && words(flags & FINAL && "sealed", "override"),
    flags & VIRTUAL && !overrides && !(flags & (ABSTRACT | FINAL)) && "virtual",
  );
}

function describeField(row: number, scope: GenericScope): DeclaredMember | undefined {
  const { metadata } = scope;
  const flags = metadata.number("Field", row, "flags");
  const name = metadata.text("Field", row, "name");
  // An enum keeps its number in a public field that source code cannot name.
  if (!accessOf(flags) || name === "value__") return undefined;
  const token = { table: "Field", row };
  const input = metadata.blob("Field", row, "signature");
  input.skip(1);
  const storage = flags & LITERAL ? "const" : words(flags & STATIC && "static", flags & READ_ONLY && "readonly");
  const type = readType(input, scope).text;
  const value = readConstantValue(metadata, token);
  return {
    name,
    kind: flags & LITERAL ? "constant" : "field",
    signature: words(accessOf(flags), storage, type, name, value && `= ${value}`),
    deprecated: deprecation(metadata, token),
    type,
    identities: [name],
  };
}

/** The visible ones, the most visible first. */
function accessorsOf(owner: MetadataToken, { metadata }: GenericScope) {
  return metadata
    .ownedBy("MethodSemantics", owner)
    .map((row) => {
      const method = metadata.number("MethodSemantics", row, "method");
      const role = metadata.number("MethodSemantics", row, "role");
      return { method, role, flags: metadata.number("Method", method, "flags") };
    })
    .filter(({ flags }) => accessOf(flags))
    .sort((a, b) => (b.flags & 7) - (a.flags & 7));
}

function describeProperty(row: number, scope: GenericScope): DeclaredMember | undefined {
  const { metadata } = scope;
  const token = { table: "Property", row };
  const accessors = accessorsOf(token, scope);
  const [main] = accessors;
  if (!main) return undefined;
  const name = metadata.text("Property", row, "name");
  const { result, parameters } = readSignature(metadata.blob("Property", row, "signature"), scope);
  const accessor = (role: number, word: string) => {
    const flags = accessors.find((candidate) => candidate.role === role)?.flags;
    return flags && words(accessOf(flags) !== accessOf(main.flags) && accessOf(flags), word);
  };
  const isIndexer = parameters.length > 0;
  const head = isIndexer ? `this[${parameterList(main.method, parameters, scope)}]` : name;
  const body = words("{", accessor(GETTER, "get;"), accessor(SETTER, "set;"), "}");
  return {
    name,
    kind: isIndexer ? "indexer" : "property",
    signature: words(modifiers(main.flags), resultText(result), head, body),
    deprecated: deprecation(metadata, token),
    type: result.text,
    identities: [isIndexer ? `[${identityOf(parameters)}]` : name],
  };
}

function describeEvent(row: number, scope: GenericScope): DeclaredMember | undefined {
  const { metadata } = scope;
  const token = { table: "Event", row };
  const [main] = accessorsOf(token, scope);
  if (!main) return undefined;
  const name = metadata.text("Event", row, "name");
  const handler = resolveTypeToken(metadata.token("Event", row, "type"), scope).text;
  const signature = words(modifiers(main.flags), "event", handler, name);
  return { name, kind: "event", signature, deprecated: deprecation(metadata, token), identities: [name] };
}

function describeMethod(row: number, typeName: string, outer: GenericScope): DeclaredMember | undefined {
  const { metadata } = outer;
  const flags = metadata.number("Method", row, "flags");
  const stored = metadata.text("Method", row, "name");
  if (!accessOf(flags) || stored === ".cctor") return undefined;
  const token = { table: "Method", row };
  const scope = { ...outer, methodVariables: readTypeVariables(metadata, token) };
  const { result, parameters } = readSignature(metadata.blob("Method", row, "signature"), scope);
  const isConstructor = stored === ".ctor" && Boolean(flags & SPECIAL_NAME);
  const name = isConstructor ? typeName : stored;
  const extended = attribute(metadata, token, EXTENSION) && parameters[0]?.id;
  const list = words(extended && "this", parameterList(row, parameters, scope));
  const call = `${name}${angled(scope.methodVariables)}(${list})`;
  return {
    name,
    kind: isConstructor ? "constructor" : "method",
    signature: words(modifiers(flags), !isConstructor && resultText(result), call, constraints(token, scope)),
    deprecated: deprecation(metadata, token),
    identities: [`${name}\`${scope.methodVariables.length}(${identityOf(parameters)})`],
    type: isConstructor ? undefined : result.text,
    parameters: describeParameters(row, parameters, scope),
    own: isConstructor,
    extends: extended,
  };
}

const resultText = ({ byReference, text }: NetType) => words(byReference && "ref", text);
const identityOf = (parameters: NetType[]) => parameters.map(resultText).join();

/** The rows of a method's parameters, by their position from 1. */
const parameterRows = (method: number, { metadata }: GenericScope) =>
  new Map(metadata.list("Method", method, "parameters").map((row) => [metadata.number("Param", row, "sequence"), row]));

function describeParameters(method: number, types: NetType[], scope: GenericScope): Parameter[] {
  const { metadata } = scope;
  const rows = parameterRows(method, scope);
  return types.map(({ text: type, byReference }, index) => {
    const row = rows.get(index + 1);
    const flags = row ? metadata.number("Param", row, "flags") : 0;
    if (row && attribute(metadata, { table: "Param", row }, "System.ParamArrayAttribute"))
      return { type, kind: "rest" };
    if (flags & OPTIONAL) return { type, kind: "optional" };
    return { type, kind: byReference && flags & OUT ? "out" : "required" };
  });
}

function parameterList(method: number, types: NetType[], scope: GenericScope): string {
  const { metadata } = scope;
  const rows = parameterRows(method, scope);
  const written = types.map((type, index) => {
    const row = rows.get(index + 1);
    if (!row) return resultText(type);
    const token = { table: "Param", row };
    const flags = metadata.number("Param", row, "flags");
    return words(
      attribute(metadata, token, "System.ParamArrayAttribute") && "params",
      type.byReference && ((flags & (IN | OUT)) === OUT ? "out" : "ref"),
      type.text,
      metadata.text("Param", row, "name"),
      flags & OPTIONAL && `= ${defaultValue(readConstantValue(metadata, token), type)}`,
    );
  });
  return written.join(", ");
}

/** An enum's default is stored as its number. */
const defaultValue = (value = "default", { id, text }: NetType) =>
  /^-?\d/.test(value) && !id.startsWith("System.") ? `(${text})${value}` : value;
