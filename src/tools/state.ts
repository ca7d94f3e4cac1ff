import type { Ask } from "../core/ask.ts";
import type { Emit } from "../core/events.ts";
import type { ReadBuffer } from "../core/feature.ts";
import type { Project } from "../core/project.ts";
import type { Caller } from "../core/tool.ts";
import type { LineRange } from "./files/unseen.ts";
import type { Jobs } from "./shell/jobs.ts";

/** What the file tools remember within one conversation. None of it reaches the disk. */
export interface ToolState {
  project: Project;
  emit: Emit;
  /** Undefined where there is nobody to ask. */
  ask?: Ask;
  /** Undefined where there is no editor. */
  readBuffer?: ReadBuffer;
  /** Hashes of each file's texts that are no unsaved work if the editor shows them. See `findUnsavedText`. */
  savedTexts: Set<string>;
  /** Masked values that the model has spelt out itself. */
  seenSecrets: Set<string>;
  /** Masked values that the user has agreed to lose, by file and mask. */
  droppedSecrets: Set<string>;
  /** See `openJobs`. */
  jobs?: Jobs;
  /** The hash of each file as an agent last read or wrote it, and the lines that it was not shown, by `markKey`. */
  fileReads: Map<string, { hash: string; unseen: LineRange[] }>;
}

export const createToolState = (project: Project, emit: Emit, ask?: Ask, readBuffer?: ReadBuffer): ToolState => ({
  project,
  emit,
  ask,
  readBuffer,
  savedTexts: new Set(),
  seenSecrets: new Set(),
  droppedSecrets: new Set(),
  fileReads: new Map(),
});

export const makeReadKey = ({ agent = "" }: Pick<Caller, "agent">, real: string): string => `${agent}\0${real}`;
