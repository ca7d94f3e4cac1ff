// The way in to the snapshot store. It loads nothing until the store is used.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Project } from "../../core/project.ts";
import { locateStore } from "./location.ts";
import type { SnapshotStore } from "./store.ts";

const stores = new WeakMap<Project, Promise<SnapshotStore>>();

/** Every feature gets the same store for a project, so that one's scan spares the others theirs. */
export function openSnapshots(project: Project): Promise<SnapshotStore> {
  const store = stores.get(project) ?? createStore(project);
  stores.set(project, store);
  return store;
}

async function createStore(project: Project): Promise<SnapshotStore> {
  const { SnapshotStore } = await import("./store.ts");
  return new SnapshotStore(project);
}

/** Erases the copies that nobody keeps, a killed process's too. Call it when the program is done with the project. */
export async function closeSnapshots(project: Project): Promise<void> {
  const markers = join(locateStore(project), "processes");
  const hasBeenUsed = stores.has(project) || (existsSync(markers) && readdirSync(markers).length > 0);
  if (hasBeenUsed) await (await openSnapshots(project)).close();
}
