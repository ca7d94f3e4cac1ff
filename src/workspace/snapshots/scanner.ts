// Takes snapshots. It remembers each file's stamp (a number made from its times and size, see `computeStamp`), so that
// it reads only the files that have changed.
import { rmSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { isSecretsFile } from "../../core/paths.ts";
import { computeFingerprint } from "../tree/fingerprint.ts";
import { Pacer } from "../tree/pacer.ts";
import { StampThreads } from "../tree/stamp-threads.ts";
import {
  type FolderListing,
  groupByFolder,
  hasSameItems,
  type StaleFile,
  type WalkedFolder,
  type WalkedTree,
  walkTree,
} from "../tree/walk.ts";
import { readIfPresent, writePrivateFile } from "./files.ts";
import { EMPTY_SNAPSHOT, type FolderStore } from "./folders.ts";
import type { Packs } from "./packs.ts";
import type { LoadedScope } from "./scope.ts";
import { explainUnread, type FileVersion, readFromDisk } from "./version.ts";

interface Scan {
  scope?: string;
  tree: WalkedTree<FileVersion>;
  /** The id of each folder's object, by its path. */
  ids: Map<string, string>;
}

export interface ScanOptions {
  /** Files that count even where the scope ignores them: relative to the project, with forward slashes. */
  always?: readonly string[];
  signal?: AbortSignal;
  /** Hears of each file that will be read, before any is. It may throw to refuse the snapshot. */
  admit?(path: string, size: number): void;
}

/** A larger file is hardly a key or a list of passwords. */
const MAX_SECRET_BYTES = 64 * 1024;

export class Scanner {
  /** Secrets files' bytes, by hash. They stay in memory, so that this process can still put such a file back. */
  readonly secrets = new Map<string, Buffer>();
  readonly #dir: string;
  readonly #stampsFile: string;
  readonly #packs: Packs;
  readonly #folders: FolderStore;
  readonly #threads: StampThreads;
  /** The last scan that ended. Its snapshot is pinned, so all that it names is in the store. */
  #latest: Scan | undefined;

  #hasUnsavedStamps = false;

  constructor(dir: string, stampsFile: string, packs: Packs, folders: FolderStore) {
    this.#dir = dir;
    this.#stampsFile = stampsFile;
    this.#packs = packs;
    this.#folders = folders;
    this.#threads = new StampThreads(dir);
  }

  async scan(scope: Omit<LoadedScope, "rules">, { always = [], signal, admit }: ScanOptions): Promise<string> {
    const earlier = this.#latest ?? this.#loadStamps();
    const pacer = new Pacer(signal);
    const forced = groupByFolder([...scope.committed, ...always.filter(isInProject)]);
    const findStamps = this.#latest && this.#threads.start(this.#latest.tree);
    const rules = { ignores: scope.ignores, forced, relist: earlier.scope !== scope.id, findStamps };
    const stale: StaleFile<FileVersion>[] = [];
    const tree = await walkTree(this.#dir, rules, earlier.tree, pacer, (file) => {
      admit?.(file.path, file.size);
      stale.push(file);
    });

    for (const { path, folder, index } of stale) {
      folder.values[index] = this.capture(path);
      if (this.#packs.isBacklogged) await this.#packs.flush();
      if (pacer.isDue()) await pacer.pause();
    }
    // Folders get packs of their own, so that loading a snapshot unpacks no file.
    await this.#packs.flush();
    const ids = this.#saveFolders(tree, earlier);
    await this.#packs.flush();
    this.#latest = { scope: scope.id, tree, ids };
    const hasChangedFolder = () => [...tree].some(([path, { stamp }]) => earlier.tree.get(path)?.stamp !== stamp);
    this.#hasUnsavedStamps ||= rules.relist || stale.length > 0 || hasChangedFolder();
    return ids.get("") ?? EMPTY_SNAPSHOT;
  }

  /** Reads one file, and stores its bytes unless it is a secrets file. */
  capture(path: string): FileVersion | undefined {
    const file = readFromDisk(isAbsolute(path) ? path : join(this.#dir, path));
    if (!file?.bytes) return file?.version;
    if (!isSecretsFile(path)) this.#packs.put(file.version.hash, file.bytes);
    else if (file.bytes.length <= MAX_SECRET_BYTES) this.secrets.set(file.version.hash, file.bytes);
    return file.version;
  }

  /** The folders of the last scan, as "src/main/". Unlike its snapshot, it has the empty ones too. */
  listFolders(): Set<string> {
    return new Set(this.#latest?.tree.keys());
  }

  /** The names of a folder's files at the last scan, or undefined where that scan left the folder out. */
  listFileNames(folder: string): readonly string[] | undefined {
    return this.#latest?.tree.get(folder)?.names;
  }

  /** The id of the last scan's scope. */
  get latestScope(): string | undefined {
    return this.#latest?.scope;
  }

  /** Leaves the stamps for the next process. */
  saveStamps(): void {
    if (!this.#latest || !this.#hasUnsavedStamps) return;
    const { scope, tree, ids } = this.#latest;
    const folders = [...tree].map(([path, { unignored, ...folder }]): SavedFolder => {
      const isAllUnignored =
        unignored && hasSameItems(unignored.names, folder.names) && hasSameItems(unignored.folders, folder.folders);
      return { ...folder, path, id: ids.get(path), unignored: isAllUnignored ? "all" : unignored };
    });
    const json = JSON.stringify({ scope, folders } satisfies SavedScan);
    writePrivateFile(this.#stampsFile, `${computeFingerprint(json)}\n${json}`);
  }

  deleteStamps(): void {
    rmSync(this.#stampsFile, { force: true });
  }

  forget(): void {
    this.#latest = undefined;
    this.#hasUnsavedStamps = false;
    this.secrets.clear();
    this.#threads.stop();
  }

  /** What an earlier process knew, less the files whose copies have been erased since. */
  #loadStamps(): Scan {
    const scan: Scan = { tree: new Map(), ids: new Map() };
    const [checksum, json] = readIfPresent(this.#stampsFile)?.toString().split("\n") ?? [];
    if (!json || computeFingerprint(json) !== checksum) return scan;
    const isUsable = (version: FileVersion | null | undefined): version is FileVersion =>
      !!version && (this.#packs.has(version.hash) || explainUnread(version.hash) !== undefined);
    const saved = JSON.parse(json) as SavedScan;
    for (const { path, id, stamp, folders, names, stamps, values, unignored } of saved.folders ?? []) {
      scan.tree.set(path, {
        stamp,
        folders,
        names,
        stamps,
        values: values.map((version) => (isUsable(version) ? version : undefined)),
        unignored: unignored === "all" ? { folders, names } : unignored,
      });
      // A file whose copy is gone may be gone itself by now, and the folder's object would still name it.
      if (id && this.#packs.has(id) && values.every(isUsable)) scan.ids.set(path, id);
    }
    return { ...scan, scope: saved.scope };
  }

  /** Stores each folder that has changed, the deepest first, since a folder's object holds its subfolders' ids. */
  #saveFolders(tree: Scan["tree"], earlier: Scan): Scan["ids"] {
    const ids: Scan["ids"] = new Map();
    for (const [path, folder] of [...tree].reverse()) {
      const known = earlier.tree.get(path);
      const knownId = earlier.ids.get(path);
      const isSameSubfolder = (name: string) => ids.get(`${path}${name}/`) === earlier.ids.get(`${path}${name}/`);
      const isUnchanged = known && hasSameEntries(known, folder) && folder.folders.every(isSameSubfolder);
      if (isUnchanged && knownId) {
        ids.set(path, knownId);
        continue;
      }
      const files = new Map<string, FileVersion>();
      for (const [index, name] of folder.names.entries()) {
        const version = folder.values[index];
        if (version) files.set(name, version);
      }
      const folders = new Map(folder.folders.map((name) => [name, ids.get(`${path}${name}/`) ?? EMPTY_SNAPSHOT]));
      ids.set(path, this.#folders.save({ files, folders }));
    }
    return ids;
  }
}

interface SavedScan {
  scope?: string;
  folders?: SavedFolder[];
}

interface SavedFolder extends Omit<WalkedFolder<FileVersion | null>, "unignored"> {
  path: string;
  id?: string;
  /** Mostly it is the folder's whole listing, which is then not written twice. */
  unignored?: FolderListing | "all";
}

const isInProject = (path: string) =>
  !isAbsolute(path) && path.split("/").every((name) => name !== "" && name !== "." && name !== "..");

const hasSameEntries = (a: WalkedFolder<FileVersion>, b: WalkedFolder<FileVersion>) =>
  hasSameItems(a.names, b.names) && hasSameItems(a.folders, b.folders) && hasSameItems(a.values, b.values);
