import {
  type DeclaredMember,
  fillVariables,
  type LocatedDeclaration,
  type TypeUse,
  toSourceName,
} from "./declaration.ts";
import { findRuntimeType } from "./runtime-types.ts";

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
  const seenIdentities = new Set<string>();
  const ancestors = new Set<string>();
  const missing: string[] = [];
  const visited = new Set<string>();
  const pending: TypeUse[] = [{ id: type.id, arguments: [] }];

  for (let next = pending.shift(); next; next = pending.shift()) {
    const { id, arguments: typeArguments } = next;
    if (visited.has(id)) continue;
    visited.add(id);

    const isTypeItself = id === type.id;
    const inSdk = isTypeItself ? type : find(id);
    const declaration = inSdk ?? findRuntimeType(id);
    if (!declaration) {
      missing.push(toSourceName(id));
      continue;
    }

    const bindings = new Map(typeArguments.map((argument, index) => [declaration.variables[index] ?? "", argument]));
    const bind = (text: string) => fillVariables(text, bindings);
    const isOverridden = (member: DeclaredMember) => member.identities.some((text) => seenIdentities.has(bind(text)));
    const isInherited = (member: DeclaredMember) => !member.own && !isOverridden(member);

    for (const member of isTypeItself ? declaration.members : declaration.members.filter(isInherited)) {
      members.push(toSdkMember(member, { id, source: inSdk?.source }, bindings));
      for (const identity of member.identities) seenIdentities.add(bind(identity));
    }

    // A class's method wins over an interface's, so the base class is visited next and the interfaces last.
    const parents = declaration.parents.map((parent) => ({ id: parent.id, arguments: parent.arguments.map(bind) }));
    const isClass = inSdk !== undefined && inSdk.kind !== "interface" && inSdk.kind !== "annotation";
    const baseClass = isClass ? parents.shift() : undefined;
    if (baseClass) pending.unshift(baseClass);
    pending.push(...parents);

    for (const parent of declaration.parents) ancestors.add(toSourceName(parent.id));
    for (const contract of declaration.contracts) ancestors.add(toSourceName(contract));
  }

  const { kind, deprecated, doc, annotations, source } = type;
  const signature = fillVariables(type.signature);
  return {
    name: toSourceName(type.id),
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
