// Runs the check on altered copies of the project. Every experiment is one or more calls of a `Runner`.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { localize, type Phrase } from "../core/language.ts";
import type { Project } from "../core/project.ts";
import { shellKind, WINDOWS } from "../workspace/platform.ts";
import { hasSandbox } from "../workspace/sandbox/index.ts";
import { runShell } from "../workspace/shell/run.ts";
import { tryStat } from "../workspace/tree/fingerprint.ts";
import { type ChangeSource, decodeContents, readCurrentFile, withText } from "./change.ts";
import type { Alterations, CopyPlace, ScratchCopy } from "./copy/copy.ts";
import { m } from "./messages.ts";
import { FAILED_STEPS_VARIABLE, type SteppedCheck, splitIntoSteps } from "./steps.ts";

export interface RunnerRequest extends ChangeSource {
  project: Project;
  /** How long the check took in the project itself. */
  elapsedMs: number;
  /** Folders outside the project that the check writes to, such as an SDK. In the sandbox, nothing of that lasts. */
  discardWrites?: readonly string[];
  /** Asked where the check fails in the sandbox, as it does when it needs a database. */
  mayLeaveSandbox(): Promise<boolean>;
  signal: AbortSignal;
  progress(text: Phrase): void;
}

/** The step number with which the check fails as a whole: it has only one step, or it ran out of time. */
export const WHOLE_CHECK = 0;

export interface CheckResult {
  passed: boolean;
  /** The numbers of the steps that failed, from 1, or `WHOLE_CHECK`. steps.ts says what a step is. */
  failedSteps: ReadonlySet<number>;
  output: string;
  timedOut: boolean;
  elapsedMs: number;
}

export interface Runner {
  sandboxed: boolean;
  /** Runs the check as it was given. */
  run(alterations: Alterations, progress: Phrase): Promise<CheckResult>;
  /** Runs every step of the check, even after one has failed. */
  runAllSteps(alterations: Alterations, progress: Phrase): Promise<CheckResult>;
}

export type StartResult = { runner: Runner } | { refusal: "copy_fails" | "needs_outside"; output: string };

/** A build server that was started outside the copy would build the user's own files, and one inside would linger. */
const NO_BUILD_SERVERS = {
  MSBUILDDISABLENODEREUSE: "1",
  DOTNET_CLI_USE_MSBUILD_SERVER: "0",
  UseSharedCompilation: "false",
  NX_DAEMON: "false",
  TURBO_DAEMON: "false",
};

const FAILED_STEPS_FILE = ".kcode-failed-steps";
const UNALTERED: Alterations = new Map();

/**
 * A check that takes three times as long as it should, plus two seconds, has failed. A fault can make an endless loop.
 */
const limitTime = (usualMs: number) => 3 * usualMs + 2000;

/** The first copy builds from nothing, so it may take far longer than the project did. */
const limitFirstTime = (usualMs: number) => 10 * usualMs + 300_000;

/** An experiment that timed out is repeated only where the new limit is this many times the old one. */
const NOTABLY_LONGER = 1.25;

interface CheckSettings {
  sandboxed: boolean;
  /** The check rewritten to run every step, or undefined for the check as it was given. */
  stepped: SteppedCheck | undefined;
  timeoutMs: number;
}

/**
 * Finds a way in which the check passes on an unchanged copy. Without that, a failure on an altered one shows nothing.
 * `alterHarmlessly` gives files that make the check build again, and that behave as the project's do.
 */
export async function startRunner(
  request: RunnerRequest,
  copy: ScratchCopy,
  alterHarmlessly: () => Alterations,
): Promise<StartResult> {
  const { project, elapsedMs } = request;
  const isPosix = !WINDOWS && shellKind(project) === "bash";
  const steps = isPosix
    ? splitIntoSteps(request.command, decodeContents(readCurrentFile(request, "package.json")))
    : undefined;

  const tryUnchanged = async (sandboxed: boolean): Promise<StartResult> => {
    let output = "";
    // The check as it was given decides. Its rewritten form is used only if that passes too.
    for (const stepped of steps ? [steps, undefined] : [undefined]) {
      const first = { sandboxed, stepped, timeoutMs: limitFirstTime(elapsedMs) };
      const result = await runCheck(request, copy, first, UNALTERED, m.onUnchangedCopy);
      output = result.output;
      if (!result.passed) continue;
      const timeoutMs = limitTime(Math.max(elapsedMs, result.elapsedMs));
      return { runner: createRunner(request, copy, { sandboxed, stepped, timeoutMs }, alterHarmlessly) };
    }
    return { refusal: "copy_fails", output };
  };

  if (!(await hasSandbox(project))) return tryUnchanged(false);
  const inside = await tryUnchanged(true);
  if ("runner" in inside) return inside;
  return (await request.mayLeaveSandbox()) ? tryUnchanged(false) : { ...inside, refusal: "needs_outside" };
}

