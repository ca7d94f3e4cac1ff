// Each folder of src/kingdee/ that offers tools is a module. This file says what a module is given and what it gives.
import type { Phrase } from "../core/language.ts";
import type { Blocker, RunUnderCheck } from "../core/profile.ts";
import type { Project } from "../core/project.ts";
import type { Guard, Tool } from "../core/tool.ts";
import type { Product, TargetProduct } from "./product.ts";

export interface KingdeeContext {
  project: Project;
  /** The given product. Without one, the active run decides, then the settings, and then the project's files. */
  target(given?: Product): Promise<TargetProduct>;
  /** The active run's facts, by label. Outside a run there are none. */
  facts(): Promise<Readonly<Record<string, string>>>;
  /** Those of these files that the model may have written. */
  writtenByModel(paths: readonly string[]): Promise<string[]>;
  searchLessons(words: string, limit: number): Promise<{ title: string; text: string; source: string }[]>;
}

/** Every start of kcode loads a module's index.ts, so that file only declares things and imports the rest on use. */
export interface KingdeeModule {
  tools: readonly Tool[];
  guards?: readonly Guard[];
  /** Finds blockers in what the run has changed. Every gate from the execute phase on asks this, in both modes. */
  check?(run: RunUnderCheck, signal: AbortSignal): Promise<Blocker[]>;
  /** Paths outside the project that may be read without asking. Those that do not hold `wanted` may be left out. */
  readRoots?(wanted: string): Promise<string[]>;
  /** Writes the module's part of the delivery report. */
  report?(run: RunUnderCheck): Promise<Phrase | undefined>;
}
