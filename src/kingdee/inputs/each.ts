import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { toFailure } from "../../core/failure.ts";
import type { UncheckedFile } from "../findings/report.ts";

/** Reads the files of a folder or package in turn. One that is refused does not keep the others from being read. */
export async function readEach<File extends { label: string }>(
  files: readonly File[],
  signal: AbortSignal,
  read: (file: File) => Promise<void>,
): Promise<UncheckedFile[]> {
  const unread: UncheckedFile[] = [];
  for (const file of files) {
    // Small files are read synchronously, which would leave no moment for Ctrl+C.
    await yieldToEventLoop();
    signal.throwIfAborted();
    try {
      await read(file);
    } catch (error) {
      const failure = toFailure(error);
      if (failure.reason === "internal_error") throw error;
      unread.push({ path: file.label, reason: failure.text });
    }
  }
  return unread;
}
