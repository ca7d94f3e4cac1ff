import { findClassSource } from "../class-source.ts";
import { m } from "../messages.ts";
import { addTests, type BuildPlan, type Observations } from "../plan.ts";

/** The start of a plugin's goal: "[INFO] --- maven-compiler-plugin:3.1:compile ---". */
const GOAL_HEADING = /^\[INFO\] --- (.+) ---$/;
/** A module's totals. The line for a single class goes on with its time, and so does not match. */
const TEST_TOTALS = /^(?:\[\w+\] )?Tests run: (\d+), Failures: (\d+), Errors: (\d+), Skipped: (\d+)(?:, Flakes: \d+)?$/;
/** A line of Surefire's summary: "[ERROR]   OrderTest.fails:4 expected:<1> but was:<2>". */
const FAILED_TEST = /^\[ERROR\] {3}([\w$.]+)\.(\w+):(\d+)\S* ?(.*)/;

/** A pom's own `testFailureIgnore` wins over the command line, so failures are counted from Surefire's summary. */
export function createMavenObserver(files: string[]): BuildPlan["observe"] {
  return (line, observations) => {
    const goal = line.match(GOAL_HEADING)?.[1];
    if (goal) observations.progress(goal);

    readTotals(line, observations);
    readFailedTest(line, files, observations);
    return false;
  };
}

function readTotals(line: string, observations: Observations) {
  const totals = line.match(TEST_TOTALS);
  if (!totals) return;

  const [run = 0, failures = 0, errors = 0, skipped = 0] = totals.slice(1).map(Number);
  addTests(observations, [run, failures + errors, skipped]);
}

function readFailedTest(line: string, files: string[], { findings }: Observations) {
  const [, className = "", method, lineNumber, reason = ""] = line.match(FAILED_TEST) ?? [];
  const path = method && findClassSource(className, files);
  if (!path) return;

  const message = m.testFailed(`${className}.${method}`, reason);
  findings.push({ severity: "error", path, line: Number(lineNumber), message });
}
