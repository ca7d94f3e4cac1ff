import { existsSync } from "node:fs";
import { join } from "node:path";
import { isInside } from "../../core/paths.ts";
import type { ProjectFolders } from "../../core/project-folders.ts";
import { readFileStamp } from "../inputs/files.ts";
import type { Design } from "./design.ts";
import {
  type DesignSet,
  getReferenceKey,
  listDistinctReferences,
  listSearchTerms,
  NO_DESIGNS,
  type Reference,
} from "./design-set.ts";

/** Every design that was parsed for this project. Forms are resolved when asked for, so the order of parsing is free. */
export interface Catalogue extends DesignSet {
  /** The designs with an id or name that contains the text. */
  search(text: string, most: number): Reference[];
  /** The file's stamp when it was last parsed. */
  readStamp(path: string): string | undefined;
  close(): void;
}

const MIGRATIONS = [
  `CREATE TABLE designs (serial INTEGER PRIMARY KEY AUTOINCREMENT, family TEXT NOT NULL, id TEXT NOT NULL,
     part TEXT NOT NULL, body TEXT NOT NULL, UNIQUE (family, id, part));
   CREATE TABLE terms (kind TEXT NOT NULL, term TEXT NOT NULL, serial INTEGER NOT NULL,
     PRIMARY KEY (kind, term, serial)) WITHOUT ROWID;
   CREATE INDEX terms_by_design ON terms (serial);
   CREATE TABLE files (path TEXT PRIMARY KEY, stamp TEXT NOT NULL);
   CREATE TRIGGER forget_terms AFTER DELETE ON designs BEGIN DELETE FROM terms WHERE serial = old.serial; END;`,
];

const locateDatabase = ({ stateDir }: ProjectFolders) => join(stateDir, "kingdee-metadata.db");

const open = async (folders: ProjectFolders) =>
  (await import("../../store/database.ts")).openDatabase(locateDatabase(folders), MIGRATIONS);

/** Reading creates nothing: a project that has parsed no metadata has an empty catalogue. */
export async function openCatalogue(folders: ProjectFolders): Promise<Catalogue> {
  if (!existsSync(locateDatabase(folders)))
    return { ...NO_DESIGNS, search: () => [], readStamp: () => undefined, close() {} };
  const database = await open(folders);
  const bodies = database.prepare("SELECT body FROM designs WHERE family = ? AND id = ?");
  const matching = (condition: string) =>
    database.prepare(`SELECT family, id FROM terms JOIN designs USING (serial) WHERE kind = ? AND ${condition}`);
  const exact = matching("term = ? ORDER BY serial DESC");
  const containing = matching("instr(term, ?) ORDER BY length(term) LIMIT ?");
  const stamps = database.prepare("SELECT stamp FROM files WHERE path = ?");
  const read = new Map<string, Design[]>();
  return {
    parts(reference) {
      const parts =
        read.get(getReferenceKey(reference)) ??
        (bodies.all(reference.family, reference.id) as { body: string }[]).map(({ body }): Design => JSON.parse(body));
      read.set(getReferenceKey(reference), parts);
      return parts;
    },
    find: (kind, term) => listDistinctReferences(exact.all(kind, term.toLowerCase()) as Reference[]),
    // A form has up to three parts that carry its name.
    search: (text, most) =>
      listDistinctReferences(containing.all("name", text.toLowerCase(), most * 3) as Reference[]).slice(0, most),
    readStamp: (path) => (stamps.get([path]) as { stamp: string } | undefined)?.stamp,
    close: () => database.close(),
  };
}

/** The files that differ from when they were parsed. One that is gone counts too, since nobody can tell who wrote it. */
export function listChangedFiles(catalogue: Catalogue, paths: readonly string[]): string[] {
  const stamps = paths.map(readFileStamp);
  return paths.filter((path, index) => !stamps[index] || stamps[index] !== catalogue.readStamp(path));
}

/** Drops the designs of the files that are no longer in this folder. */
export async function forgetDeleted(folders: ProjectFolders, folder: string): Promise<void> {
  if (!existsSync(locateDatabase(folders))) return;
  const database = await open(folders);
  try {
    const paths = (database.prepare("SELECT path FROM files").all() as { path: string }[]).map(({ path }) => path);
    const gone = paths.filter((path) => isInside(folder, path) && !existsSync(path));
    if (!gone.length) return;
    const listed = "IN (SELECT value FROM json_each(?))";
    database.prepare(`DELETE FROM designs WHERE body ->> '$.source.file' ${listed}`).run([JSON.stringify(gone)]);
    database.prepare(`DELETE FROM files WHERE path ${listed}`).run([JSON.stringify(gone)]);
  } finally {
    database.close();
  }
}

/** Stores all of the designs or none. Each replaces the same part of the same form. */
export async function storeDesigns(
  folders: ProjectFolders,
  designs: readonly Design[],
  { stamps = [], obsolete = [] }: { stamps?: Iterable<[string, string]>; obsolete?: readonly Design[] } = {},
): Promise<void> {
  const database = await open(folders);
  try {
    const remove = database.prepare("DELETE FROM designs WHERE family = ? AND id = ? AND part = ?");
    const insert = database.prepare("INSERT INTO designs (family, id, part, body) VALUES (?, ?, ?, ?)");
    const index = database.prepare("INSERT OR IGNORE INTO terms SELECT value ->> 0, value ->> 1, ? FROM json_each(?)");
    const stamp = database.prepare("INSERT OR REPLACE INTO files VALUES (?, ?)");
    database
      .transaction(() => {
        for (const [path, value] of stamps) stamp.run(path, value);
        for (const { family, id, part } of obsolete) remove.run(family, id, part);
        for (const design of designs) {
          const { family, id, part } = design;
          remove.run(family, id, part);
          const { lastInsertRowid } = insert.run(family, id, part, JSON.stringify(design));
          index.run(lastInsertRowid, JSON.stringify(listSearchTerms(design)));
        }
      })
      .immediate();
  } finally {
    database.close();
  }
}
