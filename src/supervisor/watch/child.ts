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

/** Runs a program in a pseudo-terminal joined to kcode's own streams, and gives its exit status. */
export async function runChild(request: ChildRequest): Promise<number> {
  const { cwd, env, onInput, onOutput } = request;
  const { stdin, stdout, stderr } = process;
  const { file, args, pipes } = await prepareLaunch(request);
  const size = () => ({ cols: stdout.columns || stderr.columns || 80, rows: stdout.rows || stderr.rows || 24 });
  let running = true;
  const forceQuit = createForceQuit((signal) => {
    if (WINDOWS) child.kill();
    else signalJob(child.pid, signal);
  });
  // Before the program starts, so that no signal or key can come between.
  for (const signal of SIGNALS) process.on(signal, forward);
  setRaw(true, env);
  const child = spawn(file, args, { ...size(), cwd, env, ...(!WINDOWS && { encoding: null }) }) as UnixPty;
  const exited = new Promise<number>((done) =>
    child.onExit(({ exitCode, signal }) => done(signal ? 128 + signal : exitCode)),
  );
  // While this end is open too, the program's exit is no hang-up, which would drop the last of its output.
  const terminal = WINDOWS ? undefined : openSync(child.ptsName, constants.O_RDWR | constants.O_NOCTTY);
  child.onData((data) => onOutput(Buffer.from(data), "stdout"));
  pipes?.errors?.on("data", (bytes: Buffer) => onOutput(bytes, "stderr"));

  const type = WINDOWS ? (bytes: Buffer) => child.write(bytes as never) : createInputWriter(child.fd, () => running);
  const input = pipes?.input?.();
  // A program may stop reading when it likes, and a terminal that has gone also sends SIGHUP.
  for (const stream of [stdin, input]) stream?.on("error", () => stdin.pause());
  if (input) stdin.pipe(input);
  else if (WINDOWS) stdin.on("end", () => type(Buffer.from("\x1a\r")));
  stdin.on("data", (bytes: Buffer) => {
    if (!input) type(bytes);
    onInput(bytes);
    if (stdin.isTTY) forceQuit.typed(bytes);
    if (terminal && stdin.isTTY && isSuspendKey(bytes))
      setTimeout(() => running && suspend(child.pid, terminal, env), SUSPEND_MS);
  });
  for (const stream of [stdout, stderr]) stream.on("resize", () => running && child.resize(size().cols, size().rows));

  /** What a terminal would send goes to the program's whole job. */
  function forward(signal: string) {
    if (signal === "SIGINT") forceQuit.interrupted();
    if (WINDOWS) child.kill();
    else if (!["SIGINT", "SIGQUIT"].includes(signal) || !signalJob(child.pid, signal)) child.kill(signal);
  }

  const code = await exited;
  running = false;
  forceQuit.cancel();
  for (const signal of SIGNALS) process.off(signal, forward);
  setRaw(false, env);
  stdin.pause();
  pipes?.errors?.destroy();
  if (terminal) closeSync(terminal);
  return code;
}

type UnixPty = IPty & { fd: number; ptsName: string };
