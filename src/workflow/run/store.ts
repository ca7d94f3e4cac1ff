import { readdir, readFile } from "node:fs/promises";
import pLimit from "p-limit";
import { writeAtomic } from "../../core/atomic.ts";
import { Failure, ifMissing } from "../../core/failure.ts";
import type { Host } from "../../core/feature.ts";
import type { Todo } from "../../core/feature-log.ts";
import { readRecord, writeRecord } from "../../core/records.ts";
import { obj, str } from "../../core/schema.ts";
import { openSnapshots } from "../../workspace/snapshots/open.ts";
import { RunLock } from "./lock.ts";
import { m } from "./messages.ts";
import { currentFile, RUN_ID, runPath, runsFolder } from "./paths.ts";
import type { Run } from "./record.ts";
import { listPhases, listStoredIds } from "./run.ts";
import { StateFiles } from "./state-file.ts";

const CURRENT_RUN_FORMAT = { version: 1, schema: obj({ id: str({ pattern: RUN_ID.source }) }) };

/**
 * A project's runs, in kcode's private folder. Every change is made under the run's lock, to the state as it is on
 * disk.
 * A conversation starts with the run that was chosen last, and then keeps its own, whatever another terminal chooses.
 */
export class RunStore {
  /** The current run as last read or written, for callers that cannot wait, such as the status line. */
  latest: Run | undefined;
  readonly #host: Pick<Host, "project" | "emit">;
  readonly #locks = new Map<string, RunLock>();
  readonly #files = new StateFiles();
  /** Undefined until it has been looked up, and null where the conversation has no run. */
  #currentId: string | null | undefined;
  readonly #changeQueue = pLimit(1);
  /** While a command runs it could edit run.json, so the state is held here. `commands` counts those that run. */
  #protected: { run: Run; commands: number } | undefined;
  /** The id of the run that the last warning was about, so that it is not repeated. */
  #warned = "";

  /** `startsWithRun` is false where the project had no run when the conversation began. */
  constructor(host: Pick<Host, "project" | "emit">, startsWithRun: boolean) {
    this.#host = host;
    this.#currentId = startsWithRun ? undefined : null;
  }

  async currentId(): Promise<string | undefined> {
    if (this.#currentId === undefined) {
      const chosen = await readRecord(currentFile(this.#host.project), CURRENT_RUN_FORMAT);
      this.#currentId ??= chosen?.id ?? null;
    }
    return this.#currentId ?? undefined;
  }

  async current(): Promise<Run | undefined> {
    if (this.#protected) return this.#protected.run;
    const id = await this.currentId();
    this.latest = id === undefined ? undefined : await this.read(id);
    return this.latest;
  }

  /** The current run, while its gates hold. */
  async active(): Promise<Run | undefined> {
    const run = await this.current();
    return run?.state === "active" && run.phase !== "done" ? run : undefined;
  }

  /** The phases of `latest`. A cancelled run has none. */
  listPhases(): Todo[] {
    return this.latest && this.latest.state !== "cancelled" ? listPhases(this.latest) : [];
  }

  async read(id: string): Promise<Run | undefined> {
    const found = await this.#files.read(this.#stateFile(id));
    if (found === "outdated") return this.#lock(id).hold(() => this.#migrate(id));
    if (found?.edited && this.#warned !== id) this.#warn(id);
    return found?.run;
  }

  async ids(): Promise<string[]> {
    const entries = (await readdir(runsFolder(this.#host.project), { withFileTypes: true }).catch(ifMissing)) ?? [];
    return entries.filter((entry) => entry.isDirectory() && RUN_ID.test(entry.name)).map(({ name }) => name);
  }

  /** Makes a stored run the current one, or stores a new one and does. */
  async choose(run: Run | string): Promise<void> {
    const id = typeof run === "string" ? run : run.id;
    if (typeof run !== "string") await this.#underLock(id, () => this.#write(run));
    this.#currentId = id;
    await writeRecord(currentFile(this.#host.project), CURRENT_RUN_FORMAT, { id });
  }

  /** `change` gets the current run and gives the new one; it must not call `update` itself. */
  async update(change: (run: Run) => Run | Promise<Run>): Promise<Run> {
    return this.#underLock(await this.#requireId(), async () => {
      const run = await this.#require();
      const changed = await change(run);
      if (changed !== run) await this.#write(changed, run);
      return changed;
    });
  }

  /**
   * Runs a command that could reach the store. No other kcode can write the run meanwhile, not even one that the
   * command starts, so whatever differs on disk afterwards is the command's doing, and is put back.
   */
  async protectDuring<T>(work: () => Promise<T>): Promise<T> {
    const id = await this.#requireId();
    return this.#lock(id).hold(async () => {
      const protection = await this.#underLock(id, async () => {
        this.#protected ??= { run: await this.#require(), commands: 0 };
        this.#protected.commands++;
        return this.#protected;
      });
      try {
        return await work();
      } finally {
        await this.#underLock(id, async () => {
          if (--protection.commands === 0) this.#protected = undefined;
          await this.#restore(protection.run);
        });
      }
    });
  }

  async #requireId(): Promise<string> {
    const id = await this.currentId();
    if (id === undefined) throw new Failure("not_found", m.noRun);
    return id;
  }

