import { setTimeout as sleep } from "node:timers/promises";

/** On leaving, an answer that is nearly there is waited for, and a lesson somewhat longer. */
const GRACE_MS = 1500;
const LESSON_GRACE_MS = 20_000;

interface Job {
  run(signal: AbortSignal): Promise<unknown>;
  /** It may end in a lesson, so it is worth waiting for when kcode leaves. */
  isForLesson: boolean;
}

export interface WorkQueue {
  /** Aborted once the queue has closed. */
  signal: AbortSignal;
  add(name: string, run: Job["run"], options?: { isForLesson: boolean }): void;
  /** With `wait: false`, only jobs for lessons are waited for. `onLongWait` hears when they outlast the short grace. */
  close(options: { wait: boolean; onLongWait(): void }): Promise<void>;
}

/** Runs one job at a time. A waiting job gives way to a newer one of its name, so a slow model builds no backlog. */
export function createWorkQueue(onError: (error: unknown) => void): WorkQueue {
  const waiting = new Map<string, Job>();
  const abort = new AbortController();
  let running: Job | undefined;
  let idle = Promise.resolve();

  async function drain() {
    for (const [name, job] of waiting) {
      waiting.delete(name);
      running = job;
      try {
        await job.run(abort.signal);
      } catch (error) {
        if (!abort.signal.aborted) onError(error);
      }
    }
    running = undefined;
  }

  const waitUntilIdle = (ms: number) => Promise.race([idle, sleep(ms, undefined, { ref: false })]);

  return {
    signal: abort.signal,
    add(name, run, { isForLesson } = { isForLesson: false }) {
      if (abort.signal.aborted) return;
      waiting.set(name, { run, isForLesson });
      if (!running) idle = drain();
    },
    async close({ wait, onLongWait }) {
      const hasLessonWork = () => running?.isForLesson || [...waiting.values()].some(({ isForLesson }) => isForLesson);
      if (wait || hasLessonWork()) await waitUntilIdle(GRACE_MS);

      for (const [name, job] of waiting) {
        if (!job.isForLesson) waiting.delete(name);
      }
      if (hasLessonWork()) {
        onLongWait();
        await waitUntilIdle(LESSON_GRACE_MS);
      }

      abort.abort();
      await waitUntilIdle(GRACE_MS);
    },
  };
}
