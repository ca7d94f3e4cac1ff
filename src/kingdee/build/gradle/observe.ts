import { toProjectPath } from "../../../core/paths.ts";
import { findClassSource } from "../class-source.ts";
import { m } from "../messages.ts";
import { addTests, type BuildPlan, MAX_FAILED_TESTS, type Observations } from "../plan.ts";

/** Reads Gradle's own account of a failure, and what guard.gradle prints: `kcode`, an event and its fields, with tabs. */
export function createGradleObserver(dir: string, files: string[]): BuildPlan["observe"] {
  let where: { path: string; line: number } | undefined;
  let cause: string[] | undefined;

  function readFailure(line: string, seen: Observations) {
    const [, path, number] = line.match(/^(?:Build file|Settings file|Script) '(.+)' line: (\d+)$/) ?? [];
    if (path) where = { path: toProjectPath(dir, path), line: Number(number) };
    if (line === "* What went wrong:") cause = [];
    else if (cause && line) cause.push(line.replace(/^[\s>]+/, ""));
    else if (cause) {
      const message = cause.slice(0, 6).join(" ").slice(0, 1000);
      // These only point to what the compiler and the tests have already said.
      if (!/Compilation failed|There were failing tests/.test(message))
        seen.findings.push({ severity: "error", ...where, message });
      [where, cause] = [undefined, undefined];
    }
  }

  return (line, seen) => {
    if (!line.startsWith("kcode\t")) {
      if (/^> Task \S+$/.test(line)) seen.progress(line.slice(2));
      if (line.startsWith("Downloading http")) seen.progress(line);
      readFailure(line, seen);
      return false;
    }
    const [, event, ...fields] = line.split("\t");
    const [first = "", second = "", third = "", fourth = ""] = fields.map((field) =>
      decodeURIComponent(field.replaceAll("+", " ")),
    );
    if (event === "compiles") seen.compiles = first === "true";
    if (event === "skipped") seen.notes.push(m.skippedTask(first, second));
    if (event === "trimmed") seen.notes.push(m.trimmedTask(first, second));
    if (event === "skippedBlock") seen.notes.push(m.skippedBlock(first));
    if (event === "redirected") seen.notes.push(m.redirectedTask(first, second));
    if (event === "tests") addTests(seen, fields.map(Number));
    if (event === "failed" && seen.findings.length < MAX_FAILED_TESTS) {
      const place = { path: findClassSource(first, files), line: Number(third) || undefined };
      seen.findings.push({
        severity: "error",
        ...(place.path ? place : {}),
        message: m.testFailed(`${first}.${second}`, fourth),
      });
    }
    return true;
  };
}
