import pg from "pg";
import { withSslMode } from "../core/encryption.ts";
import { Failure, getErrorCode } from "../core/failure.ts";
import { m as core } from "../core/messages.ts";
import type { ProjectFolders } from "../core/project-folders.ts";
import { type LessonDatabase, type LessonWriter, parseLessonRow, type StoredLessonRow } from "./database.ts";
import { m } from "./messages.ts";
import { readPostgresUrl, resolveCertificatePaths } from "./postgres-url.ts";
import { listLessonTerms } from "./terms.ts";

/** `MIGRATIONS[n]` takes the format from version n to n + 1. */
const MIGRATIONS = [
  `CREATE TABLE kcode_lessons (
     place bigserial PRIMARY KEY, id text NOT NULL UNIQUE, lesson text NOT NULL, terms text[] NOT NULL
   );
   CREATE INDEX ON kcode_lessons USING gin (terms) WITH (fastupdate = off);
   CREATE TABLE kcode_lessons_format (version integer NOT NULL);
   INSERT INTO kcode_lessons_format VALUES (0);`,
];

// Any number that no other program on the server locks.
const WRITE_LOCK = 0x6b636f6465;

type Query = <Result extends object>(text: string, values?: unknown[]) => Promise<Result[]>;

const WRONG_PASSWORD = "28P01";

/** `dir` is the project, in which a certificate with a relative path is looked for. */
export async function openPostgres(written: string, { dir, env }: ProjectFolders): Promise<LessonDatabase> {
  const [url, fallbackUrl] = readPostgresUrl(resolveCertificatePaths(written, dir));
  try {
    return await openAtUrl(url, env);
  } catch (error) {
    if (!fallbackUrl || getErrorCode((error as Error).cause) !== WRONG_PASSWORD) throw error;
    return openAtUrl(fallbackUrl, env);
  }
}

async function openAtUrl(url: string, env: NodeJS.ProcessEnv): Promise<LessonDatabase> {
  // The driver also takes `postgres://me@/db?host=/run/postgresql`, which is no URL without a host.
  const withHost = URL.canParse(url) ? url : url.replace("@/", "@localhost/");
  if (!URL.canParse(withHost)) throw new Failure("storage_failed", m.teamStoreFailed("lessons.url", "ERR_INVALID_URL"));
  const address = new URL(withHost);
  const { host } = address;
  const fail = (cause: unknown): never => {
    // The server's own message can quote the lesson or the user's name; its code cannot. The driver's errors have none.
    throw new Failure("storage_failed", m.teamStoreFailed(host, getErrorCode(cause) ?? (cause as Error).message), {
      cause,
    });
  };
  const pool = new pg.Pool({
    connectionString: withSslMode(address, env),
    application_name: "kcode",
    max: 3,
    allowExitOnIdle: true,
    connectionTimeoutMillis: 5000,
    query_timeout: 30_000,
  });
  // A connection that breaks is dropped by the pool, and the query on it, or the next one, reports the outage.
  pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
  const createQuery =
    (client: pg.Pool | pg.PoolClient): Query =>
    async (text, values) => {
      try {
        return (await client.query(text, values)).rows;
      } catch (error) {
        return fail(error);
      }
    };

  /** The lock lets one writer in at a time, as SQLite does, so that a check for duplicates still holds at the insert. */
  async function inTransaction<T>(work: (query: Query) => Promise<T>): Promise<T> {
    const client = await pool.connect().catch(fail);
    const query = createQuery(client);
    let committed = false;
    try {
      await query(
        `BEGIN; SET LOCAL idle_in_transaction_session_timeout = '30s'; SELECT pg_advisory_xact_lock(${WRITE_LOCK})`,
      );
      const result = await work(query);
      await query("COMMIT");
      committed = true;
      return result;
    } finally {
      // Dropping the connection rolls back, even where it no longer answers.
      client.release(!committed);
    }
  }

  const query = createQuery(pool);
  try {
    if ((await readVersion(query)) !== MIGRATIONS.length)
      await inTransaction((queryWithin) => migrate(queryWithin, host));
  } catch (error) {
    await pool.end();
    throw error;
  }
  return {
    ...createWriter(query),
    count: async () => Number((await query<{ count: string }>("SELECT count(*) FROM kcode_lessons"))[0]?.count),
    async findTermsContaining(part, most) {
      const rows = await query<{ term: string }>(
        `SELECT term FROM kcode_lessons, unnest(terms) AS term
         WHERE lesson ILIKE $1 AND term LIKE $1 AND left(term, 1) <> '_'
         GROUP BY term ORDER BY length(term), term LIMIT $2`,
        [`%${part}%`, most],
      );
      return rows.map(({ term }) => term);
    },
    async listProjects() {
      // A pattern finds the field, because the server's JSON functions refuse a lesson that holds a NUL.
      const rows = await query<{ project: string }>(
        "SELECT DISTINCT substring(lesson FROM $1) AS project FROM kcode_lessons",
        [String.raw`"project":("(?:[^"\\]|\\.)*")`],
      );
      return rows.map(({ project }) => JSON.parse(project));
    },
    write: (work) => inTransaction((queryWithin) => work(createWriter(queryWithin))),
    close: () => pool.end(),
  };
}

