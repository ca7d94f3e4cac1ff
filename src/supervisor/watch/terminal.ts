// What Node and node-pty leave undone between two POSIX terminals.
import { execFileSync } from "node:child_process";
import { writeSync } from "node:fs";
import { getErrorCode } from "../../core/failure.ts";
import { WINDOWS } from "../../workspace/platform.ts";
import { withSafePath } from "../../workspace/programs.ts";

/** Ctrl+Z, plain and in the two extended keyboard protocols. */
const SUSPEND_KEYS = ["\x1a", "\x1b[122;5u", "\x1b[122;5:1u", "\x1b[27;5;122~"];

export const isSuspendKey = (bytes: Buffer): boolean => SUSPEND_KEYS.includes(bytes.toString("latin1", 0, 16));

export const runSystemProgram = (
  program: string,
  args: string[],
  env: NodeJS.ProcessEnv,
  input: number | "ignore" = "ignore",
) =>
  execFileSync(program, args, {
    env: { PATH: `/usr/bin:/bin:${withSafePath(env).PATH}` },
    stdio: [input, "pipe", "pipe"],
    encoding: "utf8",
  }).trim();

export function setRaw(raw: boolean, env: NodeJS.ProcessEnv): void {
  const { stdin, stdout } = process;
  if (!stdin.isTTY) return;
  stdin.setRawMode(raw);
  // Node's raw mode still turns LF into CRLF, which moves a full-screen program's cursor. Leaving it undoes this too.
  if (raw && stdout.isTTY && !WINDOWS) runSystemProgram("stty", ["-opost"], env, 0);
}

/** node-pty's own write spins while the program is not reading, so a long paste that is echoed would hang both. */
export function createInputWriter(fd: number, isRunning: () => boolean): (bytes: Buffer) => void {
  const waiting: Buffer[] = [];
  function flush() {
    for (let next = waiting[0]; next && isRunning(); next = waiting[0]) {
      try {
        const rest = next.subarray(writeSync(fd, next));
        if (rest.length > 0) waiting[0] = rest;
        else waiting.shift();
      } catch (error) {
        // Any other error means that the program has gone.
        if (getErrorCode(error) === "EAGAIN") setTimeout(flush, 1);
        return;
      }
    }
  }
  return (bytes) => {
    waiting.push(bytes);
    // With more than one waiting, a flush is already due.
    if (waiting.length === 1) flush();
  };
}

/** False where the job has ended, or has not begun yet. */
export function signalJob(pid: number, signal: string | 0): boolean {
  try {
    return process.kill(-pid, signal);
  } catch (error) {
    if (getErrorCode(error) === "ESRCH" || getErrorCode(error) === "EPERM") return false;
    throw error;
  }
}

/**
 * Does for Ctrl+Z what a shell would: the program has no shell above it in its pseudo-terminal, so nothing else can
 * suspend it. It stops the program and kcode, and resumes the program when the user's shell resumes kcode.
 */
export function suspend(pid: number, terminal: number, env: NodeJS.ProcessEnv): void {
  if (!signalJob(pid, 0)) return;
  // A program that has turned signals off wants Ctrl+Z as an ordinary key.
  if (/-isig/.test(runSystemProgram("stty", ["-a"], env, terminal))) return;

  signalJob(pid, "SIGSTOP");
  setRaw(false, env);
  process.kill(0, "SIGTSTP");
  setRaw(true, env);
  signalJob(pid, "SIGCONT");
}
