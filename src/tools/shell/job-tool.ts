import { setTimeout as sleep } from "node:timers/promises";
import { joinPhrases } from "../../core/language.ts";
import type { ToolContext, ToolResult } from "../../core/tool.ts";
import type { BackgroundJob, Jobs } from "./jobs.ts";
import { m } from "./messages.ts";

/** Long enough for a typing error or a port in use to show, which saves the model a request. */
const START_MS = 1000;
/** A read with nothing new waits this long for news, so that polling costs few requests. */
const READ_WAIT_MS = 5000;
const POLL_MS = 100;
const READ_BYTES = 20_000;
/** How much output comes with starting or stopping a job. */
const GLANCE_BYTES = 2000;

/** The result of starting a job: how it is doing after a moment. */
export async function reportStart(job: BackgroundJob, signal: AbortSignal): Promise<ToolResult> {
  await waitFor(job, () => false, START_MS, signal);
  const { text } = job.log.read(0, job.state === "running" ? GLANCE_BYTES : READ_BYTES);
  const status = m.jobStatus(job);
  return {
    text: joinPhrases([text.trimEnd() || undefined, job.state === "running" ? m.jobStarted(job.id) : status]),
    summary: status,
    data: { job: job.id, output: text },
    exitCode: job.exitCode,
    failed: Boolean(job.exitCode),
  };
}

export async function useJob(
  jobs: Jobs,
  { id, action }: { id: number; action: "read" | "stop" },
  { signal, output }: ToolContext,
): Promise<ToolResult> {
  const job = jobs.find(id);
  let clean = true;
  if (action === "stop") clean = await job.stop();
  else await waitFor(job, () => job.log.size > job.position, READ_WAIT_MS, signal);

  const { text, next } = job.log.read(job.position, action === "read" ? READ_BYTES : GLANCE_BYTES);
  job.position = next;
  if (text) output(text);

  const status = clean ? m.jobStatus(job) : m.jobSurvived(id);
  return {
    text: joinPhrases([text.trimEnd() || m.noNewOutput, status]),
    summary: status,
    data: { job: id, state: job.state, exitCode: job.exitCode, output: text },
    failed: !clean,
    unsettled: clean ? undefined : "cleanup_incomplete",
  };
}

/** Waits until the job ends, `isReady` holds, the time is up or the call is cancelled. */
async function waitFor(job: BackgroundJob, isReady: () => boolean, ms: number, signal: AbortSignal): Promise<void> {
  const deadline = performance.now() + ms;
  job.watched = true;
  while (job.state === "running" && !isReady() && !signal.aborted && performance.now() < deadline) {
    await Promise.race([job.ended, sleep(POLL_MS)]);
  }
  job.watched = false;
}
