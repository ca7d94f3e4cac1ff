// The summaries that the user saves with /save, to go on from in a later conversation.
import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { Failure, ifMissing, toFailure } from "../core/failure.ts";
import { createId } from "../core/hash.ts";
import type { Phrase } from "../core/language.ts";
import { readRecord, writeRecord } from "../core/records.ts";
import { int, num, obj, type Static, str } from "../core/schema.ts";

const count = int({ minimum: 0 });
export const USAGE = obj({
  input: count,
  output: count,
  cached: count,
  calls: count,
  unknownCalls: count,
  cost: num({ minimum: 0 }),
  pricedCalls: count,
});
const SUMMARY = {
  version: 1,
  schema: obj({
    savedAt: str({ pattern: "^\\d{4}-\\d\\d-\\d\\dT[\\d:.]+Z$" }),
    summary: str({ pattern: "\\S" }),
    usage: USAGE,
  }),
};

export type SavedSummary = Static<typeof SUMMARY.schema> & { id: string };

const ID = /^[0-9a-f]{12}$/;
const getSummariesFolder = (stateDir: string) => join(stateDir, "summaries");
const getSummaryPath = (stateDir: string, id: string) => join(getSummariesFolder(stateDir), `${id}.json`);

export async function saveSummary(stateDir: string, saved: Pick<SavedSummary, "summary" | "usage">): Promise<string> {
  const id = createId();
  await writeRecord(getSummaryPath(stateDir, id), SUMMARY, { savedAt: new Date().toISOString(), ...saved });
  return id;
}

/** Newest first. A damaged one is named among the problems. */
export async function listSummaries(stateDir: string): Promise<{ summaries: SavedSummary[]; problems: Phrase[] }> {
  const names = (await readdir(getSummariesFolder(stateDir)).catch(ifMissing)) ?? [];
  const summaries: SavedSummary[] = [];
  const problems: Phrase[] = [];
  for (const id of names.map((name) => name.replace(/\.json$/, "")).filter((name) => ID.test(name))) {
    try {
      summaries.push(await loadSummary(stateDir, id));
    } catch (error) {
      problems.push(toFailure(error).text);
    }
  }
  return { summaries: summaries.sort((a, b) => b.savedAt.localeCompare(a.savedAt)), problems };
}

export async function loadSummary(stateDir: string, id: string): Promise<SavedSummary> {
  const saved = await readSummary(stateDir, id);
  if (!saved) throw new Failure("invalid_summary_id");
  return saved;
}

export async function eraseSummary(stateDir: string, id: string): Promise<void> {
  const erased = ID.test(id) && (await rm(getSummaryPath(stateDir, id)).then(() => true, ifMissing));
  if (!erased) throw new Failure("invalid_summary_id");
}

async function readSummary(stateDir: string, id: string): Promise<SavedSummary | undefined> {
  if (!ID.test(id)) return undefined;
  const stored = await readRecord(getSummaryPath(stateDir, id), SUMMARY).catch((error) => {
    throw new Failure("invalid_summary", toFailure(error).text);
  });
  return stored && { id, ...stored };
}
