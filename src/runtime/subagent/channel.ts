// Calls between a sub-agent's process and its parent, over the message channel of a fork.
import { Failure, toFailure } from "../../core/failure.ts";
import type { Phrase } from "../../core/language.ts";
import type { Reason } from "../../core/reasons.ts";

type Methods = Record<string, (...args: never[]) => unknown>;

type Packet =
  | { kind: "call"; id: number; method: string; args: never[] }
  | { kind: "result"; id: number; value: unknown }
  | { kind: "failure"; id: number; reason: Reason; text: Phrase };

/** Either end of a fork's message channel. */
interface Port {
  send?(message: Packet, callback: (error: Error | null) => void): unknown;
  on(event: "message", listener: (message: Packet) => void): unknown;
}

/** Serves `local` to the other process, and gives a function that calls its methods. A Failure keeps its reason and text. */
export function openChannel<Remote extends Methods>(port: Port, local: Methods) {
  const waiting = new Map<number, { resolve(value: never): void; reject(failure: Failure): void }>();
  let lastId = 0;
  // A packet that cannot be sent means that the other process has ended, which both ends watch for.
  const send = (packet: Packet) => port.send?.(packet, () => {});

  port.on("message", async (packet) => {
    const { id } = packet;
    if (packet.kind === "call") {
      try {
        send({ kind: "result", id, value: await local[packet.method]?.(...packet.args) });
      } catch (error) {
        const { reason, text } = toFailure(error);
        send({ kind: "failure", id, reason, text });
      }
      return;
    }
    if (packet.kind === "result") waiting.get(id)?.resolve(packet.value as never);
    else waiting.get(id)?.reject(new Failure(packet.reason, packet.text));
    waiting.delete(id);
  });

  return <Name extends keyof Remote & string>(method: Name, ...args: Parameters<Remote[Name]>) =>
    new Promise<Awaited<ReturnType<Remote[Name]>>>((resolve, reject) => {
      const id = ++lastId;
      waiting.set(id, { resolve, reject });
      send({ kind: "call", id, method, args: args as never[] });
    });
}
