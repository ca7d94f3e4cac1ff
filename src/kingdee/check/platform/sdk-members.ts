import type { SdkType } from "../../sdk/lookup.ts";
import { cachedPerFile } from "../model/cached.ts";
import { findMethods, getEnclosingClass } from "../model/classes.ts";
import { findImports, resolveImport } from "../model/imports.ts";
import { findIndexEntries, findNodes } from "../model/search.ts";
import type { Node } from "../model/tree.ts";
import { findVariablesNamed } from "../model/variables.ts";
import type { SdkLookup } from "./sdk-lookup.ts";
import { findSdkSupertypes, inferType, isScript, type Typed } from "./sdk-types.ts";

/** A place where the code uses a member that must come from one of the SDK's types. */
export interface MemberUse extends Typed {
  /** The member's name. */
  at: Node;
  /** The call or the member access. */
  node: Node;
}

export const listMemberUses = cachedPerFile((file, sdk: SdkLookup): MemberUse[] => {
  const uses = new Map<Node, MemberUse>();
  // Outside Java a call holds a member access with the same name, and the call takes its place.
  for (const node of [...findNodes(file, "member"), ...findNodes(file, "call")]) {
    const { name, receiver } = node.as("call") ?? node.as("member") ?? {};
    const at = name?.grammarKind === "generic_name" ? name.parts[0] : name;
    if (at?.kind !== "name" || /^(?:class|this|length|__\w+)$/.test(at.text)) continue;
    const typed = findHolder(at, receiver, sdk);
    if (typed.types.length > 0) uses.set(at, { ...typed, at, node });
  }
  return [...uses.values()];
});

function findHolder(name: Node, receiver: Node | undefined, sdk: SdkLookup): Typed {
  const { file, text } = name;
  if (receiver?.kind === "super") return { types: findInherited(name, "", sdk) };
  if (receiver?.kind === "this") return { types: findInherited(name, text, sdk) };
  if (receiver) return inferType(receiver, sdk);
  const isImported = resolveImport(file, text) || findImports(file).some(({ isStatic, alias }) => isStatic && !alias);
  // A nested class can also call the methods of the one around it.
  const isElsewhere = isScript(file) || isImported || text === "nameof" || getEnclosingClass(name).closest("class");
  return { types: isElsewhere ? [] : findInherited(name, text, sdk) };
}

/** Where a name must come from if the file does not declare it. An anonymous class has a base of its own. */
function findInherited(use: Node, name: string, sdk: SdkLookup): SdkType[] {
  const { file } = use;
  const supers =
    use.closest("group")?.parent?.kind === "class" ? findSdkSupertypes(getEnclosingClass(use), sdk) : undefined;
  if (!supers || !name) return supers ?? [];
  const isAssigned = isScript(file) && findIndexEntries(file, "assign", name).length > 0;
  return isAssigned || findMethods(file, name).length > 0 || findVariablesNamed(file, name).length > 0 ? [] : supers;
}
