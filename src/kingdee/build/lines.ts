import { stripVTControlCharacters } from "node:util";
import { decodeText } from "../../core/text.ts";

const MAX_LINE_BYTES = 16 * 1024;

/** Splits output into lines and decodes each by itself: on a Chinese Windows one build prints both GBK and UTF-8. */
export function createLineSplitter(onLine: (line: string) => void) {
  let pending: Buffer = Buffer.alloc(0);
  const emit = (bytes: Buffer) => onLine(stripVTControlCharacters(decodeText(bytes)?.text ?? "").replace(/\r+$/, ""));
  const hold = (bytes: Buffer) =>
    pending.length < MAX_LINE_BYTES ? Buffer.concat([pending, bytes.subarray(0, MAX_LINE_BYTES)]) : pending;
  return {
    push(chunk: Buffer) {
      let start = 0;
      for (let end = chunk.indexOf(10); end >= 0; end = chunk.indexOf(10, start)) {
        emit(hold(chunk.subarray(start, end)));
        pending = Buffer.alloc(0);
        start = end + 1;
      }
      pending = hold(chunk.subarray(start));
    },
    end() {
      if (pending.length) emit(pending);
    },
  };
}