function createRunner(
  request: RunnerRequest,
  copy: ScratchCopy,
  mode: CheckSettings,
  alterHarmlessly: () => Alterations,
): Runner {
  let { timeoutMs } = mode;

  /**
   * A check that answered the unchanged copy from a cache, as `go test` does, is slower on any altered one, and so is
   * a machine that has become busy. Neither may pass for a failure, so a harmless alteration is timed before one counts.
   */
  const run = async (stepped: CheckSettings["stepped"], alterations: Alterations, progress: Phrase) => {
    const result = await runCheck(request, copy, { ...mode, stepped, timeoutMs }, alterations, progress);
    if (!result.timedOut) return result;

    const patient = { ...mode, stepped, timeoutMs: limitFirstTime(request.elapsedMs) };
    const harmless = await runCheck(request, copy, patient, alterHarmlessly(), m.timingAgain);
    const wasTooShort = limitTime(harmless.elapsedMs) > NOTABLY_LONGER * timeoutMs;
    if (!wasTooShort) return result;
    timeoutMs = limitTime(harmless.elapsedMs);
    return runCheck(request, copy, { ...mode, stepped, timeoutMs }, alterations, progress);
  };

  return {
    sandboxed: mode.sandboxed,
    run: (alterations, progress) => run(undefined, alterations, progress),
    runAllSteps: (alterations, progress) => run(mode.stepped, alterations, progress),
  };
}

async function runCheck(
  request: RunnerRequest,
  copy: ScratchCopy,
  { sandboxed, stepped, timeoutMs }: CheckSettings,
  alterations: Alterations,
  progress: Phrase,
): Promise<CheckResult> {
  const { project, signal } = request;
  request.progress(m.progress(progress));
  const files = new Map(alterations);
  const manifest = stepped?.manifest && readCurrentFile(request, "package.json");
  if (manifest && stepped.manifest) files.set("package.json", withText(manifest, stepped.manifest));

  return copy.use(files, async (place) => {
    const began = performance.now();
    const result = await runShell(project, {
      ...place.shell,
      command: (stepped?.command ?? request.command).replaceAll(project.dir, () => place.dir),
      env: {
        ...place.shell.env,
        ...NO_BUILD_SERVERS,
        GRADLE_OPTS: `${project.env.GRADLE_OPTS ?? ""} -Dorg.gradle.daemon=false`,
        [FAILED_STEPS_VARIABLE]: join(place.dir, FAILED_STEPS_FILE),
      },
      pipefail: true,
      sandbox: sandboxed ? { isolated: true, isBuild: true, discardWrites: request.discardWrites } : undefined,
      signal,
      timeoutMs,
    });
    const elapsedMs = performance.now() - began;
    const timedOut = result.ending === "timeout";
    // A server that the check left behind would hold its port, and answer the next experiment with this one's code.
    await result.survivors?.end();
    signal.throwIfAborted();

    const failedSteps = readFailedSteps(place);
    if (result.ending !== "exited" || result.code !== 0) failedSteps.add(WHOLE_CHECK);
    const notes = [timedOut && m.timedOut(Math.round(timeoutMs / 1000)), result.blocked];
    const output = [
      result.output.trimEnd(),
      ...notes.flatMap((note) => (note ? localize(note, project.language) : [])),
    ];
    return { passed: failedSteps.size === 0, failedSteps, output: output.join("\n"), timedOut, elapsedMs };
  });
}

function readFailedSteps({ writtenDir }: CopyPlace): Set<number> {
  const file = join(writtenDir, FAILED_STEPS_FILE);
  const numbers = tryStat(file)?.isFile() ? readFileSync(file, "utf8").match(/\d+/g) : undefined;
  return new Set(numbers?.map(Number));
}
