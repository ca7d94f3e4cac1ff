// The work of `kd_build`: plan the build for the project's tool, run the plan, and report what came of it.
import { Failure } from "../../core/failure.ts";
import { joinPhrases, type Phrase } from "../../core/language.ts";
import type { Project } from "../../core/project.ts";
import type { ToolContext, ToolResult } from "../../core/tool.ts";
import { listFiles } from "../../workspace/ripgrep.ts";
import { hasSandbox } from "../../workspace/sandbox/index.ts";
import type { KingdeeContext } from "../module.ts";
import { LANGUAGES, type SdkLanguage } from "../sdk/declaration.ts";
import { discoverSdk } from "../sdk/discover.ts";
import { planDotnet } from "./dotnet/plan.ts";
import { type BuildCall, type BuildOutcome, executePlan } from "./execute.ts";
import { planGradle } from "./gradle/plan.ts";
import { planMaven } from "./maven/plan.ts";
import { m } from "./messages.ts";
import type { BuildArguments } from "./parameters.ts";
import type { BuildPlan, BuildRequest, Confinement } from "./plan.ts";
import { findMissingPrerequisite } from "./prerequisites.ts";
import { reportBuild, reportCancellation, reportDryRun } from "./report.ts";
import { describeRerun } from "./rerun.ts";
import { listServerFolders, watchServerFolders } from "./server.ts";

const JAVA_BUILD_SCRIPT = /(?:^|\/)(?:(?:settings|build)\.gradle(?:\.kts)?|pom\.xml)$/;

export async function runBuild(args: BuildArguments, context: KingdeeContext, call: ToolContext): Promise<ToolResult> {
  const { project } = context;
  const { target = "", dryRun } = args;
  const { family } = await context.target(args.product);
  const language = family && LANGUAGES[family];
  const confinement = await chooseConfinement(project, args.outside);
  return buildProject(project, { language, target: target.trim(), dryRun, confinement, backsUp: true }, call);
}

export async function chooseConfinement(project: Project, outside = false): Promise<Confinement> {
  if (project.env.KCODE_SANDBOX) return "inherited";
  return !outside && (await hasSandbox(project)) ? "sandbox" : "none";
}

interface BuildOptions extends Pick<BuildRequest, "target" | "confinement"> {
  /** By default, the project's files decide. */
  language: SdkLanguage | undefined;
  dryRun?: boolean;
  /** Whether to keep copies of the server's files that a build with no sandbox replaces. */
  backsUp: boolean;
}

export async function buildProject(project: Project, options: BuildOptions, call: BuildCall): Promise<ToolResult> {
  const { target, confinement, backsUp } = options;
  const { signal } = call;
  const files = await listFiles(project.dir, { signal });
  const language = options.language ?? guessLanguage(files);
  const { sources } = await discoverSdk(project, language, { signal });
  const serverFolders = listServerFolders(project, sources);
  const request = { project, target, files, sdk: sources, serverFolders, confinement, signal };

  const plan = await (language === "csharp" ? planDotnet(request) : planJava(request));
  if (options.dryRun) return reportDryRun(plan, project);
  if (plan.missing) throw new Failure("not_found", plan.missing);

  const finishWatching =
    confinement === "none" ? await watchServerFolders(request, plan, { language, backsUp }) : undefined;
  let outcome: BuildOutcome;
  let serverChanges: Phrase | undefined;
  try {
    outcome = await executePlan(plan, request, call);
  } finally {
    serverChanges = await finishWatching?.();
  }

  if (outcome.cancelled) return reportCancellation(outcome, serverChanges);

  if (serverChanges) {
    outcome.findings.push({ severity: "error", message: serverChanges });
  } else if (outcome.exitCode !== 0) {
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

/** The build script nearest the top of the project marks the build's root. Gradle wins where a pom.xml is beside it. */
async function planJava(request: BuildRequest): Promise<BuildPlan> {
  const measureDepth = (path: string) => path.split("/").length;
  const scripts = request.files.filter((path) => JAVA_BUILD_SCRIPT.test(path));
  const leastDepth = Math.min(...new Set(scripts.map(measureDepth)));
  const topmost = scripts.filter((path) => measureDepth(path) === leastDepth);

  const roots = [...new Set(topmost.map((path) => path.slice(0, path.lastIndexOf("/") + 1)))];
  const [root] = roots;
  if (root === undefined) throw new Failure("not_found", m.noJavaBuild);
  if (roots.length > 1) throw new Failure("invalid_call", m.severalBuilds(roots.slice(0, 10).join(", ")));

  const usesGradle = topmost.some((path) => !path.endsWith("pom.xml"));
  return usesGradle ? planGradle(request, root) : planMaven(request, root);
}
