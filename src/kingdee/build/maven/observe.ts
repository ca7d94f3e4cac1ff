import { findClassSource } from "../class-source.ts";
import { m } from "../messages.ts";
import { addTests, type BuildPlan } from "../plan.ts";

/** A pom's own `testFailureIgnore` wins over the command line, so failures are counted from Surefire's summary. */
export function createMavenObserver(files: string[]): BuildPlan["observe"] {
  return (line, seen) => {
    const step = line.match(/^\[INFO\] --- (.+) ---$/)?.[1];
    if (step) seen.progress(step);
    const totals = line.match(
      /^(?:\[\w+\] )?Tests run: (\d+), Failures: (\d+), Errors: (\d+), Skipped: (\d+)(?:, Flakes: \d+)?$/,
    );
    const [run = 0, failures = 0, errors = 0, skipped = 0] = totals?.slice(1).map(Number) ?? [];
    if (totals) addTests(seen, [run, failures + errors, skipped]);
    const [, type = "", method, number, message = ""] =
      line.match(/^\[ERROR\] {3}([\w$.]+)\.(\w+):(\d+)\S* ?(.*)/) ?? [];
    const path = method && findClassSource(type, files);
    if (path)
      seen.findings.push({
        severity: "error",
        path,
        line: Number(number),
        message: m.testFailed(`${type}.${method}`, message),
      });
    return false;
  };
}
