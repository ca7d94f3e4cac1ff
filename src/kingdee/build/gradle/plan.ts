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
  const { project, target, files, serverFolders: server, confinement } = request;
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
  const [file = "gradle", ...first] = launcher ?? [];
  return {
    tool: "gradle",
    steps: [
      {
        file,
        args: [...first, ...options, ...tasks],
        cwd,
        env: {
          KCODE_SERVER_FOLDERS: server.join(delimiter),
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

/** The project's wrapper, which fixes the version; else the Gradle on PATH. */
async function findGradle(cwd: string, project: Project): Promise<string[] | undefined> {
  const wrapper = join(cwd, WINDOWS ? "gradlew.bat" : "gradlew");
  const jar = join(cwd, "gradle/wrapper/gradle-wrapper.jar");
  const script = (await readText(wrapper).catch(ifMissing))?.text;
  // Many projects ignore *.jar, and so have the script without what it starts.
  if (script === undefined || (script.includes(basename(jar)) && !existsSync(jar))) {
    const installed = await findProgram("gradle", project);
    return installed ? [installed] : undefined;
  }
  if (WINDOWS) return [wrapper];
  // A checkout made on Windows loses the script's mode, and may give it line ends that no shell reads.
  const [name, ...args] = script.includes("\r\n")
    ? ["java", "-classpath", jar, "org.gradle.wrapper.GradleWrapperMain"]
    : [/^#!.*bash/.test(script) ? "bash" : "sh", wrapper];
  const program = await findProgram(name, project);
  return program ? [program, ...args] : undefined;
}
