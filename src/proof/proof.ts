// What the experiments showed. A run stores this record, and `kcode prove --json` prints it.
import { arr, bool, int, obj, oneOf, opt, type Static, str } from "../core/schema.ts";

export const PROOF_VERDICTS = ["proved", "preserved", "checked", "attested", "unproved", "failed"] as const;

export type ProofVerdict = (typeof PROOF_VERDICTS)[number];

/** Why a passing check is only `checked`. */
export const CHECKED_REASONS = ["no_code", "no_test_ran", "rehearsed"] as const;

/** Why a passing check is `unproved`. */
export const UNPROVED_REASONS = [
  "nothing_changed",
  "planned_code_unchanged",
  "earlier_code_unknown",
  "flaky",
  "check_changes_files",
  "needs_outside",
  "copy_fails",
  "passes_without_change",
  "code_not_read",
  "tests_inside_code",
  "no_fault_noticed",
  "faults_refused",
  "out_of_time",
] as const;

export type ProofReason = (typeof CHECKED_REASONS | typeof UNPROVED_REASONS)[number];

/**
 * What became of the tests as they were before the change.
 * `not_compared` means that the check needs something new, so the old tests cannot run without it. Two values need the
 * user's yes: `broken` (they fail now), and `unread` (they lost lines, and the check has not run them as they were).
 */
const OLD_TESTS = ["not_run", "passed", "not_compared", "broken", "unread"] as const;

export const PROOF = obj({
  verdict: oneOf([...PROOF_VERDICTS]),
  reason: opt(oneOf([...CHECKED_REASONS, ...UNPROVED_REASONS])),
  /** The end of the output that explains the reason, masked. */
  output: opt(str()),
  /** How many changed lines made the check fail when a fault was planted in them. */
  noticed: int(),
  /** Changed lines where the check passed with every planted fault. `fault` shows one of those. */
  unnoticed: arr(obj({ path: str(), line: int(), fault: str() })),
  /** Changed lines that time did not reach. */
  untried: arr(obj({ path: str(), line: int() })),
  oldTests: oneOf([...OLD_TESTS]),
  /** How the old tests failed, masked. */
  oldTestsOutput: opt(str()),
  /** The tests that demand something else now. It is empty unless `oldTests` is `broken` or `unread`. */
  changedTests: arr(str()),
  /** Every test that was added, edited or deleted. */
  editedTests: arr(str()),
  /** Whether the experiments ran in the sandbox. Where none ran, it is there only if the check failed in the sandbox. */
  sandboxed: opt(bool()),
});

export type Proof = Static<typeof PROOF>;

/** A verdict that no experiment stands behind, such as a failed check or the user's word. */
export function createProof(verdict: ProofVerdict, reason?: ProofReason): Proof {
  return {
    verdict,
    reason,
    noticed: 0,
    unnoticed: [],
    untried: [],
    oldTests: "not_run",
    changedTests: [],
    editedTests: [],
  };
}

/** Whether a change with this verdict may be delivered. Any `changedTests` still need the user's yes. */
export const isDeliverable = ({ verdict }: Proof): boolean => verdict !== "unproved" && verdict !== "failed";
