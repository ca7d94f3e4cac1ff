import type { MethodCall } from "./calls.ts";
import { classNamed, findMethods, simpleName } from "./classes.ts";
import { findImports, importedAs } from "./imports.ts";
import type { Node, SourceFile } from "./tree.ts";
import { traceOrigins } from "./values.ts";
import { resolveVariable } from "./variables.ts";

/** The type that a value has or that a name stands for, as the code writes it; undefined where it does not say. */
export function writtenType(value: Node): string | undefined {
  const stated = statedType(value);
  if (stated || !resolveVariable(value)) return stated;
  const [type, ...others] = new Set(traceOrigins(value).map(statedType));
  return others.length === 0 ? type : undefined;
}

function statedType(value: Node): string | undefined {
  const wrapper = value.as("wrapper");
  if (wrapper) return wrapper.type?.text ?? statedType(wrapper.inner);
  if (value.kind === "string") return "String";
  if (value.kind === "new") return value.as("new")?.type.text;
  const variable = resolveVariable(value);
  if (variable) return variable.type;
  // Python creates an object by calling its class.
  const call = value.file.language === "python" ? value.as("call") : undefined;
  const { text } = call && !call.receiver ? call.name : value;
  const isType = TYPE_NAME.test(text) || (value.kind === "name" && importedAs(value.file, text));
  return isType ? text.replace(/^global::|\s+/g, "") : undefined;
}

const TYPE_NAME = /^(?:global::|\$\.)?(?:\w+\s*\.\s*)*[A-Z]\w*$|^string$/;

/** A written type by its full name, where an import gives it. */
export function qualify(file: SourceFile, written: string): string {
  // KingScript can name any Java class as `$.kd.bos.…`.
  const name = written.replace(/^\$\.|\s*<[\s\S]*/g, "");
  const [first = ""] = name.split(".", 1);
  return `${importedAs(file, first) ?? first}${name.slice(first.length)}`;
}

/** The simple name of a value's type, unless an import or a class of this file shows it to be a namesake. */
export function typeFrom(packages: RegExp, value: Node | undefined): string | undefined {
  const written = value && writtenType(value);
  if (!value || !written) return undefined;
  const full = qualify(value.file, written);
  const isForeign = full.includes(".") ? !packages.test(full) : classNamed(value.file, full);
  return isForeign ? undefined : simpleName(full);
}

// Code inside a Kingdee namespace may leave out the first segment.
const PLATFORM = /^(?:kd|Kingdee|BOS|K3)\./;
const STANDARD_LIBRARY = /^(?:javax?|System)\./;

export const platformType = (value: Node | undefined): string | undefined => typeFrom(PLATFORM, value);

export const standardType = (value: Node | undefined): string | undefined => typeFrom(STANDARD_LIBRARY, value);

/** The platform's class that a call goes to, by its receiver or by a static import. */
export const platformOwner = (call: MethodCall): string | undefined =>
  call.receiver ? platformType(call.receiver) : importedOwners(PLATFORM, call)[0];

/** Whether a call goes to a class of the standard library, in either way. */
export const goesToStandard = (type: string, call: MethodCall): boolean =>
  call.receiver ? standardType(call.receiver) === type : importedOwners(STANDARD_LIBRARY, call).includes(type);

/** The classes whose static imports may give a call its method. One that the file declares itself hides them. */
function importedOwners(packages: RegExp, { node: { file }, name }: MethodCall): string[] {
  const owners = findImports(file)
    .filter(({ isStatic, alias, target }) => isStatic && (alias ?? name) === name && packages.test(target))
    .flatMap(({ alias, target }) => target.split(".").at(alias ? -2 : -1) ?? []);
  return owners.length > 0 && findMethods(file, name).length > 0 ? [] : owners;
}
