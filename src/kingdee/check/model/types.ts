// The types of values as the code itself shows them, with no SDK. ../platform/sdk-types.ts goes further with one.
import type { MethodCall } from "./calls.ts";
import { findClass, findMethods, simplifyTypeName } from "./classes.ts";
import { findImports, resolveImport } from "./imports.ts";
import type { Node, SourceFile } from "./tree.ts";
import { traceOrigins } from "./values.ts";
import { resolveVariable } from "./variables.ts";

/** The type that a value has or that a name stands for, as the code writes it; undefined where it does not say. */
export function getWrittenType(value: Node): string | undefined {
  const stated = getStatedType(value);
  if (stated || !resolveVariable(value)) return stated;
  const [type, ...others] = new Set(traceOrigins(value).map(getStatedType));
  return others.length === 0 ? type : undefined;
}

function getStatedType(value: Node): string | undefined {
  const wrapper = value.as("wrapper");
  if (wrapper) return wrapper.type?.text ?? getStatedType(wrapper.inner);
  if (value.kind === "string") return "String";
  if (value.kind === "new") return value.as("new")?.type.text;

  const variable = resolveVariable(value);
  if (variable) return variable.type;

  // Python creates an object by calling its class.
  const call = value.file.language === "python" ? value.as("call") : undefined;
  const { text } = call && !call.receiver ? call.name : value;
  const isType = TYPE_NAME.test(text) || (value.kind === "name" && resolveImport(value.file, text));
  return isType ? text.replace(/^global::|\s+/g, "") : undefined;
}

/** A capitalised name with an optional package, such as `QFilter` or `kd.bos.orm.ORM`, or C#'s `string`. */
const TYPE_NAME = /^(?:global::|\$\.)?(?:\w+\s*\.\s*)*[A-Z]\w*$|^string$/;

/** A written type by its full name, where an import gives it. */
export function qualifyTypeName(file: SourceFile, written: string): string {
  // KingScript can name any Java class as `$.kd.bos.…`.
  const name = written.replace(/^\$\.|\s*<[\s\S]*/g, "");
  const [first = ""] = name.split(".", 1);
  return `${resolveImport(file, first) ?? first}${name.slice(first.length)}`;
}

/**
 * The simple name of a value's type, if that type may come from one of the packages. A class of the same name that is
 * imported from elsewhere, or declared in this file, gives undefined.
 */
export function getTypeInPackages(packages: RegExp, value: Node | undefined): string | undefined {
  const written = value && getWrittenType(value);
  if (!value || !written) return undefined;
  const full = qualifyTypeName(value.file, written);
  const isForeign = full.includes(".") ? !packages.test(full) : findClass(value.file, full);
  return isForeign ? undefined : simplifyTypeName(full);
}

// Code inside a Kingdee namespace may leave out the first segment.
const PLATFORM = /^(?:kd|Kingdee|BOS|K3)\./;
const STANDARD_LIBRARY = /^(?:javax?|System)\./;

/** The simple name of a value's type, if it is Kingdee's: `QFilter` for `new QFilter(…)`. */
export const getPlatformType = (value: Node | undefined): string | undefined => getTypeInPackages(PLATFORM, value);

/** The same for a type of Java's or .NET's own library. */
export const getStandardType = (value: Node | undefined): string | undefined =>
  getTypeInPackages(STANDARD_LIBRARY, value);

/** The platform's class that a call goes to, by its receiver or by a static import. */
export const getPlatformClass = (call: MethodCall): string | undefined =>
  call.receiver ? getPlatformType(call.receiver) : findStaticImports(PLATFORM, call)[0];

/** Whether a call goes to a class of the standard library, by its receiver or by a static import. */
export const isStandardCall = (type: string, call: MethodCall): boolean =>
  call.receiver ? getStandardType(call.receiver) === type : findStaticImports(STANDARD_LIBRARY, call).includes(type);

/** The classes whose static imports may give a call its method. One that the file declares itself hides them. */
function findStaticImports(packages: RegExp, { node: { file }, name }: MethodCall): string[] {
  const owners = findImports(file)
    .filter(({ isStatic, alias, target }) => isStatic && (alias ?? name) === name && packages.test(target))
    .flatMap(({ alias, target }) => target.split(".").at(alias ? -2 : -1) ?? []);
  return owners.length > 0 && findMethods(file, name).length > 0 ? [] : owners;
}
