import type { LegacyEncoding } from "../../core/text.ts";
import { decodeOutput } from "../../workspace/output.ts";

const LOG_BYTES = 1024 * 1024;
/** This much earlier output is masked along with a piece, since an earlier line may be what makes it a secret. */
const CONTEXT_BYTES = 16 * 1024;
const [LF, CR] = [0x0a, 0x0d];

/**
 * The latest megabyte of a command's output, in memory. It is read in whole lines only, so neither a character nor a
 * secret is ever cut in two, however the output was split into chunks. A position counts bytes from the output's start.
 */
export class OutputLog {
  /** The command line, masked. */
  readonly command: string;
  readonly #mask: (text: string) => string;
  readonly #encoding: LegacyEncoding | undefined;
  #buffer = Buffer.alloc(0);
  #length = 0;
  /** The position of the buffer's first byte. */
  #dropped = 0;
  #closed = false;

  constructor(command: string, mask: (text: string) => string, encoding?: LegacyEncoding) {
    this.command = mask(command);
    this.#mask = mask;
    this.#encoding = encoding;
  }

  /** The position after the last byte. */
  get size(): number {
    return this.#dropped + this.#length;
  }

  push(chunk: Buffer): void {
    if (this.#length + chunk.length > this.#buffer.length) this.#makeRoom(chunk.length);
    this.#length += chunk.copy(this.#buffer, this.#length);
  }

  /** No more will come, so the last line is whole. */
  close(): void {
    this.#closed = true;
  }

  /** The masked lines from a position on, and where to go on from. Past `limit` bytes, the earliest are left out. */
  read(from = 0, limit = LOG_BYTES): { text: string; next: number } {
    const bytes = this.#buffer.subarray(0, this.#length);
    const end = this.#closed ? bytes.length : findLastLineEnd(bytes);
    const wanted = from - this.#dropped;
    if (end <= Math.max(wanted, 0)) return { text: "", next: from };

    const earliest = Math.max(0, end - limit);
    const start = wanted >= earliest ? wanted : findNextLine(bytes, earliest, end);
    const lines = splitLines(bytes.subarray(start, end), this.#encoding);
    const earlier = splitLines(bytes.subarray(Math.max(0, start - CONTEXT_BYTES), start), this.#encoding);
    const masked = this.#mask([...earlier, ...lines].join("\n")).split("\n");

    const gap = start > wanted ? [`[… ${start - wanted} bytes left out …]`] : [];
    const shown = [...gap, ...masked.slice(Math.max(0, masked.length - lines.length))];
    return { text: `${shown.join("\n")}\n`, next: this.#dropped + end };
  }

  /** The buffer grows to twice what is kept, so that old bytes are moved only once for each megabyte. */
  #makeRoom(needed: number): void {
    const kept = Math.min(this.#length, LOG_BYTES + CONTEXT_BYTES);
    const capacity = Math.max(kept + needed, Math.min(4 * (kept + needed), 2 * LOG_BYTES));
    const buffer = capacity > this.#buffer.length ? Buffer.allocUnsafe(capacity) : this.#buffer;
    this.#buffer.copy(buffer, 0, this.#length - kept, this.#length);
    this.#dropped += this.#length - kept;
    this.#length = kept;
    this.#buffer = buffer;
  }
}

/** A progress bar ends its line with a bare CR. One at the very end does not count yet: it may be half of a CRLF. */
function findLastLineEnd(bytes: Buffer): number {
  const afterNewline = bytes.lastIndexOf(LF) + 1;
  return afterNewline + bytes.subarray(afterNewline, -1).lastIndexOf(CR) + 1;
}

function findNextLine(bytes: Buffer, from: number, end: number): number {
  const rest = bytes.subarray(from, end);
  const lineEnd = rest.includes(LF) ? rest.indexOf(LF) : rest.indexOf(CR);
  return lineEnd < 0 ? end : from + lineEnd + 1;
}

function splitLines(bytes: Buffer, encoding: LegacyEncoding | undefined): string[] {
  if (bytes.length === 0) return [];
  // In UTF-16 a NUL follows each letter of a secret, and would hide it from the masks.
  const lines = decodeOutput(bytes, encoding)
    .replaceAll("\0", "")
    .split(/\r*\n|\r/);
  return lines.at(-1) === "" ? lines.slice(0, -1) : lines;
}
