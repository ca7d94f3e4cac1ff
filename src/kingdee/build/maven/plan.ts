import { existsSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../../../core/failure.ts";
import { WINDOWS } from "../../../workspace/platform.ts";
import { findProgram } from "../../../workspace/programs.ts";
import { m } from "../messages.ts";
import type { BuildPlan, BuildRequest } from "../plan.ts";
import { findDeployingSteps } from "./deployments.ts";
import { findStage, PHASES } from "./lifecycle.ts";
import { createMavenObserver } from "./observe.ts";

/** `root` is the build's folder within the project, empty or with a closing slash. */
export async function planMaven(request: BuildRequest, root: string): Promise<BuildPlan> {
  const { project, target, files } = request;
  const cwd = join(project.dir, root, ".");
  const all = target.split(/\s+/).filter(Boolean);
  const clean = all.includes("clean") ? ["clean"] : [];
  const words = all.filter((word) => word !== "clean");
  const modules = words.filter((word) => !/^[-!+?]|,/.test(word) && files.includes(`${root}${word}/pom.xml`));
  const wrong = words.find((word) => !modules.includes(word) && !PHASES.includes(word));
  if (wrong && /deploy|install/.test(wrong)) throw new Failure("invalid_call", m.neverDeploys(wrong));
  if (wrong) throw new Failure("invalid_call", m.notAPhase(wrong, PHASES.join(", ")));

  const stages = words.map(findStage).filter((stage) => stage >= 0);
  const asked = stages.length ? Math.max(...stages) : findStage("package");
  // In the sandbox no step can deploy, so all may run.
  const risky = request.confinement === "none" ? await findDeployingSteps(request, root, clean.length > 0) : [];
  const [first] = risky.filter(({ stage }) => stage <= asked).sort((a, b) => a.stage - b.stage);
  // Stopping early still proves the build, as long as the tests run.
  if (first && first.stage <= findStage("test")) throw new Failure("invalid_input", m.pomDeploys(first.place));
  const phase = PHASES[first ? first.stage - 1 : asked] ?? "";

  const wrapper = join(cwd, WINDOWS ? "mvnw.cmd" : "mvnw");
  const shell = WINDOWS ? [] : [(await findProgram("sh", project)) ?? "/bin/sh"];
  const hasWrapper = existsSync(wrapper) && existsSync(join(cwd, ".mvn/wrapper"));
  const [file, ...script] = hasWrapper ? [...shell, wrapper] : [await findProgram("mvn", project)];
  const selection = modules.flatMap((module) => ["--projects", module, "--also-make"]);
  const args = [
    ...script.map(String),
    "--batch-mode",
    "-Dmaven.test.failure.ignore=false",
    ...selection,
    ...clean,
    phase,
  ];
  return {
    tool: "maven",
    steps: [{ file: file ?? "mvn", args, cwd }],
    subjects: [...modules, phase],
    notes: first ? [m.stoppedEarly(phase, first.place)] : [],
    findings: [],
    missing: file ? undefined : m.noMaven,
    observe: createMavenObserver(files),
  };
}
