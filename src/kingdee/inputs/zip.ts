import { buffer } from "node:stream/consumers";
import { crc32 } from "node:zlib";
import type { Entry, ZipFile } from "yauzl";
import { Failure } from "../../core/failure.ts";
import { isSecretsFile } from "../../core/paths.ts";
import { decodeText, MAX_FILE_BYTES } from "../../core/text.ts";
import { m } from "./messages.ts";

const MEGABYTE = 1024 * 1024;
export const MAX_ZIP_BYTES = 256 * MEGABYTE;
const MAX_EXPANDED_BYTES = 512 * MEGABYTE;
const MAX_ENTRIES = 50_000;
const MAX_LEVELS = 4;

/** A zip starts with the signature of its first file, or, if it is empty, with that of its end record. */
export const isZip = (bytes: Buffer): boolean => ["504b0304", "504b0506"].includes(bytes.toString("hex", 0, 4));

export interface Packed {
  /** `outer.zip!inner.zip!path`. */
  label: string;
  read(): Promise<Buffer>;
}

/**
 * The wanted files of a zip and of the zips in it. The limits are judged by the declared sizes before any of those
 * files is expanded, and the library stops at an entry that outgrows what it declares.
 */
export async function listZip(
  bytes: Buffer,
  outermost: string,
  wanted: RegExp,
  maxFileBytes = MAX_FILE_BYTES,
): Promise<Packed[]> {
  const { fromBufferPromise } = await import("yauzl");
  const tooLarge = () =>
    new Failure("invalid_input", m.zipTooLarge(outermost, MAX_EXPANDED_BYTES / MEGABYTE, MAX_ENTRIES));
  const files: Packed[] = [];
  let expanded = 0;
  let entries = 0;

  async function list(archive: Buffer, label: string, level: number): Promise<void> {
    if (level > MAX_LEVELS) throw new Failure("invalid_input", m.zipTooDeep(outermost, MAX_LEVELS));
    const zip = await fromBufferPromise(archive, { decodeStrings: false });
    entries += zip.entryCount;
    if (entries > MAX_ENTRIES) throw tooLarge();

    const nested: Packed[] = [];
    for await (const entry of zip.eachEntry()) {
      // Windows writes names in the system's code page.
      const name = (decodeText(entry.fileNameRaw)?.text ?? "").replaceAll("\\", "/");
      const isArchive = /\.zip$/i.test(name);
      if (!(isArchive || wanted.test(name)) || isSecretsFile(name) || name.startsWith("__MACOSX/")) continue;

      const inner = `${label}!${name}`;
      const most = isArchive ? MAX_ZIP_BYTES : maxFileBytes;
      if (entry.uncompressedSize > most) throw new Failure("invalid_input", m.entryTooLarge(inner, most / MEGABYTE));
      expanded += entry.uncompressedSize;
      if (expanded > MAX_EXPANDED_BYTES) throw tooLarge();

      const file = { label: inner, read: () => expand(zip, entry).catch(refuse(inner)) };
      if (isArchive) nested.push(file);
      else files.push(file);
    }
    for (const inner of nested) await list(await inner.read(), inner.label, level + 1).catch(refuse(inner.label));
  }

  await list(bytes, outermost, 1).catch(refuse(outermost));
  return files;
}

async function expand(zip: ZipFile, entry: Entry): Promise<Buffer> {
  const bytes = await buffer(await zip.openReadStreamPromise(entry));
  if (crc32(bytes) !== entry.crc32) throw new Error("wrong checksum");
  return bytes;
}

const refuse =
  (label: string) =>
  (cause: Error): never => {
    throw cause instanceof Failure ? cause : new Failure("invalid_input", m.badZip(label, cause.message), { cause });
  };
