// The one store of exact copies of a project's files, for the gates, the experiments, the report and undo.
// Everything in it is named by its contents, so a copy that was altered is simply missing.

import { join } from "node:path";
import pLimit from "p-limit";
import { Failure } from "../../core/failure.ts";
import { isSecretsFile } from "../../core/paths.ts";
import type { Project } from "../../core/project.ts";
import { computeFingerprint } from "../tree/fingerprint.ts";
import { compileIgnores, type Ignores } from "../tree/ignores.ts";
import type { OnFolder } from "../tree/rules.ts";
import { EMPTY_SNAPSHOT, FolderStore } from "./folders.ts";
import { selectIgnoredFiles } from "./ignored-scope.ts";
import { locateStore } from "./location.ts";
import { m } from "./messages.ts";
import { Owners } from "./owners.ts";
import { Packs } from "./packs.ts";
import { Scanner, type ScanOptions } from "./scanner.ts";
import { type LoadedScope, readScope, type SnapshotScope } from "./scope.ts";
import { type Contents, explainUnread, type FileChange, type FileVersion, type NotKept } from "./version.ts";

export interface TakeOptions extends ScanOptions {
  /** From `freezeScope`. */
  scope: string;
}

/** The snapshots on either side of some work, and their difference. */
export interface Watched {
  before: string;
  after: string;
  changes: FileChange[];
  /** As "src/main/". */
  madeFolders: string[];
  removedFolders: string[];
}

/**
 * An id that a method gives stays good until `close`. To have it in a later process, `keep` it.
 * Get the store with `openSnapshots`.
 */
export class SnapshotStore {
  readonly #project: Project;
  readonly #packs: Packs;
  readonly #folders: FolderStore;
  readonly #owners: Owners;
  readonly #scanner: Scanner;
  /** Takes the snapshots of ignored files. It never saves its stamps. */
  readonly #ignoredScanner: Scanner;
  #ignoredScope: { id: string; ignores: Ignores } | undefined;
  readonly #scopes = new Map<string, LoadedScope>();
  readonly #watchListeners = new Set<(watched: Watched) => Promise<void>>();
  #watches = 0;
  readonly #enqueue = pLimit(1);
  #hasWritten = false;
  /** True once a write has failed half way, or an owner has released something. A finished write leaves no garbage. */
  #mayHaveGarbage = false;

  constructor(project: Project) {
    const folder = locateStore(project);
    this.#project = project;
    this.#packs = new Packs(join(folder, "packs"));
    this.#folders = new FolderStore(this.#packs);
    this.#owners = new Owners(folder);
    this.#scanner = new Scanner(project.dir, join(folder, "stamps"), this.#packs, this.#folders);
    this.#ignoredScanner = new Scanner(project.dir, join(folder, "ignored-stamps"), this.#packs, this.#folders);
  }

  /**
   * Freezes which files count, and gives that scope's id: today's ignore rules, with the folders in `buildOutputs`
   * (such as "bin/") ignored too. A file that git or Subversion tracks counts wherever it is.
   * `onFolder` hears how many entries each folder has, and may throw to give up.
   */
  async freezeScope(buildOutputs: readonly string[], signal: AbortSignal, onFolder?: OnFolder): Promise<string> {
    const { ignores, ...scope } = await readScope(this.#project, buildOutputs, signal, onFolder);
    const id = await this.add(JSON.stringify(scope satisfies SnapshotScope));
    if (!this.#scopes.has(id)) this.#scopes.set(id, { ...scope, id, ignores });
    return id;
  }

  /** Copies the files that count, and gives the snapshot's id. The same files always give the same id. */
  take(options: TakeOptions): Promise<string> {
    return this.#write(async () => {
      const id = await this.#scanner.scan(this.#loadScope(options.scope), options);
      this.#owners.pin(id);
      return id;
    }, options.signal);
  }

