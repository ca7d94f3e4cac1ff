// A run as 0.1.0 and 0.2.0 stored it.
import { readFile } from "node:fs/promises";
import { ifMissing } from "../../../core/failure.ts";
import { arr, bool, int, map, nullable, num, obj, oneOf, opt, type Static, str } from "../../../core/schema.ts";
import { computeFingerprint } from "../../../workspace/tree/fingerprint.ts";
import type { IgnoreRules } from "../../../workspace/tree/ignores.ts";
import { COMMON_RUN_FIELDS, EVIDENCE_KIND } from "../record.ts";

/** Null where there was no such file. */
const fingerprint = nullable(str());
/** `copy` names a file under copies/, in which secrets are masked. */
const VERSION = obj({ print: fingerprint, copy: opt(str()) });
/** How the project differed from the baseline. */
const SNAPSHOT = obj({ baseline: str(), drift: map(fingerprint) });

const RUN_1 = obj({
  ...COMMON_RUN_FIELDS,
  approval: opt(obj({ files: arr(str()), command: opt(str()), seen: bool(), at: num() })),
  baseline: opt(str()),
  originals: map(VERSION),
  beforeRepair: map(VERSION),
  strays: map(fingerprint),
  accepted: map(fingerprint),
  outputs: arr(str()),
  written: arr(str()),
  modelTimes: arr(obj({ from: num(), to: num(), indirect: opt(bool()) })),
  refused: opt(arr(obj({ kind: EVIDENCE_KIND, path: str(), changedAt: num() }))),
  watching: opt(obj({ before: opt(SNAPSHOT), builds: bool() })),
  verifications: arr(
    obj({
      command: str(),
      exitCode: int(),
      by: oneOf(["kcode", "user"]),
      at: num(),
      file: str(),
      snapshot: opt(SNAPSHOT),
      disturbed: arr(str()),
    }),
  ),
});

export const FORMAT_1 = { version: 1, schema: obj({ seal: str(), run: RUN_1 }) };

export type Run1 = Static<typeof RUN_1>;
export type Snapshot1 = Static<typeof SNAPSHOT>;

interface StoredTree {
  rules: IgnoreRules;
  folders: [string, { names: string[]; prints: (string | null)[] }][];
}

/**
 * baseline.tree is a line with the fingerprint of the rest, then JSON. Undefined where it is gone or is another one.
 */
export async function readBaselineTree(file: string, name: string | undefined) {
  const bytes = await readFile(file).catch(ifMissing);
  const json = bytes?.subarray(bytes.indexOf("\n") + 1);
  if (!json || computeFingerprint(json) !== name) return undefined;
  const { rules, folders } = JSON.parse(json.toString()) as StoredTree;
  const files = folders.flatMap(([folder, { names, prints }]) =>
    names.map((entry, at) => [folder + entry, prints[at] ?? null] as const),
  );
  return { rules, files };
}
