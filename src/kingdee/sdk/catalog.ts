// The SQLite index that says which jar or DLL holds which type. All projects share it, and it is only a cache.
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { Failure, getErrorCode } from "../../core/failure.ts";
import { type Database, openDatabase } from "../../store/database.ts";
import { getPackagePrefix, isPlatformType, type TypeListing, toSimpleName } from "./declaration.ts";
import { createProgressReporter, explainReadError, listLibrary, type ProgressContext, type SdkFile } from "./files.ts";
import { m } from "./messages.ts";

/** A new layout gets a new name, since everything in it can be read again. */
const FILE = "sdk-4.db";
const MIGRATIONS = [
  `CREATE TABLE files (
     id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL UNIQUE, stamp TEXT NOT NULL,
     types INTEGER NOT NULL, platform INTEGER NOT NULL, problem TEXT);
   CREATE TABLE types (key TEXT, id TEXT, file INTEGER, PRIMARY KEY (key, id, file)) WITHOUT ROWID;
   CREATE TABLE extensions (method TEXT, type TEXT, file INTEGER, PRIMARY KEY (method, type, file)) WITHOUT ROWID;
   CREATE TABLE packages (file INTEGER, name TEXT, PRIMARY KEY (file, name)) WITHOUT ROWID;
   CREATE TABLE declarations (file INTEGER, id TEXT, body TEXT NOT NULL, PRIMARY KEY (file, id));
   CREATE TABLE members (file INTEGER PRIMARY KEY, names TEXT NOT NULL);`,
];
const FILES_PER_COMMIT = 100;

/** An SQL condition whose one parameter is a JSON array, so that the list may be of any length. */
export const IN_JSON_LIST = "IN (SELECT value FROM json_each(?))";

export interface IndexedFile extends SdkFile {
  id: number;
  /** How many types it holds. */
  types: number;
  /** How many of its types are the Kingdee platform's. */
  platform: number;
  problem: string | null;
}

export interface Catalog {
  database: Database;
  files: IndexedFile[];
}

/** A type is indexed by its simple name in lower case: `kd.bos.form.IFormView` by "iformview". */
export const toTypeKey = (id: string) => toSimpleName(id).toLowerCase();

/** The driver takes longer over each row than SQLite does, so rows come as one JSON value. */
export function selectRows<Row>(database: Database, columns: string, from: string, ...values: unknown[]): Row[] {
  const statement = database.prepare(`SELECT json_group_array(json_array(${columns})) AS rows FROM ${from}`);
  return JSON.parse((statement.get(values) as { rows: string }).rows);
}

/** Opens the index, and brings it up to date for these files. */
export async function openCatalog(home: string, files: SdkFile[], call: ProgressContext): Promise<Catalog> {
  const path = join(home, "cache", FILE);
  try {
    return await openAndRefresh(path, files, call);
  } catch (error) {
    if (!isDamage(error)) throw error;

    // Everything in the index can be read again from the SDK's files.
    for (const suffix of ["", "-wal", "-shm"]) rmSync(path + suffix, { force: true });
    return openAndRefresh(path, files, call);
  }
}

function isDamage(error: unknown): boolean {
  if (error instanceof Failure) return error.reason === "damaged_state";
  return /CORRUPT/.test(getErrorCode(error) ?? "");
}

async function openAndRefresh(path: string, files: SdkFile[], call: ProgressContext): Promise<Catalog> {
  const database = openDatabase(path, MIGRATIONS);
  try {
    let indexed = readIndexedFiles(database);
    const stale = files.filter((file) => isStale(file, indexed.get(file.path)));
    if (stale.length > 0) {
      await indexFiles(database, stale, indexed, call);
      indexed = readIndexedFiles(database);
    }
    return { database, files: files.flatMap((file) => indexed.get(file.path) ?? []) };
  } catch (error) {
    database.close();
    throw error;
  }
}

/** A file that could not be read is tried again, since it may only have been locked. */
const isStale = (file: SdkFile, indexed: IndexedFile | undefined): boolean =>
  indexed?.stamp !== file.stamp || Boolean(indexed.problem);

function readIndexedFiles(database: Database): Map<string, IndexedFile> {
  type Row = [number, string, string, number, number, string | null];
  const rows = selectRows<Row>(database, "id, path, stamp, types, platform, problem", "files");
  return new Map(
    rows.map(([id, path, stamp, types, platform, problem]) => [path, { id, path, stamp, types, platform, problem }]),
  );
}

