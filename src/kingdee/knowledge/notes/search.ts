import { join } from "node:path";
import { Failure, toFailure } from "../../../core/failure.ts";
import { groupBy } from "../../../core/groups.ts";
import { isInside, toProjectPath } from "../../../core/paths.ts";
import { readText } from "../../../core/text.ts";
import { type Database, openDatabase, toDatabaseFailure } from "../../../store/database.ts";
import { matchQuery, searchTerms } from "../../../store/terms.ts";
import { m } from "../messages.ts";
import type { KnowledgeQuery } from "../query.ts";
import type { Passage } from "../rank.ts";
import type { SearchContext } from "../result.ts";
import { listNoteFiles, type NoteFile } from "./files.ts";
import { detectNoteFamily, type NoteSection, splitIntoSections } from "./sections.ts";

const MIGRATIONS = [
  `CREATE TABLE notes (path TEXT PRIMARY KEY, stamp TEXT NOT NULL, family TEXT);
   CREATE TABLE sections (id INTEGER PRIMARY KEY, path TEXT NOT NULL, line INTEGER, title TEXT, text TEXT);
   CREATE INDEX sections_of_note ON sections (path);
   CREATE VIRTUAL TABLE words USING fts5 (title, text, tokenize = 'porter unicode61');`,
];
const MAX_NOTE_BYTES = 4 * 1024 * 1024;
const CANDIDATES = 40;
const MAX_SECTIONS_PER_NOTE = 2;
const BATCH = 200;
const MAX_REMARKS = 5;

/** The sections of the team's notes that may answer a query, for `rankPassages` to judge. */
export async function searchNotes({ terms }: KnowledgeQuery, context: SearchContext): Promise<Passage[]> {
  const { project, family, call, remarks } = context;
  const words = matchQuery(terms.flatMap(({ kind, spellings }) => (kind === "character" ? [] : spellings)).join(" "));
  if (!words) return [];
  const index = join(project.stateDir, "notes.db");
  let database: Database | undefined;
  try {
    database = openDatabase(index, MIGRATIONS);
    await refreshIndex(database, await listNoteFiles(context), context);
    const found = database
      .prepare(
        `SELECT s.path, s.line, s.title, s.text FROM words JOIN sections s ON s.id = words.rowid JOIN notes n USING (path)
         WHERE words MATCH ?1 AND (n.family IS NULL OR ?2 IN ('', n.family)) ORDER BY bm25(words, 4, 1) LIMIT ${CANDIDATES}`,
      )
      .all([words, family ?? ""]) as (NoteSection & { path: string })[];
    // One long note must not take every place.
    const best = [...groupBy(found, ({ path }) => path)].flatMap(([, sections]) =>
      sections.slice(0, MAX_SECTIONS_PER_NOTE),
    );
    return best.map(({ path, line, title, text }) => {
      const shown = isInside(project.dir, path) ? toProjectPath(project.dir, path) : path;
      return { title, text: text.trim(), source: m.note(`${shown}:${line}`) };
    });
  } catch (error) {
    const failure = toDatabaseFailure(error, index);
    if (!(failure instanceof Failure) || call.signal.aborted) throw error;
    remarks.push(m.notesLeftOut(failure.text));
    return [];
  } finally {
    database?.close();
  }
}

/** Forgets the notes that are gone and reads those that changed, in batches so that a cancelled search keeps its work. */
async function refreshIndex(
  database: Database,
  files: Map<string, NoteFile>,
  { project, call, remarks }: SearchContext,
) {
  const known = new Map(database.prepare("SELECT path, stamp FROM notes").raw().all() as [string, string][]);
  const stale = [...new Set([...known.keys(), ...files.keys()])].filter(
    (path) => known.get(path) !== files.get(path)?.stamp,
  );
  let unreadable = 0;

  async function read(path: string) {
    if (!files.has(path)) return undefined;
    try {
      // The index is a copy, and a password in a note must not be copied with it.
      return project.redactor.mask((await readText(path, MAX_NOTE_BYTES)).text, path);
    } catch (error) {
      if (unreadable++ < MAX_REMARKS) remarks.push(m.notesLeftOut(toFailure(error, "storage_failed").text));
      return undefined;
    }
  }

  for (let done = 0; done < stale.length; done += BATCH) {
    call.signal.throwIfAborted();
    if (done > 0) call.progress(m.indexingNotes(done, stale.length));
    const batch: { path: string; text?: string }[] = [];
    for (const path of stale.slice(done, done + BATCH)) batch.push({ path, text: await read(path) });
    const store = createNoteWriter(database);
    database
      .transaction(() => {
        for (const { path, text } of batch) store(path, files.get(path), text);
      })
      .immediate();
  }
}

function createNoteWriter(database: Database) {
  const removals = [
    "DELETE FROM words WHERE rowid IN (SELECT id FROM sections WHERE path = ?)",
    "DELETE FROM sections WHERE path = ?",
    "DELETE FROM notes WHERE path = ?",
  ].map((sql) => database.prepare(sql));
  const addNote = database.prepare("INSERT INTO notes VALUES (?, ?, ?)");
  const addSection = database.prepare("INSERT INTO sections (path, line, title, text) VALUES (?, ?, ?, ?)");
  const addWords = database.prepare("INSERT INTO words (rowid, title, text) VALUES (?, ?, ?)");
  return (path: string, file: NoteFile | undefined, whole: string | undefined) => {
    for (const removal of removals) removal.run([path]);
    if (!file || whole === undefined) return;
    addNote.run([path, file.stamp, detectNoteFamily(file.name, whole) ?? null]);
    for (const { line, title, text } of splitIntoSections(path, whole)) {
      const { lastInsertRowid } = addSection.run([path, line, title, text]);
      addWords.run([lastInsertRowid, searchTerms(title).join(" "), searchTerms(text).join(" ")]);
    }
  };
}
