import { stripVTControlCharacters } from "node:util";
import { decodeText } from "../../core/text.ts";

const NEWLINE = 0x0a;
const MAX_LINE_BYTES = 16 * 1024;

/** Splits output into lines and decodes each by itself: on a Chinese Windows one build prints both GBK and UTF-8. */
export function createLineSplitter(onLine: (line: string) => void) {
  let pending: Buffer = Buffer.alloc(0);

  /** The rest of an overlong line is dropped. */
  function append(bytes: Buffer) {
    if (pending.length < MAX_LINE_BYTES) pending = Buffer.concat([pending, bytes.subarray(0, MAX_LINE_BYTES)]);
  }

  function emitLine() {
    const text = decodeText(pending)?.text ?? "";
    pending = Buffer.alloc(0);
    onLine(stripVTControlCharacters(text).replace(/\r+$/, ""));
  }

  return {
    push(chunk: Buffer) {
      let start = 0;
      for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
        append(chunk.subarray(start, end));
        emitLine();
        start = end + 1;
      }
      append(chunk.subarray(start));
    },
    end() {
      if (pending.length > 0) emitLine();
    },
  };
}
