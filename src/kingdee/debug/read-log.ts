import { readSync } from "node:fs";
import { open, stat } from "node:fs/promises";
import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { Failure } from "../../core/failure.ts";
import { m as core } from "../../core/messages.ts";
import { decodeText } from "../../core/text.ts";
import type { ToolContext } from "../../core/tool.ts";
import { decodeOutput } from "../../workspace/output.ts";
import { m } from "./messages.ts";

const PIECE_BYTES = 32 * 1024;
/** A line with no end in sight is cut this far back, so that a trace at its very end stays whole. */
const CARRIED_BYTES = 32 * 1024;
const SAMPLE_BYTES = 4096;
const PROGRESS_BYTES = 32 * 1024 * 1024;

/** The text of a log, in pieces that end where a line does, in constant memory. What is appended meanwhile is left. */
export async function* readLog(path: string, { signal, progress }: ToolContext): AsyncGenerator<string> {
  const info = await stat(path);
  if (!info.isFile()) throw new Failure("invalid_input", (info.isDirectory() ? core.isAFolder : core.notAFile)(path));
  const file = await open(path);
  try {
    const buffer = Buffer.alloc(PIECE_BYTES);
    const { bytesRead: sampled } = await file.read(buffer, 0, SAMPLE_BYTES, 0);
    const utf16 = createUtf16Decoder(buffer.subarray(0, sampled), path);
    let rest = "";
    for (let position = 0, reported = 0; position < info.size; ) {
      // Between pieces little is alive, so collecting then keeps the heap small.
      await yieldToEventLoop();
      signal.throwIfAborted();
      // Handing each small read to another thread would take nearly as long as all the parsing.
      const bytesRead = readSync(file.fd, buffer, 0, Math.min(PIECE_BYTES, info.size - position), position);
      if (!bytesRead) break;
      const bytes = buffer.subarray(0, bytesRead);
      const isLast = position + bytesRead >= info.size;
      const taken = isLast || utf16 ? bytes : bytes.subarray(0, findCharacterBoundary(bytes));
      position += taken.length;
      const text = rest + (utf16 ? utf16.decode(taken, { stream: true }) : decodeOutput(withoutNuls(taken)));
      const end = isLast ? text.length : findLastLineEnd(text);
      rest = text.slice(end);
      yield text.slice(0, end);
      if (position - reported < PROGRESS_BYTES) continue;
      reported = position;
      progress(m.reading(Math.floor((100 * position) / info.size)));
    }
  } finally {
    await file.close();
  }
}

/** UTF-16 is known by the start of the file. Any other log may mix UTF-8 and GBK, so each piece is judged alone. */
function createUtf16Decoder(sample: Buffer, path: string) {
  // Rotating a log by truncation leaves a run of NULs before the text.
  if (sample.every((byte) => byte === 0)) return undefined;
  const encoding = decodeText(sample)?.encoding;
  if (encoding?.startsWith("utf-16")) return new TextDecoder(encoding);
  const controls = sample.filter((byte) => byte > 0 && byte < 8).length;
  if (!encoding && controls > sample.length / 100) throw new Failure("invalid_input", m.notALog(path));
  return undefined;
}

/** In UTF-8 and GB18030 alike, no byte below "0" is part of a longer character. */
const findCharacterBoundary = (bytes: Buffer) =>
  bytes.lastIndexOf(10) + 1 || bytes.findLastIndex((byte) => byte < 0x30) + 1 || bytes.length;

const withoutNuls = (bytes: Buffer) => (bytes.includes(0) ? Buffer.from(bytes.filter(Boolean)) : bytes);

function findLastLineEnd(text: string): number {
  const end = Math.max(text.lastIndexOf("\n"), text.lastIndexOf("\r", text.length - 2)) + 1;
  return text.length - end > 2 * CARRIED_BYTES ? text.length - CARRIED_BYTES : end;
}
