/** How many reads run together. Each may be a process, or hold a whole file. */
const MAX_AT_ONCE = 8;

/**
 * Orders the calls of one reply. Neighbours that only read run at the same time. Any other call runs alone: after all
 * those before it, and before all those after it.
 */
export function createScheduler() {
  let lastExclusive: Promise<unknown> = Promise.resolve();
  let reads: Promise<unknown>[] = [];

  return <T>(readOnly: boolean, run: () => Promise<T>): Promise<T> => {
    const earlier = readOnly ? [reads.at(-MAX_AT_ONCE)] : reads;
    const result = Promise.allSettled([lastExclusive, ...earlier]).then(run);
    if (readOnly) {
      reads.push(result);
    } else {
      lastExclusive = result;
      reads = [];
    }
    return result;
  };
}
