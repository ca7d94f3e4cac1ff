// Does the changed project still meet what its tests used to demand?

import { posix } from "node:path";
import { type ChangedPart, decodeContents, fillWithGarbage, revertParts, type SortedChange } from "./change.ts";
import type { Alterations, FileContents } from "./copy/copy.ts";
import { isCodeLine, splitTrimmed } from "./faults/changed-lines.ts";
import { isRunnerSettings, isTestSource } from "./kinds.ts";
import { m } from "./messages.ts";
import { extractInlineTests, findMixedFile } from "./mixed-files.ts";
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
  // With no change to the code, a setting or a data file could be what made a failing test pass, so those go back too.
  const old = await runWithout(runner, code.length === 0 ? [...other, ...tests] : tests);
  if (old.passed) return checkShortenedTestsAreRead(runner, tests);
  if (await onlyNeedsWhatIsNew(runner, change)) return { oldTests: "not_compared", changedTests: [] };

  const existing = tests.filter(({ before }) => before);
  const passesWithOld = async (parts: ChangedPart[]) => (await runner.run(revertParts(parts), m.withOldTests)).passed;
  const atFault = await findChangedDemands(existing.length > 0 ? existing : tests, announced, passesWithOld);
  return { oldTests: "broken", oldTestsOutput: old.output, changedTests: atFault.map(({ path }) => path) };
}

/**
 * Runs the check with these parts of the change put back. New test files are first deleted and then, if that fails,
 * emptied: some runners refuse an empty file, and some checks name the new one.
 */
async function runWithout(runner: Runner, parts: ChangedPart[]): Promise<CheckResult> {
  const withoutNew = await runner.run(revertParts(parts), m.withOldTests);
  const newTests = parts.filter(({ kind, before }) => kind === "test" && !before);
  if (withoutNew.passed || newTests.length === 0) return withoutNew;

  const emptied = await runner.run(new Map([...revertParts(parts), ...emptyFiles(newTests)]), m.withOldTests);
  return emptied.passed ? emptied : withoutNew;
}

/**
 * `pytest file::new_test` fails with the old tests whatever the code does. That is no broken demand, provided that the
 * old tests fail on the old code too, and that no test lost a line or gained a skip.
 */
async function onlyNeedsWhatIsNew(runner: Runner, { tests, code, other }: SortedChange): Promise<boolean> {
  const existing = tests.filter(({ before }) => before);
  const newSettings = tests.filter(({ path, before }) => !before && isRunnerSettings(path));
  if (!existing.every(onlyGained) || [...existing, ...newSettings].some(gainedSkip)) return false;
  // With no change to the code, the run that has just failed was of the old project.
  return code.length === 0 || !(await runWithout(runner, [...code, ...other, ...tests])).passed;
}

function emptyFiles(parts: ChangedPart[]): Alterations {
  const files = new Map<string, FileContents | null>();
  for (const { path, after } of parts) {
    const kind = after?.kind ?? "file";
    files.set(path, kind === "link" ? null : { kind, bytes: Buffer.of() });
  }
  return files;
}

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
  const oldText = decodeContents(reverted);
  const newText = decodeContents(after);
  if (oldText === undefined || newText === undefined) return false;

  const oldLines = splitTrimmed(oldText).filter(Boolean);
  let found = 0;
  for (const line of splitTrimmed(newText)) if (line === oldLines[found]) found++;
  return found === oldLines.length;
}

/**
 * A line that may switch a test off, such as `@pytest.mark.skip`, `#[ignore]`, `process.exit(0)` or a bare `return`.
 */
const SKIPS_TESTS = /skip|xfail|expectedFailure|ignore|disabled|deselect|exclude|\bexit(?:\(0?\)| 0)|^\s*return;?$/i;

/**
 * No experiment can tell a line that the check needs from one that switches a failing test off, since the check passes
 * only with the line in both cases. So the words of the new lines decide whether the user is asked.
 */
function gainedSkip({ reverted, after }: ChangedPart): boolean {
  // Rust's `#[ignore]` would be taken for a comment.
  const isSkip = (line: string) => isCodeLine(line.replace("#[", "[")) && SKIPS_TESTS.test(line);
  const countSkips = (text = "") => splitTrimmed(text).filter(isSkip).length;
  return countSkips(decodeContents(after)) > countSkips(decodeContents(reverted));
}

/**
 * The old tests pass, but that says nothing about one that the check never runs. Garbage in it shows whether it does.
 */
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
  const linesNow = new Set(tests.flatMap(({ after }) => listCodeLines(decodeContents(after))));
  const hasLostLine = ({ before }: ChangedPart) =>
    listCodeLines(decodeContents(before)).some((line) => !linesNow.has(line));
  return tests.filter((test) => !test.isMixed && isTestSource(test.path) && hasLostLine(test));
}

/**
 * Code files that lost lines of their own tests, where no experiment can put those back: the file was deleted, or
 * kcode cannot part tests from code in its language, as with Elixir's doctests.
 */
export function listLostInlineTests({ code, tests }: SortedChange): string[] {
  const listTestLines = (path: string, contents: FileContents | null) =>
    listLines(extractInlineTests(path, decodeContents(contents) ?? ""));
  const unparted = code.filter(({ path, after }) => !after || !findMixedFile(path));
  const suspects = unparted.filter(({ path, before }) => listTestLines(path, before).length > 0);
  if (suspects.length === 0) return [];

  const linesNow = new Set([
    ...code.flatMap(({ path, after }) => listTestLines(path, after)),
    ...tests.flatMap(({ after }) => listLines(decodeContents(after))),
  ]);
  return suspects
    .filter(({ path, before }) => listTestLines(path, before).some((line) => !linesNow.has(line)))
    .map(({ path }) => path);
}

const listLines = (text = "") => text.split("\n").flatMap((line) => line.trim() || []);

const listCodeLines = (text?: string) => listLines(text).filter(isCodeLine);
