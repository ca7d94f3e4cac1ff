import { findNearest } from "../../core/nearest.ts";
import { IN_JSON_LIST, type IndexedFile, selectRows, toTypeKey } from "./catalog.ts";
import { getPackagePrefix, isKingdeeType, type LocatedDeclaration, toSimpleName, toSourceName } from "./declaration.ts";
import { getCopyKey, type ProgressContext, type UnreadablePath } from "./files.ts";
import { addInheritedMembers, type SdkMember, type SdkType, toSdkMember } from "./inherit.ts";
import type { SdkLocation } from "./locations.ts";
import { findMembers, type ReadableCatalog } from "./member-index.ts";

/** A value from the index, such as a type's id, and the library file that it came from. */
interface IndexHit {
  value: string;
  path: string;
}

/**
 * An open SDK, which answers questions about types. `openSdk` makes one.
 * A name is as source code spells it, without type arguments: `a.Outer.Inner`. An id is the platform's `a.Outer$Inner`.
 */
export class Sdk {
  readonly locations: SdkLocation[];
  readonly files: IndexedFile[];
  /** Files that could not be read. A look-up may add one. While there is any, a miss proves nothing. */
  readonly problems: UnreadablePath[];
  /** True for KingScript's declarations, which leave out some types and members of the jars. */
  readonly isPartial: boolean;

  #catalog: ReadableCatalog;
  #positionByFileId: Map<number, number>;
  #declarationById = new Map<string, LocatedDeclaration | undefined>();
  #typeById = new Map<string, SdkType>();
  #hitsByKey = new Map<string, IndexHit[]>();

  constructor(catalog: ReadableCatalog, about: Pick<Sdk, "locations" | "problems" | "isPartial">) {
    this.locations = about.locations;
    this.files = catalog.files;
    this.problems = about.problems;
    this.isPartial = about.isPartial;
    this.#catalog = catalog;
    this.#positionByFileId = new Map(catalog.files.map(({ id }, position) => [id, position]));
  }

  /** Whether a type has this fully qualified name. It reads no jar. */
  has = (name: string): boolean => this.#findIds(name).length > 0;

