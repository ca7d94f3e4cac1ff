import { findNearest } from "../../core/nearest.ts";
import type { Project } from "../../core/project.ts";
import type { Database } from "../../store/database.ts";
import { type Catalog, type IndexedFile, openCatalog, selectRows, toTypeKey } from "./catalog.ts";
import { getPackagePrefix, isKingdeeType, type SdkLanguage, toSimpleName, toSourceName } from "./declaration.ts";
import { type Discovery, discoverSdk, type SdkSource } from "./discover.ts";
import { getCopyKey, type ProgressContext, type UnreadablePath } from "./files.ts";
import { addInheritedMembers, type LocatedDeclaration, type SdkMember, type SdkType, toSdkMember } from "./inherit.ts";
import { openLibraryReader, type TypeReader } from "./library-reader.ts";
import type { SdkLocation } from "./locations.ts";
import { findMembers } from "./member-index.ts";
import { m } from "./messages.ts";
import { discoverDeclarations } from "./script/discover.ts";
import { openStoredReader } from "./script/stored-reader.ts";

export type { SdkLanguage, SdkMember, SdkType };

type Opened = { sdk: Sdk | undefined } & Pick<Discovery, "tried" | "problems">;
type Options = ProgressContext & { path?: string };

/**
 * Finds the project's SDK and brings its index up to date; undefined `sdk` where there is none. Without jars, Cosmic's
 * is KingScript's declarations. Import this file lazily, and close the SDK after use.
 */
export async function openSdk(project: Project, language: SdkLanguage, options: Options): Promise<Opened> {
  const libraries = await openDiscovered(project, await discoverSdk(project, language, options), language, options);
  if (libraries.sdk || language !== "java") return libraries;
  const { sdk, problems } = await openDeclarations(project, options);
  // The SDK adds to this list what it later fails to read.
  problems.push(...libraries.problems);
  return { sdk, tried: libraries.tried, problems };
}

/** The same, for the declarations alone: they are what a script can use, whatever the jars hold. */
export const openDeclarations = (project: Project, options: Options): Promise<Opened> =>
  openDiscovered(project, discoverDeclarations(project, options.path), "declarations", options);

async function openDiscovered(
  project: Project,
  { sources, tried, problems }: Discovery,
  format: SdkLanguage | "declarations",
  options: ProgressContext,
): Promise<Opened> {
  if (!sources.length) return { sdk: undefined, tried, problems };
  const listed = [...new Map(sources.flatMap(({ files }) => files.map((file) => [file.path, file] as const))).values()];
  const { database, files } = await openCatalog(project.home, listed, options);
  for (const { path, problem } of files) if (problem) problems.push({ path, message: m.unreadable(path, problem) });
  const indexed = new Map(files.map((file) => [file.path, file]));
  const filesOf = (source: SdkSource) => source.files.flatMap(({ path }) => indexed.get(path) ?? []);
  // A project's own files may name any folder, so what they name counts only with the platform's types in it.
  const isSdk = (source: SdkSource) =>
    filesOf(source).some(({ types, platform }) => (source.trusted ? types : platform));
  if (!sources.some(isSdk)) {
    database.close();
    return { sdk: undefined, tried: [...tried, ...sources], problems };
  }
  const kept = sources.filter((source) => source.belongsToProject || isSdk(source));
  const isPartial = format === "declarations";
  const shelf = isPartial ? openStoredReader(database) : await openLibraryReader(format, problems);
  return {
    sdk: new Sdk({ database, files: [...new Set(kept.flatMap(filesOf))], shelf, isPartial }, kept, problems),
    tried,
    problems,
  };
}

/** Names are as source code spells them: `a.Outer.Inner`, with no type arguments. */
export class Sdk {
  readonly places: SdkLocation[];
  readonly files: IndexedFile[];
  /** Files that could not be read; a look-up may add one. While there is any, a miss proves nothing. */
  readonly problems: UnreadablePath[];
  /** It is KingScript's declarations, which leave out some types and members of the jars. */
  readonly isPartial: boolean;
  #database: Database;
  #shelf: TypeReader;
  #order: Map<number, number>;
  #declarations = new Map<string, LocatedDeclaration | undefined>();
  #types = new Map<string, SdkType>();
  #namesakes = new Map<string, { id: string; path: string }[]>();