  async #require(): Promise<Run> {
    const run = await this.current();
    if (!run) throw new Failure("not_found", m.noRun);
    return run;
  }

  async #write(run: Run, previous?: Run): Promise<void> {
    if (this.#protected) await this.#restore(this.#protected.run);
    await this.#keepCopies(run, previous);
    await this.#files.write(this.#stateFile(run.id), run);
    if (this.#protected) this.#protected.run = run;
    this.latest = run;
  }

  /** Tells the snapshot store which of its copies this run needs, so that they outlive the process. */
  async #keepCopies(run: Run, previous?: Run): Promise<void> {
    const [ids, kept] = [listStoredIds(run), previous ? listStoredIds(previous) : []];
    if (ids.join() !== kept.join()) await (await openSnapshots(this.#host.project)).keep(`run/${run.id}`, ids);
  }

  /** Another process may have done it while this one waited for the lock. */
  async #migrate(id: string): Promise<Run | undefined> {
    const file = this.#stateFile(id);
    const found = await this.#files.read(file);
    if (found !== "outdated") return found?.run;
    const { migrateState } = await import("./migration/state.ts");
    return migrateState(this.#host.project, id, async (run) => {
      await this.#keepCopies(run);
      await this.#files.write(file, run);
    });
  }

  /** Puts back the state that a command has edited or deleted. The edited file is kept beside it. */
  async #restore(run: Run): Promise<void> {
    // current.json may rightly name another terminal's run, so it is written only where it is gone or damaged.
    const pointer = currentFile(this.#host.project);
    const [chosen] = await Promise.allSettled([readRecord(pointer, CURRENT_RUN_FORMAT)]);
    if (chosen.status === "rejected" || !chosen.value) await writeRecord(pointer, CURRENT_RUN_FORMAT, { id: run.id });
    const file = this.#stateFile(run.id);
    if (await this.#files.holds(file, run)) return;

    const foreign = await readFile(file).catch(ifMissing);
    if (foreign) await writeAtomic(`${file}.foreign`, foreign, 0o600);
    await this.#files.write(file, run);
    this.#warn(run.id);
  }

  #warn(id: string): void {
    this.#warned = id;
    this.#host.emit({ type: "notice", level: "warning", message: m.stateIgnored(this.#stateFile(id)) });
  }

  #underLock<T>(id: string, work: () => Promise<T>): Promise<T> {
    return this.#changeQueue(() => this.#lock(id).hold(work));
  }

  #lock(id: string): RunLock {
    const lock = this.#locks.get(id) ?? new RunLock(runPath(this.#host.project, id));
    this.#locks.set(id, lock);
    return lock;
  }

  #stateFile = (id: string) => runPath(this.#host.project, id, "run.json");
}
