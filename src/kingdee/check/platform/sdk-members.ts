import type { SdkType } from "../../sdk/lookup.ts";
import { findMethods, getEnclosingClass } from "../model/classes.ts";
import { remembered } from "../model/file.ts";
import { findImports, importedAs } from "../model/imports.ts";
import type { Node } from "../model/node.ts";
import { variablesNamed } from "../model/variables.ts";
import { findNodes, lookUp } from "../model/words.ts";
import type { SdkLookup } from "./library.ts";
import { findSdkSupertypes, inferType, isScript, type Typed } from "./sdk-types.ts";

/** A place where the code uses a member that must come from one of the SDK's types. */
export interface MemberUse extends Typed {
  /** The member's name. */
  at: Node;
  /** The call or the member access. */
  node: Node;
}

export const listMemberUses = remembered((file, library: SdkLookup): MemberUse[] => {
  const uses = new Map<Node, MemberUse>();
  // Outside Java a call holds a member access with the same name, and the call takes its place.
  for (const node of [...findNodes(file, "member"), ...findNodes(file, "call")]) {
    const { name, receiver } = node.as("call") ?? node.as("member") ?? {};
    const at = name?.grammarKind === "generic_name" ? name.parts[0] : name;
    if (at?.kind !== "name" || /^(?:class|this|length|__\w+)$/.test(at.text)) continue;
    const typed = findHolder(at, receiver, library);
    if (typed.types.length > 0) uses.set(at, { ...typed, at, node });
  }
  return [...uses.values()];
});

function findHolder(name: Node, receiver: Node | undefined, library: SdkLookup): Typed {
  const { file, text } = name;
  if (receiver?.kind === "super") return { types: findInherited(name, "", library) };
  if (receiver?.kind === "this") return { types: findInherited(name, text, library) };
  if (receiver) return inferType(receiver, library);
  const isImported = importedAs(file, text) || findImports(file).some(({ isStatic, alias }) => isStatic && !alias);
  // A nested class can also call the methods of the one around it.
  const isElsewhere = isScript(file) || isImported || text === "nameof" || getEnclosingClass(name).closest("class");
  return { types: isElsewhere ? [] : findInherited(name, text, library) };
}

/** Where a name must come from if the file does not declare it. An anonymous class has a base of its own. */
function findInherited(use: Node, name: string, library: SdkLookup): SdkType[] {
  const { file } = use;
  const supers =
    use.closest("group")?.parent?.kind === "class" ? findSdkSupertypes(getEnclosingClass(use), library) : undefined;
  if (!supers || !name) return supers ?? [];
  const isAssigned = isScript(file) && lookUp(file, "assign", name).length > 0;
  return isAssigned || findMethods(file, name).length > 0 || variablesNamed(file, name).length > 0 ? [] : supers;
}
