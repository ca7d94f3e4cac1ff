// /jobs and /output.
import { Failure } from "../../core/failure.ts";
import type { Turn } from "../../core/feature.ts";
import { joinPhrases } from "../../core/language.ts";
import type { BackgroundJob, Jobs } from "./jobs.ts";
import { m } from "./messages.ts";

const JOB_LOG_BYTES = 20_000;

export async function showOrStopJobs(jobs: Jobs, args: string, turn: Turn): Promise<void> {
  const [matched, stop, which] = args.trim().match(/^(?:(stop\s+)?(\d+|all))?$/) ?? [];
  if (matched === undefined || (which === "all" && !stop)) throw new Failure("invalid_call", m.jobsUsage);
  if (!which) return listJobs(jobs.all, turn);
  if (stop) return stopJobs(which === "all" ? jobs.running : [jobs.find(Number(which))], turn);

  const job = jobs.find(Number(which));
  const { text } = job.log.read(0, JOB_LOG_BYTES);
  const heading = `$ ${m.jobTitle(job)}`;
  turn.report(joinPhrases([heading, text.trimEnd() || m.noOutput, m.jobStatus(job)]), { ...toData(job), output: text });
}

export function showCommandOutput({ recentLogs }: Jobs, args: string, turn: Turn): void {
  if (!/^(?:[1-9]\d*)?$/.test(args.trim())) throw new Failure("invalid_call", m.outputUsage);
  const log = recentLogs[Number(args.trim() || 1) - 1];
  if (!log) throw new Failure("not_found", m.noSuchOutput(recentLogs.length));
  const { text } = log.read();
  turn.report(joinPhrases([`$ ${log.command}`, text.trimEnd() || m.noOutput]), { command: log.command, output: text });
}

function listJobs(jobs: BackgroundJob[], turn: Turn): void {
  turn.report(jobs.length ? joinPhrases([...jobs.map(m.jobRow), m.jobsHint]) : m.noJobs, { jobs: jobs.map(toData) });
}

async function stopJobs(jobs: BackgroundJob[], turn: Turn): Promise<void> {
  const clean = await Promise.all(jobs.map((job) => job.stop()));
  const survivor = jobs.find((_, index) => !clean[index]);
  if (survivor) throw new Failure("cleanup_incomplete", m.jobSurvived(survivor.id));
  turn.report(jobs.length ? joinPhrases(jobs.map(m.jobStatus)) : m.noJobs, { jobs: jobs.map(toData) });
}

function toData({ id, log, state, exitCode, elapsedMs }: BackgroundJob) {
  return { id, command: log.command, state, exitCode, elapsedMs };
}