  constructor(
    index: Catalog & { shelf: TypeReader; isPartial: boolean },
    places: SdkLocation[],
    problems: UnreadablePath[],
  ) {
    this.places = places;
    this.files = index.files;
    this.problems = problems;
    this.isPartial = index.isPartial;
    this.#database = index.database;
    this.#shelf = index.shelf;
    this.#order = new Map(index.files.map(({ id }, position) => [id, position]));
  }

  /** Whether a type has this fully qualified name. It reads no jar. */
  has = (name: string): boolean => this.#idsOf(name).length > 0;

  /** The packages or namespaces that hold a type. */
  packages(): Set<string> {
    const files = JSON.stringify([...this.#order.keys()]);
    const among = "packages WHERE file IN (SELECT value FROM json_each(?))";
    return new Set(selectRows<[string]>(this.#database, "name", among, files).flat());
  }

  /** A public type with all its members. C#'s `Foo` comes before its `Foo<T>`. */
  type = (name: string): SdkType | undefined => this.types(name)[0];

  /** Every public type with this fully qualified name: in C#, one for each number of type parameters. */
  types = (name: string): SdkType[] => this.#describe(this.#idsOf(name), Infinity);

  /** `complete` is false where an ancestor is outside the SDK. For C#, see `extensions` too. */
  memberNames(name: string): { names: Set<string>; complete: boolean } | undefined {
    const types = this.types(name);
    if (!types.length) return undefined;
    const members = types.flatMap(({ members }) => members).filter(({ kind }) => kind !== "constructor");
    return {
      names: new Set(members.map((member) => member.name)),
      complete: types.every(({ missingAncestors }) => !missingAncestors.length),
    };
  }

  /** The SDK's C# extension methods of this name: all of them, or those that apply to a type. */
  extensions(method: string, on?: SdkType): SdkMember[] {
    const receivers = on && [on.name, ...on.ancestors, "System.Object"];
    const owners = this.#holders("type, file", "extensions WHERE method = ?", method).map(({ id }) => id);
    return [...new Set(owners)]
      .flatMap((id) => this.#declaration(id) ?? [])
      .flatMap((owner) =>
        owner.members
          .filter((member) => member.name === method && member.extends)
          .filter((member) => !receivers || receivers.includes(toSourceName(member.extends ?? "")))
          .map((member) => toSdkMember(member, owner)),
      );
  }

  /** Types with exactly this name, in any case and any package; only where there is none, those that contain it. */
  searchTypes(keyword: string, limit: number): SdkType[] {
    const wanted = toSourceName(keyword).toLowerCase();
    const named = this.#ids("key = ?", toTypeKey(keyword)).filter((id) =>
      `.${toSourceName(id).toLowerCase()}`.endsWith(`.${wanted}`),
    );
    const exact = this.#describe(ranked(named), limit);
    if (exact.length) return exact;
    const column = wanted.includes(".") ? "lower(id)" : "key";
    return this.#describe(ranked(this.#ids(`instr(${column}, ?)`, wanted)), limit);
  }

  /** The platform's members whose name contains the keyword, each overload on its own, the closest names first. */
  async searchMembers(keyword: string, limit: number, effort: ProgressContext): Promise<SdkMember[]> {
    const hits = await findMembers(
      keyword,
      { database: this.#database, files: this.files, shelf: this.#shelf },
      effort,
    );
    const distinct = new Map(hits.map((hit) => [`${hit.type} ${hit.member}`, hit]));
    return [...distinct.values()]
      .slice(0, limit)
      .flatMap(({ type, member }) => named(this.#declaration(type), member))
      .slice(0, limit);
  }

  /** The members of this name that the types beside this one declare. */
  findMembersInPackage(type: SdkType, member: string): SdkMember[] {
    const home = getPackagePrefix(this.#idsOf(type.name)[0] ?? "");
    return this.#shelf(type.source, (id) => getPackagePrefix(id) === home).flatMap((other) =>
      other.visible ? named(other, member) : [],
    );
  }

  /** The fully qualified names that a wrong one was probably meant to be. */
  findNearTypes(name: string): string[] {
    const key = toTypeKey(name);
    // A slip rarely spoils both ends of a name, and this spares comparing it with every type.
    const alike = "abs(length(key) - ?) <= ? AND (substr(key, 1, 2) = ? OR substr(key, -2) = ?)";
    const values = [key.length, Math.max(2, key.length / 3), key.slice(0, 2), key.slice(-2)];
    const keys = this.#holders("key, file", `types WHERE ${alike}`, ...values).map(({ id }) => id);
    return findNearest(key, keys).flatMap((near) =>
      this.#describe(ranked(this.#ids("key = ?", near)), 3).map((type) => type.name),
    );
  }

  /** The other files that hold a type too, less the mere copies that builds leave in every project's folder. */
  listOtherFiles(type: SdkType): string[] {
    const holders = this.#findNamesakes(type.name);
    const paths = holders.filter(({ id }) => toSourceName(id) === type.name).map(({ path }) => path);
    return [...new Set(paths)].filter((path) => getCopyKey(path) !== getCopyKey(type.source));
  }

  close() {
    this.#database.close();
  }

  /** Rows from this SDK's files, in their order. The index also holds other projects' files. */
  #holders(columns: string, from: string, ...values: unknown[]) {
    return selectRows<[string, number]>(this.#database, columns, from, ...values)
      .map(([id, file]) => ({ id, position: this.#order.get(file) ?? -1 }))
      .filter(({ position }) => position >= 0)
      .sort((a, b) => a.position - b.position)
      .map(({ id, position }) => ({ id, path: this.files[position]?.path ?? "" }));
  }

  /** The types with the same simple name. A name is tried in every imported namespace, and one query answers for all. */
  #findNamesakes(name: string) {
    const key = toTypeKey(name);
    const namesakes = this.#namesakes.get(key) ?? this.#holders("id, file", "types WHERE key = ?", key);
    this.#namesakes.set(key, namesakes);
    return namesakes;
  }

  #ids(condition: string, value: string): string[] {
    return [...new Set(this.#holders("id, file", `types WHERE ${condition}`, value).map(({ id }) => id))];
  }

  #idsOf(name: string): string[] {
    const ids = new Set(this.#findNamesakes(name).map(({ id }) => id));
    return [...ids].filter((id) => id === name || toSourceName(id) === name).sort();
  }

  #declaration = (id: string): LocatedDeclaration | undefined => {
    if (!this.#declarations.has(id)) {
      let found: LocatedDeclaration | undefined;
      for (const { path } of this.#findNamesakes(id).filter((namesake) => namesake.id === id)) {
        found ??= this.#shelf(path, (other) => other === id).find((declared) => declared.id === id);
      }
      this.#declarations.set(id, found);
    }
    return this.#declarations.get(id);
  };

  #describe(ids: string[], limit: number): SdkType[] {
    const types: SdkType[] = [];
    for (const id of ids) {
      if (types.length >= limit) break;
      const declaration = this.#declaration(id);
      if (!declaration?.visible) continue;
      const type = this.#types.get(id) ?? addInheritedMembers(declaration, this.#declaration);
      this.#types.set(id, type);
      types.push(type);
    }
    return types;
  }
}

const named = (type: LocatedDeclaration | undefined, name: string): SdkMember[] =>
  type?.members.filter((member) => member.name === name).map((member) => toSdkMember(member, type)) ?? [];

/** Kingdee's types before other people's, then the shortest name, then the shortest package. */
function ranked(ids: string[]): string[] {
  return ids
    .map((id) => ({ id, foreign: Number(!isKingdeeType(id)), length: toSimpleName(id).length }))
    .sort((a, b) => a.foreign - b.foreign || a.length - b.length || a.id.length - b.id.length)
    .map(({ id }) => id);
}
