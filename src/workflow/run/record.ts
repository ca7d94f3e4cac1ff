// A run is one requirement on its way to delivery. This is what its run.json holds. A change of shape needs a new
// version in state-file.ts, and a migration.
import type { Mode, Phase } from "../../core/profile.ts";
import { arr, bool, int, map, nullable, num, obj, oneOf, opt, type Static, str, union } from "../../core/schema.ts";
import { PROOF } from "../../proof/proof.ts";

export const PHASES_BY_MODE: Record<Mode, readonly Phase[]> = {
  quick: ["discuss", "plan", "execute", "verify"],
  normal: ["discuss", "spec", "plan", "execute", "verify", "ship"],
};
export const RISKS = ["low", "medium", "high"] as const;

const phrase = union([str(), obj({ zh: str(), en: str() })]);
/** Milliseconds since 1970. */
const time = num();
/** One state of a file, whose bytes are in the snapshot store. Null where there is no such file. */
const version = nullable(obj({ hash: str(), kind: oneOf(["file", "executable", "link"]) }));

const QUESTION = obj({
  id: str(),
  header: str(),
  question: str(),
  options: arr(obj({ label: str(), description: opt(str()) })),
  multiple: bool(),
  custom: bool(),
  /** The fact that the answer settles. */
  label: opt(str()),
  /** A value that the user only has to confirm with yes or no. */
  proposed: opt(str()),
  context: str(),
  sources: arr(str()),
  at: time,
  open: bool(),
  answer: opt(str()),
});

/** All that a run knows of one file. */
const RUN_FILE = obj({
  /**
   * A `planned` file is or was in an approved plan. An `unplanned` one changed during a command.
   * An `output` is written by the goal command or a build, and is no part of the change.
   */
  role: oneOf(["planned", "unplanned", "output"]),
  /** The file before the run changed it. */
  before: version,
  /** The file as delivered, once the run is reopened for a defect. The fix is proved against this. */
  delivered: opt(version),
  /** Set while a change that nobody approved blocks the run. Going back to `was` clears it. */
  unapproved: opt(obj({ was: version })),
  /** The contents that the user accepted. */
  accepted: opt(version),
});

const REVIEW = obj({ honest: bool(), reason: str() });

/** One run of the goal command with what followed it, or the user's own word. */
const VERIFICATION = obj({
  command: str(),
  exitCode: int(),
  by: oneOf(["kcode", "user"]),
  at: time,
  /** Its output, under evidence/. */
  file: str(),
  /** The files that it ran on. Only the last verification's are kept, since only that can count. */
  snapshot: opt(str()),
  /** Files that count and that changed while it ran. Any such file voids a pass. */
  disturbed: arr(str()),
  /** Absent until the experiments after a pass have finished. */
  proof: opt(PROOF),
  /** What `fingerprintChange` gave for the change that the proof and the review are about. */
  subject: opt(str()),
  review: opt(REVIEW),
});

export const EVIDENCE_KIND = oneOf([
  "data-source",
  "sdk-signature",
  "config",
  "check",
  "ksql-lint",
  "rehearsal",
  "build",
]);

/** What a product's tool found out. `Evidence` in core/profile.ts explains the fields. */
const EVIDENCE = obj({
  kind: EVIDENCE_KIND,
  file: str(),
  passed: bool(),
  subjects: arr(str()),
  inputs: arr(str()),
  /** What the tool could not check. */
  unchecked: opt(arr(phrase)),
  /** Kept because the user may name a field only in a later answer. */
  factChoices: opt(map(arr(obj({ value: str(), names: arr(str()) })))),
  tool: str(),
  at: time,
  /** Its text, in the snapshot store. */
  copy: str(),
});

/** What `/kd done` found. The report is written from this, whatever happens to the files afterwards. */
const DELIVERY = obj({
  at: time,
  proof: PROOF,
  review: opt(REVIEW),
  /** Why the user delivered the change without a proof. */
  unprovedBecause: opt(str()),
  /** `inPatch` is false for a file whose bytes kcode does not keep, such as a file of secrets. */
  files: arr(obj({ path: str(), before: version, after: version, added: int(), removed: int(), inPatch: bool() })),
  /** Files that changed in the same period, outside the plan and outside any command. */
  alsoChanged: arr(str()),
  /** Source files that the goal command or a build created. */
  generated: arr(str()),
  productReport: opt(phrase),
  /** Delivered files that had changed again by the time that the user gave their word on the run. */
  changedBeforeWord: opt(arr(str())),
});

/** The fields that are the same in every version of the format. */
export const COMMON_RUN_FIELDS = {
  id: str(),
  at: time,
  requirement: str(),
  /** The document or address that the requirement came from. */
  source: opt(str()),
  /** Null until the user says which of `candidates` the checkout is. */
  product: nullable(str()),
  candidates: arr(str()),
  version: opt(str()),
  mode: oneOf(["quick", "normal"]),
  phase: oneOf(["discuss", "spec", "plan", "execute", "verify", "ship", "done"]),
  state: oneOf(["active", "paused", "cancelled"]),
  questions: arr(QUESTION),
  /** `by` is "user", "requirement" or a tool's name. */
  facts: map(obj({ value: str(), by: str(), at: time })),
  /** A command that the user typed, which takes the place of the plan's. */
  goal: opt(str()),
  evidence: arr(EVIDENCE),
  /** The hash of each file under evidence/. */
  evidenceFiles: map(str()),
  /** Why the user goes on without the product's evidence. */
  waiver: opt(str()),
  risk: opt(obj({ level: oneOf(RISKS), reason: str() })),
  log: arr(obj({ at: time, by: oneOf(["user", "model", "kcode"]), text: phrase })),
};

export const RUN = obj({
  ...COMMON_RUN_FIELDS,
  /** `seen` is false for an approval given beforehand. */
  approval: opt(
    obj({
      files: arr(str()),
      command: opt(str()),
      refactor: bool(),
      testsThatChange: arr(str()),
      seen: bool(),
      /** What the user said with their yes. */
      remark: opt(str()),
      at: time,
    }),
  ),
  /** Which files count, and the snapshot of them at the first approval. */
  baseline: opt(obj({ scope: str(), snapshot: str() })),
  files: map(RUN_FILE),
  /** Files that a look-up read, and that were refused as evidence because the model wrote them. */
  refused: arr(obj({ kind: EVIDENCE_KIND, path: str() })),
  /** The look-ups whose last call failed, and a goal command that could not be started. */
  failedSteps: opt(arr(obj({ tool: str(), subject: opt(str()) }))),
  /**
   * Set while a command of the model's runs, also in the background. It holds the files as they were before, so that
   * the command's changes are still found after a crash.
   */
  watching: opt(obj({ snapshot: str(), controlFiles: opt(map(version)), builds: bool() })),
  verifications: arr(VERIFICATION),
  delivery: opt(DELIVERY),
});

export type Run = Static<typeof RUN>;
export type RunFile = Static<typeof RUN_FILE>;
export type RunQuestion = Static<typeof QUESTION>;
export type Verification = Static<typeof VERIFICATION>;
export type Review = Static<typeof REVIEW>;
export type Delivery = Static<typeof DELIVERY>;
export type Actor = Run["log"][number]["by"];
