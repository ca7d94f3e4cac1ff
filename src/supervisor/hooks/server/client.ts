// A hook's side of the hook server: finding it, and starting one where there is none.
import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { connect, type Socket } from "node:net";
import { dirname, join } from "node:path";
import { nameSocket, pickProcessVariables, readServerName } from "./address.ts";
import { type HookChannel, openHookChannel, verifyServer } from "./protocol.ts";

/** A server that has not greeted a hook by then is taken for hung. */
const GREETING_MS = 3000;
/** A server gets this long to start. Where it cannot run at all, this is how often it is tried. */
const START_MS = 10_000;
const LEFTOVER_MS = 24 * 3600 * 1000;

/** Undefined where no server answers. */
export async function connectToServer(addressFile: string): Promise<HookChannel | undefined> {
  const serverName = readServerName(addressFile);
  if (!serverName) return undefined;

  const folder = dirname(addressFile);
  const socket = connectWithin(folder, nameSocket(serverName));
  const deadline = setTimeout(() => socket.destroy(), GREETING_MS);
  const channel = openHookChannel(socket);
  try {
    await verifyServer(channel, folder);
    return channel;
  } catch {
    socket.destroy();
    return undefined;
  } finally {
    clearTimeout(deadline);
  }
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
  const lastStart = statSync(addressFile, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (Math.abs(Date.now() - lastStart) < START_MS) return;

  const folder = dirname(addressFile);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  removeLeftovers(folder);

  const [{ randomBytes }, { spawn }] = await Promise.all([import("node:crypto"), import("node:child_process")]);
  const serverName = randomBytes(12).toString("hex");
  writeFileSync(addressFile, serverName, { mode: 0o600 });

  const server = spawn(process.execPath, ["--expose-gc", program, "hooks", "serve", addressFile, serverName], {
    cwd: folder,
    env: pickProcessVariables(env),
    detached: true,
    stdio: "ignore",
    windowsHide: true,
  });
  // Without a server, each hook does its own work.
  server.on("error", () => {}).unref();
}

/** A server that is killed leaves its address file and its socket behind. */
function removeLeftovers(folder: string): void {
  for (const name of readdirSync(folder)) {
    const stats = statSync(join(folder, name), { throwIfNoEntry: false });
    if (stats && stats.mtimeMs < Date.now() - LEFTOVER_MS) rmSync(join(folder, name), { force: true });
  }
}
