// From a passing check to a verdict. docs/proof.md has the rules in words.
//
// The caller has run the check in the project itself, and it passed. The rest runs on a scratch copy, in this order:
//
// - `startRunner` runs the check on the unchanged copy. It must pass there too.
// - `judgeOldTests` runs it with the tests as they were. If it fails, the user must accept the new demands, and the
//   change cannot count as a refactoring.
// - `judgeCodeChange` runs it without the change to the code, and it must fail. For a refactoring, `judgeRefactoring`
//   runs it on garbage instead.
// - `judgeByFaults` runs it with one small fault at a time in the changed lines. It must notice one.
import { stripVTControlCharacters } from "node:util";
import type { Project } from "../core/project.ts";
import { DEFAULTS } from "../core/settings/schema.ts";
import {
  type ChangedPart,
  decodeContents,
  fillWithGarbage,
  revertParts,
  type SortedChange,
  sortChange,
  withText,
} from "./change.ts";
import type { Alterations, FileContents } from "./copy/copy.ts";
import { openOverlay } from "./copy/overlay.ts";
import { openPlainCopy } from "./copy/plain.ts";
import { removeAbandonedFolders } from "./copy/scratch-folder.ts";
import { openFaultCache } from "./faults/cache.ts";
import { type FaultLine, planFaults } from "./faults/plan.ts";
import { tryFaults } from "./faults/try.ts";
import { isTestSource } from "./kinds.ts";
import { m } from "./messages.ts";
import { extractInlineTests } from "./mixed-files.ts";
import { listLostInlineTests, type OldTestsResult, runOldTests } from "./old-tests.ts";
import { createProof, type Proof, type ProofReason } from "./proof.ts";
import { type Runner, type RunnerRequest, startRunner, WHOLE_CHECK } from "./runner.ts";

export interface ProofRequest extends RunnerRequest {
  /** The change claims to keep behaviour as it was. */
  refactor: boolean;
  /** The approved plan's files. Without a plan, an empty change proves nothing. */
  plannedFiles?: readonly string[];
  /** The tests whose demands the plan said would change. */
  announcedTests?: readonly string[];
  /** The same check has failed on these very files. */
  failedBefore?: boolean;
}

/** The part of a proof that one stage settles. */
type PartialProof = Pick<Proof, "verdict"> & Partial<Proof>;

const unproved = (reason: ProofReason): PartialProof => ({ verdict: "unproved", reason });

/** Runs the experiments on a change whose check has just passed. It throws the signal's reason when cancelled. */
export async function proveChange(request: ProofRequest): Promise<Proof> {
  const change = sortChange(request);
  const settled = judgeWithoutExperiments(request, change);
  // Even where the verdict is settled, changed tests are compared with the old ones.
  const result = settled && change.tests.length === 0 ? settled : await runExperiments(request, change, settled);

  const editedTests = [...change.tests, ...change.unknown].filter(({ kind }) => kind === "test");
  const proof = { ...createProof(result.verdict), editedTests: editedTests.map(({ path }) => path), ...result };
  if (proof.output) proof.output = excerptOutput(request.project, proof.output);
  if (proof.oldTestsOutput) proof.oldTestsOutput = excerptOutput(request.project, proof.oldTestsOutput);
  return proof;
}

/** Undefined where the verdict depends on what the check does without the change. */
function judgeWithoutExperiments(request: ProofRequest, change: SortedChange): PartialProof | undefined {
  const { plannedFiles } = request;
  if (change.unknown.some(({ kind }) => kind === "code")) return unproved("earlier_code_unknown");
  if (request.failedBefore) return unproved("flaky");
  if (change.code.length > 0) return undefined;
  if (!plannedFiles && request.changes.length === 0) return unproved("nothing_changed");

  const changedPaths = new Set(request.changes.map(({ path }) => path));
  const missesCode = plannedFiles?.some((path) => !changedPaths.has(path) && change.classify(path) === "code");
  return missesCode ? unproved("planned_code_unchanged") : { verdict: "checked", reason: "no_code" };
}

async function runExperiments(
  request: ProofRequest,
  change: SortedChange,
  settled?: PartialProof,
): Promise<PartialProof> {
  const { project, snapshots, snapshot, signal } = request;
  await removeAbandonedFolders();
  const counted = new Set(snapshots.listFiles(snapshot).keys());
  const copy = (await openOverlay(project, counted, signal)) ?? (await openPlainCopy(project, counted, signal));
  try {
    const started = await startRunner(request, copy, () => alterHarmlessly(request, change));
    if ("refusal" in started) return { ...unproved(started.refusal), output: started.output };

    const { runner } = started;
    const old = await judgeOldTests(request, change, runner);
    // A refactoring that the old tests do not vouch for is judged as any other change.
    const keepsBehaviour = request.refactor && old.oldTests !== "broken" && old.oldTests !== "not_compared";
    const judge = keepsBehaviour ? judgeRefactoring : judgeCodeChange;
    const result = settled ?? (await judge(request, change, runner));
    return { ...old, ...result, sandboxed: runner.sandboxed };
  } finally {
    await copy.close();
  }
}

/**
 * Files that behave as the project's do, but that make a build cache miss. Each changed file gains a line end, and one
 * gets a fault's control, which changes the built program too.
 */
function alterHarmlessly({ project }: ProofRequest, { code, tests }: SortedChange): Alterations {
  const files = new Map<string, FileContents>();
  for (const { path, after } of [...code, ...tests.filter(({ path }) => isTestSource(path))]) {
    const text = decodeContents(after);
    if (after && text !== undefined) files.set(path, withText(after, `${text}\n`));
  }

  const [first] = planFaults(code, project.redactor);
  const control = first?.faults[0]?.control;
  if (first && control) files.set(first.path, first.render(control));
  return files;
}

