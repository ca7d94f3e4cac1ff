import {
  type Declaration,
  type DeclarationReader,
  type DeclaredMember,
  simpleName,
  type TypeListing,
  words,
} from "../declaration.ts";
import { attribute, constraints, deprecation, EXTENSION, readTypeVariables } from "./attributes.ts";
import { metadataStreams } from "./image.ts";
import { readMembers } from "./members.ts";
import { Metadata, type MetadataToken } from "./metadata.ts";
import { type GenericScope, outerType, resolveTypeToken, typeId, use } from "./signature.ts";

/** By the low three bits of a type's flags. */
const ACCESS = ["", "public", "public", "", "protected", "", "", "protected"];
const [INTERFACE, ABSTRACT, SEALED] = [0x20, 0x80, 0x100];
const KIND_BY_BASE: Record<string, Declaration["kind"]> = {
  "System.Enum": "enum",
  "System.ValueType": "struct",
  "System.MulticastDelegate": "delegate",
};

interface Entry {
  id: string;
  token: MetadataToken;
  outer: number | undefined;
}

export function dotnetLibrary(image: Buffer): DeclarationReader {
  const { metadata, types } = open(image);
  return (wanted) =>
    metadata ? types.filter(({ id }) => wanted(id)).map((type) => describe(type, types, metadata)) : [];
}

export function listAssembly(image: Buffer): TypeListing {
  const { metadata, types } = open(image);
  if (!metadata) return { types: [], extensions: [] };
  const extensions = types
    .filter(({ token }) => attribute(metadata, token, EXTENSION))
    .flatMap((type) =>
      describe(type, types, metadata).members.flatMap((member) =>
        member.extends ? { method: member.name, type: type.id } : [],
      ),
    );
  return { types: types.map(({ id }) => id), extensions };
}

/** Only the types that other assemblies can see: in C#, those inherit from no hidden class. */
function open(image: Buffer): { metadata?: Metadata; types: Entry[] } {
  const streams = metadataStreams(image);
  if (!streams) return { types: [] };
  const metadata = new Metadata(streams);
  const types = metadata
    .rows("TypeDef")
    .map((row) => ({ table: "TypeDef", row }))
    .filter((token) => isVisible(metadata, token))
    .map((token) => ({ id: typeId(metadata, token), token, outer: outerType(metadata, token)?.row }));
  return { metadata, types };
}

function isVisible(metadata: Metadata, token: MetadataToken): boolean {
  if (!ACCESS[metadata.number("TypeDef", token.row, "flags") & 7]) return false;
  const outer = outerType(metadata, token);
  return !outer || isVisible(metadata, outer);
}

function describe(type: Entry, all: Entry[], metadata: Metadata): Declaration {
  const { id, token } = type;
  const { scope, kind, base, heading } = outline(type, metadata);
  const interfaces = metadata
    .ownedBy("InterfaceImpl", token)
    .map((row) => metadata.token("InterfaceImpl", row, "contract"))
    .filter((contract) => contract.table !== "TypeDef" || isVisible(metadata, contract))
    .map((contract) => resolveTypeToken(contract, scope));
  const written = [...(kind === "class" && base && base.id !== "System.Object" ? [base] : []), ...interfaces];
  const nested = all
    .filter(({ outer }) => outer === token.row)
    .map((inner): DeclaredMember => {
      const name = simpleName(inner.id);
      return { name, kind: "type", signature: outline(inner, metadata).heading, identities: [name] };
    });
  return {
    id,
    kind,
    visible: true,
    signature: words(
      heading,
      written.length && `: ${written.map(({ text }) => text).join(", ")}`,
      constraints(token, scope),
    ),
    deprecated: deprecation(metadata, token),
    annotations: [],
    variables: scope.typeVariables,
    parents: kind === "interface" ? [...interfaces, use("System.Object", [])] : base ? [base] : [],
    contracts: interfaces.map((contract) => contract.id),
    members: [...readMembers(token, scope), ...nested],
  };
}

function outline({ id, token }: Entry, metadata: Metadata) {
  const scope: GenericScope = { metadata, typeVariables: readTypeVariables(metadata, token), methodVariables: [] };
  const flags = metadata.number("TypeDef", token.row, "flags");
  const parent = metadata.token("TypeDef", token.row, "base");
  const base = parent.row ? resolveTypeToken(parent, scope) : undefined;
  const kind = flags & INTERFACE ? "interface" : (KIND_BY_BASE[base?.id ?? ""] ?? "class");
  const modifier = flags & ABSTRACT ? (flags & SEALED ? "static" : "abstract") : flags & SEALED && "sealed";
  const heading = words(ACCESS[flags & 7], kind === "class" && modifier, kind, use(id, scope.typeVariables).text);
  return { scope, kind, base, heading };
}
