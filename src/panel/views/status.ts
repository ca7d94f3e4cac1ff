import { setTimeout as sleep } from "node:timers/promises";
import { toFailure } from "../../core/failure.ts";
import type { Phrase } from "../../core/language.ts";

/** How long the rest of the page waits for a slow part, such as a team's server. */
const WAIT_MS = 300;

/** Gives undefined where the work is slow, and lets it go on. */
export const waitBriefly = <T>(work: Promise<T>): Promise<T | undefined> =>
  Promise.race([work, sleep(WAIT_MS, undefined, { ref: false })]);

/** One store's part of the overview. Its `revision` changes whenever any process changes that store. */
export interface StoreStatus {
  revision?: string;
  count?: number;
  problem?: Phrase;
}

/** A store that is damaged or down gives its problem, and a slow one its last status. Neither holds up another store. */
export function watchStatus<Found extends StoreStatus>(
  look: () => Promise<Found>,
): () => Promise<StoreStatus & Partial<Found>> {
  let status: StoreStatus = {};
  let looking: Promise<void> | undefined;

  async function update() {
    status = await look().catch((error) => ({ problem: toFailure(error, "storage_failed").text }));
    looking = undefined;
  }

  return async () => {
    looking ??= update();
    await waitBriefly(looking);
    return status as StoreStatus & Partial<Found>;
  };
}
