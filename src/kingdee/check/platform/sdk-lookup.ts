import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { resolvePackageFile } from "../../../core/package.ts";
import { ripgrep } from "../../../workspace/ripgrep.ts";
import { usageSource } from "../../knowledge/api/usage.ts";
import type { Sdk, SdkType } from "../../sdk/lookup.ts";
import type { CodeLanguage } from "../languages.ts";
import { cached } from "../model/cached.ts";

/** The SDK as the rules ask about it, with what the project declares that could hide or extend its types. */
export interface SdkLookup {
  type(fullName: string): SdkType | undefined;
  /** In C#, one for each number of type parameters. */
  types(fullName: string): SdkType[];
  has(fullName: string): boolean;
  /** The full names of the types whose names are the same or alike. */
  nearTypes(name: string): string[];
  memberNames(fullName: string): ReadonlySet<string>;
  /** Whether a C# extension method of this name could apply to the type. */
  mayExtend(type: SdkType, method: string): boolean;
  /** Whether public Java projects use a member that the declarations leave out. */
  isUsedInJava(type: SdkType, member: string): boolean;
  packages(): ReadonlySet<string>;
  /** Whether it is a namespace of the SDK or the project, or encloses one. */
  isNamespace(name: string): boolean;
  /** The names of the SDK's files, without their endings. */
  assemblies: readonly string[];
  /** The simple names of the project's own types. */
  ownTypes: ReadonlySet<string>;
  ownNamespaces: ReadonlySet<string>;
  /** Every file of the SDK was read, so a type that it lacks does not exist. */
  isWhole: boolean;
  /** It is KingScript's declarations, which leave out some of what the jars hold. */
  isPartial: boolean;
}

/** A type, a C# delegate, an extension method or a namespace, each in a group of its own. */
const DECLARATIONS = [
  String.raw`\b(?:class|interface|enum|struct|record)\s+(\w+)`,
  String.raw`\bdelegate\s[^(]*?(\w+)\s*(?:<[^()]*>)?\s*\(`,
  String.raw`(\w+)\s*(?:<[^()]*>)?\s*\(\s*this\s+\w`,
  String.raw`\bnamespace\s+([\w.]+)`,
].join("|");
/** The signature of an extension method for any type, such as `Copy<T>(this T value)`. */
const EXTENDS_ANY_TYPE = />\(this \w+ /;
/** The extension methods that LINQ gives to every collection. */
const LINQ =
  /^(?:To[A-Z]\w+|As[A-Z]\w+|Select\w*|Where|Any|All|Count|Sum|Min|Max|Average|(?:First|Last|Single|ElementAt)\w*|\w+By\w*|Cast|OfType|Distinct|Skip\w*|Take\w*|Concat|Union|Except|Intersect|Contains|Aggregate|Reverse|\w*Join|Zip)$/;

export async function createSdkLookup(
  sdk: Sdk,
  language: CodeLanguage,
  dir: string,
  signal: AbortSignal,
): Promise<SdkLookup> {
  // A script stands alone: it sees no class of the project that it does not import.
  const isCompiled = language === "java" || language === "csharp";
  const search = ["--only-matching", "--no-filename", "--no-require-git", "--replace=$1$2 $3 $4", `--type=${language}`];
  // ripgrep prints a type's name at the start of a line, an extension method's after one space, and a namespace after two.
  const declared = isCompiled ? (await ripgrep([...search, DECLARATIONS, "."], dir, signal)).toString() : "";
  const usage = sdk.isPartial && language === "java" ? usageSource() : undefined;
  const ownExtensions = new Set(declared.match(/(?<=^ )\w+/gm));
  const ownNamespaces = new Set(declared.match(/(?<=^ {2})[\w.]+/gm));
  const packages = cached<void, Set<string>>(() => sdk.packages());
  const namespaces = cached<void, Set<string>>(() => new Set([...packages(), ...ownNamespaces].flatMap(listPrefixes)));

  function mayExtend(type: SdkType, method: string): boolean {
    if (ownExtensions.has(method)) return true;
    // A type with an unknown ancestor may be anything that some extension takes.
    if (sdk.extensions(method, type.missingAncestors.length > 0 ? undefined : type).length > 0) return true;
    if (sdk.extensions(method).some(({ signature }) => EXTENDS_ANY_TYPE.test(signature))) return true;
    return LINQ.test(method) && type.ancestors.some((name) => /IEnumerable|Collection|List/.test(name));
  }

  return {
    type: cached(sdk.type),
    types: cached(sdk.types),
    has: cached(sdk.has),
    nearTypes: cached((name: string) => sdk.findNearTypes(name)),
    memberNames: cached((name: string) => sdk.memberNames(name)?.names ?? new Set()),
    mayExtend,
    isUsedInJava: ({ name, ancestors }, member) =>
      [name, ...ancestors].some((type) => usage?.findTypes(type, member)?.length),
    packages,
    isNamespace: (name) => namespaces().has(name),
    assemblies: sdk.files.map(({ path }) => basename(path).replace(/\.\w+$/, "")),
    ownTypes: new Set(declared.match(/^\w+/gm)),
    ownNamespaces,
    isWhole: sdk.problems.length === 0,
    isPartial: sdk.isPartial,
  };
}

/** `a`, `a.b` and `a.b.c` for `a.b.c`. */
const listPrefixes = (name: string) => name.split(".").map((_, index, parts) => parts.slice(0, index + 1).join("."));

/** The names of the .NET Framework's types in one of its common namespaces; undefined for any other namespace. */
export const listFrameworkTypes = (namespace: string): ReadonlySet<string> | undefined =>
  readFramework().get(namespace);

const readFramework = cached<void, Map<string, Set<string>>>(() => {
  const rows = readFileSync(resolvePackageFile("assets/dotnet/types.txt"), "utf8").trim().split(/\r?\n/);
  return new Map(rows.map((row) => row.split(" ")).map(([namespace = "", ...types]) => [namespace, new Set(types)]));
});
