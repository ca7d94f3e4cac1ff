// Reads what other tables attach to a type or a member: attributes, constant values and generic parameters.
import type { ByteReader } from "../byte-reader.ts";
import { toSourceName } from "../declaration.ts";
import type { Metadata, MetadataToken } from "./metadata.ts";
import { type GenericScope, readTypeId, resolveTypeToken } from "./signature.ts";

export const EXTENSION_ATTRIBUTE = "System.Runtime.CompilerServices.ExtensionAttribute";

/** The arguments of the named attribute on a row, where it has that attribute. */
export function findAttribute(metadata: Metadata, owner: MetadataToken, name: string): ByteReader | undefined {
  const row = metadata
    .findOwnedRows("CustomAttribute", owner)
    .find((row) => readAttributeType(metadata, metadata.token("CustomAttribute", row, "creator")) === name);
  return row ? metadata.blob("CustomAttribute", row, "value") : undefined;
}

export function readDeprecation(metadata: Metadata, owner: MetadataToken): string | undefined {
  const input = findAttribute(metadata, owner, "System.ObsoleteAttribute");
  if (!input) return undefined;

  // The arguments start with a two-byte prolog. A string that starts with 0xff is null.
  input.skip(2);
  return input.peek() === 0xff ? "" : input.take(input.readCompressed()).toString();
}

/** A constant's or an optional parameter's value, as C# spells it. */
export function readConstantValue(metadata: Metadata, owner: MetadataToken): string | undefined {
  const [row] = metadata.findOwnedRows("Constant", owner);
  if (!row) return undefined;
  const { bytes } = metadata.blob("Constant", row, "value");
  return String(LITERALS[metadata.number("Constant", row, "type") & 0xff]?.(bytes) ?? null);
}

/** By element type. Any other constant is a null reference. */
const LITERALS: Record<number, (bytes: Buffer) => unknown> = {
  2: (bytes) => Boolean(bytes[0]),
  3: (bytes) => `'${JSON.stringify(bytes.toString("utf16le")).slice(1, -1)}'`,
  4: (bytes) => bytes.readInt8(),
  5: (bytes) => bytes.readUInt8(),
  6: (bytes) => bytes.readInt16LE(),
  7: (bytes) => bytes.readUInt16LE(),
  8: (bytes) => bytes.readInt32LE(),
  9: (bytes) => bytes.readUInt32LE(),
  10: (bytes) => bytes.readBigInt64LE(),
  11: (bytes) => bytes.readBigUInt64LE(),
  12: (bytes) => `${Number(bytes.readFloatLE().toPrecision(7))}f`,
  13: (bytes) => bytes.readDoubleLE(),
  14: (bytes) => JSON.stringify(bytes.toString("utf16le")),
};

export const readTypeVariables = (metadata: Metadata, owner: MetadataToken): string[] =>
  metadata.findOwnedRows("GenericParam", owner).map((row) => metadata.text("GenericParam", row, "name"));

// The flags of a generic parameter (ECMA-335 II.23.1.7).
const [REFERENCE_TYPE, VALUE_TYPE, CONSTRUCTIBLE] = [0x4, 0x8, 0x10];

/** The `where` clauses of a generic type or method. */
export function formatConstraints(owner: MetadataToken, scope: GenericScope): string {
  const { metadata } = scope;
  const clauses = metadata.findOwnedRows("GenericParam", owner).flatMap((row) => {
    const flags = metadata.number("GenericParam", row, "flags");
    const bounds = metadata
      .findOwnedRows("GenericParamConstraint", { table: "GenericParam", row })
      .map((bound) => resolveTypeToken(metadata.token("GenericParamConstraint", bound, "bound"), scope).text)
      .filter((bound) => bound !== "System.ValueType");
    if (flags & REFERENCE_TYPE) bounds.unshift("class");
    if (flags & VALUE_TYPE) bounds.unshift("struct");
    else if (flags & CONSTRUCTIBLE) bounds.push("new()");
    return bounds.length ? `where ${metadata.text("GenericParam", row, "name")} : ${bounds.join(", ")}` : [];
  });
  return clauses.join(" ");
}

function readAttributeType(metadata: Metadata, creator: MetadataToken): string | undefined {
  const type =
    creator.table === "Method"
      ? findMethodOwner(metadata, creator.row)
      : metadata.token("MemberRef", creator.row, "owner");
  return type.table === "TypeDef" || type.table === "TypeRef" ? toSourceName(readTypeId(metadata, type)) : undefined;
}

/** Types list their methods in order, so a binary search finds the last type that starts at or before this one. */
function findMethodOwner(metadata: Metadata, method: number): MetadataToken {
  let [low, high] = [1, metadata.count("TypeDef")];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (metadata.number("TypeDef", middle, "methods") <= method) low = middle;
    else high = middle - 1;
  }
  return { table: "TypeDef", row: low };
}
