import { type Declaration, type DeclaredMember, fillVariables, toSourceName } from "./declaration.ts";
import { findRuntimeType } from "./runtime-types.ts";

/** A declaration, and the jar or assembly that holds it. */
export interface LocatedDeclaration extends Declaration {
  source: string;
}

export interface SdkMember
  extends Pick<DeclaredMember, "name" | "kind" | "signature" | "deprecated" | "type" | "doc" | "parameters"> {
  declaredIn: string;
  /** The jar or assembly. Absent for a member of `Object` and the like, which kcode knows by itself. */
  source?: string;
}

export interface SdkType
  extends Pick<LocatedDeclaration, "kind" | "signature" | "deprecated" | "doc" | "annotations" | "source"> {
  /** Fully qualified, as source code spells it. */
  name: string;
  /** The public and protected ones, its own first. An overridden member is listed once. */
  members: SdkMember[];
  /** Every base class and interface that is known of, the missing ones too. */
  ancestors: string[];
  /** Ancestors that could not be read. Where there is one, the type may have more members than those listed. */
  missingAncestors: string[];
}

export const toSdkMember = (
  { name, kind, signature, deprecated, type, doc, parameters }: DeclaredMember,
  { id, source }: { id: string; source?: string },
  bindings?: ReadonlyMap<string, string>,
): SdkMember => ({
  name,
  kind,
  signature: fillVariables(signature, bindings),
  deprecated,
  doc,
  parameters,
  type: type && fillVariables(type, bindings),
  declaredIn: toSourceName(id),
  source,
});

/** Adds what a type inherits, with its ancestors' type variables filled in. */
export function addInheritedMembers(
  type: LocatedDeclaration,
  find: (id: string) => LocatedDeclaration | undefined,
): SdkType {
  const members: SdkMember[] = [];
  const taken = new Set<string>();
  const ancestors = new Set<string>();
  const missing: string[] = [];
  const visited = new Set<string>();
  // A base class goes to the front and an interface to the back, since a class's method wins over an interface's.
  const pending = [{ id: type.id, arguments: [] as string[] }];

  for (let next = pending.shift(); next; next = pending.shift()) {
    const { id, arguments: given } = next;
    if (visited.has(id)) continue;
    visited.add(id);
    const found = id === type.id ? type : find(id);
    const declaration = found ?? findRuntimeType(id);
    if (!declaration) {
      missing.push(toSourceName(id));
      continue;
    }
    const bindings = new Map(given.map((argument, index) => [declaration.variables[index] ?? "", argument]));
    const identities = (member: DeclaredMember) => member.identities.map((text) => fillVariables(text, bindings));
    const fresh = declaration.members.filter(
      (member) => found === type || !(member.own || identities(member).some((identity) => taken.has(identity))),
    );
    for (const member of fresh) {
      members.push(toSdkMember(member, { id, source: found?.source }, bindings));
      for (const identity of identities(member)) taken.add(identity);
    }
    const parents = declaration.parents.map((parent) => ({
      id: parent.id,
      arguments: parent.arguments.map((text) => fillVariables(text, bindings)),
    }));
    const isClass = found !== undefined && found.kind !== "interface" && found.kind !== "annotation";
    if (isClass) pending.unshift(...parents.splice(0, 1));
    pending.push(...parents);
    for (const parent of declaration.parents) ancestors.add(toSourceName(parent.id));
    for (const contract of declaration.contracts) ancestors.add(toSourceName(contract));
  }

  const { kind, deprecated, doc, annotations, source } = type;
  const [name, signature] = [toSourceName(type.id), fillVariables(type.signature)];
  return {
    name,
    kind,
    signature,
    deprecated,
    doc,
    annotations,
    source,
    members,
    ancestors: [...ancestors],
    missingAncestors: missing,
  };
}
