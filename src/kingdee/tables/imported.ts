import { existsSync } from "node:fs";
import { join } from "node:path";
import type { ProjectFolders } from "../../core/project-folders.ts";
import type { Family } from "../product.ts";
import { listTableNames, type TableDescription } from "./table.ts";

/** The structures that the user imported into this project. Names go in and come out in lower case. */
export interface Imported {
  tables(family: Family, table: string): TableDescription[];
  /** The tables that have this word as their own name, their title or their form. */
  named(family: Family, word: string): string[];
  containing(family: Family, text: string, most: number): string[];
  startingWith(family: Family, prefix: string): string[];
  close(): void;
}

const MIGRATIONS = [
  `CREATE TABLE tables (serial INTEGER PRIMARY KEY AUTOINCREMENT, family TEXT NOT NULL, name TEXT NOT NULL,
     source TEXT NOT NULL, basis TEXT NOT NULL, body TEXT NOT NULL, UNIQUE (family, name, source));
   CREATE INDEX tables_by_source ON tables (source);
   CREATE TABLE words (family TEXT NOT NULL, word TEXT NOT NULL, name TEXT NOT NULL, serial INTEGER NOT NULL,
     PRIMARY KEY (family, word, serial)) WITHOUT ROWID;
   CREATE INDEX words_by_table ON words (serial);
   CREATE TRIGGER forget_words AFTER DELETE ON tables BEGIN DELETE FROM words WHERE serial = old.serial; END;`,
];

const NOTHING: Imported = {
  tables: () => [],
  named: () => [],
  containing: () => [],
  startingWith: () => [],
  close() {},
};

const locateDatabase = ({ stateDir }: ProjectFolders) => join(stateDir, "kingdee-tables.db");

const open = async (folders: ProjectFolders) =>
  (await import("../../store/database.ts")).openDatabase(locateDatabase(folders), MIGRATIONS);

export async function openImported(folders: ProjectFolders): Promise<Imported> {
  if (!existsSync(locateDatabase(folders))) return NOTHING;
  const database = await open(folders);
  const values = (sql: string) => {
    const statement = database.prepare(sql);
    return (...given: unknown[]) => (statement.all(...given) as { value: string }[]).map(({ value }) => value);
  };
  const bodies = values("SELECT body AS value FROM tables WHERE family = ? AND name = ? ORDER BY serial DESC");
  const between = values("SELECT DISTINCT name AS value FROM tables WHERE family = ? AND name BETWEEN ? AND ?");
  return {
    tables: (family, table) => bodies(family, table).map((body): TableDescription => JSON.parse(body)),
    named: values("SELECT DISTINCT name AS value FROM words WHERE family = ? AND word = ?"),
    containing: values("SELECT DISTINCT name AS value FROM words WHERE family = ? AND instr(word, ?) LIMIT ?"),
    startingWith: (family, prefix) => between(family, prefix, `${prefix}\uffff`),
    close: () => database.close(),
  };
}

/** Stores all of the tables or none. They replace what their files held before, and any older export of the same table. */
export async function storeTables(folders: ProjectFolders, tables: readonly TableDescription[]): Promise<void> {
  const database = await open(folders);
  try {
    const forgetFile = database.prepare("DELETE FROM tables WHERE source = ?");
    const forgetExport = database.prepare("DELETE FROM tables WHERE family = ? AND name = ? AND basis = 'export'");
    const insert = database.prepare("INSERT INTO tables (family, name, source, basis, body) VALUES (?, ?, ?, ?, ?)");
    const index = database.prepare("INSERT OR IGNORE INTO words SELECT ?, value, ?, ? FROM json_each(?)");
    database
      .transaction(() => {
        for (const source of new Set(tables.map((table) => table.source))) forgetFile.run(source);
        for (const table of tables) {
          const { family, source, basis } = table;
          const name = table.table.toLowerCase();
          if (basis === "export") forgetExport.run(family, name);
          const { lastInsertRowid } = insert.run(family, name, source, basis, JSON.stringify(table));
          index.run(family, name, lastInsertRowid, JSON.stringify(listTableNames(table)));
        }
      })
      .immediate();
  } finally {
    database.close();
  }
}
