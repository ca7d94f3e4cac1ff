import pLimit from "p-limit";
import { toFailure } from "../../core/failure.ts";
import type { Phrase } from "../../core/language.ts";
import type { ProgressContext } from "../sdk/files.ts";
import { type CheckJob, type CheckOutcome, checkFile } from "./job.ts";
import type { CodeLanguage } from "./languages.ts";
import { m } from "./messages.ts";
import { ParserPool } from "./parser/pool.ts";
import type { RuleSet } from "./rule-sets.ts";

const PROGRESS_EVERY_MS = 1000;

/** Checks the files, and gives what became of each in their order. The first are parsed while the rule sets open. */
export async function checkEachFile(
  jobs: readonly CheckJob[],
  ruleSets: Promise<Map<CodeLanguage, RuleSet>>,
  { signal, progress }: ProgressContext,
): Promise<CheckOutcome[]> {
  const pool = new ParserPool(jobs.length, signal);
  let doneCount = 0;
  let shownAt = Date.now();

  function countProgress() {
    doneCount++;
    if (Date.now() - shownAt < PROGRESS_EVERY_MS || doneCount === jobs.length) return;
    shownAt = Date.now();
    progress?.(m.progress(doneCount, jobs.length));
  }

  async function runJob(job: CheckJob): Promise<CheckOutcome> {
    if (signal.aborted) return {};
    try {
      return await checkFile(job, ruleSets, pool);
    } catch (error) {
      return { unchecked: { path: job.path, reason: explainFileFailure(error) } };
    } finally {
      countProgress();
    }
  }

  try {
    const outcomes = await pLimit(pool.concurrency).map(jobs, runJob);
    signal.throwIfAborted();
    return outcomes;
  } finally {
    pool.close();
  }
}

/** Why a file could not be read or followed. A RangeError is the stack's overflow. */
export const explainFileFailure = (error: unknown): Phrase =>
  error instanceof RangeError ? m.tooDeep : toFailure(error).explain(process.env);
