import { existsSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { ifMissing } from "../../../core/failure.ts";
import { resolvePackageFile } from "../../../core/package.ts";
import type { Project } from "../../../core/project.ts";
import { readText } from "../../../core/text.ts";
import { WINDOWS } from "../../../workspace/platform.ts";
import { findProgram } from "../../../workspace/programs.ts";
import { m } from "../messages.ts";
import type { BuildPlan, BuildRequest } from "../plan.ts";
import { findEagerStep } from "./eager-steps.ts";
import { createGradleObserver } from "./observe.ts";
import { resolveGradleTasks } from "./tasks.ts";

/** `root` is the build's folder within the project, empty or with a closing slash. */
export async function planGradle(request: BuildRequest, root: string): Promise<BuildPlan> {
  const { project, target, files, serverFolders, confinement } = request;
  const cwd = join(project.dir, root, ".");
  const settings = files.find((path) => path === `${root}settings.gradle` || path === `${root}settings.gradle.kts`);
  const tasks = resolveGradleTasks(target, settings ? (await readText(join(project.dir, settings))).text : "");

  const launcher = await findGradle(cwd, project);
  const ownFiles = files.filter((path) => path.startsWith(root));
  const eagerStep = confinement === "none" ? await findEagerStep(project.dir, ownFiles) : undefined;
  const options = [
    "--no-daemon",
    "--console=plain",
    // A cached configuration would run without the init script's changes.
    "-Dorg.gradle.configuration-cache=false",
    "-Dorg.gradle.unsafe.configuration-cache=false",
    "--init-script",
    resolvePackageFile("assets/build/guard.gradle"),
  ];

  const [file = "gradle", ...launcherArgs] = launcher ?? [];
  return {
    tool: "gradle",
    steps: [
      {
        file,
        args: [...launcherArgs, ...options, ...tasks],
        cwd,
        env: {
          KCODE_SERVER_FOLDERS: serverFolders.join(delimiter),
          KCODE_CONFINEMENT: confinement,
          KCODE_PROJECT: project.dir,
          KCODE_EAGER_STEP: eagerStep ?? "",
        },
      },
    ],
    subjects: tasks,
    notes: [],
    findings: [],
    missing: launcher ? undefined : m.noGradle,
    observe: createGradleObserver(project.dir, files),
  };
}

/** The command that starts Gradle. The project's wrapper is preferred to the Gradle on PATH, as it fixes the version. */
async function findGradle(cwd: string, project: Project): Promise<string[] | undefined> {
  const wrapper = join(cwd, WINDOWS ? "gradlew.bat" : "gradlew");
  const jar = join(cwd, "gradle/wrapper/gradle-wrapper.jar");
  const script = (await readText(wrapper).catch(ifMissing))?.text;

  // Many projects ignore *.jar, and so have the script without the jar that it starts.
  const lacksJar = script?.includes(basename(jar)) && !existsSync(jar);
  if (script === undefined || lacksJar) return findCommand("gradle", [], project);
  if (WINDOWS) return [wrapper];

  // A checkout made on Windows loses the script's mode, and may give it line ends that no shell reads.
  if (script.includes("\r\n")) {
    return findCommand("java", ["-classpath", jar, "org.gradle.wrapper.GradleWrapperMain"], project);
  }
  return findCommand(/^#!.*bash/.test(script) ? "bash" : "sh", [wrapper], project);
}

async function findCommand(name: string, args: string[], project: Project): Promise<string[] | undefined> {
  const program = await findProgram(name, project);
  return program ? [program, ...args] : undefined;
}
