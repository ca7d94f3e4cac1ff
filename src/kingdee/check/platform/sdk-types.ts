// Works out which of the SDK's types a name or a value has.
import type { SdkType } from "../../sdk/lookup.ts";
import { cached } from "../model/cached.ts";
import { isThis } from "../model/calls.ts";
import { classNamed, declaredName, findMethods, getEnclosingClass, listSupertypes } from "../model/classes.ts";
import { remembered, type SourceFile } from "../model/file.ts";
import { findImports, lastSegment } from "../model/imports.ts";
import type { Node } from "../model/node.ts";
import { qualify } from "../model/types.ts";
import { traceOrigins } from "../model/values.ts";
import { resolveVariable, type Variable } from "../model/variables.ts";
import type { SdkLookup } from "./library.ts";
import { findEventArgumentTypes, findPartTypes, findPluginTypes } from "./python-plugin.ts";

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
export const findSdkType = (file: SourceFile, written: string, library: SdkLookup): SdkType | undefined =>
  nameResolver(file, library)(written);

const nameResolver = remembered((file, library: SdkLookup) => {
  const opened = findImports(file).filter(({ alias }) => !alias);
  return cached((written: string) => {
    const name = qualify(file, written);
    if (written.endsWith("]")) return undefined;
    if (name.includes(".")) return findCurrentType(name, library);
    if (library.ownTypes.has(name) || classNamed(file, name)) return undefined;
    const [only, ...others] = new Set(opened.flatMap(({ target }) => library.type(`${target}.${name}`) ?? []));
    return others.length === 0 ? only : undefined;
  });
});

/** A build leaves the project's own types beside the SDK, where they may be older than their source. */
const findCurrentType = (name: string, library: SdkLookup) =>
  library.ownTypes.has(lastSegment(name)) && !/^(?:kd\.bos|Kingdee\.BOS)\./.test(name) ? undefined : library.type(name);

/** The SDK's types that a class extends or implements; undefined where it has any other. */
export const findSdkSupertypes = (type: Node, library: SdkLookup): SdkType[] | undefined =>
  supersFinder(type.file, library)(type);

const supersFinder = remembered((_, library: SdkLookup) => cached((type: Node) => findSupers(type, library)));

function findSupers(type: Node, library: SdkLookup) {
  const supers = type.as("class")?.supers ?? [];
  const found = supers.flatMap(({ text }) => findSdkType(type.file, text, library) ?? []);
  return found.length > 0 && found.length === supers.length && !isPartialClass(type) ? found : undefined;
}

export const isPartialClass = (type: Node): boolean =>
  /\bpartial\b/.test(type.file.text.slice(type.start, type.as("class")?.name.start));

/** The SDK's type of a value, through variables and the members' own types. */
export function inferType(value: Node, library: SdkLookup, steps = MAX_STEPS): Typed {
  const known = inferredTypes(value.file);
  const typed = known.get(value) ?? (steps > 0 ? infer(value, library, steps - 1) : UNKNOWN);
  known.set(value, typed);
  return typed;
}

const inferredTypes = remembered(() => new Map<Node, Typed>());

function infer(value: Node, library: SdkLookup, steps: number): Typed {
  const { file } = value;
  const named = (written: string): Typed => ({ types: [findSdkType(file, written, library) ?? []].flat() });
  const variable = resolveVariable(value);
  const cast = value.as("wrapper");
  if (cast && !cast.type) return inferType(cast.inner, library, steps);
  const declared = cast?.type?.text ?? variable?.type ?? value.as("new")?.type.text;
  if (declared) return named(declared);
  if (variable) return inferVariable(variable, value, library, steps);
  if (file.language === "python" && value.text === "this") return { types: findPluginTypes(library) };

  const { name, receiver } = value.as("call") ?? value.as("member") ?? { name: value, receiver: undefined };
  if (name.kind !== "name") return UNKNOWN;
  // A script reaches no member without a receiver, and Python creates an object by calling its class.
  if (!receiver && isScript(file)) return named(name.text);
  if (file.language === "python" && receiver && /^this(?:\.View)?$/.test(receiver.text)) {
    const types = findPartTypes(name.text, library);
    if (types.length > 0) return { types };
  }
  const isInherited = file.language !== "python" && (!receiver || isThis(receiver) || receiver.kind === "super");
  const holders = isInherited
    ? findSdkSupertypes(getEnclosingClass(value), library)
    : inferType(receiver as Node, library, steps).types;
  const members = holders?.flatMap((holder) => holder.members.filter((member) => member.name === name.text)) ?? [];
  const [member] = members;
  if (!member) {
    const mayBeProperty = isInherited && !holders && listSupertypes(getEnclosingClass(value)).length > 0;
    // Under a base class that cannot be seen, a C# name such as `Context` may be a property as well as a type.
    const isSurelyType = file.language === "java" || /(?:Helper|Utils?)$/.test(value.text);
    return value.kind === "call" || (mayBeProperty && !isSurelyType) ? UNKNOWN : named(value.text);
  }
  const isOverloaded = members.some((other) => other.type !== member.type && other.declaredIn === member.declaredIn);
  const isHidden = isInherited && findMethods(file, name.text).length > 0;
  if (isOverloaded || isHidden || !member.type) return UNKNOWN;
  const types = [findCurrentType(member.type.replace(/<.*>$/s, ""), library) ?? []].flat();
  // The declarations erase generics, so `<T extends Control> T getControl()` is said to give a Control.
  const isViewOrModel = /^get(?:View|Model)$/.test(member.name);
  return { types, mayBeSubclass: (isScript(file) || library.isPartial) && !isViewOrModel };
}

function inferVariable(variable: Variable, use: Node, library: SdkLookup, steps: number): Typed {
  const { name, scope } = variable;
  if (!isScript(name.file)) {
    const initial = name.parent?.as("variable")?.value;
    return initial ? inferType(initial, library, steps) : UNKNOWN;
  }
  const [origin, ...others] = traceOrigins(use);
  if (!origin || others.length > 0) return UNKNOWN;
  if (resolveVariable(origin) !== variable) return inferType(origin, library, steps);
  const isEventArgument = name.parent?.grammarKind === "parameters" && !scope.closest("class", "method");
  if (!isEventArgument) return UNKNOWN;
  return { types: findEventArgumentTypes(declaredName(scope), name.parent.parts.indexOf(name), library) };
}
