import type { Ask } from "../core/ask.ts";
import type { Emit } from "../core/events.ts";
import type { ReadBuffer } from "../core/feature.ts";
import type { Project } from "../core/project.ts";
import { FileReads } from "./files/file-reads.ts";
import type { Jobs } from "./shell/jobs.ts";

/** What the file and shell tools share and remember while a project is open. None of it is stored on disk. */
export interface ToolState {
  project: Project;
  emit: Emit;
  /** Asks the user. It is undefined where there is nobody to ask. */
  ask?: Ask;
  /** Reads a file as the user's editor shows it. It is undefined where there is no editor. */
  readBuffer?: ReadBuffer;
  /** Hashes of the texts that each file has had on disk. An editor that shows one of them holds no unsaved work. */
  savedTexts: Set<string>;
  /** Masked values that the model has spelt out itself. */
  seenSecrets: Set<string>;
  /** Masked values that the user has agreed to lose, by file and mask. */
  droppedSecrets: Set<string>;
  /** The background jobs. `openJobs` creates this with the first command. */
  jobs?: Jobs;
  fileReads: FileReads;
}

export const createToolState = (project: Project, emit: Emit, ask?: Ask, readBuffer?: ReadBuffer): ToolState => ({
  project,
  emit,
  ask,
  readBuffer,
  savedTexts: new Set(),
  seenSecrets: new Set(),
  droppedSecrets: new Set(),
  fileReads: new FileReads(),
});
