import { constants, mkdtempSync, openSync, rmSync } from "node:fs";
import { Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PassThrough, pipeline, type Readable, type Writable } from "node:stream";
import { getErrorCode } from "../../core/failure.ts";
import { isBatchFile, WINDOWS } from "../../workspace/platform.ts";
import { runSystemProgram } from "./terminal.ts";

export interface WatchedCommand {
  file: string;
  args: string[];
  env: NodeJS.ProcessEnv;
}

interface Launch {
  file: string;
  args: string[] | string;
  /** The streams that do not go through the terminal. Call `input` once the program is started. */
  pipes?: { input?(): Writable; errors?: Readable };
}

/** What to start in the pseudo-terminal, so that the command finds there what it would have found here. */
export async function prepareLaunch(command: WatchedCommand): Promise<Launch> {
  const { file, args } = command;
  if (!WINDOWS) return launchThroughShell(command);
  if (!isBatchFile(file)) return { file, args };
  // npm installs an agent as a batch file, which only cmd.exe runs, with quoting of its own.
  const { _parse } = (await import("cross-spawn")).default as unknown as {
    _parse(file: string, args: string[]): { command: string; args: string[] };
  };
  const parsed = _parse(file, args);
  return { file: parsed.command, args: parsed.args.join(" ") };
}

/** A shell gives the new terminal the user's settings, keeps a redirected stream a pipe, and becomes the program. */
function launchThroughShell({ file, args, env }: WatchedCommand): Launch {
  const { stdin, stdout, stderr } = process;
  const settings = [stdin.isTTY ? runSystemProgram("stty", ["-g"], env, 0) : "-echo", stdout.isTTY ? "" : "-opost"];
  const input = stdin.isTTY ? "" : makePipe(env);
  const errors = stderr.isTTY && stdout.isTTY ? "" : makePipe(env);

  // $1 is the terminal's settings, $2 and $3 are the pipes for input and errors, and the rest is the command.
  const script = [
    'for setting in $1; do command -p stty "$setting" 2>/dev/null; done',
    `exec ${input && '<"$2"'} ${errors && '2>"$3"'}`,
    'shift 3; exec "$@"',
  ];
  return {
    file: "/bin/sh",
    args: ["-c", script.join("\n"), "kcode", settings.join(" "), input, errors, file, ...args],
    pipes: {
      input: input ? () => openPipeWriter(input) : undefined,
      errors: errors ? new Socket({ fd: openSync(errors, constants.O_RDWR), writable: false }) : undefined,
    },
  };
}

function makePipe(env: NodeJS.ProcessEnv): string {
  const folder = mkdtempSync(join(tmpdir(), "kcode-watch-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  runSystemProgram("mkfifo", [join(folder, "pipe")], env);
  return join(folder, "pipe");
}

/** A named pipe opens for writing only once it has a reader. A blocking open could keep kcode from ever exiting. */
function openPipeWriter(path: string): Writable {
  const buffered = new PassThrough();
  const tryToOpen = () => {
    try {
      const socket = new Socket({ fd: openSync(path, constants.O_WRONLY | constants.O_NONBLOCK), readable: false });
      pipeline(buffered, socket, () => socket.destroy());
    } catch (error) {
      if (getErrorCode(error) !== "ENXIO") throw error;
      setTimeout(tryToOpen, 5);
    }
  };
  tryToOpen();
  return buffered;
}
