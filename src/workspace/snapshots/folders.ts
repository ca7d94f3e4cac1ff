// A snapshot is a tree of folder objects, as in git. Each lists its files' versions and its subfolders' ids, so two
// snapshots share the folders that are alike, and comparing them skips those.
import { Failure } from "../../core/failure.ts";
import { computeFingerprint } from "../tree/fingerprint.ts";
import { m } from "./messages.ts";
import type { Packs } from "./packs.ts";
import { type FileChange, type FileMode, type FileVersion, isSameVersion } from "./version.ts";

export interface FolderObject {
  files: Map<string, FileVersion>;
  folders: Map<string, string>;
}

type StoredFile = [name: string, hash: string, kind: FileMode, permissions?: number];
type StoredFolder = [files: StoredFile[], folders: [name: string, id: string][]];

/** The prefix keeps a folder apart from a file that happens to hold the same bytes. */
const FOLDER_PREFIX = "t";

/** The snapshot with no files. It needs no storing. */
export const EMPTY_SNAPSHOT = FOLDER_PREFIX + computeFingerprint("[[],[]]");

export class FolderStore {
  readonly #packs: Packs;
  readonly #loaded = new Map<string, FolderObject>();

  constructor(packs: Packs) {
    this.#packs = packs;
  }

  /** Stores a folder, and gives its id. Empty subfolders are left out, as in git. */
  save({ files, folders }: FolderObject): string {
    const stored: StoredFolder = [
      [...files].sort(byName).map(packFile),
      [...folders].filter(([, id]) => id !== EMPTY_SNAPSHOT).sort(byName),
    ];
    const bytes = Buffer.from(JSON.stringify(stored));
    const id = FOLDER_PREFIX + computeFingerprint(bytes);
    if (id !== EMPTY_SNAPSHOT) this.#packs.put(id, bytes);
    return id;
  }

  /** Undefined where the folder is gone or damaged. */
  find(id: string): FolderObject | undefined {
    if (id === EMPTY_SNAPSHOT) return { files: new Map(), folders: new Map() };
    const loaded = this.#loaded.get(id);
    if (loaded) return loaded;
    const bytes = id.startsWith(FOLDER_PREFIX) ? this.#packs.get(id) : undefined;
    if (!bytes) return undefined;
    const [files, folders] = JSON.parse(bytes.toString()) as StoredFolder;
    const folder = {
      files: new Map(files.map(unpackFile)),
      folders: new Map(folders),
    };
    this.#loaded.set(id, folder);
    return folder;
  }

  findVersion(id: string, path: string): FileVersion | null {
    const [name = "", ...rest] = path.split("/");
    const { files, folders } = this.#load(id);
    if (rest.length === 0) return files.get(name) ?? null;
    return this.findVersion(folders.get(name) ?? EMPTY_SNAPSHOT, rest.join("/"));
  }

  *compare(beforeId: string, afterId: string, prefix = ""): Generator<FileChange> {
    if (beforeId === afterId) return;
    const [older, newer] = [this.#load(beforeId), this.#load(afterId)];
    for (const name of new Set([...older.files.keys(), ...newer.files.keys()])) {
      const [before, after] = [older.files.get(name) ?? null, newer.files.get(name) ?? null];
      if (!isSameVersion(before, after)) yield { path: prefix + name, before, after };
    }
    for (const name of new Set([...older.folders.keys(), ...newer.folders.keys()])) {
      const [before, after] = [older.folders.get(name), newer.folders.get(name)];
      yield* this.compare(before ?? EMPTY_SNAPSHOT, after ?? EMPTY_SNAPSHOT, `${prefix}${name}/`);
    }
  }

  /** Stores the folder with some of its files replaced, added or (with null) removed. */
  derive(id: string, versions: Iterable<readonly [string, FileVersion | null]>): string {
    const base = this.#load(id);
    const derived = { files: new Map(base.files), folders: new Map(base.folders) };
    const bySubfolder = new Map<string, [string, FileVersion | null][]>();

    for (const [path, version] of versions) {
      const [name = "", ...rest] = path.split("/");
      if (rest.length > 0) {
        const inSubfolder = bySubfolder.get(name) ?? [];
        inSubfolder.push([rest.join("/"), version]);
        bySubfolder.set(name, inSubfolder);
      } else if (version) {
        derived.files.set(name, version);
      } else {
        derived.files.delete(name);
      }
    }

    for (const [name, inSubfolder] of bySubfolder) {
      derived.folders.set(name, this.derive(base.folders.get(name) ?? EMPTY_SNAPSHOT, inSubfolder));
    }
    return this.save(derived);
  }

  /** These ids, with those of everything that they hold. */
  findReachable(roots: Iterable<string>): Set<string> {
    const reached = new Set(roots);
    const files = new Set<string>();
    // A set's loop also visits what is added on the way.
    for (const id of reached) {
      const folder = this.find(id);
      for (const { hash } of folder?.files.values() ?? []) files.add(hash);
      for (const subfolder of folder?.folders.values() ?? []) reached.add(subfolder);
    }
    for (const hash of files) reached.add(hash);
    return reached;
  }

  forgetLoaded(): void {
    this.#loaded.clear();
  }

  #load(id: string): FolderObject {
    const folder = this.find(id);
    if (!folder) throw new Failure("damaged_state", m.snapshotMissing(id));
    return folder;
  }
}

const packFile = ([name, { hash, kind, permissions }]: [string, FileVersion]): StoredFile =>
  permissions === undefined ? [name, hash, kind] : [name, hash, kind, permissions];

const unpackFile = ([name, hash, kind, permissions]: StoredFile): [string, FileVersion] => [
  name,
  permissions === undefined ? { hash, kind } : { hash, kind, permissions },
];

const byName = ([a]: [string, unknown], [b]: [string, unknown]) => (a < b ? -1 : 1);
