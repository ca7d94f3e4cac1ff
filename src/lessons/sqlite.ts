import { setTimeout as sleep } from "node:timers/promises";
import { getErrorCode } from "../core/failure.ts";
import { openDatabase, toDatabaseFailure } from "../store/database.ts";
import { type LessonDatabase, type LessonWriter, parseLessonRow, type StoredLessonRow } from "./database.ts";
import { listLessonTerms } from "./terms.ts";

const MIGRATIONS = [
  `CREATE TABLE lessons (place INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, lesson TEXT NOT NULL);
   CREATE VIRTUAL TABLE terms USING fts5(
     words, content = '', contentless_delete = 1, detail = none, tokenize = "ascii tokenchars '_'"
   );`,
];

const LOCK_WAIT_MS = 30_000;

export function openSqlite(path: string): LessonDatabase {
  const database = openDatabase(path, MIGRATIONS);
  // A deleted lesson's text is overwritten, since it may be deleted for what it says.
  database.exec("PRAGMA secure_delete = ON; PRAGMA synchronous = FULL");
  const select = (where: string) => {
    const statement = database.prepare(`SELECT place, lesson FROM lessons WHERE ${where}`);
    return (...values: unknown[]) => (statement.all(values) as StoredLessonRow[]).map(parseLessonRow);
  };
  const selectByRowIds = select("place IN (SELECT value FROM json_each(?))");
  const selectById = select("id = ?");
  const selectAfter = select("place > ? ORDER BY place LIMIT ?");
  const selectMatching = database.prepare(
    "SELECT json_group_array(rowid) AS rowIds FROM (SELECT rowid FROM terms WHERE terms MATCH ? ORDER BY rowid DESC LIMIT ?)",
  );
  const insertLesson = database.prepare("INSERT INTO lessons (id, lesson) VALUES (?, ?)");
  const insertTerms = database.prepare("INSERT INTO terms (rowid, words) VALUES (?, ?)");

  const writer: LessonWriter = {
    findRowIds: async (groups, most) =>
      groups.map((group) => {
        const query = group.map((term) => `"${term}"`).join(" AND ");
        return JSON.parse((selectMatching.get([query, most]) as { rowIds: string }).rowIds);
      }),
    readRows: async (rowIds) => selectByRowIds(JSON.stringify(rowIds)),
    findById: async (id) => selectById(id)[0],
    readRowsAfter: async (rowId, most) => selectAfter(rowId, most),
    async insert(lessons) {
      const rowIds = lessons.map((lesson) => insertLesson.run([lesson.id, JSON.stringify(lesson)]).lastInsertRowid);
      for (const [index, lesson] of lessons.entries())
        insertTerms.run([rowIds[index], listLessonTerms(lesson).join(" ")]);
      return Number(rowIds.at(-1) ?? 0);
    },
    async remove(rowId) {
      database.prepare("DELETE FROM lessons WHERE place = ?").run([rowId]);
      database.prepare("DELETE FROM terms WHERE rowid = ?").run([rowId]);
    },
  };

  /** It waits for another process's write by polling, because SQLite's own waiting would freeze the terminal. */
  async function beginTransaction() {
    for (const deadline = Date.now() + LOCK_WAIT_MS; ; await sleep(5 + Math.random() * 20)) {
      try {
        return void database.exec("PRAGMA busy_timeout = 0; BEGIN IMMEDIATE");
      } catch (error) {
        if (!getErrorCode(error)?.includes("BUSY") || Date.now() > deadline) throw error;
      } finally {
        database.exec(`PRAGMA busy_timeout = ${LOCK_WAIT_MS}`);
      }
    }
  }

  return {
    ...writer,
    count: async () => (database.prepare("SELECT count(*) AS count FROM lessons").get() as { count: number }).count,
    async findTermsContaining(part, most) {
      database.exec("CREATE VIRTUAL TABLE IF NOT EXISTS temp.vocabulary USING fts5vocab(main, terms, row)");
      // The range holds the words that start with a Latin letter, and leaves out the prefixed ones.
      const statement = database.prepare(
        "SELECT term FROM vocabulary WHERE term >= 'a' AND term <= '{' AND instr(term, ?) ORDER BY length(term), term LIMIT ?",
      );
      return (statement.all([part, most]) as { term: string }[]).map(({ term }) => term);
    },
    async listProjects() {
      const rows = database.prepare("SELECT DISTINCT lesson ->> 'project' AS project FROM lessons").all([]);
      return (rows as { project: string }[]).map(({ project }) => project);
    },
    async write(work) {
      try {
        await beginTransaction();
        const result = await work(writer);
        database.exec("COMMIT");
        return result;
      } catch (error) {
        if (database.inTransaction) database.exec("ROLLBACK");
        throw toDatabaseFailure(error, path);
      }
    },
    async close({ erase }) {
      try {
        // The index keeps a removed lesson's words until it is merged.
        if (erase) database.exec("INSERT INTO terms (terms) VALUES ('optimize')");
      } finally {
        database.close();
      }
    },
  };
}
