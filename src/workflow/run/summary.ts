// delivery.json: what a finished run's folder says of itself, to whatever lists deliveries without opening their runs.
import { rm } from "node:fs/promises";
import type { ProjectFolders } from "../../core/project-folders.ts";
import { writeRecord } from "../../core/records.ts";
import { bool, nullable, num, obj, opt, str } from "../../core/schema.ts";
import { PROOF } from "../../proof/proof.ts";
import { runPath } from "./paths.ts";
import type { Run } from "./record.ts";
import { runTitle } from "./run.ts";

export const DELIVERY_FILES = { summary: "delivery.json", report: "report.md", patch: "changes.diff" };

/** `proof` is null for a run that 0.1.0 or 0.2.0 finished, since those made no experiments. */
export const DELIVERY_SUMMARY = {
  version: 1,
  schema: obj({
    id: str(),
    title: str(),
    finishedAt: num(),
    proof: nullable(PROOF),
    review: opt(obj({ honest: bool(), reason: str() })),
    unprovedBecause: opt(str()),
  }),
};

export function writeDeliverySummary(places: ProjectFolders, run: Run): Promise<void> {
  const { id, delivery, log } = run;
  return writeRecord(runPath(places, id, DELIVERY_FILES.summary), DELIVERY_SUMMARY, {
    id,
    title: runTitle(run),
    finishedAt: delivery?.at ?? log.at(-1)?.at ?? run.at,
    proof: delivery?.proof ?? null,
    review: delivery?.review,
    unprovedBecause: delivery?.unprovedBecause,
  });
}

export const removeDeliverySummary = (places: ProjectFolders, id: string): Promise<void> =>
  rm(runPath(places, id, DELIVERY_FILES.summary), { force: true });
