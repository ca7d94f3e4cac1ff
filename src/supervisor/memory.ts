import { setTimeout as sleep } from "node:timers/promises";
import { Failure, toFailure } from "../core/failure.ts";
import { sha256 } from "../core/hash.ts";
import type { Phrase } from "../core/language.ts";
import type { Project } from "../core/project.ts";
import type { Lesson } from "../lessons/lesson.ts";
import { mayHaveLessons } from "../lessons/location.ts";
import type { LessonStore } from "../lessons/store.ts";
import { m } from "./messages.ts";

/** How long a turn waits for a team's server. The local store always answers. */
const TEAM_WAIT_MS = 1500;
const RETRY_AFTER_MS = 60_000;
const CLOSE_WAIT_MS = 200;

/** Small facts that one process keeps in a Map, and that the hooks keep on disk from one call to the next. */
export interface Scratchpad<Value> {
  get(key: string): Value | undefined;
  set(key: string, value: Value): void;
}

export type LessonMemory = ReturnType<typeof createLessonMemory>;

/**
 * The lesson store, opened on first use. Several supervisions of one project may share it.
 * `outages` has, for a store that was down, the time until which it is left alone.
 */
export function createLessonMemory(
  project: Project,
  warn: (problem: Phrase) => void,
  outages: Scratchpad<number> = new Map(),
) {
  let opened: Promise<LessonStore> | undefined;
  const storeName = `store ${sha256(project.settings.lessons?.url ?? "").slice(0, 8)}`;
  let hasWarned = false;
  const searched = new Map<string, Lesson>();

  function store(): Promise<LessonStore> {
    opened ??= import("../lessons/store.ts")
      .then(({ openLessons }) => openLessons(project, warn))
      .catch((error) => {
        opened = undefined;
        throw error;
      });
    return opened;
  }

  function limitWait<T>(work: Promise<T>): Promise<T> {
    if (!project.settings.lessons?.url) return work;
    const late = sleep(TEAM_WAIT_MS, undefined, { ref: false }).then(() =>
      Promise.reject(new Failure("storage_failed", m.recallSlow)),
    );
    return Promise.race([work, late]);
  }

  /** Never throws and never hangs: a store that is down gives nothing, one notice, and is left alone for a minute. */
  async function findWithoutFailing(find: (lessons: LessonStore) => Promise<Lesson[]>): Promise<Lesson[]> {
    const isDown = Date.now() < (outages.get(storeName) ?? 0);
    if (isDown || !mayHaveLessons(project)) return [];
    try {
      return await limitWait(store().then(find));
    } catch (error) {
      outages.set(storeName, Date.now() + RETRY_AFTER_MS);
      if (!hasWarned) warn(m.goesOn(toFailure(error, "storage_failed").text));
      hasWarned = true;
      return [];
    }
  }

  return {
    store,
    recall: (...query: Parameters<LessonStore["recall"]>) => findWithoutFailing((lessons) => lessons.recall(...query)),
    /** This project's lessons and the shared ones, other people's included. */
    search: async (words: string, limit: number): Promise<(Lesson & { trusted: boolean })[]> => {
      if (!mayHaveLessons(project)) return [];
      const lessons = await store();
      const found = await lessons.search(words, { scope: "project", limit });
      for (const lesson of found) searched.set(lesson.id, lesson);
      return found.map((lesson) => ({ ...lesson, trusted: lessons.isTrusted(lesson) }));
    },
    /** What those searches have shown a model. */
    searched: (): Lesson[] => [...searched.values()],
    /** A connection that is still being tried is not waited for. */
    async close(): Promise<void> {
      const closed = Promise.allSettled([opened?.then((lessons) => lessons.close())]);
      await Promise.race([closed, sleep(CLOSE_WAIT_MS, undefined, { ref: false })]);
    },
  };
}
