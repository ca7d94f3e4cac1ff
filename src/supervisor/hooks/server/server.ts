// The hook server: a process that stays between an agent's tool calls, so that a hook need not load kcode each time.
// It keeps nothing but loaded code. Each request opens the settings and the databases, as a hook's own process would.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { dirname, join, parse } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit, { type LimitFunction } from "p-limit";
import { findConversation } from "../dialects/index.ts";
import { nameSocket, readProgramStamp, readServerName } from "./address.ts";
import { type AnswerHook, type HookRequest, openHookChannel, verifyHook } from "./protocol.ts";

const IDLE_MS = 5 * 60_000;
const CHECK_MS = 500;
/** No agent waits longer for a tool call's hook, so a request that is stuck keeps the server no longer either. */
const CONNECTION_MS = 30_000;

export interface ServerIdentity {
  /** The path of kcode's entry file. */
  program: string;
  addressFile: string;
  serverName: string;
}

/** Serves hooks until it is no longer needed, and then until the open requests have been answered. */
export async function serveHooks({ program, addressFile, serverName }: ServerIdentity, answer: AnswerHook) {
  const folder = dirname(addressFile);
  const programStamp = readProgramStamp(program);
  const answerInOrder = keepOrder(answer);
  const openRequests = new Set<Promise<unknown>>();
  let lastRequestAt = Date.now();
  let collectedAt = Date.now();

  async function serveConnection(socket: Socket): Promise<void> {
    const channel = openHookChannel(socket);
    await verifyHook(channel, folder, randomUUID());
    await answerInOrder((await channel.receive()) as HookRequest, channel.send);
  }

  const server = createServer(async (socket) => {
    // A hook that has gone, or has failed the check, only loses its own connection.
    const served = Promise.race([Promise.allSettled([serveConnection(socket)]), sleep(CONNECTION_MS)]);
    openRequests.add(served);
    await served;
    socket.destroySoon();
    openRequests.delete(served);
    lastRequestAt = Date.now();
  });
  await once(server.listen({ path: nameSocket(serverName) }), "listening");
  // Windows cannot delete a folder that is a process's current one.
  process.chdir(parse(process.execPath).root);

  /** libsql closes a database's files only when its prepared statements are collected. That is done in a pause. */
  function releaseDatabases(): void {
    if (collectedAt > lastRequestAt || Date.now() - lastRequestAt < CHECK_MS) return;
    globalThis.gc?.();
    collectedAt = Date.now();
  }

  const isNamed = () => readServerName(addressFile) === serverName;
  const isUpgraded = () => readProgramStamp(program) !== programStamp;
  const isIdle = () => openRequests.size === 0 && Date.now() - lastRequestAt > IDLE_MS;
  while (isNamed() && !isUpgraded() && !isIdle()) {
    releaseDatabases();
    await sleep(CHECK_MS);
  }

  if (isNamed()) rmSync(addressFile, { force: true });
  if (process.platform !== "win32") rmSync(join(folder, nameSocket(serverName)), { force: true });
  server.close();
  await Promise.all(openRequests);
}

/** Kimi does not wait for the hook of a failed call, so the next hook could otherwise overtake that call's advice. */
function keepOrder(answer: AnswerHook): AnswerHook {
  const queues = new Map<string | undefined, LimitFunction>();
  return (request, print) => {
    const conversation = findConversation(request.agent, request.payload)?.id;
    const queue = queues.get(conversation) ?? pLimit(1);
    queues.set(conversation, queue);
    return queue(answer, request, print);
  };
}
