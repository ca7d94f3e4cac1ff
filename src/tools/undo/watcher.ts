import { Failure } from "../../core/failure.ts";
import { MAX_FILE_BYTES } from "../../core/text.ts";
import type { ToolContext } from "../../core/tool.ts";
import type { SnapshotStore } from "../../workspace/snapshots/store.ts";
import { m } from "./messages.ts";

/** Past these, as in a home folder, a snapshot would hold the command up for minutes. */
const MAX_FILES = 200_000;
const MAX_BYTES = 1024 ** 3;
/** Copying this many files takes long enough to say so. */
const SLOW_FILES = 3000;

/** Caches of build tools. Folders such as bin/ and build/ do count: they may hold the only copy of something. */
const BUILD_CACHES = ["obj/", ".gradle/", ".vs/"];

/** Sees to it that a snapshot is taken on either side of a command. The store's listeners hear what changed. */
export class CommandWatcher {
  readonly #store: SnapshotStore;
  #scope: string | undefined;
  /** The first snapshot under the present scope. */
  #first: string | undefined;
  #ownWatches = 0;
  #tooLarge: Failure | undefined;

  constructor(store: SnapshotStore) {
    this.#store = store;
  }

  /** Throws where a snapshot fails, but not where the command does. */
  async watch(context: ToolContext, command: () => Promise<unknown>): Promise<void> {
    const isWatchedByGates = this.#store.activeWatches > this.#ownWatches;
    if (isWatchedByGates) {
      await Promise.allSettled([command()]);
      return;
    }
    if (this.#tooLarge) throw this.#tooLarge;

    this.#scope ??= await this.#freezeScope(context.signal);
    let admit = this.#startCounting(context);
    const options = { scope: this.#scope, signal: context.signal, admit: (_: string, size: number) => admit(size) };
    const { before, after } = await this.#store.watch(options, async () => {
      admit = this.#startCounting(context);
      this.#ownWatches++;
      await Promise.allSettled([command()]);
      this.#ownWatches--;
    });

    // Both snapshots use the same ignore rules, so that a command cannot hide a change by editing .gitignore.
    // The rules are read again for the next command if such a file has changed.
    this.#first ??= before;
    const hasNewRules = this.#store.compare(this.#first, after).some(({ path }) => path.endsWith(".gitignore"));
    if (hasNewRules) {
      this.#scope = undefined;
      this.#first = undefined;
    }
  }

  #freezeScope(signal: AbortSignal): Promise<string> {
    let total = 0;
    return this.#store.freezeScope(BUILD_CACHES, signal, (entries) => {
      total += entries;
      if (total > MAX_FILES) this.#refuse();
    });
  }

  #startCounting({ progress }: ToolContext): (size: number) => void {
    let [files, bytes] = [0, 0];
    return (size) => {
      files++;
      if (size <= MAX_FILE_BYTES) bytes += size;
      if (files === SLOW_FILES) progress(m.copying);
      if (files > MAX_FILES || bytes > MAX_BYTES) this.#refuse();
    };
  }

  #refuse(): never {
    this.#tooLarge = new Failure("invalid_input", m.projectTooLarge);
    throw this.#tooLarge;
  }
}
