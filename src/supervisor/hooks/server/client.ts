// A hook's side of the hook server: finding it, and starting one where there is none.
import type { StdioOptions } from "node:child_process";
import { mkdirSync, openSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { connect, type Socket } from "node:net";
import { dirname, join } from "node:path";
import { nameSocket, pickProcessVariables, readServerName } from "./address.ts";
import { type HookOutput, type HookRequest, openHookChannel, verifyServer } from "./protocol.ts";

/** A server that has not greeted a hook by then is taken for hung. */
const GREETING_MS = 3000;
/** So is one that has been silent on a request for this long. The side model is given half of it. */
const ANSWER_MS = 20_000;
/** A server gets this long to start. Where it cannot run at all, this is how often it is tried. */
const START_MS = 10_000;
const LEFTOVER_MS = 24 * 3600 * 1000;

/** A server that dies meanwhile may have stored the step. To store it again could make a loop of it, so nobody does. */
export type AskServer = (request: HookRequest) => Promise<HookOutput>;

/** Undefined where no server answers. */
export async function connectToServer(addressFile: string): Promise<AskServer | undefined> {
  const serverName = readServerName(addressFile);
  if (!serverName) return undefined;

  const folder = dirname(addressFile);
  const socket = connectWithin(folder, nameSocket(serverName));
  const deadline = setTimeout(() => socket.destroy(), GREETING_MS);
  const channel = openHookChannel(socket);
  try {
    await verifyServer(channel, folder);
  } catch {
    socket.destroy();
    return undefined;
  } finally {
    clearTimeout(deadline);
  }

  return async (request) => {
    socket.setTimeout(ANSWER_MS, () => {
      socket.destroy();
      // Without its address file the server ends, and the next hook starts another.
      rmSync(addressFile, { force: true });
    });
    channel.send(request);
    return (await channel.receive()) as HookOutput;
  };
}

function connectWithin(folder: string, socketName: string): Socket {
  const cwd = process.cwd();
  process.chdir(folder);
  try {
    return connect({ path: socketName });
  } finally {
    process.chdir(cwd);
  }
}

/** Starts a server for later hooks, unless another hook has just done so. It does not wait for it. */
export async function startServer(addressFile: string, program: string, env: NodeJS.ProcessEnv): Promise<void> {
  const [{ randomBytes }, { spawn }] = await Promise.all([import("node:crypto"), import("node:child_process")]);
  const folder = dirname(addressFile);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  removeLeftovers(folder);

  const serverName = randomBytes(12).toString("hex");
  if (!claimAddress(addressFile, serverName)) return;

  const server = spawn(process.execPath, ["--expose-gc", program, "hooks", "serve", addressFile, serverName], {
    cwd: folder,
    env: pickProcessVariables(env),
    detached: true,
    stdio: withholdDescriptors(),
    windowsHide: true,
  });
  // Without a server, each hook does its own work.
  server.on("error", () => {}).unref();
}

/** Of several hooks that come at once, only one can create the file. */
function claimAddress(addressFile: string, serverName: string): boolean {
  const lastStart = statSync(addressFile, { throwIfNoEntry: false })?.mtimeMs;
  if (lastStart !== undefined && Math.abs(Date.now() - lastStart) > START_MS) rmSync(addressFile, { force: true });
  try {
    writeFileSync(addressFile, serverName, { flag: "wx", mode: 0o600 });
    return true;
  } catch {
    return false;
  }
}

/**
 * On Linux a child inherits what a script has left open, such as the lock of `flock 200`, and the server would hold it
 * long after the agent has ended. So it gets /dev/null in the place of each descriptor.
 */
function withholdDescriptors(): StdioOptions {
  if (process.platform !== "linux") return "ignore";
  const open = new Set(readdirSync("/proc/self/fd").map(Number));
  const nothing = openSync("/dev/null", "r+");
  return Array.from({ length: Math.max(...open) + 1 }, (_, fd) => (open.has(fd) ? nothing : "ignore"));
}

/** A server that is killed leaves its address file and its socket behind. */
function removeLeftovers(folder: string): void {
  for (const name of readdirSync(folder)) {
    const stats = statSync(join(folder, name), { throwIfNoEntry: false });
    if (stats && stats.mtimeMs < Date.now() - LEFTOVER_MS) rmSync(join(folder, name), { force: true });
  }
}
