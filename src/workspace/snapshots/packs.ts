// Objects, named by their hashes, in compressed packs that never change. A pack is the length of its header in four
// bytes, the header (JSON: the objects' ids and sizes), and the objects' bytes, joined and compressed with Brotli.
import { closeSync, fstatSync, openSync, readSync, rmSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { brotliCompress, brotliDecompressSync, constants } from "node:zlib";
import { createId } from "../../core/hash.ts";
import { computeFingerprint } from "../tree/fingerprint.ts";
import { DRAFT_SUFFIX, listNames, readIfPresent, unlessMissing, writePrivateFile } from "./files.ts";

/** Large enough that 50,000 source files make a few hundred packs; small enough to unpack in a few milliseconds. */
const PACK_BYTES = 1024 * 1024;
const PACKS_IN_FLIGHT = 3;
const BODIES_CACHED = 4;
const LENGTH_BYTES = 4;
const HASH_LENGTH = 24;

interface PackHeader {
  ids: string[];
  sizes: number[];
}

interface PackPosition {
  pack: string;
  start: number;
  size: number;
}

export class Packs {
  readonly #folder: string;
  readonly #headers = new Map<string, PackHeader>();
  readonly #places = new Map<string, PackPosition>();
  readonly #bodies = new Map<string, Buffer>();

  /** Objects that no finished pack holds yet. */
  readonly #unwritten = new Map<string, Buffer>();
  #batch = new Map<string, Buffer>();
  #batchBytes = 0;
  #writes: Promise<void>[] = [];

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** Learns what other processes have added and removed. */
  refresh(): void {
    const present = new Set(listNames(this.#folder).filter((name) => !name.endsWith(DRAFT_SUFFIX)));
    const removed = [...this.#headers.keys()].filter((pack) => !present.has(pack));
    for (const pack of removed) this.#headers.delete(pack);
    if (removed.length) {
      this.#places.clear();
      for (const [pack, header] of this.#headers) this.#index(pack, header);
    }
    for (const pack of present) {
      const header = this.#headers.has(pack) ? undefined : readHeader(join(this.#folder, pack));
      if (header) this.#index(pack, header);
    }
  }

  has(id: string): boolean {
    return this.#places.has(id) || this.#unwritten.has(id);
  }

  /** Undefined where the object is gone or damaged. An id ends with the hash of its bytes. */
  get(id: string): Buffer | undefined {
    const bytes = this.#unwritten.get(id) ?? this.#read(id);
    if (bytes) return bytes;
    // Another process may have written it, or moved it to a new pack.
    this.refresh();
    return this.#read(id);
  }

  /** The object is on disk once `flush` has ended. */
  put(id: string, bytes: Buffer): void {
    if (!this.has(id)) this.#enqueue(id, bytes);
  }

  /** True where the caller should `flush` before it puts more, to keep memory bounded. */
  get isBacklogged(): boolean {
    return this.#writes.length > PACKS_IN_FLIGHT;
  }

  async flush(): Promise<void> {
    this.#startPack();
    const results = await Promise.allSettled(this.#writes.splice(0));
    const failed = results.find((result) => result.status === "rejected");
    if (failed) throw failed.reason;
  }

  /** Erases every other object. The new packs are whole before the old ones go, so a kill loses nothing. */
  async retainOnly(live: ReadonlySet<string>): Promise<void> {
    const isWanted = (id: string, pack: string) => live.has(id) && this.#places.get(id)?.pack === pack;
    const obsolete: string[] = [];
    for (const pack of listNames(this.#folder)) {
      const ids = this.#headers.get(pack)?.ids ?? [];
      const wanted = ids.filter((id) => isWanted(id, pack));
      if (wanted.length > 0 && wanted.length === ids.length) continue;
      obsolete.push(pack);
      for (const id of wanted) {
        const bytes = this.#read(id);
        if (bytes) this.#enqueue(id, bytes);
        if (this.isBacklogged) await this.flush();
      }
    }
    await this.flush();
    for (const pack of obsolete) rmSync(join(this.#folder, pack), { force: true });
    this.#bodies.clear();
    this.refresh();
  }

  #enqueue(id: string, bytes: Buffer): void {
    this.#unwritten.set(id, bytes);
    this.#batch.set(id, bytes);
    this.#batchBytes += bytes.length;
    if (this.#batchBytes >= PACK_BYTES) this.#startPack();
  }

  /** Compression runs on the thread pool, beside the reading of the next files. */
  #startPack(): void {
    if (this.#batch.size === 0) return;
    const write = this.#writePack(this.#batch);
    // `flush` reports the error; until then it must not count as unhandled.
    write.catch(() => {});
    this.#writes.push(write);
    this.#batch = new Map();
    this.#batchBytes = 0;
  }

  async #writePack(objects: Map<string, Buffer>): Promise<void> {
    const header = { ids: [...objects.keys()], sizes: [...objects.values()].map((bytes) => bytes.length) };
    try {
      const body = await compress(Buffer.concat([...objects.values()]));
      const json = Buffer.from(JSON.stringify(header));
      const length = Buffer.alloc(LENGTH_BYTES);
      length.writeUInt32LE(json.length);
      const pack = `${createId()}.pack`;
      writePrivateFile(join(this.#folder, pack), Buffer.concat([length, json, body]));
      this.#index(pack, header);
    } finally {
      for (const id of header.ids) this.#unwritten.delete(id);
    }
  }

  #index(pack: string, header: PackHeader): void {
    this.#headers.set(pack, header);
    let start = 0;
    for (const [index, id] of header.ids.entries()) {
      const size = header.sizes[index] ?? 0;
      this.#places.set(id, { pack, start, size });
      start += size;
    }
  }

  #read(id: string): Buffer | undefined {
    const place = this.#places.get(id);
    if (!place) return undefined;
    const bytes = this.#unpack(place.pack)?.subarray(place.start, place.start + place.size);
    if (bytes && computeFingerprint(bytes) === id.slice(-HASH_LENGTH)) return Buffer.from(bytes);

    // The copy is damaged. Forgetting it means that the same bytes are stored again when they are next seen.
    this.#places.delete(id);
    return undefined;
  }

  /** Keeps the packs that were used last in memory. A Map lists its keys in the order in which they were set. */
  #unpack(pack: string): Buffer | undefined {
    const body = this.#bodies.get(pack) ?? readBody(join(this.#folder, pack));
    this.#bodies.delete(pack);
    if (body) this.#bodies.set(pack, body);
    const [oldest] = this.#bodies.keys();
    if (oldest && this.#bodies.size > BODIES_CACHED) this.#bodies.delete(oldest);
    return body;
  }
}

const compress = (bytes: Buffer) =>
  promisify(brotliCompress)(bytes, { chunkSize: PACK_BYTES, params: { [constants.BROTLI_PARAM_QUALITY]: 1 } });

function readHeader(file: string): PackHeader | undefined {
  const descriptor = unlessMissing(() => openSync(file, "r"));
  if (descriptor === undefined) return undefined;
  try {
    const length = Buffer.alloc(LENGTH_BYTES);
    readSync(descriptor, length);
    const json = Buffer.alloc(Math.min(length.readUInt32LE(), fstatSync(descriptor).size));
    readSync(descriptor, json);
    const header = unlessDamaged(() => JSON.parse(json.toString()) as PackHeader | null);
    return Array.isArray(header?.ids) && Array.isArray(header.sizes) ? header : undefined;
  } finally {
    closeSync(descriptor);
  }
}

function readBody(file: string): Buffer | undefined {
  const bytes = readIfPresent(file);
  return bytes && unlessDamaged(() => brotliDecompressSync(bytes.subarray(LENGTH_BYTES + bytes.readUInt32LE())));
}

/** A power cut can leave a file empty or cut short. What it held is then reported as missing. */
export function unlessDamaged<T>(decode: () => T): T | undefined {
  try {
    return decode();
  } catch {
    return undefined;
  }
}
