// Experiment 3: does the changed project still meet what its tests used to demand?
import { posix } from "node:path";
import { type ChangedPart, decodeContents, fillWithGarbage, revertParts, type SortedChange } from "./change.ts";
import type { Alterations } from "./copy/copy.ts";
import { isCodeLine, splitTrimmed } from "./faults/changed-lines.ts";
import { isRunnerSettings, isTestSource } from "./kinds.ts";
import { m } from "./messages.ts";
import type { Proof } from "./proof.ts";
import type { CheckResult, Runner } from "./runner.ts";

export type OldTestsResult = Pick<Proof, "oldTests" | "oldTestsOutput" | "changedTests">;

/** Finding the very tests at fault costs one run for each. Past this many, all are named. */
const MAX_TESTS_TOLD_APART = 8;

/** `announced` are the tests that the plan said would change. */
export async function runOldTests(
  runner: Runner,
  change: SortedChange,
  announced: readonly string[],
): Promise<OldTestsResult> {
  const { tests, code, other } = change;
  // With no change to the code, a setting or a data file could be what made a failing test pass.
  const context = code.length === 0 ? other : [];
  const existing = tests.filter(({ before }) => before);
  const added = tests.filter(({ before }) => !before);

  /** Some runners refuse an empty test file, and some checks name the new one, so either way of removing it will do. */
  const runReverted = async (parts: ChangedPart[]): Promise<CheckResult> => {
    const withoutNew = await runner.run(revertParts(parts), m.withOldTests);
    const newTests = parts.filter((part) => added.includes(part));
    if (withoutNew.passed || newTests.length === 0) return withoutNew;
    const emptied = await runner.run(new Map([...revertParts(parts), ...emptyFiles(newTests)]), m.withOldTests);
    return emptied.passed ? emptied : withoutNew;
  };

  const old = await runReverted([...context, ...tests]);
  if (old.passed) return checkShortenedTestsAreRead(runner, tests);

  const settings = added.filter(({ path }) => isRunnerSettings(path));
  if (existing.every(onlyGained) && ![...existing, ...settings].some(gainedSkip)) {
    const isEverythingOld = code.length === 0;
    const failsOnOldCode = isEverythingOld || !(await runReverted([...code, ...other, ...tests])).passed;
    if (failsOnOldCode) return { oldTests: "not_compared", changedTests: [] };
  }

  const passesWithOld = async (parts: ChangedPart[]) => (await runner.run(revertParts(parts), m.withOldTests)).passed;
  const atFault = await findChangedDemands(existing.length > 0 ? existing : added, announced, passesWithOld);
  return { oldTests: "broken", oldTestsOutput: old.output, changedTests: atFault.map(({ path }) => path) };
}

const emptyFiles = (parts: ChangedPart[]): Alterations =>
  new Map(
    parts.map(({ path, after }) => [
      path,
      after?.kind === "link" ? null : { kind: after?.kind ?? "file", bytes: Buffer.of() },
    ]),
  );

/** Puts the tests back one after another. Those that make the check fail again are the ones whose demands changed. */
async function findChangedDemands(
  tests: ChangedPart[],
  announced: readonly string[],
  passesWithOld: (parts: ChangedPart[]) => Promise<boolean>,
): Promise<ChangedPart[]> {
  if (tests.length === 1) return tests;
  const expected = tests.filter(({ path }) => announced.includes(path));
  const unexpected = tests.filter(({ path }) => !announced.includes(path));
  if (expected.length > 0 && (unexpected.length === 0 || (await passesWithOld(unexpected)))) return expected;
  if (tests.length > MAX_TESTS_TOLD_APART) return tests;

  const harmless: ChangedPart[] = [];
  for (const test of tests) if (await passesWithOld([...harmless, test])) harmless.push(test);
  const atFault = tests.filter((test) => !harmless.includes(test));
  return atFault.length > 0 ? atFault : tests;
}

/** Whether every line that it had is still there, in the same order. */
function onlyGained({ reverted, after }: ChangedPart): boolean {
  const [oldText, newText] = [decodeContents(reverted), decodeContents(after)];
  if (oldText === undefined || newText === undefined) return false;
  const oldLines = splitTrimmed(oldText).filter(Boolean);
  let found = 0;
  for (const line of splitTrimmed(newText)) if (line === oldLines[found]) found++;
  return found === oldLines.length;
}

const SKIPS_TESTS = /skip|xfail|expectedFailure|ignore|disabled|deselect|exclude|\bexit(?:\(0?\)| 0)|^\s*return;?$/i;

/**
 * No experiment tells a line that the check needs from one that switches a failing test off: it passes only with
 * either. So where the old tests fail on the old code too, the words decide whether the user is asked.
 */
function gainedSkip({ reverted, after }: ChangedPart): boolean {
  const countSkips = (text = "") =>
    splitTrimmed(text).filter((line) => isCodeLine(line.replace("#[", "[")) && SKIPS_TESTS.test(line)).length;
  return countSkips(decodeContents(after)) > countSkips(decodeContents(reverted));
}

/** The old tests pass, but that says nothing about one that the check never runs. Garbage in it shows whether it does. */
async function checkShortenedTestsAreRead(runner: Runner, tests: ChangedPart[]): Promise<OldTestsResult> {
  const unread: ChangedPart[] = [];
  const groups = [findShortenedTests(tests)].filter((group) => group.length > 0);
  for (let group = groups.pop(); group; group = groups.pop()) {
    const { passed, output } = await runner.run(fillWithGarbage(group), m.withGarbage);
    if (passed) unread.push(...group);
    if (passed || group.length === 1) continue;
    // A runner names the files that it choked on, which saves a run for each of them.
    const unnamed = group.filter((test) => !isNamedIn(output, test, group));
    if (unnamed.length === group.length) groups.push(...group.map((test) => [test]));
    else if (unnamed.length > 0) groups.push(unnamed);
  }
  if (unread.length === 0) return { oldTests: "passed", changedTests: [] };
  return { oldTests: "unread", changedTests: unread.map(({ path }) => path).sort() };
}

function isNamedIn(output: string, { path }: ChangedPart, group: ChangedPart[]): boolean {
  const name = posix.basename(path);
  const hasNamesake = group.some((other) => other.path !== path && other.path.endsWith(name));
  return output.replaceAll("\\", "/").includes(hasNamesake ? path : name);
}

/** A line that moved to another test file is not lost. */
function findShortenedTests(tests: ChangedPart[]): ChangedPart[] {
  const listCode = (text = "") =>
    splitTrimmed(text)
      .filter(isCodeLine)
      .map((line) => line.trim());
  const linesNow = new Set(tests.flatMap(({ after }) => listCode(decodeContents(after))));
  return tests.filter(
    ({ path, before, isMixed }) =>
      !isMixed && isTestSource(path) && listCode(decodeContents(before)).some((line) => !linesNow.has(line)),
  );
}
