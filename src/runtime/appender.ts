import { closeSync, fstatSync, mkdirSync, openSync, truncateSync, writeSync } from "node:fs";
import { dirname } from "node:path";
import { type Failure, getErrorCode, toFailure } from "../core/failure.ts";

/**
 * Appends JSON lines to a private file. Each is with the system before `append` returns, so killing the process loses
 * none. Lines that cannot be written, as on a full disk, wait for the next try.
 */
export function openAppender(path: string) {
  let unwritten = "";

  function flush(): Failure | undefined {
    try {
      if (unwritten) appendWhole(path, Buffer.from(unwritten));
      unwritten = "";
      return undefined;
    } catch (error) {
      return toFailure(Object.assign(error as Error, { path }), "storage_failed");
    }
  }

  return {
    flush,
    append(line: string): Failure | undefined {
      unwritten += `${line}\n`;
      return flush();
    },
  };
}

/** A disk that fills up takes part of a write. That part is taken back, or it would spoil the next line too. */
function appendWhole(path: string, bytes: Buffer): void {
  const file = openForAppending(path);
  let written = 0;
  try {
    while (written < bytes.length) written += writeSync(file, bytes, written);
  } catch (error) {
    if (written) truncateSync(path, fstatSync(file).size - written);
    throw error;
  } finally {
    closeSync(file);
  }
}

function openForAppending(path: string): number {
  try {
    return openSync(path, "a", 0o600);
  } catch (error) {
    if (getErrorCode(error) !== "ENOENT") throw error;
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    return openSync(path, "a", 0o600);
  }
}
