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
/** A very long line is read in parts. This much of it is held back, so that a trace at its very end stays whole. */
const CARRIED_LENGTH = 32 * 1024;
/** The end of a Java or .NET frame: "B.java:12)", "B.cs:line 12" or "B.cs:行号 12". */
const FRAME_END = /\.java:\d+\)|:(?:line |行号 ?)\d+(?=\D)/;
const SAMPLE_BYTES = 4096;
const PROGRESS_BYTES = 32 * 1024 * 1024;

/** Reads a log in constant memory, in pieces that end where a line does. Text that is appended meanwhile is not read. */
export async function* readLog(path: string, { signal, progress }: ToolContext): AsyncGenerator<string> {
  const info = await stat(path);
  if (!info.isFile()) throw new Failure("invalid_input", (info.isDirectory() ? core.isAFolder : core.notAFile)(path));
  const file = await open(path);
  try {
    const buffer = Buffer.alloc(PIECE_BYTES);
    const { bytesRead: sampled } = await file.read(buffer, 0, SAMPLE_BYTES, 0);
    const utf16 = createUtf16Decoder(buffer.subarray(0, sampled), path);
    let rest = "";
    let position = 0;
    let reported = 0;
    while (position < info.size) {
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

/** Where a piece can end without splitting a character: after its last line end, or else after a byte below "0". */
function findCharacterBoundary(bytes: Buffer): number {
  const lineEnd = bytes.lastIndexOf("\n");
  if (lineEnd >= 0) return lineEnd + 1;
  // In UTF-8 and GB18030 alike, no such byte is part of a longer character.
  const single = bytes.findLastIndex((byte) => byte < 0x30);
  return single >= 0 ? single + 1 : bytes.length;
}

const withoutNuls = (bytes: Buffer) => (bytes.includes(0) ? Buffer.from(bytes.filter(Boolean)) : bytes);

function findLastLineEnd(text: string): number {
  // A "\r" at the very end may be the first half of "\r\n".
  const end = Math.max(text.lastIndexOf("\n"), text.lastIndexOf("\r", text.length - 2)) + 1;
  if (text.length - end <= 2 * CARRIED_LENGTH) return end;

  // The line is too long to wait for. A cut after a frame splits no frame and no "Caused by".
  const earliestCut = text.length - CARRIED_LENGTH;
  const frameEnd = FRAME_END.exec(text.slice(earliestCut));
  return frameEnd ? earliestCut + frameEnd.index + frameEnd[0].length : earliestCut;
}
