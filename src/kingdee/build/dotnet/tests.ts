import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { isInside, toProjectPath } from "../../../core/paths.ts";
import { shorten } from "../../../core/shorten.ts";
import { WINDOWS } from "../../../workspace/platform.ts";
import { findProgram } from "../../../workspace/programs.ts";
import { parseFrame } from "../../debug/frame.ts";
import type { CsProject } from "../../sdk/msbuild-project.ts";
import { readElements, type XmlElement } from "../../sdk/xml.ts";
import { m } from "../messages.ts";
import { addTests, type BuildRequest, type BuildStep, MAX_FAILED_TESTS, type Observations } from "../plan.ts";
import { findTestRunner } from "./engine.ts";

const TEST_FRAMEWORK =
  /^(?:Microsoft\.NET\.Test\.Sdk|MSTest|NUnit|xunit|Microsoft\.VisualStudio\.(?:QualityTools\.UnitTestFramework|TestPlatform\.TestFramework))\b/i;
const SKIPPED_OUTCOME = /^(?:NotExecuted|Inconclusive|NotRunnable|Pending)$/;

/** A name proves nothing: a console program called Test may well post bills to a server. */
export function isTestProject({ elements, expand }: CsProject): boolean {
  const declared = expand("$(IsTestProject)").toLowerCase();
  if (declared === "true") return true;
  if (declared === "false") return false;

  return elements.some(({ name, attributes }) => {
    const isReference = name === "Reference" || name === "PackageReference";
    return TEST_FRAMEWORK.test((isReference ? attributes.Include : attributes.Sdk) ?? "");
  });
}

/** Runs the tests of a project that was built into `output`. Undefined where nothing here can. */
export async function createTestStep(
  request: BuildRequest,
  tests: CsProject,
  output: string,
): Promise<BuildStep | undefined> {
  const { project, signal } = request;
  const name = toProjectPath(project.dir, tests.path);
  const assembly = join(output, basename(tests.assembly));
  const step = { cwd: output, title: m.testing(name) };

  if (isSelfRunning(tests)) {
    const command = await findCommand(tests, assembly, project);
    if (!command) return undefined;

    const after = async (observations: Observations, passed: boolean) => addTests(observations, [1, passed ? 0 : 1]);
    return { ...step, ...command, after };
  }

  const runner = await findTestRunner(project, signal);
  if (!runner) return undefined;

  const report = `${assembly}.trx`;
  const options = [`/Logger:trx;LogFileName=${basename(report)}`, `/ResultsDirectory:${output}`];
  return {
    ...step,
    file: runner.file,
    args: [...runner.args, `${assembly}.dll`, ...options],
    async after(observations, passed) {
      const elements = existsSync(report) ? await readElements(report) : [];
      const testCount = readResults(elements, observations, project.dir);
      if (passed && testCount === 0) observations.notes.push(m.noTestsFound(name));
    },
  };
}

/** A program for .NET Framework (`net48`) runs by itself on Windows, and elsewhere on Mono. A newer one needs `dotnet`. */
async function findCommand(tests: CsProject, assembly: string, project: BuildRequest["project"]) {
  const isFramework = !tests.sdkStyle || /^net\d+$/.test(tests.expand("$(TargetFramework)"));
  if (isFramework && WINDOWS) return { file: `${assembly}.exe`, args: [] };

  const file = await findProgram(isFramework ? "mono" : "dotnet", project);
  return file ? { file, args: [`${assembly}.${isFramework ? "exe" : "dll"}`] } : undefined;
}

/** Projects of Microsoft.Testing.Platform and xunit.v3 are programs, as is one with a runner of its own. */
const isSelfRunning = ({ elements, expand }: CsProject) =>
  expand("$(OutputType)").toLowerCase() === "exe" ||
  elements.some(({ attributes }) => /^MSTest\.Sdk/i.test(attributes.Sdk ?? ""));

/** Reads VSTest's report, which is the same in every language, and gives its number of tests. */
function readResults(elements: XmlElement[], observations: Observations, dir: string): number {
  // A test with rows of data has their results inside its own.
  const results = elements.filter(
    ({ name, children }) => name === "UnitTestResult" && !children.some((child) => child.name === "InnerResults"),
  );
  const ran = results.filter(({ attributes }) => !SKIPPED_OUTCOME.test(attributes.outcome ?? ""));
  const failed = ran.filter(({ attributes }) => attributes.outcome !== "Passed");
  if (results.length) addTests(observations, [results.length, failed.length, results.length - ran.length]);

  for (const result of failed.slice(0, MAX_FAILED_TESTS)) {
    const frames = readNestedText(result, "StackTrace").split("\n").map(parseFrame);
    const { file, line } = frames.find((frame) => frame?.file && isInside(dir, frame.file)) ?? {};
    const message = m.testFailed(result.attributes.testName ?? "", shorten(readNestedText(result, "Message"), 500));
    observations.findings.push({ severity: "error", path: file && toProjectPath(dir, file), line, message });
  }
  return results.length;
}

const readNestedText = (element: XmlElement, name: string): string =>
  element.name === name ? element.text.trim() : element.children.map((child) => readNestedText(child, name)).join("");
