import { toFailure } from "../../core/failure.ts";
import type { Phrase } from "../../core/language.ts";
import type { Effort } from "../sdk/files.ts";
import { BATCHES_IN_FLIGHT, batchesOf, inGroups } from "./batches.ts";
import { type CheckJob, type CheckOutcome, checkOne, type Loaded } from "./job.ts";
import type { CodeLanguage } from "./languages.ts";
import { m } from "./messages.ts";
import { type ParsedFile, parseSource } from "./model/parse.ts";
import { parseStored } from "./model/stored.ts";
import type { Setting } from "./setting.ts";

/** With many more, what the rules work out about a file would no longer die young, which costs the collector dear. */
const INSPECTED_TOGETHER = 8;
const PROGRESS_EVERY_MS = 1000;

/** What became of each file, in their order. The first are parsed while the settings are still being found. */
export async function checkEach(
  jobs: readonly CheckJob[],
  settings: Promise<Map<CodeLanguage, Setting>>,
  { signal, progress }: Effort,
): Promise<CheckOutcome[]> {
  const outcomes = new Map<CheckJob, CheckOutcome>();
  const queue = batchesOf(jobs).values();
  const fail = (job: CheckJob) => (error: unknown) => ({ unchecked: { path: job.path, reason: reasonFor(error) } });
  let shownAt = Date.now();

  async function readAll(batch: CheckJob[]) {
    const sources = new Map<CheckJob, Loaded>();
    for (const job of batch) {
      const content = await job.read().catch(fail(job));
      if (content && "text" in content) sources.set(job, { ...job, ...content });
      else outcomes.set(job, content ?? { skipped: job.path });
    }
    return sources;
  }

  /** All are parsed first, so that they come to each rule at the same time. */
  async function checkTogether(
    sources: [CheckJob, Loaded][],
    setting: Setting,
    parse: (source: Loaded) => Promise<ParsedFile>,
  ) {
    const files = sources.map(([job, source]) => ({ job, source, parsing: parse(source) }));
    await Promise.allSettled(files.map(({ parsing }) => parsing));
    const checking = files.map(async ({ job, source, parsing }) => {
      outcomes.set(job, await parsing.then((parsed) => checkOne(source, parsed, setting)).catch(fail(job)));
    });
    await Promise.all(checking);
  }

  async function work() {
    for (const { batch, language } of queue) {
      if (signal.aborted) return;
      const sources = await readAll(batch);
      const resultOf = await parseStored(language, [...sources.values()]);
      const setting = (await settings).get(language) as Setting;
      for (const together of inGroups([...sources], INSPECTED_TOGETHER)) {
        if (signal.aborted) return;
        await checkTogether(
          together,
          setting,
          async (source) => resultOf(source) ?? parseSource(source, source.isSnippet ?? false),
        );
        if (Date.now() - shownAt < PROGRESS_EVERY_MS || outcomes.size === jobs.length) continue;
        shownAt = Date.now();
        progress?.(m.progress(outcomes.size, jobs.length));
      }
    }
  }

  await Promise.all(Array.from({ length: BATCHES_IN_FLIGHT }, work));
  signal.throwIfAborted();
  return jobs.flatMap((job) => outcomes.get(job) ?? []);
}

const reasonFor = (error: unknown): Phrase =>
  error instanceof RangeError ? m.tooDeep : toFailure(error).explain(process.env);