  /** Takes a snapshot of the files that the last `take` left out, as far as they are worth keeping. */
  takeIgnored(signal?: AbortSignal): Promise<string> {
    return this.#write(async () => {
      const mainScope = this.#scanner.latestScope;
      if (!mainScope) return EMPTY_SNAPSHOT;
      if (this.#ignoredScope?.id !== mainScope) {
        const ignores = selectIgnoredFiles(this.#project, (folder) => this.#scanner.listFileNames(folder));
        this.#ignoredScope = { id: mainScope, ignores };
      }

      const id = await this.#ignoredScanner.scan({ ...this.#ignoredScope, committed: [] }, { signal });
      this.#owners.pin(id);
      return id;
    }, signal);
  }

  /**
   * Takes a snapshot on either side of a command, and tells the listeners, so that undo needs no scan of its own.
   * The second snapshot is taken even where the work fails or is cancelled.
   */
  async watch<T>(options: TakeOptions, work: (before: string) => Promise<T>) {
    const before = await this.take(options);
    const oldFolders = this.#scanner.listFolders();
    this.#watches++;
    const [outcome] = await Promise.allSettled([Promise.resolve(before).then(work)]);
    this.#watches--;
    const after = await this.take({ ...options, signal: undefined });
    const newFolders = this.#scanner.listFolders();
    const watched: Watched = {
      before,
      after,
      changes: this.compare(before, after),
      madeFolders: [...newFolders].filter((folder) => !oldFolders.has(folder)),
      removedFolders: [...oldFolders].filter((folder) => !newFolders.has(folder)),
    };
    for (const listener of this.#watchListeners) await listener(watched);
    return { ...watched, outcome };
  }

  /** How many calls of `watch` are between their two snapshots now. */
  get activeWatches(): number {
    return this.#watches;
  }

  onWatched(listener: (watched: Watched) => Promise<void>): void {
    this.#watchListeners.add(listener);
  }

  /** Whether a snapshot, a scope or a file's bytes can still be loaded. */
  has(id: string): boolean {
    return id === EMPTY_SNAPSHOT || this.#packs.get(id) !== undefined;
  }

  /** The files that differ, by path. */
  compare(before: string, after: string): FileChange[] {
    return [...this.#folders.compare(before, after)].sort((a, b) => (a.path < b.path ? -1 : 1));
  }

  findVersion(snapshot: string, path: string): FileVersion | null {
    return this.#folders.findVersion(snapshot, path);
  }

  listFiles(snapshot: string): Map<string, FileVersion> {
    const files = new Map<string, FileVersion>();
    for (const { path, after } of this.#folders.compare(EMPTY_SNAPSHOT, snapshot)) if (after) files.set(path, after);
    return files;
  }

  /** A version's exact bytes, or why they were not kept. */
  read(path: string, { hash }: Pick<FileVersion, "hash">): Contents {
    return isSecretsFile(path) ? { notKept: "secret" } : this.readToRestore(path, { hash });
  }

  /** As `read`, but it also gives a secrets file's bytes where they are at hand. Never show or store those. */
  readToRestore(path: string, { hash }: Pick<FileVersion, "hash">): Contents {
    const unread = explainUnread(hash);
    if (unread) return { notKept: unread };
    const bytes = this.#scanner.secrets.get(hash) ?? this.#ignoredScanner.secrets.get(hash) ?? this.readAdded(hash);
    return bytes ? { bytes } : { notKept: isSecretsFile(path) ? "secret" : "missing" };
  }

  /** The bytes on both sides of a change, or why one side's were not kept. */
  readChange({ path, before, after }: FileChange): { before?: Buffer; after?: Buffer; notKept?: NotKept } {
    const [older, newer] = [before && this.read(path, before), after && this.read(path, after)];
    const notKept = older?.notKept ?? newer?.notKept;
    return notKept ? { notKept } : { before: older?.bytes, after: newer?.bytes };
  }

  /** Copies single files as they are now, ignored or not, with no scan. A path may be absolute. */
  capture(paths: readonly string[]): Promise<(FileVersion | null)[]> {
    return this.#write(async () => {
      const versions: (FileVersion | null)[] = [];
      for (const path of paths) {
        const version = this.#scanner.capture(path) ?? null;
        if (version) this.#owners.pin(version.hash);
        versions.push(version);
        if (this.#packs.isBacklogged) await this.#packs.flush();
      }
      return versions;
    });
  }

  /** Stores the given bytes, which must not be a secrets file's, and gives their hash. */
  add(data: string | Uint8Array): Promise<string> {
    const hash = computeFingerprint(data);
    return this.#write(async () => {
      this.#packs.put(hash, Buffer.from(data));
      this.#owners.pin(hash);
      return hash;
    });
  }

  readAdded(hash: string): Buffer | undefined {
    return this.#packs.get(hash);
  }

  /** A snapshot like `base` (by default an empty one), with these files replaced, added or, with null, removed. */
  derive(versions: Iterable<readonly [string, FileVersion | null]>, base = EMPTY_SNAPSHOT): Promise<string> {
    return this.#write(async () => {
      const id = this.#folders.derive(base, versions);
      this.#owners.pin(id);
      return id;
    });
  }

  /** Sets all that an owner, such as "run/42", keeps beyond this process: snapshots, scopes and files' hashes. */
  keep(owner: string, ids: Iterable<string>): Promise<void> {
    const kept = [...ids];
    return this.#write(async () => {
      this.#mayHaveGarbage = true;
      this.#owners.keep(owner, kept);
    });
  }

  /** What only this owner kept is erased at `close`. */
  release(owner: string): void {
    this.#owners.release(owner);
    this.#mayHaveGarbage = true;
  }

  listOwners(): string[] {
    return this.#owners.list();
  }

  /** Erases what no owner and no living process keeps. */
  collect(): Promise<void> {
    return this.#enqueue(() => this.#collect());
  }

  /** Releases all that this process has pinned, and erases what nobody else keeps. The store can be used again. */
  close(): Promise<void> {
    return this.#enqueue(async () => {
      const hasGarbage = this.#mayHaveGarbage || this.#owners.hasOwnPins() || this.#owners.hasAbandonedMarkers();
      if (!hasGarbage && !this.#hasWritten) return;
      this.#owners.unpinAll();
      if (this.#owners.list().length > 0) await this.#owners.whileWriting(async () => this.#scanner.saveStamps());
      this.#scanner.forget();
      this.#ignoredScanner.forget();
      this.#ignoredScope = undefined;
      this.#scopes.clear();
      if (hasGarbage) await this.#collect();
      this.#mayHaveGarbage = false;
      this.#hasWritten = false;
    });
  }

  #collect(): Promise<void> {
    return this.#owners.whileCollecting(async () => {
      const roots = this.#owners.listRoots();
      this.#packs.refresh();
      await this.#packs.retainOnly(this.#folders.findReachable(roots));
      this.#folders.forgetLoaded();
      if (roots.length === 0) this.#scanner.deleteStamps();
    });
  }

  #loadScope(id: string): LoadedScope {
    const loaded = this.#scopes.get(id);
    if (loaded) return loaded;
    const bytes = this.#packs.get(id);
    if (!bytes) throw new Failure("damaged_state", m.snapshotMissing(id));
    const stored = JSON.parse(bytes.toString()) as SnapshotScope;
    const scope = { ...stored, id, ignores: compileIgnores(stored.rules) };
    this.#scopes.set(id, scope);
    return scope;
  }

  #write<T>(write: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    const writeAndFlush = async () => {
      this.#hasWritten = true;
      this.#packs.refresh();
      try {
        return await write();
      } catch (error) {
        this.#mayHaveGarbage = true;
        throw error;
      } finally {
        await this.#packs.flush();
      }
    };
    return this.#enqueue(() => this.#owners.whileWriting(writeAndFlush, signal));
  }
}
