import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { type Entry, fromRandomAccessReaderPromise, RandomAccessReader } from "yauzl";
import type { TypeListing } from "../declaration.ts";
import { toClassId } from "./library.ts";

/** The classes that a jar names in its central directory. Nothing else of it is read. */
export async function listJar(path: string): Promise<TypeListing> {
  const file = openSync(path, "r");
  try {
    const options = { decodeStrings: false, autoClose: false };
    const zip = await fromRandomAccessReaderPromise(new WindowedReader(file), fstatSync(file).size, options);
    const types: string[] = [];
    await new Promise((resolve, reject) => {
      zip.on("end", resolve).on("error", reject);
      zip.on("entry", ({ fileNameRaw }: Entry) => {
        const id = toClassId(fileNameRaw.toString());
        if (id) types.push(id);
        zip.readEntry();
      });
      zip.readEntry();
    });
    return { types, extensions: [] };
  } finally {
    closeSync(file);
  }
}

const WINDOW_BYTES = 128 * 1024;

/** Reads the file in large blocks. The zip library makes two tiny reads for each entry, which would be slow on disk. */
class WindowedReader extends RandomAccessReader {
  #file: number;
  #start = 0;
  #window = Buffer.alloc(0);

  constructor(file: number) {
    super();
    this.#file = file;
  }

  override read(
    into: Buffer,
    offset: number,
    length: number,
    position: number,
    done: (error: Error | null, bytesRead?: number) => void,
  ) {
    try {
      if (position < this.#start || position + length > this.#start + this.#window.length) {
        const window = Buffer.allocUnsafe(Math.max(length, WINDOW_BYTES));
        this.#window = window.subarray(0, readSync(this.#file, window, 0, window.length, position));
        this.#start = position;
      }
      const from = position - this.#start;
      process.nextTick(done, null, this.#window.copy(into, offset, from, from + length));
    } catch (error) {
      process.nextTick(done, error);
    }
  }
}
