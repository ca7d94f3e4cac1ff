// Works out which of the SDK's types a name or a value has.
import type { SdkType } from "../../sdk/lookup.ts";
import { cached, cachedPerFile } from "../model/cached.ts";
import { isThis } from "../model/calls.ts";
import {
  findClass,
  findMethods,
  getDeclaredName,
  getEnclosingClass,
  listSupertypes,
  readModifiers,
} from "../model/classes.ts";
import { findImports, getLastSegment } from "../model/imports.ts";
import type { Node, SourceFile } from "../model/tree.ts";
import { qualifyTypeName } from "../model/types.ts";
import { traceOrigins } from "../model/values.ts";
import { resolveVariable, type Variable } from "../model/variables.ts";
import { findEventArgumentTypes, findPartTypes, findPluginTypes } from "./python-plugin.ts";
import type { SdkLookup } from "./sdk-lookup.ts";

export interface Typed {
  /** The value has one or more of these. Empty where that is not known. */
  types: SdkType[];
  /** A script may also use the members of whichever subclass the value has when it runs. */
  mayBeSubclass?: boolean;
}

const UNKNOWN: Typed = { types: [] };
const MAX_STEPS = 20;

export const isScript = ({ language }: SourceFile): boolean => language === "python" || language === "kingscript";

/** The SDK's type that a written name stands for, through the file's imports. */
export const findSdkType = (file: SourceFile, written: string, sdk: SdkLookup): SdkType | undefined =>
  createNameResolver(file, sdk)(written);

const createNameResolver = cachedPerFile((file, sdk: SdkLookup) => {
  const opened = findImports(file).filter(({ alias }) => !alias);
  return cached((written: string) => {
    const name = qualifyTypeName(file, written);
    if (written.endsWith("]")) return undefined;
    if (name.includes(".")) return findCurrentType(name, sdk);
    if (sdk.ownTypes.has(name) || findClass(file, name)) return undefined;
    const [only, ...others] = new Set(opened.flatMap(({ target }) => sdk.type(`${target}.${name}`) ?? []));
    return others.length === 0 ? only : undefined;
  });
});

/** A build leaves the project's own types beside the SDK, where they may be older than their source. */
const findCurrentType = (name: string, sdk: SdkLookup) =>
  sdk.ownTypes.has(getLastSegment(name)) && !/^(?:kd\.bos|Kingdee\.BOS)\./.test(name) ? undefined : sdk.type(name);

/** The SDK's types that a class extends or implements; undefined where it has any other. */
export const findSdkSupertypes = (type: Node, sdk: SdkLookup): SdkType[] | undefined =>
  createSupersFinder(type.file, sdk)(type);

const createSupersFinder = cachedPerFile((_, sdk: SdkLookup) => cached((type: Node) => findSupers(type, sdk)));

function findSupers(type: Node, sdk: SdkLookup) {
  const supers = type.as("class")?.supers ?? [];
  const found = supers.flatMap(({ text }) => findSdkType(type.file, text, sdk) ?? []);
  return found.length > 0 && found.length === supers.length && !isPartialClass(type) ? found : undefined;
}

export const isPartialClass = (type: Node): boolean => /\bpartial\b/.test(readModifiers(type));

/** The SDK's type of a value, through variables and the members' own types. */
export function inferType(value: Node, sdk: SdkLookup, steps = MAX_STEPS): Typed {
  const known = getInferredTypes(value.file);
  const typed = known.get(value) ?? (steps > 0 ? infer(value, sdk, steps - 1) : UNKNOWN);
  known.set(value, typed);
  return typed;
}

const getInferredTypes = cachedPerFile(() => new Map<Node, Typed>());

function infer(value: Node, sdk: SdkLookup, steps: number): Typed {
  const { file } = value;

  const variable = resolveVariable(value);
  const cast = value.as("wrapper");
  if (cast && !cast.type) return inferType(cast.inner, sdk, steps);
  const declared = cast?.type?.text ?? variable?.type ?? value.as("new")?.type.text;
  if (declared) return resolveWritten(file, declared, sdk);
  if (variable) return inferVariable(variable, value, sdk, steps);
  if (file.language === "python" && value.text === "this") return { types: findPluginTypes(sdk) };

  const { name, receiver } = value.as("call") ?? value.as("member") ?? { name: value, receiver: undefined };
  if (name.kind !== "name") return UNKNOWN;
  // A script reaches no member without a receiver, and Python creates an object by calling its class.
  if (!receiver && isScript(file)) return resolveWritten(file, name.text, sdk);
  if (file.language === "python" && receiver && /^this(?:\.View)?$/.test(receiver.text)) {
    const types = findPartTypes(name.text, sdk);
    if (types.length > 0) return { types };
  }
  return inferMember(value, name, receiver, sdk, steps);
}

const resolveWritten = (file: SourceFile, written: string, sdk: SdkLookup): Typed => ({
  types: [findSdkType(file, written, sdk) ?? []].flat(),
});

/** The type of `receiver.name` or `receiver.name(…)`. If no such member is known, the text may be a type's own name. */
function inferMember(value: Node, name: Node, receiver: Node | undefined, sdk: SdkLookup, steps: number): Typed {
  const { file } = value;
  const isInherited = file.language !== "python" && (!receiver || isThis(receiver) || receiver.kind === "super");
  const holders = isInherited
    ? findSdkSupertypes(getEnclosingClass(value), sdk)
    : inferType(receiver as Node, sdk, steps).types;
  const members = holders?.flatMap((holder) => holder.members.filter((member) => member.name === name.text)) ?? [];
  const [member] = members;

  if (!member) {
    // Under a base class that cannot be seen, a C# name such as `Context` may be a property as well as a type.
    const mayBeProperty = isInherited && !holders && listSupertypes(getEnclosingClass(value)).length > 0;
    const isSurelyType = file.language === "java" || /(?:Helper|Utils?)$/.test(value.text);
    if (value.kind === "call" || (mayBeProperty && !isSurelyType)) return UNKNOWN;
    return resolveWritten(file, value.text, sdk);
  }

  const isOverloaded = members.some((other) => other.type !== member.type && other.declaredIn === member.declaredIn);
  const isHidden = isInherited && findMethods(file, name.text).length > 0;
  if (isOverloaded || isHidden || !member.type) return UNKNOWN;

  const types = [findCurrentType(member.type.replace(/<.*>$/s, ""), sdk) ?? []].flat();
  // The declarations erase generics, so `<T extends Control> T getControl()` is said to give a Control.
  const isViewOrModel = /^get(?:View|Model)$/.test(member.name);
  return { types, mayBeSubclass: (isScript(file) || sdk.isPartial) && !isViewOrModel };
}

function inferVariable(variable: Variable, use: Node, sdk: SdkLookup, steps: number): Typed {
  const { name, scope } = variable;
  if (!isScript(name.file)) {
    const initial = name.parent?.as("variable")?.value;
    return initial ? inferType(initial, sdk, steps) : UNKNOWN;
  }

  const [origin, ...others] = traceOrigins(use);
  if (!origin || others.length > 0) return UNKNOWN;
  if (resolveVariable(origin) !== variable) return inferType(origin, sdk, steps);

  const isEventArgument = name.parent?.grammarKind === "parameters" && !scope.closest("class", "method");
  if (!isEventArgument) return UNKNOWN;
  return { types: findEventArgumentTypes(getDeclaredName(scope), name.parent.parts.indexOf(name), sdk) };
}
