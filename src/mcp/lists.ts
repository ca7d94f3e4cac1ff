import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { Prompt, Tool } from "@modelcontextprotocol/client";
import { sha256 } from "../core/hash.ts";
import type { Project } from "../core/project.ts";
import { readRecord, writeRecord } from "../core/records.ts";
import { maskData } from "../core/redact.ts";
import { arr, obj, opt, str } from "../core/schema.ts";
import type { ServerConfig } from "./config.ts";

/** What a server offers, in its own words. The last lists are kept, so that a later start need not wait for them. */
export interface ServerLists {
  tools: Tool[];
  prompts: Prompt[];
  instructions?: string;
}

const OPEN = { open: true } as const;
const LISTS = {
  version: 2,
  schema: obj({
    tools: arr(obj({ name: str(), inputSchema: obj({}, OPEN) }, OPEN)),
    prompts: arr(obj({ name: str() }, OPEN)),
    instructions: opt(str()),
  }),
};

/** It is only a cache: one that cannot be read counts as none, and the server's next answer replaces it. */
export async function readCachedLists(config: ServerConfig, project: Project): Promise<ServerLists | undefined> {
  const [stored] = await Promise.allSettled([readRecord(locateCacheFile(config, project), LISTS)]);
  return stored.status === "fulfilled" ? (stored.value as ServerLists | undefined) : undefined;
}

/** Lists with a secret in them are not kept. Masked, they could name a tool or a value that the server does not have. */
export function cacheLists(config: ServerConfig, project: Project, lists: ServerLists): Promise<void> {
  const path = locateCacheFile(config, project);
  const hasNoSecret = JSON.stringify(maskData(project.redactor, lists)) === JSON.stringify(lists);
  return hasNoSecret ? writeRecord(path, LISTS, lists) : rm(path, { force: true });
}

/** The file is named by all of the settings, since with any other settings it may be another server. */
const locateCacheFile = (config: ServerConfig, { stateDir }: Project) =>
  join(stateDir, "mcp", `${sha256(JSON.stringify(config)).slice(0, 16)}.json`);
