import { dirname } from "node:path";
import { toProjectPath } from "../../../core/paths.ts";
import { getBuildOutputFolder, isKingdeeAssembly } from "../../sdk/locations.ts";
import { m } from "../messages.ts";
import type { BuildPlan, BuildRequest } from "../plan.ts";
import { findEngine } from "./engine.ts";
import type { CsProject } from "./project.ts";
import { selectProjects } from "./select.ts";
import { createBuildStep, describeSkippedSteps } from "./steps.ts";
import { createTestStep, isTestProject } from "./tests.ts";
import { reportUncompiledFiles } from "./uncompiled.ts";

const QUIET_DOTNET = {
  DOTNET_CLI_TELEMETRY_OPTOUT: "1",
  DOTNET_NOLOGO: "1",
  MSBUILDTERMINALLOGGER: "off",
  DOTNET_CLI_USE_MSBUILD_SERVER: "0",
};

export async function planDotnet(request: BuildRequest): Promise<BuildPlan> {
  const { project, sdk, confinement, signal } = request;
  const { projects, checkout } = await selectProjects(request);
  const sdkStyle = projects.some((one) => one.sdkStyle);
  const engine = await findEngine(project, sdkStyle, signal);
  const output = getBuildOutputFolder(project);
  const assemblies = sdk.flatMap(({ files }) => files.map(({ path }) => path)).filter(isKingdeeAssembly);
  const sdkFolders = [...new Set(assemblies.map(dirname))].filter((folder) => folder !== output);
  const name = ({ path }: CsProject) => toProjectPath(project.dir, path);

  const steps = projects.map((one, index) =>
    createBuildStep(one, index, { checkout, projects, engine, output, sdkFolders, confinement }),
  );
  const notes = [m.outputGoesTo(output), ...projects.flatMap((one) => describeSkippedSteps(one, name(one)))];
  for (const tests of projects.filter(isTestProject)) {
    const step = await createTestStep(request, tests, output);
    if (step) steps.push(step);
    else notes.push(m.noTestRunner(name(tests)));
  }
  return {
    tool: "msbuild",
    steps,
    env: QUIET_DOTNET,
    outputFolder: dirname(output),
    subjects: projects.map(name),
    notes,
    findings: await reportUncompiledFiles(request, projects),
    missing: engine ? undefined : sdkStyle ? m.noDotnet : m.noMsbuild,
  };
}