async function readVersion(query: Query): Promise<number> {
  // `to_regclass` would not do: its cache misses a table that was made while this connection waited for the lock.
  const tables = await query(
    "SELECT FROM pg_tables WHERE tablename = 'kcode_lessons_format' AND schemaname = ANY(current_schemas(false))",
  );
  if (tables.length === 0) return 0;
  return (await query<{ version: number }>("SELECT version FROM kcode_lessons_format"))[0]?.version ?? 0;
}

async function migrate(query: Query, host: string): Promise<void> {
  // Read again under the lock: another process may have just done this.
  const version = await readVersion(query);
  if (version > MIGRATIONS.length) throw new Failure("damaged_state", core.newerFormat(host));
  for (const migration of MIGRATIONS.slice(version)) await query(migration);
  await query("UPDATE kcode_lessons_format SET version = $1", [MIGRATIONS.length]);
}

function createWriter(query: Query): LessonWriter {
  const select = async (where: string, ...values: unknown[]) =>
    (await query<StoredLessonRow>(`SELECT place, lesson FROM kcode_lessons WHERE ${where}`, values)).map(
      parseLessonRow,
    );
  return {
    async findRowIds(groups, most) {
      // Ordering by `place + 0` keeps the planner on the index of terms: by `place` it would walk the whole table.
      const rows = await query<{ rowIds: string[] }>(
        `SELECT ARRAY(
           SELECT place FROM kcode_lessons
           WHERE terms @> string_to_array(words, ' ')
           ORDER BY place + 0 DESC LIMIT $2
         ) AS "rowIds" FROM unnest($1::text[]) WITH ORDINALITY AS groups (words, position) ORDER BY position`,
        [groups.map((group) => group.join(" ")), most],
      );
      return rows.map(({ rowIds }) => rowIds.map(Number));
    },
    readRows: (rowIds) => select("place = ANY($1)", rowIds),
    findById: async (id) => (await select("id = $1", id))[0],
    readRowsAfter: (rowId, most) => select("place > $1 ORDER BY place LIMIT $2", rowId, most),
    async insert(lessons) {
      const rows = await query<{ place: string }>(
        `INSERT INTO kcode_lessons (id, lesson, terms)
         SELECT id, lesson, string_to_array(terms, ' ')
         FROM unnest($1::text[], $2::text[], $3::text[]) AS new (id, lesson, terms) RETURNING place`,
        [
          lessons.map(({ id }) => id),
          lessons.map((lesson) => JSON.stringify(lesson)),
          lessons.map((lesson) => listLessonTerms(lesson).join(" ")),
        ],
      );
      return Number(rows.at(-1)?.place ?? 0);
    },
    remove: async (rowId) => void (await query("DELETE FROM kcode_lessons WHERE place = $1", [rowId])),
  };
}
