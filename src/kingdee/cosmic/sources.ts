import { Failure } from "../../core/failure.ts";
import { joinPhrases } from "../../core/language.ts";
import { toProjectPath } from "../../core/paths.ts";
import type { Project } from "../../core/project.ts";
import type { LiveSource } from "../metadata/live/source.ts";
import type { KingdeeContext } from "../module.ts";
import type { Product } from "../product.ts";
import { type CosmicConfig, readCosmicConfig } from "./config.ts";
import { createDatabaseSource } from "./database.ts";
import { createEndpointSource } from "./endpoint.ts";
import { m } from "./messages.ts";

export interface CosmicSources {
  config: CosmicConfig;
  /** In the order that they are asked. */
  live: LiveSource[];
  /** Why the file's endpoint and database are not among them. */
  obstacle?: Failure;
}

export async function openCosmicSources(project: Project, given: string | undefined): Promise<CosmicSources> {
  const config = await readCosmicConfig(project, given);
  const path = toProjectPath(project.dir, config.path);
  // The knowledge database and the base-data service have nothing to do with metadata.
  const errors = config.remarks.filter(({ level, key }) => level === "ERROR" && /^(?:file|route|meta)/.test(key));
  const broken = errors.length > 0 && (config.exists || given !== undefined);
  const database = project.settings.kingdee?.database ?? (broken ? undefined : config.database);
  const live: LiveSource[] = [];
  if (config.endpoint && !broken) live.push(createEndpointSource(project, config.endpoint));
  if (database) live.push(createDatabaseSource(project, database));

  if (broken) {
    const text = joinPhrases([
      m.mendConfig(path),
      ...errors.map(({ key, message }) => joinPhrases([key, message], ": ")),
    ]);
    return { config, live, obstacle: new Failure("invalid_project_config", text) };
  }
  const withheld = config.withheld.filter((key) => key !== "graph.dbPath");
  return {
    config,
    live,
    obstacle: withheld.length ? new Failure("not_allowed", m.untrusted(path, withheld)) : undefined,
  };
}

export async function requireCosmic({ target }: KingdeeContext, product: Product | undefined): Promise<void> {
  if ((await target(product)).family === "enterprise") throw new Failure("invalid_call", m.cosmicOnly);
}
