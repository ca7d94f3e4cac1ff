import { toProjectPath } from "../../../core/paths.ts";
import { shorten } from "../../../core/shorten.ts";
import { findClassSource } from "../class-source.ts";
import { m } from "../messages.ts";
import { addTests, type BuildPlan, MAX_FAILED_TESTS, type Observations } from "../plan.ts";

/** Where Gradle says that a script failed: "Build file '/a/build.gradle' line: 3". */
const FAILURE_POSITION = /^(?:Build file|Settings file|Script) '(.+)' line: (\d+)$/;
/** Failures that only point to what the compiler or the tests have already said. */
const ALREADY_REPORTED = /Compilation failed|There were failing tests/;
const MAX_CAUSE_LINES = 6;

/** Reads Gradle's own account of a failure, and the events that assets/build/guard.gradle prints. */
export function createGradleObserver(dir: string, files: string[]): BuildPlan["observe"] {
  let position: { path: string; line: number } | undefined;
  let causeLines: string[] | undefined;

  /** The cause follows the heading "* What went wrong:", and ends at an empty line. */
  function readFailure(line: string, observations: Observations) {
    const [, path, lineNumber] = line.match(FAILURE_POSITION) ?? [];
    if (path) position = { path: toProjectPath(dir, path), line: Number(lineNumber) };

    if (line === "* What went wrong:") {
      causeLines = [];
    } else if (causeLines && line) {
      causeLines.push(line.replace(/^[\s>]+/, ""));
    } else if (causeLines) {
      const message = shorten(causeLines.slice(0, MAX_CAUSE_LINES).join(" "), 1000);
      if (!ALREADY_REPORTED.test(message)) observations.findings.push({ severity: "error", ...position, message });
      position = undefined;
      causeLines = undefined;
    }
  }

  return (line, observations) => {
    if (line.startsWith("kcode\t")) {
      readGuardEvent(line, files, observations);
      return true;
    }

    if (/^> Task \S+$/.test(line)) observations.progress(line.slice("> ".length));
    if (line.startsWith("Downloading http")) observations.progress(line);
    readFailure(line, observations);
    return false;
  };
}

/** An event is `kcode`, its name and its URL-encoded fields, with tabs between them. */
function readGuardEvent(line: string, files: string[], observations: Observations) {
  const [, event, ...encoded] = line.split("\t");
  const fields = encoded.map((field) => decodeURIComponent(field.replaceAll("+", " ")));
  const [task = "", detail = ""] = fields;

  if (event === "skipped") observations.notes.push(m.skippedTask(task, detail));
  if (event === "trimmed") observations.notes.push(m.trimmedTask(task, detail));
  if (event === "skippedBlock") observations.notes.push(m.skippedBlock(task));
  if (event === "redirected") observations.notes.push(m.redirectedTask(task, detail));
  if (event === "compiles") observations.compiles = fields[0] === "true";
  if (event === "tests") addTests(observations, fields.map(Number));
  if (event === "failed") addFailedTest(fields, files, observations);
}

function addFailedTest(
  [className = "", method = "", line, reason = ""]: string[],
  files: string[],
  { findings }: Observations,
) {
  if (findings.length >= MAX_FAILED_TESTS) return;

  const path = findClassSource(className, files);
  const position = path ? { path, line: Number(line) || undefined } : {};
  findings.push({ severity: "error", ...position, message: m.testFailed(`${className}.${method}`, reason) });
}
