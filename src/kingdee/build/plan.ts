import type { Phrase } from "../../core/language.ts";
import type { Project } from "../../core/project.ts";
import type { SdkSource } from "../sdk/discover.ts";
import type { Diagnostic } from "./diagnostics.ts";

/** Whether kcode puts the build into the sandbox, is in one itself, or has only its reading of the scripts to rely on. */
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
  /** For every step. */
  env?: Record<string, string>;
  /** A folder of kcode's own that is emptied first. */
  outputFolder?: string;
  /** What it builds: tasks, phases or project files. */
  subjects: string[];
  /** What kcode leaves out or changes, so that nothing is deployed. */
  notes: Phrase[];
  /** Faults that show without building. */
  findings: BuildFinding[];
  /** Why it cannot run on this machine. A dry run still shows the steps. */
  missing?: Phrase;
  /** Reads a line of output. True where the line was meant for kcode alone. */
  observe?(line: string, seen: Observations): boolean;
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
  after?(seen: Observations, passed: boolean): Promise<void>;
}

/** A compiler's message or one of kcode's own. */
export type BuildFinding = Omit<Diagnostic, "message"> & { message: Phrase };

export interface Observations {
  findings: BuildFinding[];
  notes: Phrase[];
  tests?: { run: number; failed: number; skipped: number };
  /** False where the tasks that ran compile nothing, and so prove nothing. */
  compiles: boolean;
  progress(text: Phrase): void;
}

export const MAX_FAILED_TESTS = 200;

export function addTests(seen: Observations, [run = 0, failed = 0, skipped = 0]: number[]) {
  const before = seen.tests ?? { run: 0, failed: 0, skipped: 0 };
  seen.tests = { run: before.run + run, failed: before.failed + failed, skipped: before.skipped + skipped };
}
