import { existsSync } from "node:fs";
import { join } from "node:path";
import { buildCommandEnv, type Project } from "../../../core/project.ts";
import { findVariableName } from "../../../workspace/platform.ts";
import { runProcess } from "../../../workspace/process.ts";
import { findProgram } from "../../../workspace/programs.ts";

export interface MsbuildEngine {
  file: string;
  args: string[];
  /** Whether it knows `/restore`, which came with MSBuild 15.5. */
  canRestore: boolean;
}

/** A response file could add a target such as Publish, and a reused node would outlive the build. */
const MSBUILD_OPTIONS = ["/nologo", "/v:minimal", "/noautoresponse", "/nodeReuse:false"];
/** xbuild ignores `BuildProjectReferences`, and leaves references unbuilt only within a solution. */
const XBUILD_OPTIONS = ["/nologo", "/v:minimal", "/noautorsp", "/p:BuildingSolutionFile=true"];
const VSTEST = "Common7\\IDE\\CommonExtensions\\Microsoft\\TestWindow\\vstest.console.exe";

/** Prefers a full MSBuild. Without one, SDK-style projects need `dotnet`, while older ones do better with Mono's xbuild. */
export async function findEngine(
  project: Project,
  sdkStyle: boolean,
  signal: AbortSignal,
): Promise<MsbuildEngine | undefined> {
  const { env } = project;
  const msbuild =
    (await findInVisualStudio(project, "MSBuild\\**\\Bin\\MSBuild.exe", signal)) ??
    (await findProgram("msbuild", project));
  if (msbuild) return { file: msbuild, args: MSBUILD_OPTIONS, canRestore: true };

  const dotnet = await findProgram("dotnet", project);
  const dotnetEngine = dotnet ? { file: dotnet, args: ["msbuild", ...MSBUILD_OPTIONS], canRestore: true } : undefined;
  if (sdkStyle) return dotnetEngine;

  const xbuild = await findProgram("xbuild", project);
  if (xbuild) return { file: xbuild, args: XBUILD_OPTIONS, canRestore: false };
  if (dotnetEngine) return dotnetEngine;

  const systemRoot = env[findVariableName(env, "SystemRoot")];
  const bundled = systemRoot && join(systemRoot, "Microsoft.NET/Framework/v4.0.30319/MSBuild.exe");
  return bundled && existsSync(bundled) ? { file: bundled, args: MSBUILD_OPTIONS, canRestore: false } : undefined;
}

/** VSTest, which runs the tests of MSTest, NUnit and xUnit through the adapters that the build copies beside them. */
export async function findTestRunner(project: Project, signal: AbortSignal) {
  const file = await findInVisualStudio(project, VSTEST, signal);
  if (file) return { file, args: [] };
  const dotnet = await findProgram("dotnet", project);
  return dotnet ? { file: dotnet, args: ["vstest"] } : undefined;
}

/** The installer puts vswhere in one fixed place, and not on PATH. */
async function findInVisualStudio(project: Project, pattern: string, signal: AbortSignal): Promise<string | undefined> {
  const programs = project.env[findVariableName(project.env, "ProgramFiles(x86)")];
  const fixed = programs && join(programs, "Microsoft Visual Studio/Installer/vswhere.exe");
  const file = fixed && existsSync(fixed) ? fixed : await findProgram("vswhere", project);
  if (!file) return undefined;

  const { code, output } = await runProcess({
    file,
    args: ["-latest", "-products", "*", "-requires", "Microsoft.Component.MSBuild", "-find", pattern, "-utf8"],
    cwd: project.dir,
    env: buildCommandEnv(project),
    signal,
    timeoutMs: 20_000,
  });
  return code === 0 ? output.split(/\r?\n/).find((path) => path && existsSync(path)) : undefined;
}
