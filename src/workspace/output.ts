// Turns what a program prints into text of a bounded length.
import { isAscii, isUtf8 } from "node:buffer";
import { decodeAs, decodeText, fitsUtf8AndGbk, isLegacy, type LegacyEncoding } from "../core/text.ts";

const LINE = /[^\n\0]+/g;
const SAMPLE_LINES = 200;

/** Keeps the head and the tail of a stream of any length, in bounded memory. */
export function createBoundedOutput(keepBytes: number, encoding?: LegacyEncoding) {
  const half = Math.floor(keepBytes / 2);
  // The first half holds the head, and the second the latest bytes. They are copied, so that no chunk is held on to.
  const kept = Buffer.allocUnsafe(2 * half);
  let total = 0;

  return {
    push(chunk: Buffer) {
      // What does not fit any more pushes the oldest bytes out of the second half.
      const fitted = total < kept.length ? chunk.copy(kept, total) : 0;
      const latest = chunk.subarray(Math.max(fitted, chunk.length - half));
      kept.copyWithin(half, half + latest.length);
      latest.copy(kept, kept.length - latest.length);
      total += chunk.length;
    },
    text(): string {
      if (total <= kept.length) return toReadableText(kept.subarray(0, total), encoding);
      const first = trimToLastBreak(kept.subarray(0, half));
      const last = trimToFirstBreak(kept.subarray(half));
      const gap = `[… ${total - first.length - last.length} bytes left out …]`;
      return `${toReadableText(first, encoding).replace(/\n$/, "")}\n${gap}\n${toReadableText(last, encoding)}`;
    },
  };
}

/**
 * What a program printed, as text. A build or a diff often mixes lines of UTF-8 with lines in a legacy encoding, which
 * is detected unless the project's `encoding` setting gives it. NULs are kept.
 */
export function decodeOutput(bytes: Buffer, setting?: LegacyEncoding): string {
  if (isUtf8(bytes)) return bytes.toString();
  const raw = bytes.toString("latin1");
  const legacy = setting ?? detectLegacy(raw);
  return raw.replace(LINE, (rawLine) => {
    const line = Buffer.from(rawLine, "latin1");
    if (isAscii(line)) return rawLine;
    const isUnicode = isUtf8(line) && (legacy === "windows-1252" || !fitsUtf8AndGbk(line));
    return decodeAs(line, isUnicode ? "utf-8" : legacy).text;
  });
}

/** Detects the encoding from the first lines that are not UTF-8. */
function detectLegacy(raw: string): LegacyEncoding {
  const sample: Buffer[] = [];
  for (const [rawLine] of raw.matchAll(LINE)) {
    const line = Buffer.from(`${rawLine}\n`, "latin1");
    if (!isUtf8(line)) sample.push(line);
    if (sample.length === SAMPLE_LINES) break;
  }
  const found = decodeText(Buffer.concat(sample))?.encoding;
  return found && isLegacy(found) ? found : "gb18030";
}

function toReadableText(bytes: Buffer, setting: LegacyEncoding | undefined): string {
  if (isUtf8(bytes) || !bytes.includes(0)) return decodeOutput(bytes, setting).replaceAll("\0", "␀");
  return decodeText(bytes, setting)?.text ?? `[${bytes.length} bytes of binary data]\n`;
}

// The best places to cut come first: neither a character nor a secret should be left in half.
// None of these bytes is ever part of a longer character, in UTF-8 or in GB18030.
const BREAKS = [...'\n \t,;"'].map((character) => character.charCodeAt(0));
const REACH = 2000;
const TRIMS = [0, 1, 2, 3];

function trimToLastBreak(bytes: Buffer): Buffer {
  const at = BREAKS.map((byte) => bytes.lastIndexOf(byte)).find((at) => at >= Math.max(0, bytes.length - REACH));
  if (at !== undefined) return bytes.subarray(0, at + 1);

  // With no break near, cut between characters: where the rest is valid UTF-8, or else after a whole pair of GBK bytes.
  const whole = TRIMS.map((trim) => bytes.subarray(0, bytes.length - trim)).find((part) => isUtf8(part));
  const run = bytes.length - 1 - bytes.findLastIndex((byte) => byte < 0x80);
  return whole ?? bytes.subarray(0, bytes.length - (run % 2));
}

function trimToFirstBreak(bytes: Buffer): Buffer {
  const start = bytes.subarray(0, Math.min(REACH, bytes.length - 1));
  const at = BREAKS.map((byte) => start.indexOf(byte)).find((at) => at >= 0);
  if (at !== undefined) return bytes.subarray(at + 1);

  const whole = TRIMS.map((trim) => bytes.subarray(trim)).find((part) => isUtf8(part));
  const ascii = bytes.findIndex((byte) => byte < 0x80);
  return whole ?? bytes.subarray((ascii < 0 ? bytes.length : ascii) % 2);
}
