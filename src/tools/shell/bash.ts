import { Failure } from "../../core/failure.ts";
import { joinPhrases, localize, type Phrase } from "../../core/language.ts";
import { toProjectPath } from "../../core/paths.ts";
import { hasMask, type Redactor } from "../../core/redact.ts";
import type { ToolContext, ToolResult } from "../../core/tool.ts";
import { releaseChunk } from "../../workspace/process.ts";
import type { SandboxedResult, SandboxOptions } from "../../workspace/sandbox/index.ts";
import { runShell } from "../../workspace/shell/run.ts";
import { m } from "../messages.ts";
import type { ToolState } from "../state.ts";
import { reportStart } from "./job-tool.ts";
import { followLog } from "./live.ts";
import { OutputLog } from "./log.ts";
import { maskOutput } from "./mask.ts";
import { m as shell } from "./messages.ts";
import { openJobs } from "./open-jobs.ts";
import { DEFAULT_TIMEOUT_SECONDS, MAX_TIMEOUT_SECONDS } from "./time-limits.ts";

interface BashArguments {
  command: string;
  timeout?: number;
  background?: boolean;
}

export async function runBash(state: ToolState, args: BashArguments, context: ToolContext): Promise<ToolResult> {
  const { project } = state;
  const { signal, env, pipefail, clearance = {} } = context;
  if (!args.command.trim() || args.command.includes("\0")) throw new Failure("invalid_input", m.notACommand);

  const { script: command = args.command, readOnly = false, sandboxed } = clearance;
  if (!readOnly && hasMask(args.command)) throw new Failure("invalid_input", m.maskInCommand);

  // Zero means no limit, which is the default for a background job.
  const defaultSeconds = args.background ? 0 : DEFAULT_TIMEOUT_SECONDS;
  const seconds = Math.min(args.timeout || defaultSeconds, MAX_TIMEOUT_SECONDS);

  const jobs = await openJobs(state);
  if (args.background) jobs.checkRoom();
  const log = new OutputLog(
    args.command,
    (text) => maskOutput(project.redactor, command, text),
    project.settings.encoding,
  );
  jobs.rememberLog(log);

  // A job outlives the execution that starts it, so it cannot use that execution's signal.
  const background = args.background ? new AbortController() : undefined;
  const running = runShell(project, {
    command,
    readOnly,
    env,
    pipefail,
    sandbox: sandboxed ? chooseSandboxOptions(state, args.background) : undefined,
    signal: background?.signal ?? signal,
    timeoutMs: seconds * 1000,
    onOutput(chunk) {
      log.push(chunk);
      releaseChunk(chunk);
    },
  });

  const stopFollowing = followLog(log, context.output);
  try {
    if (background) {
      // The job's log is where the model reads how it ended.
      const logged = running.then((result) => {
        if (result.blocked) log.push(Buffer.from(`\n${localize(describeRefusal(result.blocked), "en")}\n`));
        return result;
      });
      const started = reportStart(jobs.add(log, logged, background), signal);
      // A command that cannot be started is this call's failure.
      return await Promise.race([started, running.then(() => started)]);
    }

    const result = await running;
    const report = reportEnd(result, { command, readOnly, seconds, redactor: project.redactor });
    if (result.survivors) return withJob(report, jobs.add(log, running).id);
    log.close();
    return report;
  } catch (error) {
    if (error !== signal.reason) throw error;
    // The call was cancelled before anything had started.
    return { text: m.cancelled, failed: true };
  } finally {
    stopFollowing();
  }
}

function chooseSandboxOptions({ project, emit, ask }: ToolState, background = false): SandboxOptions {
  const options = [
    { value: "yes", label: shell.keepControls },
    { value: "no", label: shell.withdrawControls },
  ];
  return {
    background,
    onWithdrawn: (message) => emit({ type: "notice", level: "warning", message }),
    confirmControls:
      ask &&
      (async (paths, signal) => {
        const title = shell.whoMadeControls(paths.map((path) => toProjectPath(project.dir, path)));
        return (await ask({ title, options }, signal))?.[0] === "yes";
      }),
  };
}

function reportEnd(
  { ending, code, clean, output: raw, blocked }: SandboxedResult,
  { command, readOnly, seconds, redactor }: { command: string; readOnly: boolean; seconds: number; redactor: Redactor },
): ToolResult {
  const output = maskOutput(redactor, command, raw);
  const exited = ending === "exited";

  let unsettled: ToolResult["unsettled"];
  if (!clean) unsettled = "cleanup_incomplete";
  else if (!exited && !readOnly) unsettled = "write_result_unknown";

  const endings: Record<typeof ending, Phrase> = {
    exited: m.exited(code),
    timeout: m.timedOut(seconds),
    cancelled: m.cancelled,
  };
  const failed = !exited || code !== 0;
  const refusal = blocked && describeRefusal(blocked);
  return {
    text: joinPhrases([
      output.trimEnd() || shell.noOutput,
      failed && endings[ending],
      refusal,
      unsettled && m[unsettled],
    ]),
    summary: blocked ? joinPhrases([endings[ending], shell.blocked], " · ") : endings[ending],
    data: { output },
    exitCode: exited ? (code ?? undefined) : undefined,
    failed,
    unsettled,
  };
}

const describeRefusal = (blocked: Phrase) => joinPhrases([blocked, shell.useOutside]);

function withJob(result: ToolResult, job: number): ToolResult {
  return {
    ...result,
    text: joinPhrases([result.text, shell.leftRunning(job)]),
    summary: joinPhrases([result.summary, shell.leftRunning(job)], " · "),
    data: { ...result.data, job },
  };
}
