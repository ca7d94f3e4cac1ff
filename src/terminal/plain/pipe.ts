import { Failure } from "../../core/failure.ts";
import { decodeText, MAX_FILE_BYTES } from "../../core/text.ts";
import { m } from "../messages.ts";

const NEWLINE = 0x0a;

/** The lines of a pipe as they arrive, in whatever encoding they were sent. */
export async function* readPipedLines(input: AsyncIterable<Buffer>): AsyncGenerator<string> {
  let held: Buffer[] = [];
  let size = 0;
  for await (const chunk of input) {
    // In UTF-16 a newline's byte is also half of other characters, so such input is split only at its end.
    const firstByte = (held[0] ?? chunk)[0] ?? 0;
    const isUtf16 = firstByte >= 0xfe;
    const end = isUtf16 ? 0 : chunk.lastIndexOf(NEWLINE) + 1;
    if (end > 0) {
      yield* decodeLines([...held, chunk.subarray(0, end)]);
      held = [];
      size = 0;
    }
    if (end < chunk.length) held.push(chunk.subarray(end));
    size += chunk.length - end;
    if (size > MAX_FILE_BYTES) throw new Failure("invalid_call", m.lineTooLong(MAX_FILE_BYTES / 2 ** 20));
  }
  yield* decodeLines(held);
}

function decodeLines(chunks: Buffer[]): string[] {
  const decoded = decodeText(Buffer.concat(chunks));
  if (!decoded) throw new Failure("invalid_call", m.binaryInput);
  return decoded.text.split(/\r?\n/);
}
