import { closeSync, existsSync, mkdirSync, openSync } from "node:fs";
import { dirname } from "node:path";
import Sqlite from "libsql";
import { Failure, getErrorCode } from "../core/failure.ts";
import { m } from "../core/messages.ts";

export type Database = Sqlite.Database;

/**
 * Opens a SQLite database that several processes may write at once. Import this file lazily.
 * `migrations[n]` takes the format from version n to n + 1: append to the list, and never change a released entry.
 */
export function openDatabase(path: string, migrations: readonly string[]): Database {
  mkdirSync(dirname(path), { recursive: true });
  // Only a new file is opened here, because closing any descriptor of a file drops all of this process's locks on it, SQLite's too.
  if (!existsSync(path)) closeSync(openSync(path, "a", 0o600));
  const database = new Sqlite(path);
  try {
    database.exec("PRAGMA busy_timeout = 30000");
    useWriteAheadLog(database);
    if (readVersion(database) !== migrations.length) migrate(database, path, migrations);
    return checkpointOnClose(database);
  } catch (error) {
    database.close();
    throw toDatabaseFailure(error, path);
  }
}

/** An error of SQLite's that the user can act on, as a Failure. Any other stays as it is. */
export function toDatabaseFailure(error: unknown, path: string): unknown {
  const code = getErrorCode(error) ?? "";
  if (/NOTADB|CORRUPT/.test(code)) return new Failure("damaged_state", m.damaged(path, code));
  // On a full disk SQLite rolls back by itself, and libsql reports only that its own ROLLBACK then failed.
  const hasRolledBack = code !== "" && /cannot rollback/.test(String(error));
  if (/FULL/.test(code) || hasRolledBack) return new Failure("storage_failed", m.diskFull(path));
  if (/BUSY/.test(code)) return new Failure("storage_failed", m.inUse(path));
  if (/READONLY|CANTOPEN/.test(code)) return new Failure("storage_failed", m.noAccess(path));
  return error;
}

/**
 * libsql stays open while a prepared statement lives, so all that was written would stay in the log file, and a copy of
 * the database alone would be empty. Where another process is in the way, the log is left for it.
 */
function checkpointOnClose(database: Database): Database {
  const close = database.close.bind(database);
  database.close = () => {
    const canCheckpoint = database.open && !database.inTransaction;
    if (canCheckpoint && countChanges(database) > 0) {
      database.exec("PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE)");
    }
    return close();
  };
  return database;
}

const countChanges = (database: Database) =>
  (database.prepare("SELECT total_changes() AS changes").get() as { changes: number }).changes;

/** SQLite does not wait for the lock to change the journal, so where several processes make a database, they retry. */
function useWriteAheadLog(database: Database): void {
  for (let attempt = 1; ; attempt++) {
    try {
      database.exec("PRAGMA journal_mode = WAL");
      return;
    } catch (error) {
      if (!getErrorCode(error)?.includes("BUSY") || attempt === 200) throw error;
      // This sleeps for 10 ms without leaving the synchronous call.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
    }
  }
}

const readVersion = (database: Database) =>
  (database.prepare("PRAGMA user_version").get() as { user_version: number }).user_version;

const migrate = (database: Database, path: string, migrations: readonly string[]) =>
  database
    .transaction(() => {
      // Read again under the lock: another process may have just done this.
      const version = readVersion(database);
      if (version > migrations.length) throw new Failure("damaged_state", m.newerFormat(path));
      for (const migration of migrations.slice(version)) database.exec(migration);
      database.exec(`PRAGMA user_version = ${migrations.length}`);
    })
    .immediate();
