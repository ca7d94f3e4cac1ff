import { mkdir } from "node:fs/promises";
import { Failure, getErrorCode } from "../../core/failure.ts";
import { m } from "./messages.ts";

// A holder renews the lock every second, so one that was killed is taken over after STALE_MS.
const STALE_MS = 5000;
const RETRIES = { retries: 80, factor: 1, minTimeout: 100 };

/** Keeps other processes from changing a run. Within one process it is shared. */
export class RunLock {
  readonly #folder: string;
  #holders = 0;
  #taken: Promise<() => Promise<void>> | undefined;
  #released: Promise<unknown> = Promise.resolve();

  constructor(folder: string) {
    this.#folder = folder;
  }

  async hold<T>(work: () => Promise<T>): Promise<T> {
    this.#holders++;
    this.#taken ??= this.#take();
    const taken = this.#taken;
    try {
      await taken;
      return await work();
    } finally {
      if (--this.#holders === 0) {
        this.#taken = undefined;
        // There is nothing to release where taking it failed, or a command has removed it.
        this.#released = Promise.allSettled([taken.then((release) => release())]);
        await this.#released;
      }
    }
  }

  async #take() {
    const [{ default: lockfile }] = await Promise.all([import("proper-lockfile"), this.#released]);
    await mkdir(this.#folder, { recursive: true, mode: 0o700 });
    // A lock that is taken away mid-call needs no handling here: the store checks its files after each command.
    const options = { stale: STALE_MS, update: 1000, retries: RETRIES, realpath: false, onCompromised() {} };
    return lockfile.lock(this.#folder, options).catch((error) => {
      throw getErrorCode(error) === "ELOCKED" ? new Failure("busy", m.locked) : error;
    });
  }
}
