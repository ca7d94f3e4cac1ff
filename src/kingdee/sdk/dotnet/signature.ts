import type { Cursor } from "../bytes.ts";
import { angled, type TypeUse, variable } from "../declaration.ts";
import { decodeToken, type Metadata, type MetadataToken } from "./metadata.ts";

export interface NetType extends TypeUse {
  text: string;
  byReference?: boolean;
}

/** What a signature's numbered variables are called. */
export interface GenericScope {
  metadata: Metadata;
  typeVariables: string[];
  methodVariables: string[];
}

/** By element type (ECMA-335 II.23.1.16): the type in `System`, and C#'s word for it. */
const BUILT_IN: Record<number, [string, string]> = {
  1: ["Void", "void"],
  2: ["Boolean", "bool"],
  3: ["Char", "char"],
  4: ["SByte", "sbyte"],
  5: ["Byte", "byte"],
  6: ["Int16", "short"],
  7: ["UInt16", "ushort"],
  8: ["Int32", "int"],
  9: ["UInt32", "uint"],
  10: ["Int64", "long"],
  11: ["UInt64", "ulong"],
  12: ["Single", "float"],
  13: ["Double", "double"],
  14: ["String", "string"],
  22: ["TypedReference", "System.TypedReference"],
  24: ["IntPtr", "System.IntPtr"],
  25: ["UIntPtr", "System.UIntPtr"],
  28: ["Object", "object"],
};
const [POINTER, BY_REFERENCE, VALUE_TYPE, CLASS, TYPE_VARIABLE, ARRAY, GENERIC] = [15, 16, 17, 18, 19, 20, 21];
const [FUNCTION, VECTOR, METHOD_VARIABLE, REQUIRED_MODIFIER, OPTIONAL_MODIFIER] = [27, 29, 30, 31, 32];
const HAS_VARIABLES = 0x10;
const MAX_RANK = 32;

/** A method's or a property's signature (II.23.2). */
export function readSignature(input: Cursor, scope: GenericScope): { result: NetType; parameters: NetType[] } {
  if (input.u1() & HAS_VARIABLES) input.compressed();
  const count = input.compressed();
  return { result: readType(input, scope), parameters: input.list(count, () => readType(input, scope)) };
}

export function readType(input: Cursor, scope: GenericScope): NetType {
  const element = input.u1();
  const inner = () => readType(input, scope);
  const named = () => typeId(scope.metadata, decodeToken("TypeDefOrRef", input.compressed()));
  const other = (text: string, id = "System.Object"): NetType => ({ id, arguments: [], text });
  switch (element) {
    case VALUE_TYPE:
    case CLASS:
      return use(named(), []);
    case GENERIC: {
      input.skip(1);
      const id = named();
      const given = input.list(input.compressed(), () => inner().text);
      return use(id, given);
    }
    case TYPE_VARIABLE:
      return other(variable(scope.typeVariables[input.compressed()] ?? "?"));
    case METHOD_VARIABLE:
      return other(scope.methodVariables[input.compressed()] ?? "?");
    case BY_REFERENCE:
      return { ...inner(), byReference: true };
    case POINTER:
      return other(`${inner().text}*`, "*");
    case VECTOR:
      return other(arrayOf(inner().text, 1), "System.Array");
    case ARRAY: {
      const text = arrayOf(inner().text, Math.min(input.compressed(), MAX_RANK));
      for (const _ of ["sizes", "lower bounds"]) input.list(input.compressed(), () => input.compressed());
      return other(text, "System.Array");
    }
    case FUNCTION: {
      const { result, parameters } = readSignature(input, scope);
      return other(`delegate*${angled([...parameters, result].map(({ text }) => text))}`, "*");
    }
    case REQUIRED_MODIFIER:
    case OPTIONAL_MODIFIER:
      input.compressed();
      return inner();
    default: {
      const [name, text] = BUILT_IN[element] ?? [];
      if (!text) throw new Error(`unknown element type ${element}`);
      return other(text, `System.${name}`);
    }
  }
}

/** A base type, an interface, a bound or an event's type. */
export const resolveTypeToken = (token: MetadataToken, scope: GenericScope): NetType =>
  token.table === "TypeSpec"
    ? readType(scope.metadata.blob("TypeSpec", token.row, "signature"), scope)
    : use(typeId(scope.metadata, token), []);

export function typeId(metadata: Metadata, token: MetadataToken): string {
  const { table, row } = token;
  if (table !== "TypeDef" && table !== "TypeRef") throw new Error(`a type is named by ${table}`);
  const name = metadata.text(table, row, "name");
  const outer = outerType(metadata, token);
  if (outer) return `${typeId(metadata, outer)}+${name}`;
  const namespace = metadata.text(table, row, "namespace");
  return namespace ? `${namespace}.${name}` : name;
}

export function outerType(metadata: Metadata, token: MetadataToken): MetadataToken | undefined {
  if (token.table === "TypeRef") {
    const scope = metadata.token("TypeRef", token.row, "scope");
    return scope.table === "TypeRef" && scope.row ? scope : undefined;
  }
  const [nesting] = metadata.ownedBy("NestedClass", token);
  return nesting ? metadata.token("NestedClass", nesting, "outer") : undefined;
}

/** A nested type's arguments start with those of the types around it. */
export function use(id: string, given: string[]): NetType {
  const left = [...given];
  const spelt = id.replaceAll("+", ".").replace(/`(\d+)/g, (_, count) => angled(left.splice(0, Number(count))));
  const text =
    id === "System.Nullable`1" && given.length ? `${given[0]}?` : id === "System.Decimal" ? "decimal" : spelt;
  return { id, arguments: given, text };
}

/** C# writes the outermost array's brackets first. */
const arrayOf = (element: string, rank: number) =>
  element.replace(/(?:\[,*\])*$/, (inner) => `[${",".repeat(rank - 1)}]${inner}`);