/** Its result stands beside the verdict: a change can be proved and still need a yes for its tests. */
async function judgeOldTests(request: ProofRequest, change: SortedChange, runner: Runner): Promise<OldTestsResult> {
  let result: OldTestsResult = { oldTests: "not_run", changedTests: [] };
  if (change.tests.length > 0) result = await runOldTests(runner, change, request.announcedTests ?? []);

  const lost = listLostInlineTests(change);
  if (lost.length === 0) return result;
  const changedTests = [...result.changedTests, ...lost];
  const ranAndFailed = result.oldTests === "broken";
  return { ...result, oldTests: ranAndFailed ? "broken" : "unread", changedTests };
}

/** Without the change to the code, the check must fail. */
async function judgeCodeChange(request: ProofRequest, change: SortedChange, runner: Runner): Promise<PartialProof> {
  const { passed, failedSteps } = await runner.runAllSteps(revertParts(change.code), m.withoutChange);
  if (!passed)
    return judgeByFaults(request, change, runner, { verdictIfNoticed: "proved", decidingSteps: failedSteps });

  // The change is not proved. What follows only finds the reason, so that the advice fits.
  if (change.code.some(holdsNewInlineTests)) return unproved("tests_inside_code");
  const withGarbage = await runner.run(fillWithGarbage(change.code), m.withGarbage);
  const onlyDeleted = change.code.every(({ after }) => !after);
  return unproved(withGarbage.passed && !onlyDeleted ? "code_not_read" : "passes_without_change");
}

/** Taking a new file away takes the tests inside it away too. */
function holdsNewInlineTests({ path, before, after }: ChangedPart): boolean {
  return !before && extractInlineTests(path, decodeContents(after) ?? "") !== "";
}

/** A refactoring passes without its change too, so faults alone can show that the check watches those lines. */
async function judgeRefactoring(request: ProofRequest, change: SortedChange, runner: Runner): Promise<PartialProof> {
  const { passed, failedSteps } = await runner.runAllSteps(fillWithGarbage(change.code), m.withGarbage);
  if (passed) return unproved("code_not_read");
  return judgeByFaults(request, change, runner, { verdictIfNoticed: "preserved", decidingSteps: failedSteps });
}

/** What the experiment before the faults has settled. */
interface FaultStakes {
  verdictIfNoticed: "proved" | "preserved";
  /** The check's steps that failed in it. Only these can notice a fault. */
  decidingSteps: ReadonlySet<number>;
}

async function judgeByFaults(
  { project, snapshot, command }: ProofRequest,
  change: SortedChange,
  runner: Runner,
  { verdictIfNoticed, decidingSteps }: FaultStakes,
): Promise<PartialProof> {
  const isRefactoring = verdictIfNoticed === "preserved";
  const seconds = project.settings.workflow?.proofSeconds ?? DEFAULTS.proofSeconds;
  const lines = planFaults(change.code, project.redactor);
  const [first] = lines;
  if (seconds === 0 || !first) return judgeWithoutFaults(change, runner, lines, isRefactoring);

  const cache = await openFaultCache(project, [snapshot, command, runner.sandboxed, [...decidingSteps]]);
  const results = await tryFaults(lines, { runner, decidingSteps, cache, seconds }).finally(cache.save);
  if (results.noticed > 0) return { verdict: verdictIfNoticed, ...results };
  if (results.untried.length > 0) return { ...unproved("out_of_time"), ...results };
  if (results.unnoticed.length > 0) return { ...unproved("no_fault_noticed"), ...results };

  // Every fault was invalid, so a refactoring has no evidence at all. Any other change has still failed without its
  // code, unless mere spacing makes the same steps fail: it may then have failed only because the text was different.
  if (isRefactoring) return unproved("faults_refused");
  const { failedSteps } = await runner.runAllSteps(new Map([[first.path, first.respace()]]), m.withOtherSpacing);
  const explainsFailure = failedSteps.has(WHOLE_CHECK) || [...decidingSteps].every((step) => failedSteps.has(step));
  return explainsFailure ? unproved("faults_refused") : { verdict: "proved" };
}

/** Where no fault can be planted, or none is allowed, the experiment before them decides. */
async function judgeWithoutFaults(
  change: SortedChange,
  runner: Runner,
  lines: readonly FaultLine[],
  isRefactoring: boolean,
): Promise<PartialProof> {
  const untried = lines.map(({ path, line }) => ({ path, line }));
  // A compiler fails on garbage too. That is enough only where no changed line can hold a fault, as in a comment.
  if (isRefactoring) return untried.length > 0 ? { ...unproved("out_of_time"), untried } : { verdict: "preserved" };
  return (await onlyNeedsFilesToExist(change, runner)) ? unproved("code_not_read") : { verdict: "proved", untried };
}

/** Without the change its new files are gone, which even `test -f` notices. Garbage shows whether they are read. */
async function onlyNeedsFilesToExist({ code }: SortedChange, runner: Runner): Promise<boolean> {
  if (code.every(({ before }) => before)) return false;
  return (await runner.run(fillWithGarbage(code), m.withGarbage)).passed;
}

const MAX_OUTPUT_LINES = 60;
const MAX_OUTPUT_LENGTH = 6000;

/** The end of what a check printed, masked. */
export const excerptOutput = ({ redactor }: Project, output: string): string =>
  redactor
    .mask(stripVTControlCharacters(output).trimEnd())
    .split("\n")
    .slice(-MAX_OUTPUT_LINES)
    .join("\n")
    .slice(-MAX_OUTPUT_LENGTH);
