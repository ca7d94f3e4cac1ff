import { toFailure } from "../../core/failure.ts";
import type { SupervisedEvent } from "../event.ts";
import { describeDuplicate, m } from "../messages.ts";
import type { SideContext } from "./context.ts";
import { judgeForLesson, prepareForJudge } from "./judge.ts";
import type { SideModel } from "./model.ts";
import { adoptPendingLessons, type PendingLesson, removePendingLesson, savePendingLesson } from "./pending.ts";
import type { WorkQueue } from "./queue.ts";

/** Has the side model write lessons in the background, and stores them. */
export function createLessonWriter(context: SideContext, model: SideModel, queue: WorkQueue) {
  const { project, agent, memory, recent, listRecalledLessons, report, notify } = context;
  const isEnabled = project.settings.supervisor?.writeLessons ?? true;
  /** The files of the promised lessons that this process has not finished. */
  const unfinished = new Set<string>();
  let hasAdopted = false;

  async function write(pending: PendingLesson, signal: AbortSignal) {
    const requested = pending.origin === "request";
    const prompt = pending.origin === "frustration" ? "frustration" : "judge";
    const known = [...memory.searched(), ...listRecalledLessons()];
    const draft = await judgeForLesson(pending, { project, model, signal, requested, prompt, recalled: known });
    if (!draft) {
      if (requested) notify(m.nothingToKeep);
      return;
    }

    const store = await memory.store();
    const { added, lesson } = await store.add(draft, { origin: `${pending.agent}:${pending.origin}` });
    if (added) await report({ kind: "lesson", message: m.stored(lesson.id, lesson.title), lessons: [lesson.id] });
    else if (requested) notify(describeDuplicate(lesson, store));
  }

  function queuePromisedLesson(path: string, pending: PendingLesson) {
    const work = async (signal: AbortSignal) => {
      try {
        await write(pending, signal);
      } catch (error) {
        if (signal.aborted) return;
        const failure = toFailure(error);
        notify(m.notKept(failure.text));
        // A model or a store that is down may be back next time. A model that talks nonsense would do so again.
        if (failure.reason !== "provider_invalid_response") return;
      }
      await removePendingLesson(path);
      unfinished.delete(path);
    };
    unfinished.add(path);
    queue.add(path, work, { isForLesson: true });
  }

  return {
    isEnabled,
    async learn(stretch: readonly SupervisedEvent[], origin: PendingLesson["origin"]): Promise<void> {
      if (!isEnabled) {
        if (origin === "request") notify(m.writingIsOff);
        return;
      }

      const pending = { agent, origin, ...prepareForJudge(stretch, project) };
      if (origin === "review") {
        // Nobody was promised a lesson from a review, so it is not saved first.
        queue.add(`review ${recent.turn()}`, (signal) => write(pending, signal), { isForLesson: true });
      } else {
        queuePromisedLesson(await savePendingLesson(project, pending), pending);
      }
    },
    /** Finishes the lessons that an earlier process promised. */
    async resume(): Promise<void> {
      if (hasAdopted || !isEnabled) return;
      hasAdopted = true;
      for (const { path, lesson } of await adoptPendingLessons(project)) queuePromisedLesson(path, lesson);
    },
    hasUnfinished: () => unfinished.size > 0,
  };
}
