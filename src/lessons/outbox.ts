// Lessons wait here, one file each, until the knowledge service's add endpoint has taken them.
import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { Failure, ifMissing } from "../core/failure.ts";
import { sha256 } from "../core/hash.ts";
import type { Project } from "../core/project.ts";
import { type RecordFormat, readRecord, writeRecord } from "../core/records.ts";
import { obj, unknown } from "../core/schema.ts";
import { postToEndpoint } from "./endpoints.ts";
import type { Lesson } from "./lesson.ts";

const WAITING: RecordFormat<{ lesson: unknown }> = { version: 1, schema: obj({ lesson: unknown() }) };

export type LessonOutbox = ReturnType<typeof openOutbox>;

export function openOutbox(project: Project, url: string) {
  const folder = join(project.home, "lessons", "outbox", sha256(url).slice(0, 16));
  const locateFile = (id: string) => join(folder, `${sha256(id).slice(0, 24)}.json`);

  /** A lesson that was edited while it was on its way is sent again. */
  async function deliver(file: string, signal?: AbortSignal) {
    let sent: unknown;
    for (let waiting = await readRecord(file, WAITING); waiting; waiting = await readRecord(file, WAITING)) {
      if (isDeepStrictEqual(waiting, sent)) return rm(file, { force: true });
      await postToEndpoint(project, url, waiting.lesson, signal);
      sent = waiting;
    }
  }

  return {
    put: (lesson: Lesson) => writeRecord(locateFile(lesson.id), WAITING, { lesson }),
    withdraw: (id: string) => rm(locateFile(id), { force: true }),
    /** Stops at an outage. What was not taken stays for the next time. */
    async send(signal?: AbortSignal): Promise<{ sent: number; waiting: number; problem?: Failure }> {
      const names = ((await readdir(folder).catch(ifMissing)) ?? []).filter((name) => name.endsWith(".json"));
      let sent = 0;
      let problem: Failure | undefined;
      for (const name of names) {
        try {
          await deliver(join(folder, name), signal);
          sent++;
        } catch (error) {
          if (!(error instanceof Failure)) throw error;
          problem = error;
          if (error.reason === "storage_failed") break;
        }
      }
      return { sent, waiting: names.length - sent, problem };
    },
  };
}
