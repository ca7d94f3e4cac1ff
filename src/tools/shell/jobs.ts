import type { Emit } from "../../core/events.ts";
import { Failure } from "../../core/failure.ts";
import type { ProcessResult } from "../../workspace/process.ts";
import { countAsLeftRunning } from "../../workspace/process-tree.ts";
import type { OutputLog } from "./log.ts";
import { m } from "./messages.ts";

const MAX_RUNNING = 16;
/** How many finished jobs, and how many commands' logs, are remembered. */
const REMEMBERED = 10;

/** A command that runs on in the background, or what a finished command left running. */
export class BackgroundJob {
  readonly id: number;
  readonly log: OutputLog;
  /** Settles, and never rejects, once nothing of it runs. */
  readonly ended: Promise<void>;
  state: "running" | "exited" | "timeout" | "stopped" = "running";
  /** It stays undefined for a process that was left with `&`, since only its shell would have learnt the code. */
  exitCode: number | undefined;
  /** How far the model has read the log. */
  position = 0;
  /** Somebody is waiting for its end and will report it. */
  watched = false;
  readonly #began = performance.now();
  #finished: number | undefined;
  readonly #running: Promise<ProcessResult>;
  readonly #abort: AbortController | undefined;
  #stopping = false;

  /** `abort` ends the command for as long as it runs. Without it, the command has already exited. */
  constructor(id: number, log: OutputLog, running: Promise<ProcessResult>, abort?: AbortController) {
    this.id = id;
    this.log = log;
    this.#running = running;
    this.#abort = abort;
    this.ended = this.#awaitEnd();
    countAsLeftRunning(this.ended);
  }

  get elapsedMs(): number {
    return Math.round((this.#finished ?? performance.now()) - this.#began);
  }

  /** Ends all of it. False where a part may still be running. */
  async stop(): Promise<boolean> {
    if (this.state !== "running") return true;
    this.#stopping = true;
    this.#abort?.abort();
    const result = await this.#running.catch(() => undefined);
    if (result?.survivors && !(await result.survivors.end())) return false;
    await this.ended;
    return result?.clean ?? true;
  }

  async #awaitEnd(): Promise<void> {
    // The call that starts a job reports a command that could not be started.
    const result = await this.#running.catch(() => undefined);
    await result?.survivors?.closed;
    this.log.close();
    this.#finished = performance.now();

    if (this.#stopping) this.state = "stopped";
    else if (result?.ending === "timeout") this.state = "timeout";
    else this.state = "exited";
    if (this.state === "exited" && !result?.survivors) this.exitCode = result?.code ?? undefined;
  }
}

/** One conversation's background jobs, and the logs of its latest commands. */
export class Jobs {
  /** The latest first. */
  readonly recentLogs: OutputLog[] = [];
  readonly #jobs = new Map<number, BackgroundJob>();
  readonly #emit: Emit;
  #started = 0;

  constructor(emit: Emit) {
    this.#emit = emit;
  }

  get all(): BackgroundJob[] {
    return [...this.#jobs.values()];
  }

  get running(): BackgroundJob[] {
    return this.all.filter(({ state }) => state === "running");
  }

  rememberLog(log: OutputLog): void {
    this.recentLogs.unshift(log);
    this.recentLogs.splice(REMEMBERED);
  }

  checkRoom(): void {
    if (this.running.length >= MAX_RUNNING) throw new Failure("invalid_input", m.tooManyJobs(MAX_RUNNING));
  }

  add(log: OutputLog, running: Promise<ProcessResult>, abort?: AbortController): BackgroundJob {
    const finished = this.all.filter(({ state }) => state !== "running");
    for (const { id } of finished.slice(0, -REMEMBERED)) this.#jobs.delete(id);
    const job = new BackgroundJob(++this.#started, log, running, abort);
    this.#jobs.set(job.id, job);
    void job.ended.then(() => {
      if (job.state === "stopped" || job.watched) return;
      this.#emit({ type: "notice", level: job.exitCode ? "warning" : "info", message: m.jobEnded(job) });
    });
    return job;
  }

  find(id: number): BackgroundJob {
    const job = this.#jobs.get(id);
    if (!job) throw new Failure("not_found", m.noSuchJob(id, [...this.#jobs.keys()]));
    return job;
  }

  async stopAll(): Promise<void> {
    await Promise.all(this.running.map((job) => job.stop()));
  }

  /** What the model is told before each request, where it has changed. */
  describeForModel(): string {
    const rows = this.all.map((job) => `${job.id}: ${m.jobState(job).en}: ${m.jobTitle(job)}`);
    return `Background jobs (see the job tool):\n${rows.join("\n")}`;
  }
}
