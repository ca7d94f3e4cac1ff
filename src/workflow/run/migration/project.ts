// 0.1.0 and 0.2.0 kept a run's documents, evidence and report in the project. This moves them to the run's own folder.
import { existsSync } from "node:fs";
import { readdir, readFile, rm, rmdir } from "node:fs/promises";
import { join } from "node:path";
import { ifMissing } from "../../../core/failure.ts";
import type { Host } from "../../../core/feature.ts";
import type { Project } from "../../../core/project.ts";
import { tryStat } from "../../../workspace/tree/fingerprint.ts";
import { writeRunDocument } from "../documents.ts";
import { m } from "../messages.ts";
import { FORMER_FOLDER, formerBaselineCache, RUN_ID, runPath, runsFolder } from "../paths.ts";
import type { RunStore } from "../store.ts";

/** A folder in a project may come from anyone, so nothing in it takes the place of kcode's own state. */
const STATE = /^(?:run\.json|last-written\.z|delivery\.json|baseline\.tree|copies)/i;

/** Migrates every run that this machine has the state of. One that is damaged says so when it is opened. */
export async function migrateProject({ project, emit }: Pick<Host, "project" | "emit">, store: RunStore) {
  const inProject = await listRunsInProject(project);
  const known = await store.ids();
  for (const id of known) await Promise.allSettled([store.read(id)]);
  await rm(formerBaselineCache(project), { force: true });
  const moving = known.filter((id) => inProject.includes(id));
  for (const id of moving) await moveDocuments(project, id);
  if (moving.length) emit({ type: "notice", level: "info", message: m.moved(runsFolder(project)) });
}

/** A cloned project may have made either folder a link to somewhere else, which is never followed. */
export async function listRunsInProject({ dir }: Project): Promise<string[]> {
  if (![".kcode", FORMER_FOLDER].every((folder) => tryStat(join(dir, folder))?.isDirectory())) return [];
  const entries = await readdir(join(dir, FORMER_FOLDER), { withFileTypes: true });
  return entries.filter((entry) => entry.isDirectory() && RUN_ID.test(entry.name)).map(({ name }) => name);
}

/** Each file is deleted only once its copy is written, so an interrupted move is finished by the next. */
export async function moveDocuments(project: Project, id: string): Promise<void> {
  const runs = join(project.dir, FORMER_FOLDER);
  await moveFolder(project, id, "");
  const left = await readdir(runs).catch(ifMissing);
  if (left?.join() === ".gitignore") await rm(join(runs, ".gitignore"), { force: true });
  for (const folder of [runs, join(project.dir, ".kcode")]) await removeIfEmpty(folder);
}

async function moveFolder(project: Project, id: string, below: string): Promise<void> {
  const folder = join(project.dir, FORMER_FOLDER, id, below);
  for (const entry of (await readdir(folder, { withFileTypes: true }).catch(ifMissing)) ?? []) {
    const name = join(below, entry.name);
    if (STATE.test(name)) continue;
    if (entry.isDirectory()) await moveFolder(project, id, name);
    else if (entry.isFile()) await moveFile(project, id, name);
  }
  await removeIfEmpty(folder);
}

/** A file that would replace a different one stays where it is. */
async function moveFile(project: Project, id: string, name: string): Promise<void> {
  const [from, to] = [join(project.dir, FORMER_FOLDER, id, name), runPath(project, id, name)];
  const bytes = await readFile(from).catch(ifMissing);
  if (!bytes) return;
  if (!existsSync(to)) await writeRunDocument(project, id, name, bytes);
  if (bytes.equals(await readFile(to))) await rm(from, { force: true });
}

/** `rmdir` refuses a folder that holds anything. */
const removeIfEmpty = (folder: string) => Promise.allSettled([rmdir(folder)]);
