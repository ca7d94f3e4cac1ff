import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";

/** Ends the wait when the signal aborts. The work goes on. */
export async function waitUnlessAborted<T>(work: Promise<T>, signal?: AbortSignal): Promise<T> {
  if (!signal) return work;
  const done = new AbortController();
  const aborted = signal.aborted ? Promise.resolve() : once(signal, "abort", done);
  return Promise.race([aborted.then(() => Promise.reject(signal.reason)), work]).finally(() => done.abort());
}

/** Undefined where the work takes longer. */
export function waitAtMost<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
  const done = new AbortController();
  return Promise.race([work, sleep(ms, undefined, done)]).finally(() => done.abort());
}
