import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as breathe } from "node:timers/promises";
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
const FILES_A_COMMIT = 100;
const AMONG = "IN (SELECT value FROM json_each(?))";

export interface IndexedFile extends SdkFile {
  id: number;
  types: number;
  /** How many of its types are the Kingdee platform's. */
  platform: number;
  problem: string | null;
}

export interface Catalog {
  database: Database;
  files: IndexedFile[];
}

/** What a type is filed under. */
export const toTypeKey = (id: string) => toSimpleName(id).toLowerCase();

/** The driver takes longer over each row than SQLite does, so rows come as one JSON value. */
export function selectRows<Row>(database: Database, columns: string, from: string, ...values: unknown[]): Row[] {
  const statement = database.prepare(`SELECT json_group_array(json_array(${columns})) AS rows FROM ${from}`);
  return JSON.parse((statement.get(values) as { rows: string }).rows);
}

/** The index that all projects share, brought up to date for these files. */
export async function openCatalog(home: string, files: SdkFile[], effort: ProgressContext): Promise<Catalog> {
  const path = join(home, "cache", FILE);
  try {
    return await refreshed(path, files, effort);
  } catch (error) {
    const damaged =
      error instanceof Failure ? error.reason === "damaged_state" : /CORRUPT/.test(getErrorCode(error) ?? "");
    if (!damaged) throw error;
    // It holds nothing that the SDK's files do not.
    for (const ending of ["", "-wal", "-shm"]) rmSync(path + ending, { force: true });
    return refreshed(path, files, effort);
  }
}

async function refreshed(path: string, files: SdkFile[], effort: ProgressContext): Promise<Catalog> {
  const database = openDatabase(path, MIGRATIONS);
  try {
    let known = knownFiles(database);
    // A file that could not be read is tried again: it may only have been locked.
    const stale = files.filter((file) => known.get(file.path)?.stamp !== file.stamp || known.get(file.path)?.problem);
    if (stale.length) {
      await indexFiles(database, stale, known, effort);
      known = knownFiles(database);
    }
    return { database, files: files.flatMap((file) => known.get(file.path) ?? []) };
  } catch (error) {
    database.close();
    throw error;
  }
}

function knownFiles(database: Database): Map<string, IndexedFile> {
  type Row = [number, string, string, number, number, string | null];
  const rows = selectRows<Row>(database, "id, path, stamp, types, platform, problem", "files");
  return new Map(
    rows.map(([id, path, stamp, types, platform, problem]) => [path, { id, path, stamp, types, platform, problem }]),
  );
}

type Read = SdkFile & TypeListing & { problem?: string };

async function indexFiles(
  database: Database,
  stale: SdkFile[],
  known: Map<string, IndexedFile>,
  effort: ProgressContext,
) {
  const report = createProgressReporter(effort, stale.length, m.indexing);
  const changed: Read[] = [];
  let gone: string[] | undefined;
  for (const [done, file] of stale.entries()) {
    report(done);
    const listing = await listLibrary(file.path).catch((error) => ({
      types: [],
      extensions: [],
      problem: explainReadError(error),
    }));
    const before = known.get(file.path);
    if (!("problem" in listing && before?.stamp === file.stamp)) changed.push({ ...file, ...listing });
    if (changed.length && (changed.length === FILES_A_COMMIT || done === stale.length - 1)) {
      gone = gone ? [] : [...known.keys()].filter((path) => !existsSync(path));
      store(database, changed.splice(0), gone);
    }
    await breathe();
  }
}

function store(database: Database, read: Read[], gone: string[]) {
  const insert = (table: string, rows: string[][], file: unknown) =>
    database
      .prepare(`INSERT OR IGNORE INTO ${table} SELECT value ->> 0, value ->> 1, ? FROM json_each(?)`)
      .run([file, JSON.stringify(rows)]);
  database.exec("PRAGMA synchronous = NORMAL; PRAGMA cache_size = -65536");
  const write = database.transaction(() => {
    // Another look-up may have stored the same files meanwhile, and relies on their ids.
    const paths = JSON.stringify(read.map(({ path }) => path));
    const sound = `files WHERE problem IS NULL AND path ${AMONG}`;
    const stored = new Map(selectRows<[string, string]>(database, "path, stamp", sound, paths));
    const files = read.filter(({ path, stamp }) => stored.get(path) !== stamp);
    forget(database, [...gone, ...files.map(({ path }) => path)]);
    for (const { path, stamp, types, extensions, declarations = [], problem = null } of files) {
      const { lastInsertRowid: file } = database
        .prepare("INSERT INTO files (path, stamp, types, platform, problem) VALUES (?, ?, ?, ?, ?)")
        .run([path, stamp, types.length, types.filter(isPlatformType).length, problem]);
      const keyed = types.map((id) => [toTypeKey(id), id]);
      const methods = extensions.map(({ method, type }) => [method, type]);
      insert("types", keyed, file);
      insert("extensions", methods, file);
      const packages = JSON.stringify([...new Set(types.map((id) => getPackagePrefix(id).slice(0, -1)))]);
      database.prepare("INSERT INTO packages SELECT ?, value FROM json_each(?)").run([file, packages]);
      const keep = database.prepare("INSERT OR IGNORE INTO declarations VALUES (?, ?, ?)");
      for (const declaration of declarations) keep.run([file, declaration.id, JSON.stringify(declaration)]);
    }
  });
  write.immediate();
}

function forget(database: Database, paths: string[]) {
  const ids = selectRows<[number]>(database, "id", `files WHERE path ${AMONG}`, JSON.stringify(paths)).flat();
  if (!ids.length) return;
  const tables = ["types", "extensions", "packages", "declarations", "members"];
  for (const rows of [...tables.map((table) => `${table} WHERE file`), "files WHERE id"]) {
    database.prepare(`DELETE FROM ${rows} ${AMONG}`).run([JSON.stringify(ids)]);
  }
}
