import type { Failure } from "../../core/failure.ts";
import type { FeatureEntry, FeatureLog } from "../../core/feature-log.ts";
import { createId } from "../../core/hash.ts";
import { addUsage, NO_USAGE, type Usage } from "../../core/usage.ts";
import type { LogEntry } from "./entries.ts";
import { History } from "./history.ts";

/** Where a log goes on disk. */
export interface LogFile {
  /** False while the user's settings say to keep nothing. */
  readonly kept: boolean;
  write(entry: LogEntry): void;
  /** Writes what is still unwritten, or says why it cannot. */
  flush(): Failure | undefined;
  close(): void;
}

/**
 * All that happened in one conversation, in order. Entries are only ever added, and everything else is derived from
 * them, so a log that is read back from disk gives the same state. Memory holds only what is derived.
 */
export class ConversationLog implements FeatureLog {
  readonly id: string;
  readonly history = new History();
  readonly file: LogFile | undefined;
  #usage = NO_USAGE;
  #length = 0;
  #execution: string | undefined;
  #pendingInput: LogEntry | undefined;
  readonly #featureEntries = new Map<string, FeatureEntry[]>();

  /** `stored` are the entries that the file already holds. */
  constructor(id = createId(), file?: LogFile, stored: readonly LogEntry[] = []) {
    this.id = id;
    this.file = file;
    for (const entry of stored) this.#apply(entry);
  }

  get kept(): boolean {
    return this.file?.kept ?? false;
  }

  get isEmpty(): boolean {
    return this.#length === 0;
  }

  get usage(): Usage {
    return this.#usage;
  }

  /** Names the input that runs from now on. It enters the log only with its first entry, so /help leaves no trace. */
  beginInput(execution: string, text: string): void {
    this.#pendingInput = { type: "input", execution, text };
  }

  add(entry: LogEntry): void {
    const entries = this.#pendingInput ? [this.#pendingInput, entry] : [entry];
    this.#pendingInput = undefined;
    for (const next of entries) {
      this.#apply(next);
      this.file?.write(next);
    }
  }

  append(kind: string, data: unknown): void {
    this.add({ type: "feature", kind, data });
  }

  read(kind: string): readonly FeatureEntry[] {
    return this.#featureEntries.get(kind) ?? [];
  }

  #apply(entry: LogEntry): void {
    this.history.apply(entry, this.#length++);
    if (entry.type === "input") this.#execution = entry.execution;
    if (entry.type === "usage") this.#usage = addUsage(this.#usage, entry.usage);
    if (entry.type === "feature") {
      const entries = this.#featureEntries.get(entry.kind) ?? [];
      entries.push({ execution: this.#execution, data: entry.data });
      this.#featureEntries.set(entry.kind, entries);
    }
  }
}
