import { type DeclaredMember, formatTypeArguments, joinWords, type Parameter, toSimpleName } from "../declaration.ts";
import {
  EXTENSION_ATTRIBUTE,
  findAttribute,
  formatConstraints,
  readConstantValue,
  readDeprecation,
  readTypeVariables,
} from "./attributes.ts";
import type { MetadataToken } from "./metadata.ts";
import { type GenericScope, type NetType, readSignature, readType, readTypeId, resolveTypeToken } from "./signature.ts";

/** A member's access, by the low three bits of its flags. Outside its assembly, `protected internal` is `protected`. */
const ACCESS = ["", "", "", "", "protected", "protected", "public"];

// The flags of a field, a method, a parameter and an accessor, in that order (ECMA-335 II.23.1).
const [STATIC, READ_ONLY, LITERAL] = [0x10, 0x20, 0x40];
const [FINAL, VIRTUAL, NEW_SLOT, ABSTRACT, SPECIAL_NAME] = [0x20, 0x40, 0x100, 0x400, 0x800];
const [IN, OUT, OPTIONAL] = [0x1, 0x2, 0x10];
const [SETTER, GETTER] = [0x1, 0x2];

/** A type's public and protected members, as C# would declare them. */
export function readMembers(type: MetadataToken, scope: GenericScope): DeclaredMember[] {
  const { metadata } = scope;
  const properties = metadata
    .findOwnedRows("PropertyMap", type)
    .flatMap((map) => metadata.list("PropertyMap", map, "properties"));
  const events = metadata.findOwnedRows("EventMap", type).flatMap((map) => metadata.list("EventMap", map, "events"));

  // Getters, setters and event handlers are stored as methods, but are shown with their property or event.
  const accessors = new Set(
    [
      ...properties.flatMap((row) => listAccessors({ table: "Property", row }, scope)),
      ...events.flatMap((row) => listAccessors({ table: "Event", row }, scope)),
    ].map(({ method }) => method),
  );
  const methods = metadata.list("TypeDef", type.row, "methods").filter((row) => !accessors.has(row));

  const typeName = toSimpleName(readTypeId(metadata, type));
  return [
    ...metadata.list("TypeDef", type.row, "fields").map((row) => describeField(row, scope)),
    ...properties.map((row) => describeProperty(row, scope)),
    ...events.map((row) => describeEvent(row, scope)),
    ...methods.map((row) => describeMethod(row, typeName, scope)),
  ].filter((member) => member !== undefined);
}

const getAccess = (flags: number) => ACCESS[flags & 7];

function formatModifiers(flags: number): string {
  // A virtual method takes over its ancestor's slot unless it asks for a new one.
  const isOverride = flags & VIRTUAL && !(flags & NEW_SLOT);
  const isPlainVirtual = flags & VIRTUAL && !isOverride && !(flags & (ABSTRACT | FINAL));
  return joinWords(
    getAccess(flags),
    flags & STATIC && "static",
    flags & ABSTRACT && "abstract",
    isOverride && joinWords(flags & FINAL && "sealed", "override"),
    isPlainVirtual && "virtual",
  );
}

function describeField(row: number, scope: GenericScope): DeclaredMember | undefined {
  const { metadata } = scope;
  const flags = metadata.number("Field", row, "flags");
  const name = metadata.text("Field", row, "name");
  // An enum keeps its number in a public field that source code cannot name.
  if (!getAccess(flags) || name === "value__") return undefined;

  const token = { table: "Field", row };
  const input = metadata.blob("Field", row, "signature");
  // The first byte only says that this is a field's signature.
  input.skip(1);
  const storage = flags & LITERAL ? "const" : joinWords(flags & STATIC && "static", flags & READ_ONLY && "readonly");
  const type = readType(input, scope).text;
  const value = readConstantValue(metadata, token);
  return {
    name,
    kind: flags & LITERAL ? "constant" : "field",
    signature: joinWords(getAccess(flags), storage, type, name, value && `= ${value}`),
    deprecated: readDeprecation(metadata, token),
    type,
    identities: [name],
  };
}

/** The accessors of a property or an event that other assemblies can see, public ones before protected ones. */
function listAccessors(owner: MetadataToken, { metadata }: GenericScope) {
  return metadata
    .findOwnedRows("MethodSemantics", owner)
    .map((row) => {
      const method = metadata.number("MethodSemantics", row, "method");
      const role = metadata.number("MethodSemantics", row, "role");
      return { method, role, flags: metadata.number("Method", method, "flags") };
    })
    .filter(({ flags }) => getAccess(flags))
    .sort((a, b) => (b.flags & 7) - (a.flags & 7));
}

