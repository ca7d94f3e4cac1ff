import type { Phrase } from "../../core/language.ts";
import type { Project } from "../../core/project.ts";
import type { SdkSource } from "../sdk/discover.ts";
import type { Diagnostic } from "./diagnostics.ts";

/**
 * What keeps a build from deploying. With "sandbox", kcode puts the build into one. With "inherited", kcode is in one
 * itself. With "none", kcode has only its reading of the build scripts to rely on.
 */
export type Confinement = "sandbox" | "inherited" | "none";

export interface BuildRequest {
  project: Project;
  /** Empty for the whole project. */
  target: string;
  /** The checkout's files, relative to it. */
  files: string[];
  sdk: SdkSource[];
  /** The SDK's folders that a server may run from. */
  serverFolders: string[];
  confinement: Confinement;
  signal: AbortSignal;
}

/** What a build would do. Making one runs none of the project's code and writes nothing. */
export interface BuildPlan {
  tool: "gradle" | "maven" | "msbuild";
  steps: BuildStep[];
  /** Environment variables for every step. */
  env?: Record<string, string>;
  /** A folder of kcode's own that is emptied first. */
  outputFolder?: string;
  /** What it builds: tasks, phases or project files. */
  subjects: string[];
  /** The file names of the DLLs that it builds. */
  assemblyFiles?: string[];
  /** What kcode leaves out or changes, so that nothing is deployed. */
  notes: Phrase[];
  /** Faults that show without building. */
  findings: BuildFinding[];
  /** Why it cannot run on this machine. A dry run still shows the steps. */
  missing?: Phrase;
  /** Reads a line of output. True where the line was meant for kcode alone. */
  observe?(line: string, observations: Observations): boolean;
}

export interface BuildStep {
  file: string;
  args: string[];
  cwd: string;
  env?: Record<string, string>;
  /** Shown as it starts. */
  title?: Phrase;
  before?(): Promise<void>;
  /** Runs however the step ends. */
  after?(observations: Observations, passed: boolean): Promise<void>;
}

/** A compiler's message or one of kcode's own. */
export type BuildFinding = Omit<Diagnostic, "message"> & { message: Phrase };

/** What is learnt while the steps run. */
export interface Observations {
  findings: BuildFinding[];
  notes: Phrase[];
  tests?: { run: number; failed: number; skipped: number };
  /** False where the tasks that ran compile nothing, and so prove nothing. */
  compiles: boolean;
  progress(text: Phrase): void;
}

export const MAX_FAILED_TESTS = 200;

export function addTests(observations: Observations, [run = 0, failed = 0, skipped = 0]: number[]) {
  const before = observations.tests ?? { run: 0, failed: 0, skipped: 0 };
  observations.tests = { run: before.run + run, failed: before.failed + failed, skipped: before.skipped + skipped };
}
