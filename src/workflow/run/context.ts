import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Host } from "../../core/feature.ts";
import type { Products } from "../../core/profile.ts";
import { FORMER_FOLDER, formerBaselineCache } from "./paths.ts";
import type { SessionState } from "./session-state.ts";
import { RunStore } from "./store.ts";

/** What the workflow works with. It is made when a run is first needed. */
export interface WorkflowContext extends Host {
  products: Products;
  store: RunStore;
  session: SessionState;
}

export async function openWorkflowContext(
  host: Host & { products: Products },
  session: SessionState,
  startsWithRun: boolean,
): Promise<WorkflowContext> {
  return { ...host, session, store: await openRunStore(host, startsWithRun) };
}

/** What an earlier release left in the project is migrated first. */
export async function openRunStore(host: Pick<Host, "project" | "emit">, startsWithRun: boolean): Promise<RunStore> {
  const store = new RunStore(host, startsWithRun);
  if (existsSync(join(host.project.dir, FORMER_FOLDER)) || existsSync(formerBaselineCache(host.project))) {
    await (await import("./migration/project.ts")).migrateProject(host, store);
  }
  return store;
}
