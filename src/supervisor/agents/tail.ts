import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { ifMissing } from "../../core/failure.ts";
import { parseJson } from "../../core/records.ts";
import type { SupervisedEvent } from "../event.ts";
import { asFields, type TranscriptReader } from "./adapter.ts";

/** A longer record is an image or a dump, and is skipped. */
const LONGEST_LINE = 16 * 1024 * 1024;
const EARLIER_BYTES = 1024 * 1024;
const NEWLINE = 10;

export type TranscriptTail = ReturnType<typeof createTail>;

/** Follows a transcript from a byte on, reading each byte once. A start inside a line skips that line. */
export function createTail(read: TranscriptReader, path: string, from = 0) {
  let position = from;
  let lineStart = from;
  /** The start of a line whose end has not been read yet. */
  let pieces: Buffer[] = [];

  function startLineAt(offset: number): void {
    position = offset;
    lineStart = offset;
    pieces = [];
  }

  return {
    /** The first byte that is not part of a whole line yet. */
    getOffset: () => lineStart,
    /** What was added since the last call, up to the byte `limit`. A half-written line waits for its end. */
    async *readNew(limit = Infinity): AsyncGenerator<SupervisedEvent> {
      const { size = position } = (await stat(path).catch(ifMissing)) ?? {};
      // A file that has shrunk was rewritten, and what it holds now is not new.
      if (size < position) startLineAt(size);
      const end = Math.min(size, limit);
      if (end <= position) return;

      for await (const chunk of createReadStream(path, { start: position, end: end - 1 }) as AsyncIterable<Buffer>) {
        let rest = chunk;
        for (let cut = rest.indexOf(NEWLINE); cut >= 0; cut = rest.indexOf(NEWLINE)) {
          const line = Buffer.concat([...pieces, rest.subarray(0, cut)]).toString();
          startLineAt(position + cut + 1);
          rest = rest.subarray(cut + 1);
          yield* read(asFields(parseJson(line.trim())));
        }
        position += rest.length;
        if (position - lineStart > LONGEST_LINE) pieces = [];
        else pieces.push(rest);
      }
    },
  };
}

/** Follows a transcript from `from` on. `earlier` is what came just before, where a result may have its call. */
export async function resumeTail(read: TranscriptReader, path: string, from: number) {
  const tail = createTail(read, path, Math.max(0, from - EARLIER_BYTES));
  const earlier: SupervisedEvent[] = [];
  for await (const event of tail.readNew(from)) earlier.push(event);
  return { tail, earlier };
}
