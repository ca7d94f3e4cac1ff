import type { Readable, Writable } from "node:stream";
import { type JSONRPCMessage, ReadBuffer, serializeMessage, type Transport } from "@modelcontextprotocol/client";

export const MAX_MESSAGE_MB = 10;

export interface Pipes {
  pid?: number;
  stdin: Writable;
  stdout: Readable;
  stderr: Readable;
}

/** Messages over a running program's pipes. Closing it leaves the program running, so it can be started again. */
export class PipeTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onerror?: (error: Error) => void;
  onclose?: () => void;
  /** The SDK takes a transport with these two fields for a local server's, whose silence means an older revision. */
  readonly pid: number | undefined;
  readonly stderr: Readable;
  readonly #stdin: Writable;
  readonly #buffer = new ReadBuffer({ maxBufferSize: MAX_MESSAGE_MB * 2 ** 20 });

  constructor({ pid, stdin, stdout, stderr }: Pipes, onOverflow: () => void) {
    this.pid = pid;
    this.stderr = stderr;
    this.#stdin = stdin;
    stdout.on("data", (chunk) => {
      try {
        this.#buffer.append(chunk);
      } catch {
        return onOverflow();
      }
      this.#deliver();
    });
  }

  async start(): Promise<void> {}

  async send(message: JSONRPCMessage): Promise<void> {
    this.#stdin.write(serializeMessage(message));
  }

  async close(): Promise<void> {
    const { onclose } = this;
    this.onclose = undefined;
    this.onmessage = undefined;
    this.onerror = undefined;
    onclose?.();
  }

  #deliver(): void {
    for (;;) {
      try {
        const message = this.#buffer.readMessage();
        if (!message) return;
        this.onmessage?.(message);
      } catch (error) {
        this.onerror?.(error as Error);
      }
    }
  }
}
