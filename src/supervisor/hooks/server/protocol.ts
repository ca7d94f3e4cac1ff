// What a hook and the hook server say to each other: lines of JSON.
//
// A request carries the hook's environment, keys included, and the server acts on it with the user's rights. So each
// side first proves that it may write in the server's folder, which another user or a sandboxed command may not:
// the server names a file, the hook creates it, and the server deletes it.
import { existsSync, rmSync, unlinkSync, writeFileSync } from "node:fs";
import type { Socket } from "node:net";
import { join } from "node:path";
import type { Fields } from "../../agents/adapter.ts";

export interface HookRequest {
  agent: string;
  /** The event, as the agent wrote it. */
  payload: Fields;
  /** The project, as an absolute path. */
  folder: string;
  env: NodeJS.ProcessEnv;
}

/** The line that the hook prints, if any. */
export interface HookOutput {
  stdout?: string;
  stderr?: string;
}

/** It never throws. It calls `print` once, and may then still be closing the databases. */
export type AnswerHook = (request: HookRequest, print: (output: HookOutput) => void) => Promise<void>;

export interface HookChannel {
  send(message: unknown): void;
  /** Throws where the other side has gone. */
  receive(): Promise<unknown>;
}

/** The two sides take turns, so a message is whole when the text ends with a newline. */
export function openHookChannel(socket: Socket): HookChannel {
  const chunks = socket.setEncoding("utf8")[Symbol.asyncIterator]();
  // An error also ends the chunks, where `receive` meets it.
  socket.on("error", () => {});

  return {
    send: (message) => void socket.write(`${JSON.stringify(message)}\n`),
    async receive() {
      for (let line = ""; ; ) {
        const { done, value: chunk } = await chunks.next();
        if (done) throw new Error("The connection between the hook and its server has closed.");
        line += chunk;
        if (chunk.endsWith("\n")) return JSON.parse(line);
      }
    },
  };
}

const locateProofFile = (folder: string, challenge: unknown) =>
  join(folder, `${String(challenge).replace(/\W/g, "")}.proof`);

/** The server's side. It throws where the hook has not created the file. */
export async function verifyHook(channel: HookChannel, folder: string, challenge: string): Promise<void> {
  channel.send(challenge);
  await channel.receive();
  unlinkSync(locateProofFile(folder, challenge));
  channel.send("deleted");
}

/** The hook's side. It throws where the server has not deleted the file. */
export async function verifyServer(channel: HookChannel, folder: string): Promise<void> {
  const proofFile = locateProofFile(folder, await channel.receive());
  writeFileSync(proofFile, "");
  try {
    channel.send("created");
    await channel.receive();
    if (existsSync(proofFile)) throw new Error("The hook server cannot write in its own folder.");
  } catch (error) {
    rmSync(proofFile, { force: true });
    throw error;
  }
}