function describeProperty(row: number, scope: GenericScope): DeclaredMember | undefined {
  const { metadata } = scope;
  const token = { table: "Property", row };
  const accessors = listAccessors(token, scope);
  const [main] = accessors;
  if (!main) return undefined;
  const name = metadata.text("Property", row, "name");
  const { result, parameters } = readSignature(metadata.blob("Property", row, "signature"), scope);

  /** An accessor has a modifier of its own only where it is less visible than the property: `protected set;`. */
  function formatAccessor(role: number, keyword: string): string | undefined {
    const flags = accessors.find((candidate) => candidate.role === role)?.flags;
    if (!flags) return undefined;
    return getAccess(flags) === getAccess(main?.flags ?? 0) ? keyword : `${getAccess(flags)} ${keyword}`;
  }

  const isIndexer = parameters.length > 0;
  const head = isIndexer ? `this[${formatParameters(main.method, parameters, scope)}]` : name;
  const body = joinWords("{", formatAccessor(GETTER, "get;"), formatAccessor(SETTER, "set;"), "}");
  return {
    name,
    kind: isIndexer ? "indexer" : "property",
    signature: joinWords(formatModifiers(main.flags), formatType(result), head, body),
    deprecated: readDeprecation(metadata, token),
    type: result.text,
    identities: [isIndexer ? `[${joinParameterTypes(parameters)}]` : name],
  };
}

function describeEvent(row: number, scope: GenericScope): DeclaredMember | undefined {
  const { metadata } = scope;
  const token = { table: "Event", row };
  const [main] = listAccessors(token, scope);
  if (!main) return undefined;
  const name = metadata.text("Event", row, "name");
  const handler = resolveTypeToken(metadata.token("Event", row, "type"), scope).text;
  const signature = joinWords(formatModifiers(main.flags), "event", handler, name);
  return { name, kind: "event", signature, deprecated: readDeprecation(metadata, token), identities: [name] };
}

function describeMethod(row: number, typeName: string, outer: GenericScope): DeclaredMember | undefined {
  const { metadata } = outer;
  const flags = metadata.number("Method", row, "flags");
  const storedName = metadata.text("Method", row, "name");
  if (!getAccess(flags) || storedName === ".cctor") return undefined;

  const token = { table: "Method", row };
  const scope = { ...outer, methodVariables: readTypeVariables(metadata, token) };
  const { result, parameters } = readSignature(metadata.blob("Method", row, "signature"), scope);
  const isConstructor = storedName === ".ctor" && Boolean(flags & SPECIAL_NAME);
  const name = isConstructor ? typeName : storedName;

  const extended = findAttribute(metadata, token, EXTENSION_ATTRIBUTE) && parameters[0]?.id;
  const list = joinWords(extended && "this", formatParameters(row, parameters, scope));
  const call = `${name}${formatTypeArguments(scope.methodVariables)}(${list})`;
  return {
    name,
    kind: isConstructor ? "constructor" : "method",
    signature: joinWords(
      formatModifiers(flags),
      !isConstructor && formatType(result),
      call,
      formatConstraints(token, scope),
    ),
    deprecated: readDeprecation(metadata, token),
    identities: [`${name}\`${scope.methodVariables.length}(${joinParameterTypes(parameters)})`],
    type: isConstructor ? undefined : result.text,
    parameters: describeParameters(row, parameters, scope),
    own: isConstructor,
    extends: extended,
  };
}

const formatType = ({ byReference, text }: NetType) => joinWords(byReference && "ref", text);
const joinParameterTypes = (parameters: NetType[]) => parameters.map(formatType).join();

/** The rows of a method's parameters, by their position from 1. */
const findParameterRows = (method: number, { metadata }: GenericScope) =>
  new Map(metadata.list("Method", method, "parameters").map((row) => [metadata.number("Param", row, "sequence"), row]));

function describeParameters(method: number, types: NetType[], scope: GenericScope): Parameter[] {
  const { metadata } = scope;
  const rows = findParameterRows(method, scope);
  return types.map(({ text: type, byReference }, index) => {
    const row = rows.get(index + 1);
    const flags = row ? metadata.number("Param", row, "flags") : 0;
    if (row && findAttribute(metadata, { table: "Param", row }, "System.ParamArrayAttribute"))
      return { type, kind: "rest" };
    if (flags & OPTIONAL) return { type, kind: "optional" };
    return { type, kind: byReference && flags & OUT ? "out" : "required" };
  });
}

function formatParameters(method: number, types: NetType[], scope: GenericScope): string {
  const { metadata } = scope;
  const rows = findParameterRows(method, scope);
  const written = types.map((type, index) => {
    const row = rows.get(index + 1);
    if (!row) return formatType(type);
    const token = { table: "Param", row };
    const flags = metadata.number("Param", row, "flags");
    return joinWords(
      findAttribute(metadata, token, "System.ParamArrayAttribute") && "params",
      type.byReference && ((flags & (IN | OUT)) === OUT ? "out" : "ref"),
      type.text,
      metadata.text("Param", row, "name"),
      flags & OPTIONAL && `= ${formatDefaultValue(readConstantValue(metadata, token), type)}`,
    );
  });
  return written.join(", ");
}

/** An enum's default is stored as its number, so it is shown with a cast: `(Demo.Mode)2`. */
const formatDefaultValue = (value = "default", { id, text }: NetType) =>
  /^-?\d/.test(value) && !id.startsWith("System.") ? `(${text})${value}` : value;
