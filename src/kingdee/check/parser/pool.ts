// Shares the parsing of many files between worker threads and the main thread, which also runs the rules.
import { availableParallelism } from "node:os";
import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { resolvePackageFile } from "../../../core/package.ts";
import type { CodeLanguage } from "../languages.ts";
import { type FlatTree, loadParser } from "./parser.ts";
import type { ParseReply, ParseRequest } from "./thread.ts";

/** A thread takes about as long to start as this many files take to parse. */
const FILES_PER_THREAD = 40;
/** More threads would parse faster than the main thread can run the rules. */
const MAX_THREADS = 3;
/** Enough to keep a thread busy while the main thread does not look at its messages. */
const QUEUE_LENGTH = 24;
/** How many files the main thread parses itself between two looks at its messages. */
const MAIN_THREAD_FILES = 2;
/** A longer text always goes to a thread, where it does not freeze the screen and can be cancelled. */
const LONG_TEXT = 200_000;

export class ParserPool {
  /** How many files the caller should work on at once to keep every thread busy. */
  readonly concurrency: number;
  private readonly threads: ParserThread[];
  private readonly signal: AbortSignal;

  /** The pool must be closed afterwards. The signal closes it early. */
  constructor(fileCount: number, signal: AbortSignal) {
    const threadCount = Math.min(Math.floor(fileCount / FILES_PER_THREAD), availableParallelism() - 1, MAX_THREADS);
    this.threads = Array.from({ length: threadCount }, () => new ParserThread());
    this.concurrency = threadCount * QUEUE_LENGTH + MAIN_THREAD_FILES;
    this.signal = signal;
    signal.addEventListener("abort", this.close);
  }

  /** Parses on the least busy thread. When every thread's queue is full, the main thread parses the text itself. */
  parse = async (language: CodeLanguage, text: string): Promise<FlatTree> => {
    this.signal.throwIfAborted();
    const isLong = text.length > LONG_TEXT;
    if (isLong && this.threads.length === 0) this.threads.push(new ParserThread());

    const [thread] = this.threads.sort((a, b) => a.queueLength - b.queueLength);
    if (thread && (isLong || thread.queueLength < QUEUE_LENGTH)) return thread.parse(language, text);

    // Small files are read synchronously, so without this the threads' replies and Ctrl+C would wait until the end.
    await yieldToEventLoop();
    return (await loadParser(language)).parse(text);
  };

  close = (): void => {
    this.signal.removeEventListener("abort", this.close);
    for (const thread of this.threads) thread.stop();
  };
}

class ParserThread {
  private readonly worker = new Worker(resolvePackageFile("dist/lib/parser-thread.js"), { execArgv: [] });
  private readonly waiting = new Map<number, { resolve(tree: FlatTree): void; reject(error: unknown): void }>();
  private nextId = 0;
  private failure: unknown;

  constructor() {
    this.worker.on("message", ({ id, tree }: ParseReply) => {
      this.waiting.get(id)?.resolve(tree);
      this.waiting.delete(id);
    });
    this.worker.on("error", (error) => this.fail(error));
    this.worker.on("exit", () => this.fail(new Error("The parser's thread ended.")));
  }

  get queueLength(): number {
    return this.failure ? Number.POSITIVE_INFINITY : this.waiting.size;
  }

  parse(language: CodeLanguage, text: string): Promise<FlatTree> {
    if (this.failure) return Promise.reject(this.failure);
    const id = this.nextId++;
    this.worker.postMessage({ id, language, text } satisfies ParseRequest);
    return new Promise((resolve, reject) => this.waiting.set(id, { resolve, reject }));
  }

  stop(): void {
    this.fail(new Error("The parser was stopped."));
    void this.worker.terminate();
  }

  private fail(error: unknown) {
    this.failure ??= error;
    for (const { reject } of this.waiting.values()) reject(error);
    this.waiting.clear();
  }
}
