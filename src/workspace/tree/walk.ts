// Finds the files that count, and which of them may have changed since the last walk. It reads no file.
import { readdirSync } from "node:fs";
import { sep } from "node:path";
import { computeStamp, NO_STAMP, tryStat, unlessRefused } from "./fingerprint.ts";
import type { Ignores } from "./ignores.ts";
import type { Pacer } from "./pacer.ts";
import type { FindStamps } from "./stamp-threads.ts";

export interface FolderListing {
  folders: string[];
  names: string[];
}

/** One folder's files, in parallel lists, which load several times faster than records. */
export interface WalkedFolder<Value> extends FolderListing {
  stamp: number;
  /** What the ignore rules let through. Absent where the folder itself is ignored. */
  unignored?: FolderListing;
  stamps: number[];
  /** What the caller has learnt about each file. The walk carries it over while the file is unchanged. */
  values: (Value | undefined)[];
}

/** By the folder's path in the project: "" or "src/main/". A folder comes before those inside it. */
export type WalkedTree<Value> = Map<string, WalkedFolder<Value>>;

export interface WalkRules {
  ignores: Ignores;
  /** What counts even where it is ignored, by folder. */
  forced: ReadonlyMap<string, FolderListing>;
  /** The earlier walk had other ignore rules, so its listings are of no use. */
  relist: boolean;
  findStamps?: FindStamps;
}

/** A file that is new, or may have changed. Its value is for the caller to fill in. */
export interface StaleFile<Value> {
  path: string;
  size: number;
  folder: WalkedFolder<Value>;
  index: number;
}

/**
 * The usual cost is one `lstat` a file. The calls are synchronous because the thread pool makes them four times slower.
 * `onStale` may throw to end the walk.
 */
export async function walkTree<Value>(
  dir: string,
  rules: WalkRules,
  earlier: WalkedTree<Value>,
  pacer: Pacer,
  onStale: (file: StaleFile<Value>) => void,
): Promise<WalkedTree<Value>> {
  const tree: WalkedTree<Value> = new Map();
  const pending = [{ path: "", ignored: false }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { path, ignored } = next;
    const base = dir + sep + path;
    const now = Date.now();
    // Without its last slash, so that a link which has replaced the folder is not followed.
    const info = tryStat(path ? base.slice(0, -1) : dir);
    if (!info?.isDirectory()) continue;

    const known = earlier.get(path);
    const stamp = computeStamp(info, now);
    const hasSameListing = !rules.relist && stamp !== NO_STAMP && known?.stamp === stamp;
    const remembered = hasSameListing ? known.unignored : undefined;
    const unignored = ignored ? undefined : (remembered ?? listFolder(base, path, rules.ignores));
    const { folders, names: listed } = mergeListings(unignored, rules.forced.get(path));
    // Where nothing was added or removed the earlier array is used again, so that later steps can compare with ===.
    const names = known && hasSameItems(known.names, listed) ? known.names : listed;
    const folder: WalkedFolder<Value> = { stamp, unignored, folders, names, stamps: [], values: [] };

    const fromThreads = rules.findStamps?.(path, names);
    const knownIndexes = known?.names === names ? undefined : new Map(known?.names.map((name, index) => [name, index]));
    for (let index = 0; index < names.length; index++) {
      const name = names[index] as string;
      const knownIndex = knownIndexes ? (knownIndexes.get(name) ?? -1) : index;
      const knownStamp = known?.stamps[knownIndex] ?? NO_STAMP;
      const knownValue = known?.values[knownIndex];

      const isConfirmedByThread = knownStamp !== NO_STAMP && fromThreads?.[index] === knownStamp;
      if (isConfirmedByThread && knownValue !== undefined) {
        folder.stamps.push(knownStamp);
        folder.values.push(knownValue);
        continue;
      }

      const file = tryStat(base + name);
      const fileStamp = file ? computeStamp(file, now) : NO_STAMP;
      const isUnchanged = fileStamp !== NO_STAMP && fileStamp === knownStamp;
      const value = isUnchanged ? knownValue : undefined;
      folder.stamps.push(fileStamp);
      folder.values.push(value);
      if (file && value === undefined) onStale({ path: path + name, size: file.size, folder, index });
    }
    tree.set(path, folder);

    // An ignored subfolder is visited only for the forced files in it.
    const unignoredFolders = folders === unignored?.folders ? undefined : new Set(unignored?.folders);
    for (const name of folders) {
      pending.push({ path: `${path}${name}/`, ignored: unignoredFolders?.has(name) === false });
    }
    if (pacer.isDue()) await pacer.pause();
  }
  return tree;
}

/** Arranges files' paths by folder, with the folders that lead to them. */
export function groupByFolder(paths: Iterable<string>): Map<string, FolderListing> {
  const listings = new Map<string, FolderListing>();
  const findListing = (folder: string): FolderListing => {
    const known = listings.get(folder);
    if (known) return known;
    const listing: FolderListing = { folders: [], names: [] };
    listings.set(folder, listing);
    if (folder) {
      const [parent, name] = splitPath(folder.slice(0, -1));
      findListing(parent).folders.push(name);
    }
    return listing;
  };
  for (const path of new Set(paths)) {
    const [folder, name] = splitPath(path);
    findListing(folder).names.push(name);
  }
  return listings;
}

/** "src/a.ts" gives "src/" and "a.ts". */
export function splitPath(path: string): [folder: string, name: string] {
  const cut = path.lastIndexOf("/") + 1;
  return [path.slice(0, cut), path.slice(cut)];
}

export const hasSameItems = <T>(a: T[], b: T[]): boolean =>
  a === b || (a.length === b.length && a.every((item, index) => item === b[index]));

function listFolder(base: string, path: string, ignores: Ignores): FolderListing {
  const listing: FolderListing = { folders: [], names: [] };
  for (const entry of unlessRefused(() => readdirSync(base, { withFileTypes: true })) ?? []) {
    if (entry.isDirectory()) {
      if (!ignores(`${path}${entry.name}/`)) listing.folders.push(entry.name);
    } else if ((entry.isFile() || entry.isSymbolicLink()) && !ignores(path + entry.name)) {
      listing.names.push(entry.name);
    }
  }
  return { folders: listing.folders.sort(), names: listing.names.sort() };
}

function mergeListings(unignored: FolderListing | undefined, forced: FolderListing | undefined): FolderListing {
  if (unignored && !forced) return unignored;
  const merge = (key: keyof FolderListing) =>
    [...new Set([...(unignored?.[key] ?? []), ...(forced?.[key] ?? [])])].sort();
  return { folders: merge("folders"), names: merge("names") };
}
