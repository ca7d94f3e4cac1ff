import type { Client, ClientConfig } from "pg";
import { chooseSslMode, withSslMode } from "../../core/encryption.ts";
import { Failure, getErrorCode } from "../../core/failure.ts";
import type { ProjectFolders } from "../../core/project-folders.ts";
import type { LiveSource } from "../metadata/live/source.ts";
import type { DatabaseAddress } from "./config.ts";
import { readDesignTables } from "./design-tables.ts";
import { m } from "./messages.ts";

const CONNECT_MS = 10_000;
const QUERY_MS = 60_000;

/** Cosmic's own metadata tables in PostgreSQL, by a URL or by the address in ok-cosmic.json. It only ever reads. */
export function createDatabaseSource(folders: ProjectFolders, address: string | DatabaseAddress): LiveSource {
  const { name, config } = typeof address === "string" ? fromUrl(folders, address) : fromAddress(folders, address);

  async function readOnly<T>(signal: AbortSignal, work: (client: Client) => Promise<T>): Promise<T> {
    const { default: pg } = await import("pg");
    const limits = { connectionTimeoutMillis: CONNECT_MS, query_timeout: QUERY_MS };
    const client = new pg.Client({ ...config, ...limits, application_name: "kcode" });
    // A broken connection also fails the query that is waiting on it, which reports it.
    client.on("error", () => {});
    const hangUp = () => client.connection.stream.destroy();
    signal.addEventListener("abort", hangUp);
    try {
      await client.connect();
      await client.query(`BEGIN READ ONLY; SET LOCAL statement_timeout = ${QUERY_MS}`);
      const schema = typeof address === "string" ? undefined : address.schema;
      if (schema) await client.query("SELECT set_config('search_path', quote_ident($1), true)", [schema]);
      return await work(client);
    } catch (error) {
      hangUp();
      if (error instanceof Failure || signal.aborted) throw error;
      throw new Failure("tool_failed", m.databaseFailed(name, getErrorCode(error) ?? (error as Error).message), {
        cause: error,
      });
    } finally {
      signal.removeEventListener("abort", hangUp);
      await client.end();
    }
  }

  return {
    label: m.database(name),
    request: (form) => `SELECT … FROM t_meta_entitydesign WHERE fnumber = ${JSON.stringify(form)} (${name}, READ ONLY)`,
    ask: (form, signal) =>
      readOnly(signal, (client) =>
        readDesignTables(async (sql, ...values) => (await client.query(sql, values)).rows, form, name),
      ),
  };
}

interface Connection {
  name: string;
  config: ClientConfig;
}

const fromAddress = ({ env }: ProjectFolders, { schema: _, sslmode, ...config }: DatabaseAddress): Connection => ({
  name: `${config.host}:${config.port ?? 5432}/${config.database ?? ""}`,
  config: { ...config, ssl: chooseSslMode(config.host, sslmode ?? env.PGSSLMODE) !== "disable" },
});

function fromUrl({ env, redactor }: ProjectFolders, text: string): Connection {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^postgres(?:ql)?:$/.test(url.protocol)) throw new Failure("invalid_project_config", m.notPostgresUrl);
  redactor.add(url.password);
  return { name: url.host + url.pathname, config: { connectionString: withSslMode(url, env) } };
}
