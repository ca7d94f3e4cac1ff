import { type TextSpan, unwrapLines } from "./spans.ts";

/** Values are indexed by this many first characters, so none is shorter. */
const PREFIX = 6;
/** A longer value is kept as pieces of this length, which bounds the work at each place in a text. */
const PIECE = 64;
/** A shorter value could be part of a longer word by chance. */
const MATCHES_INSIDE_WORDS = 8;
/** No console is narrower. */
const SHORTEST_WRAPPED_LINE = 30;

/** Secrets that are masked wherever they stand. A search takes one pass over the text, however many there are. */
export class KnownValues {
  readonly #values = new Set<string>();
  readonly #lengthsByPrefix = new Map<string, Set<number>>();
  readonly #shortPrefixes = new Set<string>();
  /** Marks the hash of each value's first three characters, which rules out nearly every place at once. */
  readonly #filter = new Uint8Array(1 << 16);

  add(value: string): void {
    if (value.length < PREFIX) return;
    for (let at = 0; at < value.length; at += PIECE) {
      const start = Math.max(0, Math.min(at, value.length - PIECE));
      // A copy, since a slice would keep the whole text that it came from in memory.
      this.#addPiece(Buffer.from(value.slice(start, start + PIECE)).toString());
    }
  }

  #addPiece(piece: string): void {
    const prefix = piece.slice(0, PREFIX);
    this.#values.add(piece);
    this.#lengthsByPrefix.set(prefix, (this.#lengthsByPrefix.get(prefix) ?? new Set<number>()).add(piece.length));
    for (let length = 1; length < PREFIX; length++) this.#shortPrefixes.add(piece.slice(0, length));
    this.#filter[hashAt(piece, 0)] = 1;
  }

  /** Finds the values, also across a wrapped line. From `unsettled` on, the text's end may be the start of one. */
  find(original: string): { spans: TextSpan[]; unsettled: number } {
    if (this.#values.size === 0) return { spans: [], unsettled: original.length };
    const { text, split, toOriginal } = unwrapLines(original, (line) => line.length >= SHORTEST_WRAPPED_LINE);
    const isInsideWord = (start: number, end: number) =>
      /[A-Za-z\d]/.test(original.charAt(toOriginal(start) - 1) + original.charAt(toOriginal(end - 1) + 1));

    const spans: TextSpan[] = [];
    const filter = this.#filter;
    for (let start = 0; start + PREFIX <= text.length; start++) {
      if (!filter[hashAt(text, start)]) continue;
      for (const length of this.#lengthsByPrefix.get(text.slice(start, start + PREFIX)) ?? []) {
        const end = start + length;
        if (end > text.length || !this.#values.has(text.slice(start, end))) continue;
        if (length >= MATCHES_INSIDE_WORDS || !isInsideWord(start, end)) spans.push(...split({ start, end }));
      }
    }
    return { spans, unsettled: toOriginal(this.#findUnfinished(text)) };
  }

  #findUnfinished(text: string): number {
    const tail = text.slice(-PIECE);
    for (let start = text.length - tail.length + tail.lastIndexOf("\n") + 1; start < text.length; start++) {
      const rest = text.slice(start);
      const lengths = [...(this.#lengthsByPrefix.get(rest.slice(0, PREFIX)) ?? [])];
      if (this.#shortPrefixes.has(rest) || lengths.some((length) => length > rest.length)) return start;
    }
    return text.length;
  }
}

const hashAt = (text: string, at: number) =>
  (text.charCodeAt(at) * 1681 + text.charCodeAt(at + 1) * 41 + text.charCodeAt(at + 2)) & 0xffff;
