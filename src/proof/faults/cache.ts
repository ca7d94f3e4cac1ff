// What became of each fault, so that another proof of the same files goes on where this one stopped.
import { join } from "node:path";
import { Failure } from "../../core/failure.ts";
import { sha256 } from "../../core/hash.ts";
import type { Project } from "../../core/project.ts";
import { readRecord, writeRecord } from "../../core/records.ts";
import { map, obj, oneOf, str } from "../../core/schema.ts";

/** A fault is `invalid` where the check fails with its control too, as when it does not compile. */
const OUTCOMES = ["noticed", "unnoticed", "invalid"] as const;

export type FaultOutcome = (typeof OUTCOMES)[number];

const FORMAT = { version: 1, schema: obj({ subject: str(), outcomes: map(oneOf([...OUTCOMES])) }) };

export interface FaultCache {
  get(fault: unknown): FaultOutcome | undefined;
  set(fault: unknown, outcome: FaultOutcome): void;
  save(): Promise<void>;
}

const hashValue = (value: unknown) => sha256(JSON.stringify(value)).slice(0, 24);

/** `subject` is all that an outcome depends on. Only the last subject is kept, and only as hashes. */
export async function openFaultCache({ stateDir }: Project, subject: unknown): Promise<FaultCache> {
  const file = join(stateDir, "faults.json");
  const record = { subject: hashValue(subject), outcomes: {} as Record<string, FaultOutcome> };
  const stored = await readRecord(file, FORMAT).catch((error) => {
    // It is only a cache, so a damaged one is made again.
    if (!(error instanceof Failure)) throw error;
  });

  if (stored?.subject === record.subject) record.outcomes = stored.outcomes;
  return {
    get: (fault) => record.outcomes[hashValue(fault)],
    set(fault, outcome) {
      record.outcomes[hashValue(fault)] = outcome;
    },
    save: () => writeRecord(file, FORMAT, record),
  };
}
