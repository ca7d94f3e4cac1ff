import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import type { Socket } from "node:net";
import { setImmediate as nextRound, setTimeout as sleep } from "node:timers/promises";
import { Failure, getErrorCode } from "../core/failure.ts";
import type { LegacyEncoding } from "../core/text.ts";
import { m } from "./messages.ts";
import { createBoundedOutput } from "./output.ts";
import { isBatchFile, WINDOWS } from "./platform.ts";
import { createTreeMarker, endAtExit, endIfKilled, endTree } from "./process-tree.ts";

export interface ProcessRequest {
  /** An absolute path; see `findProgram`. */
  file: string;
  args: readonly string[];
  cwd: string;
  /** See `buildCommandEnv`. */
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  timeoutMs?: number;
  /** Its standard input. Without this it has none. */
  input?: string;
  /** False for a program that is sure to end soon by itself, which saves watching over it. */
  mayLinger?: boolean;
  /** How much of the output to keep, as its head and tail. */
  keepBytes?: number;
  /** The project's `encoding` setting, for output that may quote its files. */
  encoding?: LegacyEncoding;
  /** Takes all of standard output as it comes; `output` then holds only standard error. */
  onStdout?(chunk: Buffer): void;
  /** Sees everything that goes into `output`, as it comes. */
  onOutput?(chunk: Buffer): void;
}

export interface ProcessResult {
  ending: "exited" | "timeout" | "cancelled";
  /** Null where a signal ended it. */
  code: number | null;
  output: string;
  /** False where part of the process tree may still be running. */
  clean: boolean;
  /** Present where it exited, and left something running that holds its output, as `server &` does. */
  survivors?: Survivors;
}

/** `onOutput` goes on seeing what they print. They end when kcode exits, at the latest. */
export interface Survivors {
  /** Settles once the last of them has gone. */
  closed: Promise<unknown>;
  /** Ends them. False where some may still be running. */
  end(): Promise<boolean>;
}

const DRAIN_MS = 400;

/** Runs a program with no shell. Cancelling or a time-out ends its whole tree. */
export async function runProcess(request: ProcessRequest): Promise<ProcessResult> {
  const { signal, timeoutMs, keepBytes = 40_000, onStdout, onOutput } = request;
  signal.throwIfAborted();
  const { child, end } = await startProcess(request, request.input === undefined ? "ignore" : "pipe");
  // A program may end without reading its input.
  child.stdin?.on("error", () => {}).end(request.input);

  const output = createBoundedOutput(keepBytes, request.encoding);
  const keep = (chunk: Buffer) => {
    output.push(chunk);
    (onOutput ?? releaseChunk)(chunk);
  };
  child.stdout?.on("data", onStdout ?? keep);
  child.stderr?.on("data", keep);
  const closed = new Promise<true>((resolve) => child.once("close", () => resolve(true)));

  const ending = await awaitEnding(child, signal, timeoutMs);
  const ended = ending === "exited" || (await end());
  const drained = await awaitDrain(closed);
  if (!drained) keepReadingInBackground(child, onOutput ?? releaseChunk);

  const result = { ending, code: child.exitCode, output: output.text() };
  if (ending !== "exited") return { ...result, clean: ended && drained };
  const survivors = { closed, end: async () => (await end()) && awaitDrain(closed) };
  return { ...result, clean: true, survivors: drained ? undefined : survivors };
}

/** False where a survivor holds the pipes open. One more round of the event loop reads what is already in them. */
async function awaitDrain(closed: Promise<true>): Promise<boolean> {
  const patience = new AbortController();
  const drained = await Promise.race([closed, sleep(DRAIN_MS, false, patience).then(() => nextRound(false))]);
  patience.abort();
  return drained;
}

/**
 * Starts a program that may live long, such as a server on pipes. `end` ends its whole tree, and gives false where part
 * of it may still be running. Whatever is left ends when kcode exits.
 */
export async function startProcess(
  { file, args, cwd, env, mayLinger = true }: Pick<ProcessRequest, "file" | "args" | "cwd" | "env" | "mayLinger">,
  stdin: "pipe" | "ignore" = "pipe",
): Promise<{ child: ChildProcess; end(): Promise<boolean> }> {
  // Only cmd.exe runs a batch file, and its arguments need that program's own quoting.
  const launch = isBatchFile(file) ? (await import("cross-spawn")).default : spawn;
  const mark = createTreeMarker();
  if (mayLinger) endIfKilled();
  try {
    // Detached, it leads a process group. On Windows that would open a console instead.
    const child = launch(file, args, {
      cwd,
      env: { ...env, ...mark.env },
      detached: !WINDOWS,
      stdio: [stdin, "pipe", "pipe"],
      windowsHide: true,
    });
    await once(child, "spawn");
    endAtExit(child);
    return { child, end: () => endTree(child, mark.text) };
  } catch (error) {
    const tooLong = getErrorCode(error) === "E2BIG" || getErrorCode(error) === "ENAMETOOLONG";
    throw tooLong ? new Failure("invalid_input", m.commandTooLong, { cause: error }) : error;
  }
}

function awaitEnding(child: ChildProcess, signal: AbortSignal, timeoutMs: number | undefined) {
  return new Promise<ProcessResult["ending"]>((resolve) => {
    const settle = (ending: ProcessResult["ending"]) => {
      clearTimeout(timer);
      signal.removeEventListener("abort", cancel);
      resolve(ending);
    };
    const cancel = () => settle("cancelled");
    const timer = timeoutMs ? setTimeout(settle, timeoutMs, "timeout") : undefined;
    child.once("exit", () => settle("exited"));
    signal.addEventListener("abort", cancel);
    if (signal.aborted) cancel();
  });
}

/** From Node 22 the collector lets some 80 MB of spent chunks pile up. Shrinking one to nothing frees it at once. */
export function releaseChunk({ buffer, length }: Buffer): void {
  if (length === buffer.byteLength) (buffer as { transfer?(length: number): unknown }).transfer?.(0);
}

/** A server left in the background would die of a closed pipe, so what it prints is still read. */
function keepReadingInBackground(child: ChildProcess, onOutput: (chunk: Buffer) => void): void {
  child.unref();
  for (const pipe of [child.stdout, child.stderr] as Socket[]) {
    pipe.removeAllListeners("data").on("data", onOutput).unref();
  }
}
