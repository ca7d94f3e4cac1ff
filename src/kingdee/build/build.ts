import { Failure } from "../../core/failure.ts";
import { joinPhrases } from "../../core/language.ts";
import type { Project } from "../../core/project.ts";
import type { ToolContext, ToolResult } from "../../core/tool.ts";
import { listFiles } from "../../workspace/ripgrep.ts";
import { hasSandbox } from "../../workspace/sandbox/index.ts";
import type { KingdeeContext } from "../module.ts";
import { LANGUAGES, type SdkLanguage } from "../sdk/declaration.ts";
import { discoverSdk } from "../sdk/discover.ts";
import { planDotnet } from "./dotnet/plan.ts";
import { type BuildCall, executePlan } from "./execute.ts";
import { planGradle } from "./gradle/plan.ts";
import type { BuildArguments } from "./index.ts";
import { planMaven } from "./maven/plan.ts";
import { m } from "./messages.ts";
import type { BuildPlan, BuildRequest, Confinement } from "./plan.ts";
import { findMissingPrerequisite } from "./prerequisites.ts";
import { reportBuild, reportDryRun } from "./report.ts";
import { describeRerun } from "./rerun.ts";
import { listServerFolders, watchFolders } from "./server.ts";

export async function runBuild(args: BuildArguments, context: KingdeeContext, call: ToolContext): Promise<ToolResult> {
  const { project } = context;
  const { family } = await context.target(args.product);
  const confinement = await chooseConfinement(project, args.outside);
  const { target = "", dryRun } = args;
  return buildProject(
    project,
    { language: family && LANGUAGES[family], target: target.trim(), dryRun, confinement },
    call,
  );
}

export async function chooseConfinement(project: Project, outside = false): Promise<Confinement> {
  if (project.env.KCODE_SANDBOX) return "inherited";
  return !outside && (await hasSandbox(project)) ? "sandbox" : "none";
}

interface BuildOptions extends Pick<BuildRequest, "target" | "confinement"> {
  /** By default, the project's files decide. */
  language: SdkLanguage | undefined;
  dryRun?: boolean;
}

export async function buildProject(project: Project, options: BuildOptions, call: BuildCall): Promise<ToolResult> {
  const { target, confinement } = options;
  const { signal } = call;
  const files = await listFiles(project.dir, { signal });
  const language = options.language ?? guessLanguage(files);
  const { sources } = await discoverSdk(project, language, { signal });
  const server = listServerFolders(project, sources);
  const request = { project, target, files, sdk: sources, serverFolders: server, confinement, signal };
  const plan = await planFor(language, request);
  if (options.dryRun) return reportDryRun(plan, project);
  if (plan.missing) throw new Failure("not_found", plan.missing);

  const changedOnServer = confinement === "none" ? watchFolders(server, language) : () => [];
  const outcome = await executePlan(plan, request, call);
  const deployed = changedOnServer();
  if (deployed.length)
    outcome.findings.push({ severity: "error", message: m.deployed(deployed.slice(0, 5).join(", ")) });
  if (outcome.exitCode !== 0 && !outcome.cancelled && !deployed.length) {
    const missing = await findMissingPrerequisite(outcome, project, language, call);
    if (missing) throw new Failure("not_found", joinPhrases(missing));
  }
  const result = reportBuild(plan, outcome, project);
  const ranTests = outcome.tests !== undefined && outcome.tests.run > outcome.tests.skipped;
  if (result.evidence && ranTests) result.evidence.rerun = await describeRerun(request, language);
  return result;
}

const guessLanguage = (files: string[]): SdkLanguage =>
  files.some((path) => /\.csproj$/i.test(path)) ? "csharp" : "java";

async function planFor(language: SdkLanguage, request: BuildRequest): Promise<BuildPlan> {
  if (language === "csharp") return planDotnet(request);
  const depth = (path: string) => path.split("/").length;
  const scripts = request.files
    .filter((path) => /(?:^|\/)(?:(?:settings|build)\.gradle(?:\.kts)?|pom\.xml)$/.test(path))
    .sort((a, b) => depth(a) - depth(b));
  const topmost = scripts.filter((path) => depth(path) === depth(scripts[0] ?? ""));
  const roots = [...new Set(topmost.map((path) => path.replace(/[^/]*$/, "")))];
  const [root] = roots;
  if (root === undefined) throw new Failure("not_found", m.noJavaBuild);
  if (roots.length > 1) throw new Failure("invalid_call", m.severalBuilds(roots.slice(0, 10).join(", ")));
  return topmost.some((path) => !path.endsWith("pom.xml")) ? planGradle(request, root) : planMaven(request, root);
}