type ListedFile = SdkFile & TypeListing & { problem?: string };

async function indexFiles(
  database: Database,
  stale: SdkFile[],
  indexed: Map<string, IndexedFile>,
  call: ProgressContext,
) {
  const reportProgress = createProgressReporter(call, stale.length, m.indexing);
  let batch: ListedFile[] = [];
  let isFirstCommit = true;

  function commitBatch() {
    const deletedPaths = isFirstCommit ? [...indexed.keys()].filter((path) => !existsSync(path)) : [];
    storeFiles(database, batch, deletedPaths);
    batch = [];
    isFirstCommit = false;
  }

  for (const [done, file] of stale.entries()) {
    reportProgress(done);
    const listed = await listFile(file);

    const failedAsBefore = listed.problem !== undefined && indexed.get(file.path)?.stamp === file.stamp;
    if (!failedAsBefore) batch.push(listed);
    if (batch.length === FILES_PER_COMMIT) commitBatch();
    await yieldToEventLoop();
  }
  if (batch.length > 0) commitBatch();
}

async function listFile(file: SdkFile): Promise<ListedFile> {
  try {
    return { ...file, ...(await listLibrary(file.path)) };
  } catch (error) {
    return { ...file, types: [], extensions: [], problem: explainReadError(error) };
  }
}

function storeFiles(database: Database, listed: ListedFile[], deletedPaths: string[]) {
  database.exec("PRAGMA synchronous = NORMAL; PRAGMA cache_size = -65536");

  const write = database.transaction(() => {
    // Another look-up may have stored the same files meanwhile. It relies on their ids, so those rows stay.
    const paths = JSON.stringify(listed.map(({ path }) => path));
    const readable = `files WHERE problem IS NULL AND path ${IN_JSON_LIST}`;
    const storedStamps = new Map(selectRows<[string, string]>(database, "path, stamp", readable, paths));
    const changed = listed.filter(({ path, stamp }) => storedStamps.get(path) !== stamp);

    deleteFiles(database, [...deletedPaths, ...changed.map(({ path }) => path)]);
    for (const file of changed) insertFile(database, file);
  });
  write.immediate();
}

function insertFile(database: Database, file: ListedFile) {
  const { path, stamp, types, extensions, declarations = [], problem = null } = file;
  const { lastInsertRowid: fileId } = database
    .prepare("INSERT INTO files (path, stamp, types, platform, problem) VALUES (?, ?, ?, ?, ?)")
    .run([path, stamp, types.length, types.filter(isPlatformType).length, problem]);

  const insertPairs = (table: string, pairs: string[][]) =>
    database
      .prepare(`INSERT OR IGNORE INTO ${table} SELECT value ->> 0, value ->> 1, ? FROM json_each(?)`)
      .run([fileId, JSON.stringify(pairs)]);
  const typePairs = types.map((id) => [toTypeKey(id), id]);
  const extensionPairs = extensions.map(({ method, type }) => [method, type]);
  insertPairs("types", typePairs);
  insertPairs("extensions", extensionPairs);

  const packages = new Set(types.map((id) => getPackagePrefix(id).slice(0, -1)));
  database
    .prepare("INSERT INTO packages SELECT ?, value FROM json_each(?)")
    .run([fileId, JSON.stringify([...packages])]);

  const insertDeclaration = database.prepare("INSERT OR IGNORE INTO declarations VALUES (?, ?, ?)");
  for (const declaration of declarations) insertDeclaration.run([fileId, declaration.id, JSON.stringify(declaration)]);
}

function deleteFiles(database: Database, paths: string[]) {
  const ids = selectRows<[number]>(database, "id", `files WHERE path ${IN_JSON_LIST}`, JSON.stringify(paths)).flat();
  if (ids.length === 0) return;

  const idList = JSON.stringify(ids);
  for (const table of ["types", "extensions", "packages", "declarations", "members"]) {
    database.prepare(`DELETE FROM ${table} WHERE file ${IN_JSON_LIST}`).run([idList]);
  }
  database.prepare(`DELETE FROM files WHERE id ${IN_JSON_LIST}`).run([idList]);
}
