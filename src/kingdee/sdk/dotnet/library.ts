// Reads the types of a .NET assembly, as C# would declare them.
import {
  type Declaration,
  type DeclarationReader,
  type DeclaredMember,
  joinWords,
  type TypeListing,
  toSimpleName,
} from "../declaration.ts";
import {
  EXTENSION_ATTRIBUTE,
  findAttribute,
  formatConstraints,
  readDeprecation,
  readTypeVariables,
} from "./attributes.ts";
import { readMetadataStreams } from "./image.ts";
import { readMembers } from "./members.ts";
import { Metadata, type MetadataToken } from "./metadata.ts";
import { createNetType, findOuterType, type GenericScope, readTypeId, resolveTypeToken } from "./signature.ts";

/** A type's access, by the low three bits of its flags. An empty one cannot be seen from another assembly. */
const ACCESS = ["", "public", "public", "", "protected", "", "", "protected"];
const [INTERFACE, ABSTRACT, SEALED] = [0x20, 0x80, 0x100];
const KIND_BY_BASE: Record<string, Declaration["kind"]> = {
  "System.Enum": "enum",
  "System.ValueType": "struct",
  "System.MulticastDelegate": "delegate",
};

interface TypeEntry {
  id: string;
  token: MetadataToken;
  /** For a nested type, the row of the type around it. */
  outer: number | undefined;
}

export function openAssembly(image: Buffer): DeclarationReader {
  const { metadata, types } = readVisibleTypes(image);
  return (wanted) =>
    metadata ? types.filter(({ id }) => wanted(id)).map((type) => describeType(type, types, metadata)) : [];
}

export function listAssembly(image: Buffer): TypeListing {
  const { metadata, types } = readVisibleTypes(image);
  if (!metadata) return { types: [], extensions: [] };
  const extensions = types
    .filter(({ token }) => findAttribute(metadata, token, EXTENSION_ATTRIBUTE))
    .flatMap((type) =>
      describeType(type, types, metadata).members.flatMap((member) =>
        member.extends ? { method: member.name, type: type.id } : [],
      ),
    );
  return { types: types.map(({ id }) => id), extensions };
}

/** The types that other assemblies can see. The rest are not needed, since in C# no public class inherits from one. */
function readVisibleTypes(image: Buffer): { metadata?: Metadata; types: TypeEntry[] } {
  const streams = readMetadataStreams(image);
  if (!streams) return { types: [] };
  const metadata = new Metadata(streams);
  const types = metadata
    .rows("TypeDef")
    .map((row) => ({ table: "TypeDef", row }))
    .filter((token) => isVisible(metadata, token))
    .map((token) => ({ id: readTypeId(metadata, token), token, outer: findOuterType(metadata, token)?.row }));
  return { metadata, types };
}

function isVisible(metadata: Metadata, token: MetadataToken): boolean {
  if (!ACCESS[metadata.number("TypeDef", token.row, "flags") & 7]) return false;
  const outer = findOuterType(metadata, token);
  return !outer || isVisible(metadata, outer);
}

function describeType(type: TypeEntry, all: TypeEntry[], metadata: Metadata): Declaration {
  const { id, token } = type;
  const { scope, kind, base, heading } = readTypeHeading(type, metadata);
  const interfaces = metadata
    .findOwnedRows("InterfaceImpl", token)
    .map((row) => metadata.token("InterfaceImpl", row, "contract"))
    .filter((contract) => contract.table !== "TypeDef" || isVisible(metadata, contract))
    .map((contract) => resolveTypeToken(contract, scope));

  const writtenParents = [...interfaces];
  if (kind === "class" && base && base.id !== "System.Object") writtenParents.unshift(base);

  // A class has its interfaces' members itself, so only an interface inherits from them.
  const baseTypes = base ? [base] : [];
  const parents = kind === "interface" ? [...interfaces, createNetType("System.Object", [])] : baseTypes;

  const nested = all
    .filter(({ outer }) => outer === token.row)
    .map((inner): DeclaredMember => {
      const name = toSimpleName(inner.id);
      return { name, kind: "type", signature: readTypeHeading(inner, metadata).heading, identities: [name] };
    });

  return {
    id,
    kind,
    visible: true,
    signature: joinWords(
      heading,
      writtenParents.length && `: ${writtenParents.map(({ text }) => text).join(", ")}`,
      formatConstraints(token, scope),
    ),
    deprecated: readDeprecation(metadata, token),
    annotations: [],
    variables: scope.typeVariables,
    parents,
    contracts: interfaces.map((contract) => contract.id),
    members: [...readMembers(token, scope), ...nested],
  };
}

function readTypeHeading({ id, token }: TypeEntry, metadata: Metadata) {
  const scope: GenericScope = { metadata, typeVariables: readTypeVariables(metadata, token), methodVariables: [] };
  const flags = metadata.number("TypeDef", token.row, "flags");
  const parent = metadata.token("TypeDef", token.row, "base");
  const base = parent.row ? resolveTypeToken(parent, scope) : undefined;
  const kind = flags & INTERFACE ? "interface" : (KIND_BY_BASE[base?.id ?? ""] ?? "class");

  const name = createNetType(id, scope.typeVariables).text;
  const heading = joinWords(ACCESS[flags & 7], kind === "class" && getClassModifier(flags), kind, name);
  return { scope, kind, base, heading };
}

function getClassModifier(flags: number): string | undefined {
  // The compiler stores a static class as both abstract and sealed.
  if (flags & ABSTRACT && flags & SEALED) return "static";
  if (flags & ABSTRACT) return "abstract";
  return flags & SEALED ? "sealed" : undefined;
}
