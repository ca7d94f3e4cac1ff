import { dirname } from "node:path";
import { toProjectPath } from "../../../core/paths.ts";
import { getBuildOutputFolder, isKingdeeAssembly } from "../../sdk/locations.ts";
import type { CsProject } from "../../sdk/msbuild-project.ts";
import { m } from "../messages.ts";
import type { BuildPlan, BuildRequest } from "../plan.ts";
import { findEngine } from "./engine.ts";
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
  const sdkStyle = projects.some((csProject) => csProject.sdkStyle);
  const engine = await findEngine(project, sdkStyle, signal);
  const noEngine = sdkStyle ? m.noDotnet : m.noMsbuild;

  const output = getBuildOutputFolder(project);
  const assemblies = sdk.flatMap(({ files }) => files.map(({ path }) => path)).filter(isKingdeeAssembly);
  const sdkFolders = [...new Set(assemblies.map(dirname))].filter((folder) => folder !== output);
  const references = projects.flatMap((csProject) => csProject.listItems("ProjectReference"));
  const referencedPaths = new Set(references.map((path) => path.toLowerCase()));
  const context = { checkout, projects, referencedPaths, engine, output, sdkFolders, confinement };

  const getName = ({ path }: CsProject) => toProjectPath(project.dir, path);
  const steps = projects.map((csProject, index) => createBuildStep(csProject, index, context));
  const skippedSteps = projects.flatMap((csProject) => describeSkippedSteps(csProject, getName(csProject)));
  const notes = [m.outputGoesTo(output), ...skippedSteps];

  for (const testProject of projects.filter(isTestProject)) {
    const step = await createTestStep(request, testProject, output);
    if (step) steps.push(step);
    else notes.push(m.noTestRunner(getName(testProject)));
  }

  return {
    tool: "msbuild",
    steps,
    env: QUIET_DOTNET,
    outputFolder: dirname(output),
    subjects: projects.map(getName),
    assemblyFiles: projects.map(({ assembly }) => `${assembly}.dll`),
    notes,
    findings: await reportUncompiledFiles(request, projects),
    missing: engine ? undefined : noEngine,
  };
}
