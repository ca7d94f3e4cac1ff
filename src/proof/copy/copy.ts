// Experiments never run in the user's files. There are two kinds of scratch copy: overlay.ts and plain.ts.
import type { ShellRequest } from "../../workspace/shell/run.ts";
import type { FileVersion } from "../../workspace/snapshots/version.ts";

export interface FileContents {
  bytes: Buffer;
  kind: FileVersion["kind"];
}

/** How an experiment's files differ from the project's, by path. Null takes a file away. */
export type Alterations = ReadonlyMap<string, FileContents | null>;

/** A copy that is ready for one run of the check. */
export interface CopyPlace {
  /** How to run a command there. */
  shell: Pick<ShellRequest, "cwd" | "wrapper" | "env">;
  /** The project's path, as a command sees it there. */
  dir: string;
  /** Where kcode finds the files that the command wrote. */
  writtenDir: string;
}

/** A scratch copy of the project. Every use starts from the project's files, whatever the last one left. */
export interface ScratchCopy {
  use<T>(alterations: Alterations, work: (place: CopyPlace) => Promise<T>): Promise<T>;
  close(): Promise<void>;
}
