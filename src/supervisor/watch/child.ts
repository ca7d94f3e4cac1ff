import { closeSync, constants, openSync } from "node:fs";
import { type IPty, spawn } from "@lydell/node-pty";
import { WINDOWS } from "../../workspace/platform.ts";
import { createForceQuit } from "./force-quit.ts";
import { prepareLaunch, type WatchedCommand } from "./launch.ts";
import { createInputWriter, isSuspendKey, setRaw, signalJob, suspend } from "./terminal.ts";

export interface ChildRequest extends WatchedCommand {
  cwd: string;
  onInput(bytes: Buffer): void;
  onOutput(bytes: Buffer, stream: "stdout" | "stderr"): void;
}

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", ...(WINDOWS ? [] : ["SIGQUIT", "SIGUSR2"])];
/** Time for a full-screen program to let go of its terminal. */
const SUSPEND_MS = 300;
/** Ctrl+Z and Enter end the input of a Windows console. */
const WINDOWS_END_OF_INPUT = "\x1a\r";

/** Runs a program in a pseudo-terminal joined to kcode's own streams, and gives its exit status. */
export async function runChild(request: ChildRequest): Promise<number> {
  const { cwd, env, onInput, onOutput } = request;
  const { stdin, stdout, stderr } = process;
  const { file, args, pipes } = await prepareLaunch(request);
  const readSize = () => ({ cols: stdout.columns || stderr.columns || 80, rows: stdout.rows || stderr.rows || 24 });

  let isRunning = true;
  const forceQuit = createForceQuit((signal) => {
    if (WINDOWS) child.kill();
    else signalJob(child.pid, signal);
  });

  // This is done before the program starts, so that no signal or key can come between.
  for (const signal of SIGNALS) process.on(signal, forwardSignal);
  setRaw(true, env);
  // Outside Windows the output is taken as bytes, so that it passes through in whatever encoding it has.
  const decoding = WINDOWS ? {} : { encoding: null };
  const child = spawn(file, args, { ...readSize(), cwd, env, ...decoding }) as UnixPty;
  const exited = new Promise<number>((done) =>
    child.onExit(({ exitCode, signal }) => done(signal ? 128 + signal : exitCode)),
  );

  // While this end is open too, the program's exit is no hang-up, which would drop the last of its output.
  const terminal = WINDOWS ? undefined : openSync(child.ptsName, constants.O_RDWR | constants.O_NOCTTY);
  child.onData((data) => onOutput(Buffer.from(data), "stdout"));
  pipes?.errors?.on("data", (bytes: Buffer) => onOutput(bytes, "stderr"));

  const write = WINDOWS ? (bytes: Buffer) => child.write(bytes as never) : createInputWriter(child.fd, () => isRunning);
  const input = pipes?.input?.();
  // A program may stop reading when it likes, and a terminal that has gone also sends SIGHUP.
  for (const stream of [stdin, input]) stream?.on("error", () => stdin.pause());
  if (input) stdin.pipe(input);
  else if (WINDOWS) stdin.on("end", () => write(Buffer.from(WINDOWS_END_OF_INPUT)));
  stdin.on("data", (bytes: Buffer) => {
    if (!input) write(bytes);
    onInput(bytes);
    if (stdin.isTTY) forceQuit.onInput(bytes);
    if (terminal && stdin.isTTY && isSuspendKey(bytes))
      setTimeout(() => isRunning && suspend(child.pid, terminal, env), SUSPEND_MS);
  });
  for (const stream of [stdout, stderr])
    stream.on("resize", () => isRunning && child.resize(readSize().cols, readSize().rows));

  /** What a terminal would send goes to the program's whole job. */
  function forwardSignal(signal: string) {
    if (signal === "SIGINT") forceQuit.onInterrupt();
    if (WINDOWS) return child.kill();
    const isFromKeyboard = signal === "SIGINT" || signal === "SIGQUIT";
    const hasReachedJob = isFromKeyboard && signalJob(child.pid, signal);
    if (!hasReachedJob) child.kill(signal);
  }

  const code = await exited;
  isRunning = false;
  forceQuit.cancel();
  for (const signal of SIGNALS) process.off(signal, forwardSignal);
  setRaw(false, env);
  stdin.pause();
  pipes?.errors?.destroy();
  if (terminal) closeSync(terminal);
  return code;
}

type UnixPty = IPty & { fd: number; ptsName: string };
