import { dirname } from "node:path";
import { toProjectPath } from "../../../core/paths.ts";
import { buildOutput, isKingdeeAssembly } from "../../sdk/places.ts";
import { m } from "../messages.ts";
import type { BuildPlan, BuildRequest } from "../plan.ts";
import { findEngine } from "./engine.ts";
import type { CsProject } from "./project.ts";
import { selectProjects } from "./select.ts";
import { buildStep, leftOut } from "./steps.ts";
import { holdsTests, testStep } from "./tests.ts";
import { uncompiledFindings } from "./uncompiled.ts";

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
  const output = buildOutput(project);
  const assemblies = sdk.flatMap(({ files }) => files.map(({ path }) => path)).filter(isKingdeeAssembly);
  const sdkFolders = [...new Set(assemblies.map(dirname))].filter((folder) => folder !== output);
  const name = ({ path }: CsProject) => toProjectPath(project.dir, path);

  const steps = projects.map((one, index) =>
    buildStep(one, index, { checkout, projects, engine, output, sdkFolders, confinement }),
  );
  const notes = [m.outputGoesTo(output), ...projects.flatMap((one) => leftOut(one, name(one)))];
  for (const tests of projects.filter(holdsTests)) {
    const step = await testStep(request, tests, output);
    if (step) steps.push(step);
    else notes.push(m.noTestRunner(name(tests)));
  }
  return {
    tool: "msbuild",
    steps,
    env: QUIET_DOTNET,
    scratch: dirname(output),
    subjects: projects.map(name),
    notes,
    findings: await uncompiledFindings(request, projects),
    missing: engine ? undefined : sdkStyle ? m.noDotnet : m.noMsbuild,
  };
}
