import pg from "pg";
import { Failure, getErrorCode } from "../core/failure.ts";
import { m as core } from "../core/messages.ts";
import { m } from "./messages.ts";
import { readPostgresUrl } from "./postgres-url.ts";
import { type LessonDatabase, type LessonWriter, listLessonTerms, parseLessonRow } from "./terms.ts";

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

type Row = Parameters<typeof parseLessonRow>[0];
type Query = <Result extends object>(text: string, values?: unknown[]) => Promise<Result[]>;

const WRONG_PASSWORD = "28P01";

export async function openPostgres(written: string): Promise<LessonDatabase> {
  const [url, otherReading] = readPostgresUrl(written);
  try {
    return await openAt(url);
  } catch (error) {
    if (!otherReading || getErrorCode((error as Error).cause) !== WRONG_PASSWORD) throw error;
    return openAt(otherReading);
  }
}

async function openAt(url: string): Promise<LessonDatabase> {
  const host = URL.canParse(url) ? new URL(url).host : "lessons.url";
  const failed = (cause: unknown): never => {
    // The server's own message can quote the lesson or the user's name; its code cannot. The driver's errors have none.
    throw new Failure("storage_failed", m.teamStoreFailed(host, getErrorCode(cause) ?? (cause as Error).message), {
      cause,
    });
  };
  const pool = new pg.Pool({
    connectionString: withVerifiedTls(url),
    application_name: "kcode",
    max: 3,
    allowExitOnIdle: true,
    connectionTimeoutMillis: 5000,
    query_timeout: 30_000,
  });
  // A connection that breaks is dropped by the pool, and the query on it, or the next one, reports the outage.
  pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
  const queryOn =
    (client: pg.Pool | pg.PoolClient): Query =>
    async (text, values) => {
      try {
        return (await client.query(text, values)).rows;
      } catch (error) {
        return failed(error);
      }
    };

  async function locked<T>(work: (query: Query) => Promise<T>): Promise<T> {
    const client = await pool.connect().catch(failed);
    const query = queryOn(client);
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

  const query = queryOn(pool);
  try {
    if ((await versionOf(query)) !== MIGRATIONS.length) await locked((within) => migrate(within, host));
  } catch (error) {
    await pool.end();
    throw error;
  }
  return {
    ...writerOn(query),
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
      // Not the server's JSON, which refuses a lesson that holds a NUL.
      const rows = await query<{ project: string }>(
        "SELECT DISTINCT substring(lesson FROM $1) AS project FROM kcode_lessons",
        [String.raw`"project":("(?:[^"\\]|\\.)*")`],
      );
      return rows.map(({ project }) => JSON.parse(project));
    },
    write: (work) => locked((within) => work(writerOn(within))),
    close: () => pool.end(),
  };
}

/** The driver treats these modes as `verify-full` too, but prints nine lines of warning that it will cease to. */
const withVerifiedTls = (url: string) =>
  url.includes("uselibpqcompat=true")
    ? url
    : url.replace(/(?<=[?&]sslmode=)(?:prefer|require|verify-ca)\b/, "verify-full");

async function versionOf(query: Query): Promise<number> {
  // Not `to_regclass`, whose cache misses a table that was made while this connection waited for the lock.
  const tables = await query(
    "SELECT FROM pg_tables WHERE tablename = 'kcode_lessons_format' AND schemaname = ANY(current_schemas(false))",
  );
  if (tables.length === 0) return 0;
  return (await query<{ version: number }>("SELECT version FROM kcode_lessons_format"))[0]?.version ?? 0;
}

async function migrate(query: Query, host: string): Promise<void> {
  // Read again under the lock: another process may have just done this.
  const version = await versionOf(query);
  if (version > MIGRATIONS.length) throw new Failure("damaged_state", core.newerFormat(host));
  for (const migration of MIGRATIONS.slice(version)) await query(migration);
  await query("UPDATE kcode_lessons_format SET version = $1", [MIGRATIONS.length]);
}

function writerOn(query: Query): LessonWriter {
  const select = async (where: string, ...values: unknown[]) =>
    (await query<Row>(`SELECT place, lesson FROM kcode_lessons WHERE ${where}`, values)).map(parseLessonRow);
  return {
    async findRowIds(groups, most) {
      // Ordering by `place + 0` keeps the planner on the index of terms: by `place` it would walk the whole table.
      const rows = await query<{ places: string[] }>(
        `SELECT ARRAY(
           SELECT place FROM kcode_lessons
           WHERE terms @> string_to_array(words, ' ')
           ORDER BY place + 0 DESC LIMIT $2
         ) AS places FROM unnest($1::text[]) WITH ORDINALITY AS groups (words, position) ORDER BY position`,
        [groups.map((group) => group.join(" ")), most],
      );
      return rows.map(({ places }) => places.map(Number));
    },
    readRows: (places) => select("place = ANY($1)", places),
    findById: async (id) => (await select("id = $1", id))[0],
    readRowsAfter: (place, most) => select("place > $1 ORDER BY place LIMIT $2", place, most),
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
    remove: async (place) => void (await query("DELETE FROM kcode_lessons WHERE place = $1", [place])),
  };
}
