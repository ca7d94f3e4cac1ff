import { mkdir, rm } from "node:fs/promises";
import { dirname, isAbsolute } from "node:path";
import type { Phrase } from "../../core/language.ts";
import { isInside, toProjectPath } from "../../core/paths.ts";
import { buildCommandEnv } from "../../core/project.ts";
import type { ToolContext } from "../../core/tool.ts";
import { createBoundedOutput } from "../../workspace/output.ts";
import { runProcess } from "../../workspace/process.ts";
import { runSandboxed, type SandboxedResult } from "../../workspace/sandbox/index.ts";
import { resolvePortablePath } from "../sdk/portable-path.ts";
import { createDiagnosticReader, type Diagnostic, removeRepeatedDiagnostics } from "./diagnostics.ts";
import { createLineSplitter } from "./lines.ts";
import type { BuildPlan, BuildRequest, BuildStep, Observations } from "./plan.ts";

export type BuildCall = Pick<ToolContext, "signal" | "progress" | "clearance">;

export interface BuildOutcome extends Observations {
  /** The steps that were run. */
  steps: BuildStep[];
  exitCode: number;
  cancelled: boolean;
  /** False where a process of the build may still be running. */
  clean: boolean;
  /** The head and the tail of what it printed. */
  log: string;
  /** What the sandbox stopped the last step from doing. */
  blocked: Phrase | undefined;
  refusedHosts: string[];
}

const LOG_BYTES = 60_000;

/** Runs the steps in order, up to the first that fails. */
export async function executePlan(plan: BuildPlan, request: BuildRequest, call: BuildCall): Promise<BuildOutcome> {
  const { project, confinement, serverFolders } = request;
  const { signal, progress, clearance } = call;
  const observations: Observations = {
    findings: [...plan.findings],
    notes: [...plan.notes],
    compiles: true,
    progress,
  };
  const log = createBoundedOutput(LOG_BYTES);
  const diagnostics: Diagnostic[] = [];

  /** Each stream has its own reader, since a message takes several lines. */
  function createStreamReader() {
    const reader = createDiagnosticReader();
    const splitter = createLineSplitter((line) => {
      if (plan.observe?.(line, observations)) return;
      reader.push(line);
      log.push(Buffer.from(`${line}\n`));
    });
    return { ...splitter, diagnostics: reader.diagnostics };
  }

  const sandbox = {
    writable: plan.outputFolder ? [plan.outputFolder] : [],
    discardWrites: serverFolders,
    isBuild: true,
    approveHost: clearance?.approveHost,
  };

  async function runStep(step: BuildStep): Promise<SandboxedResult> {
    const output = createStreamReader();
    const errors = createStreamReader();
    if (step.title) progress(step.title);

    let passed = false;
    try {
      await step.before?.();
      const env = { ...buildCommandEnv(project), ...plan.env, ...step.env };
      const program = { ...step, env, signal, onStdout: output.push, onOutput: errors.push };
      const result = await (confinement === "sandbox" ? runSandboxed(project, program, sandbox) : runProcess(program));
      passed = result.code === 0;
      return result;
    } finally {
      await step.after?.(observations, passed);
      for (const stream of [output, errors]) {
        stream.end();
        diagnostics.push(
          ...stream.diagnostics().map((diagnostic) => relativizePath(diagnostic, step.cwd, project.dir)),
        );
      }
    }
  }

  if (plan.outputFolder) {
    await rm(plan.outputFolder, { recursive: true, force: true });
    await mkdir(plan.outputFolder, { recursive: true, mode: 0o700 });
  }

  let last: Omit<SandboxedResult, "ending" | "output"> = { code: 0, clean: true };
  const steps: BuildStep[] = [];
  for (const step of plan.steps) {
    if (last.code !== 0 || signal.aborted) break;
    steps.push(step);
    last = await runStep(step);
  }

  observations.findings.push(...removeRepeatedDiagnostics(diagnostics));
  const { code, clean, blocked, refusedHosts = [] } = last;
  return {
    ...observations,
    steps,
    exitCode: code ?? 1,
    cancelled: signal.aborted,
    clean,
    log: log.text(),
    blocked,
    refusedHosts,
  };
}

/** Gives a message's path relative to the project, where it lies inside. */
function relativizePath({ project, ...diagnostic }: Diagnostic, cwd: string, dir: string): Diagnostic {
  if (!diagnostic.path) return diagnostic;

  const folder = project ? dirname(resolvePortablePath(cwd, project)) : cwd;
  const path = resolvePortablePath(folder, diagnostic.path);
  return { ...diagnostic, path: isAbsolute(path) && isInside(dir, path) ? toProjectPath(dir, path) : path };
}
