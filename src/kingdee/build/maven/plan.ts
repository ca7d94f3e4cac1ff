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
  const { project, files } = request;
  const cwd = join(project.dir, root, ".");
  const { modules, cleans, wantedStage } = parseTarget(request, root);

  // In the sandbox no step can deploy, so all may run.
  const deploying = request.confinement === "none" ? await findDeployingSteps(request, root, cleans) : [];
  const [first] = deploying.filter(({ stage }) => stage <= wantedStage).sort((a, b) => a.stage - b.stage);

  // Stopping early still proves the build, as long as the tests run.
  if (first && first.stage <= findStage("test")) throw new Failure("invalid_input", m.pomDeploys(first.position));
  const phase = PHASES[first ? first.stage - 1 : wantedStage] ?? "";

  const [file, ...args] = (await findMaven(cwd, project)) ?? [];
  args.push("--batch-mode", "-Dmaven.test.failure.ignore=false");
  for (const module of modules) args.push("--projects", module, "--also-make");
  if (cleans) args.push("clean");
  args.push(phase);

  return {
    tool: "maven",
    steps: [{ file: file ?? "mvn", args, cwd }],
    subjects: [...modules, phase],
    notes: first ? [m.stoppedEarly(phase, first.position)] : [],
    findings: [],
    missing: file ? undefined : m.noMaven,
    observe: createMavenObserver(files),
  };
}

/** Each word of a target is `clean`, a module's folder or a phase. */
function parseTarget({ target, files }: BuildRequest, root: string) {
  const allWords = target.split(/\s+/).filter(Boolean);
  const words = allWords.filter((word) => word !== "clean");

  // Maven would read such a word as an option, an exclusion or a list, even if a folder had that name.
  const isSpecial = (word: string) => /^[-!+?]|,/.test(word);
  const modules = words.filter((word) => !isSpecial(word) && files.includes(`${root}${word}/pom.xml`));

  const unknown = words.find((word) => !modules.includes(word) && !PHASES.includes(word));
  if (unknown && /deploy|install/.test(unknown)) throw new Failure("invalid_call", m.neverDeploys(unknown));
  if (unknown) throw new Failure("invalid_call", m.notAPhase(unknown, PHASES.join(", ")));

  const stages = words.map(findStage).filter((stage) => stage >= 0);
  const wantedStage = stages.length > 0 ? Math.max(...stages) : findStage("package");
  return { modules, cleans: allWords.includes("clean"), wantedStage };
}

/** The command that starts Maven: the project's wrapper, or else the Maven on PATH. */
async function findMaven(cwd: string, project: BuildRequest["project"]): Promise<string[] | undefined> {
  const wrapper = join(cwd, WINDOWS ? "mvnw.cmd" : "mvnw");
  if (existsSync(wrapper) && existsSync(join(cwd, ".mvn/wrapper"))) {
    return WINDOWS ? [wrapper] : [(await findProgram("sh", project)) ?? "/bin/sh", wrapper];
  }

  const installed = await findProgram("mvn", project);
  return installed ? [installed] : undefined;
}
