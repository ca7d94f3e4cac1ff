// Decodes the compact signatures in an assembly's blob heap into types as C# spells them.
import type { ByteReader } from "../byte-reader.ts";
import { formatTypeArguments, markTypeVariable, type TypeUse } from "../declaration.ts";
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

// The element types that are made from other types.
const [POINTER, BY_REFERENCE, VALUE_TYPE, CLASS, TYPE_VARIABLE, ARRAY, GENERIC] = [15, 16, 17, 18, 19, 20, 21];
const [FUNCTION, VECTOR, METHOD_VARIABLE, REQUIRED_MODIFIER, OPTIONAL_MODIFIER] = [27, 29, 30, 31, 32];
const HAS_VARIABLES = 0x10;
const MAX_RANK = 32;

/** A method's or a property's signature (II.23.2). */
export function readSignature(input: ByteReader, scope: GenericScope): { result: NetType; parameters: NetType[] } {
  if (input.u1() & HAS_VARIABLES) input.readCompressed();
  const count = input.readCompressed();
  return { result: readType(input, scope), parameters: input.readList(count, () => readType(input, scope)) };
}

export function readType(input: ByteReader, scope: GenericScope): NetType {
  const element = input.u1();
  const inner = () => readType(input, scope);
  const readNamedType = () => readTypeId(scope.metadata, decodeToken("TypeDefOrRef", input.readCompressed()));
  const createPlainType = (text: string, id = "System.Object"): NetType => ({ id, arguments: [], text });

  switch (element) {
    case VALUE_TYPE:
    case CLASS:
      return createNetType(readNamedType(), []);
    case GENERIC: {
      input.skip(1);
      const id = readNamedType();
      const typeArguments = input.readList(input.readCompressed(), () => inner().text);
      return createNetType(id, typeArguments);
    }
    case TYPE_VARIABLE:
      return createPlainType(markTypeVariable(scope.typeVariables[input.readCompressed()] ?? "?"));
    case METHOD_VARIABLE:
      return createPlainType(scope.methodVariables[input.readCompressed()] ?? "?");
    case BY_REFERENCE:
      return { ...inner(), byReference: true };
    case POINTER:
      return createPlainType(`${inner().text}*`, "*");
    case VECTOR:
      return createPlainType(formatArray(inner().text, 1), "System.Array");
    case ARRAY: {
      const text = formatArray(inner().text, Math.min(input.readCompressed(), MAX_RANK));
      const skipNumbers = () => input.readList(input.readCompressed(), () => input.readCompressed());
      skipNumbers(); // The size of each dimension.
      skipNumbers(); // The lower bound of each dimension.
      return createPlainType(text, "System.Array");
    }
    case FUNCTION: {
      const { result, parameters } = readSignature(input, scope);
      return createPlainType(`delegate*${formatTypeArguments([...parameters, result].map(({ text }) => text))}`, "*");
    }
    case REQUIRED_MODIFIER:
    case OPTIONAL_MODIFIER:
      input.readCompressed();
      return inner();
    default: {
      const [name, text] = BUILT_IN[element] ?? [];
      if (!text) throw new Error(`unknown element type ${element}`);
      return createPlainType(text, `System.${name}`);
    }
  }
}

/** A base type, an interface, a bound or an event's type. */
export const resolveTypeToken = (token: MetadataToken, scope: GenericScope): NetType =>
  token.table === "TypeSpec"
    ? readType(scope.metadata.blob("TypeSpec", token.row, "signature"), scope)
    : createNetType(readTypeId(scope.metadata, token), []);

export function readTypeId(metadata: Metadata, token: MetadataToken): string {
  const { table, row } = token;
  if (table !== "TypeDef" && table !== "TypeRef") throw new Error(`a type is named by ${table}`);
  const name = metadata.text(table, row, "name");
  const outer = findOuterType(metadata, token);
  if (outer) return `${readTypeId(metadata, outer)}+${name}`;
  const namespace = metadata.text(table, row, "namespace");
  return namespace ? `${namespace}.${name}` : name;
}

export function findOuterType(metadata: Metadata, token: MetadataToken): MetadataToken | undefined {
  if (token.table === "TypeRef") {
    const scope = metadata.token("TypeRef", token.row, "scope");
    return scope.table === "TypeRef" && scope.row ? scope : undefined;
  }
  const [nesting] = metadata.findOwnedRows("NestedClass", token);
  return nesting ? metadata.token("NestedClass", nesting, "outer") : undefined;
}

export const createNetType = (id: string, typeArguments: string[]): NetType => ({
  id,
  arguments: typeArguments,
  text: formatTypeName(id, typeArguments),
});

/** A nested type's arguments start with those of the types around it: ``A`1+B`1`` with int and T is `A<int>.B<T>`. */
function formatTypeName(id: string, typeArguments: string[]): string {
  if (id === "System.Decimal") return "decimal";
  if (id === "System.Nullable`1" && typeArguments.length > 0) return `${typeArguments[0]}?`;

  const unused = [...typeArguments];
  return id.replaceAll("+", ".").replace(/`(\d+)/g, (_, count) => formatTypeArguments(unused.splice(0, Number(count))));
}

/** C# writes the outermost array's brackets first, so an array of `int[,]` is `int[][,]`. */
const formatArray = (element: string, rank: number) =>
  element.replace(/(?:\[,*\])*$/, (inner) => `[${",".repeat(rank - 1)}]${inner}`);
