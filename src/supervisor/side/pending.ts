// A lesson that was promised stays on disk until the side model has written it, so that quitting cannot lose it.
import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { ifMissing } from "../../core/failure.ts";
import { createId } from "../../core/hash.ts";
import { isRunning } from "../../core/pid.ts";
import type { ProjectFolders } from "../../core/project-folders.ts";
import { readRecord, writeRecord } from "../../core/records.ts";
import { int, obj, oneOf, type Static, str } from "../../core/schema.ts";

const PENDING_LESSON = {
  version: 1,
  schema: obj({
    agent: str(),
    origin: oneOf(["review", "frustration", "request"]),
    /** As the side model will read it: bounded and masked. */
    conversation: str(),
    language: str(),
    /** The process that is working on it. */
    pid: int(),
  }),
};

export type PendingLesson = Omit<Static<typeof PENDING_LESSON.schema>, "pid">;

const locateFolder = ({ stateDir }: ProjectFolders) => join(stateDir, "pending-lessons");

/** Gives the path of its file. */
export async function savePendingLesson(folders: ProjectFolders, lesson: PendingLesson): Promise<string> {
  const path = join(locateFolder(folders), `${createId()}.json`);
  await writeRecord(path, PENDING_LESSON, { ...lesson, pid: process.pid });
  return path;
}

export const removePendingLesson = (path: string): Promise<void> => rm(path, { force: true });

/** Takes over the lessons of processes that have ended. */
export async function adoptPendingLessons(folders: ProjectFolders): Promise<{ path: string; lesson: PendingLesson }[]> {
  const adopted = [];
  const names = (await readdir(locateFolder(folders)).catch(ifMissing)) ?? [];
  for (const name of names.filter((each) => each.endsWith(".json"))) {
    const path = join(locateFolder(folders), name);
    const lesson = await readRecord(path, PENDING_LESSON);
    if (!lesson || isRunning(lesson.pid)) continue;
    await writeRecord(path, PENDING_LESSON, { ...lesson, pid: process.pid });
    adopted.push({ path, lesson });
  }
  return adopted;
}
