import { dirname, resolve } from "node:path";
import { Failure, ifMissing } from "../../core/failure.ts";
import type { Phrase } from "../../core/language.ts";
import { isInside } from "../../core/paths.ts";
import type { ProjectFolders } from "../../core/project-folders.ts";
import { isRecord } from "../../core/schema.ts";
import { isTrusted } from "../../core/settings/trust.ts";
import { readText } from "../../core/text.ts";
import { locate } from "../../workspace/locate.ts";
import { parseEditedJson } from "../inputs/json.ts";
import { m } from "./messages.ts";
import { type ConfigSection, type Remark, readConfigSections } from "./sections.ts";

export const CONFIG_FILE = "ok-cosmic.json";

export interface CosmicConfig {
  /** Absolute. */
  path: string;
  exists: boolean;
  /** The SQLite file of API knowledge. Outside the project, it is given only once the file is trusted. */
  graphPath?: string;
  endpoint?: CosmicEndpoint;
  database?: DatabaseAddress;
  /** The keys that were left out because the file is not trusted. */
  withheld: string[];
  remarks: Remark[];
}

export interface CosmicEndpoint {
  /** `route` is the newer protocol, `meta` the older. */
  generation: "route" | "meta";
  url: URL;
  token?: string;
  sign?: string;
  timeoutSeconds: number;
}

export interface DatabaseAddress {
  host: string;
  port?: number;
  database?: string;
  user?: string;
  password?: string;
  schema?: string;
  sslmode?: string;
}

const MAX_CONFIG_BYTES = 1024 * 1024;

/** Reads ok-cosmic.json, or the given file. It contacts nothing, and its problems are among the remarks. */
export async function readCosmicConfig(folders: ProjectFolders, given = CONFIG_FILE): Promise<CosmicConfig> {
  const path = resolve(folders.dir, given.replaceAll("\\", "/"));
  const broken = (message: Phrase, exists = true): CosmicConfig => ({
    path,
    exists,
    withheld: [],
    remarks: [{ level: "ERROR", key: "file", message }],
  });
  let content: unknown;
  try {
    const file = await readText(path, MAX_CONFIG_BYTES).catch(ifMissing);
    if (!file) return { ...broken(m.noConfig(given), false), endpoint: readEnvironmentEndpoint(folders) };
    content = await parseEditedJson(file.text, given);
  } catch (error) {
    if (error instanceof Failure) return broken(error.text);
    throw error;
  }
  if (!isRecord(content)) return broken(m.mustBeObject);

  const { section, remarks } = readConfigSections(content, folders);
  const dbPath = section("graph").text("dbPath", { required: true });
  const graph = dbPath ? await locate(dirname(path), dbPath) : undefined;
  const routeSection = section("route");
  const route = readRoute(routeSection);
  const meta = readAddress(section("meta"), "meta", 15);
  // kcode does not call these services, but a wrong value in their sections is still reported.
  for (const name of ["basedata", "basedataQuery", "runtimeQueryOne"]) section(name).positive("timeoutSeconds");
  const database = readDatabaseAddress(section("metadataAnalyzer"), folders);
  const endpoint = route ?? meta;
  const whole = { path, exists: true, graphPath: graph?.real, endpoint, database, withheld: [], remarks };
  if (await isTrusted(folders, path)) return whole;

  // An address from the environment is the user's own choice.
  const ownEndpoint = routeSection.value("apiUrl") ? undefined : route;
  const outside = graph && (graph.secret || !isInside(folders.dir, graph.real));
  const withheld: string[] = [];
  if (endpoint && !ownEndpoint) withheld.push(`${endpoint.generation}.apiUrl`);
  if (database) withheld.push("metadataAnalyzer.database");
  if (outside) withheld.push("graph.dbPath");
  return {
    ...whole,
    graphPath: outside ? undefined : graph?.real,
    endpoint: ownEndpoint,
    database: undefined,
    withheld,
  };
}

const readEnvironmentEndpoint = (folders: ProjectFolders) =>
  readRoute(readConfigSections({}, folders).section("route"));

function readRoute(route: ConfigSection): CosmicEndpoint | undefined {
  const token = route.secret("apiToken") ?? route.secret("token", ["COSMIC_ROUTE_TOKEN"]);
  const sign = route.secret("openApiSign", ["COSMIC_ROUTE_OPEN_API_SIGN", "COSMIC_OPEN_API_SIGN"]);
  const address = readAddress(route, "route", 10);
  return address && { ...address, token, sign };
}

function readAddress(
  section: ConfigSection,
  generation: CosmicEndpoint["generation"],
  seconds: number,
): CosmicEndpoint | undefined {
  const newer = generation === "route";
  const timeoutSeconds = section.positive("timeoutSeconds", newer ? ["COSMIC_ROUTE_TIMEOUT"] : []) ?? seconds;
  if (section.value("skipSslVerify") === true) section.remark("WARNING", "skipSslVerify", m.tlsIsVerified);
  const url = section.url("apiUrl", newer ? ["COSMIC_ROUTE_API", "COSMIC_RUNTIME_ROUTE_API"] : []);
  return url && { generation, url, timeoutSeconds };
}

function readDatabaseAddress(analyzer: ConfigSection, { env, redactor }: ProjectFolders): DatabaseAddress | undefined {
  const section = analyzer.section("database");
  const host = section.text("host");
  const variable = section.text("passwordEnv");
  const password = section.secret("password") ?? (variable && env[variable]);
  if (analyzer.value("enabled") === false || !host) return undefined;
  // Any variable can be named here, and PATH must not become a secret.
  if (/pass|pwd|secret|token|key/i.test(variable ?? "")) redactor.add(password);
  if (variable && !password) section.remark("WARNING", "passwordEnv", m.variableNotSet(variable));
  const [database, user, schema, sslmode] = ["dbname", "user", "schema", "sslmode"].map((key) => section.text(key));
  return { host, port: section.positive("port"), database, user, password, schema, sslmode };
}
