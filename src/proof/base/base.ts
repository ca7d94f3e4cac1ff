// What version control says that the files were before a change.
import type { FileContents } from "../copy/copy.ts";

export interface BaseRevision {
  /** The files that may differ from it now. */
  paths: string[];
  /** Null where it has no such file. */
  read(path: string): Promise<FileContents | null>;
}
