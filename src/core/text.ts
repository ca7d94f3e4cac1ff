import { readFileSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { type DecodedText, decodeText, type LegacyEncoding } from "./encoding.ts";
import { Failure } from "./failure.ts";
import { m } from "./messages.ts";

export * from "./encoding.ts";

const MEGABYTE = 1024 * 1024;
export const MAX_FILE_BYTES = 32 * MEGABYTE;

/** Reads a regular file, and refuses one past the limit before it reads anything. */
export async function readBytes(path: string, maxBytes = MAX_FILE_BYTES): Promise<Buffer> {
  const info = statSync(path);
  if (!info.isFile()) throw new Failure("invalid_input", info.isDirectory() ? m.isAFolder(path) : m.notAFile(path));
  if (info.size > maxBytes) {
    throw new Failure("invalid_input", m.tooLarge(path, formatMegabytes(info.size), formatMegabytes(maxBytes)));
  }
  // For a source file, four trips to the thread pool cost more than the read.
  return info.size < MEGABYTE ? readFileSync(path) : readFile(path);
}

export type TextFile = DecodedText & { bytes: Buffer };

/** `legacy` is the project's `encoding` setting, for a file of the project. */
export async function readText(path: string, maxBytes = MAX_FILE_BYTES, legacy?: LegacyEncoding): Promise<TextFile> {
  const bytes = await readBytes(path, maxBytes);
  const decoded = decodeText(bytes, legacy);
  if (!decoded) throw new Failure("invalid_input", m.binary(path));
  return { ...decoded, bytes };
}

const formatMegabytes = (bytes: number) => String(Math.round((bytes / MEGABYTE) * 10) / 10);