  /** The packages or namespaces that hold a type. */
  packages(): Set<string> {
    const fileIds = JSON.stringify([...this.#positionByFileId.keys()]);
    const rows = selectRows<[string]>(this.#catalog.database, "name", `packages WHERE file ${IN_JSON_LIST}`, fileIds);
    return new Set(rows.flat());
  }

  /** A public type with all its members. C#'s `Foo` comes before its `Foo<T>`. */
  type = (name: string): SdkType | undefined => this.types(name)[0];

  /** Every public type with this fully qualified name. C# may have one for each number of type parameters. */
  types = (name: string): SdkType[] => this.#loadTypes(this.#findIds(name), Infinity);

  /** `complete` is false where an ancestor is outside the SDK. For C#, see `extensions` too. */
  memberNames(name: string): { names: Set<string>; complete: boolean } | undefined {
    const types = this.types(name);
    if (types.length === 0) return undefined;

    const members = types.flatMap(({ members }) => members).filter(({ kind }) => kind !== "constructor");
    return {
      names: new Set(members.map((member) => member.name)),
      complete: types.every(({ missingAncestors }) => missingAncestors.length === 0),
    };
  }

  /** The SDK's C# extension methods of this name: all of them, or those that apply to a type. */
  extensions(method: string, on?: SdkType): SdkMember[] {
    const receivers = on && [on.name, ...on.ancestors, "System.Object"];
    const applies = (extendedId: string) => !receivers || receivers.includes(toSourceName(extendedId));

    const ownerIds = listDistinctValues(this.#queryIndex("type", "extensions WHERE method = ?", method));
    const owners = ownerIds.flatMap((id) => this.#loadDeclaration(id) ?? []);
    return owners.flatMap((owner) =>
      owner.members
        .filter((member) => member.name === method && member.extends && applies(member.extends))
        .map((member) => toSdkMember(member, owner)),
    );
  }

  /** Types with exactly this name, in any case and any package. If there is none, those whose name contains it. */
  searchTypes(keyword: string, limit: number): SdkType[] {
    const wanted = toSourceName(keyword).toLowerCase();
    const hasWantedName = (id: string) => `.${toSourceName(id).toLowerCase()}`.endsWith(`.${wanted}`);

    const exactIds = this.#queryIds("key = ?", toTypeKey(keyword)).filter(hasWantedName);
    const exact = this.#loadTypes(rankIds(exactIds), limit);
    if (exact.length > 0) return exact;

    const column = wanted.includes(".") ? "lower(id)" : "key";
    return this.#loadTypes(rankIds(this.#queryIds(`instr(${column}, ?)`, wanted)), limit);
  }

  /** The platform's members whose name contains the keyword, each overload on its own, the closest names first. */
  async searchMembers(keyword: string, limit: number, call: ProgressContext): Promise<SdkMember[]> {
    const hits = await findMembers(keyword, this.#catalog, call);
    const distinct = new Map(hits.map((hit) => [`${hit.type} ${hit.member}`, hit]));
    return [...distinct.values()]
      .slice(0, limit)
      .flatMap(({ type, member }) => listMembersNamed(this.#loadDeclaration(type), member))
      .slice(0, limit);
  }

  /** The members of this name that are declared in the same package and file as the type. */
  findMembersInPackage(type: SdkType, member: string): SdkMember[] {
    const packagePrefix = getPackagePrefix(this.#findIds(type.name)[0] ?? "");
    return this.#catalog
      .readTypes(type.source, (id) => getPackagePrefix(id) === packagePrefix)
      .filter(({ visible }) => visible)
      .flatMap((other) => listMembersNamed(other, member));
  }

  /** The fully qualified names that a wrong one was probably meant to be. */
  findNearTypes(name: string): string[] {
    const key = toTypeKey(name);

    // A typing mistake rarely spoils both ends of a name. Relying on that spares comparing it with every type.
    const isSimilar = "abs(length(key) - ?) <= ? AND (substr(key, 1, 2) = ? OR substr(key, -2) = ?)";
    const values = [key.length, Math.max(2, key.length / 3), key.slice(0, 2), key.slice(-2)];
    const similarKeys = this.#queryIndex("key", `types WHERE ${isSimilar}`, ...values).map(({ value }) => value);

    return findNearest(key, similarKeys)
      .flatMap((nearKey) => this.#loadTypes(rankIds(this.#queryIds("key = ?", nearKey)), 3))
      .map((type) => type.name);
  }

  /** The other files that declare a type too, apart from the mere copies that builds leave in each project's folder. */
  listOtherFiles(type: SdkType): string[] {
    const hits = this.#findBySimpleName(type.name).filter(({ value: id }) => toSourceName(id) === type.name);
    const paths = new Set(hits.map(({ path }) => path));
    return [...paths].filter((path) => getCopyKey(path) !== getCopyKey(type.source));
  }

  close() {
    this.#catalog.database.close();
  }

  /** Selects one column. The index also holds other projects' files, so only this SDK's rows are kept, in its order. */
  #queryIndex(column: string, from: string, ...values: unknown[]): IndexHit[] {
    return selectRows<[string, number]>(this.#catalog.database, `${column}, file`, from, ...values)
      .map(([value, fileId]) => ({ value, position: this.#positionByFileId.get(fileId) ?? -1 }))
      .filter(({ position }) => position >= 0)
      .sort((a, b) => a.position - b.position)
      .map(({ value, position }) => ({ value, path: this.files[position]?.path ?? "" }));
  }

  #queryIds(condition: string, value: string): string[] {
    return listDistinctValues(this.#queryIndex("id", `types WHERE ${condition}`, value));
  }

  /** A check tries one name in every imported namespace, so a single cached query answers for all of them. */
  #findBySimpleName(name: string): IndexHit[] {
    const key = toTypeKey(name);
    const hits = this.#hitsByKey.get(key) ?? this.#queryIndex("id", "types WHERE key = ?", key);
    this.#hitsByKey.set(key, hits);
    return hits;
  }

  #findIds(name: string): string[] {
    const ids = listDistinctValues(this.#findBySimpleName(name));
    return ids.filter((id) => id === name || toSourceName(id) === name).sort();
  }

  #loadDeclaration = (id: string): LocatedDeclaration | undefined => {
    if (!this.#declarationById.has(id)) this.#declarationById.set(id, this.#readDeclaration(id));
    return this.#declarationById.get(id);
  };

  /** Reads a type from the first file that holds it and is not damaged. */
  #readDeclaration(id: string): LocatedDeclaration | undefined {
    for (const { value, path } of this.#findBySimpleName(id)) {
      if (value !== id) continue;

      const found = this.#catalog.readTypes(path, (other) => other === id).find((declared) => declared.id === id);
      if (found) return found;
    }
    return undefined;
  }

  #loadTypes(ids: string[], limit: number): SdkType[] {
    const types: SdkType[] = [];
    for (const id of ids) {
      if (types.length >= limit) break;

      const declaration = this.#loadDeclaration(id);
      if (!declaration?.visible) continue;

      const type = this.#typeById.get(id) ?? addInheritedMembers(declaration, this.#loadDeclaration);
      this.#typeById.set(id, type);
      types.push(type);
    }
    return types;
  }
}

const listDistinctValues = (hits: IndexHit[]): string[] => [...new Set(hits.map(({ value }) => value))];

const listMembersNamed = (type: LocatedDeclaration | undefined, name: string): SdkMember[] =>
  type?.members.filter((member) => member.name === name).map((member) => toSdkMember(member, type)) ?? [];

/** Kingdee's types come before other people's. After that the shortest name wins, and then the shortest package. */
function rankIds(ids: string[]): string[] {
  return ids
    .map((id) => ({ id, foreign: Number(!isKingdeeType(id)), length: toSimpleName(id).length }))
    .sort((a, b) => a.foreign - b.foreign || a.length - b.length || a.id.length - b.id.length)
    .map(({ id }) => id);
}
