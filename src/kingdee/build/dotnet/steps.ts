// Makes the MSBuild command for one C# project, with its output redirected and its deploying steps left out.
import { existsSync, readdirSync } from "node:fs";
import { copyFile, lstat, mkdir, rm } from "node:fs/promises";
import { basename, dirname, extname, join, sep } from "node:path";
import { writeAtomic } from "../../../core/atomic.ts";
import { Failure, ifMissing } from "../../../core/failure.ts";
import type { Phrase } from "../../../core/language.ts";
import { toProjectPath } from "../../../core/paths.ts";
import { resolveMsbuildPath } from "../../sdk/msbuild.ts";
import { type Checkout, type CsProject, getProjectName, getSolutionDir } from "../../sdk/msbuild-project.ts";
import { isNetworkPath } from "../../sdk/portable-path.ts";
import { m } from "../messages.ts";
import type { BuildStep, Confinement } from "../plan.ts";
import type { MsbuildEngine } from "./engine.ts";
import {
  escapeForMsbuild,
  findReclaimedProperty,
  findUnguardedTarget,
  listUnsafeTargets,
  writeWrapperProject,
} from "./targets.ts";

/** What the projects of one build share. */
export interface DotnetBuildContext {
  checkout: Checkout;
  projects: CsProject[];
  /** The paths, in lower case, of the projects that another one refers to. */
  referencedPaths: Set<string>;
  engine: MsbuildEngine | undefined;
  output: string;
  sdkFolders: string[];
  confinement: Confinement;
}

/** The last three are for a project that chains Publish or Pack to its build. */
const OUTPUT_FOLDERS = ["OutDir", "OutputPath", "PublishDir", "PublishUrl", "PackageOutputPath"];
/** Properties given on the command line win over the project's own. */
const NO_SIDE_EFFECTS = {
  PreBuildEvent: "",
  PostBuildEvent: "",
  DocumentationFile: "",
  DeployOnBuild: "false",
  GeneratePackageOnBuild: "false",
  RegisterForComInterop: "false",
  UseSharedCompilation: "false",
  // It would lie in an intermediate folder, where the next step does not look.
  ProduceReferenceAssembly: "false",
  // Each project is a step of its own, so that none is built without its guard.
  BuildProjectReferences: "false",
};
const MAX_STEPS_NAMED = 10;

export function createBuildStep(project: CsProject, index: number, context: DotnetBuildContext): BuildStep {
  const { checkout, projects, engine, output } = context;
  const name = toProjectPath(checkout.dir, project.path);
  const intermediate = join(dirname(output), "obj", String(index));
  // What is built here is found before its older copy on the server.
  const built = join(dirname(output), "built");
  const wrapper = join(dirname(project.path), `${getProjectName(project.path)}.kcode${extname(project.path)}`);

  if (context.confinement === "none") refuseIfUnguarded(project, context);
  const skipped = listUnsafeTargets(project);

  const properties = {
    ...Object.fromEntries(OUTPUT_FOLDERS.map((key) => [key, output + sep])),
    // The project's obj folder lists what earlier builds put on the server, and MSBuild would tidy that away.
    IntermediateOutputPath: intermediate + sep,
    SolutionDir: getSolutionDir(checkout.dir, checkout.solution),
    ...NO_SIDE_EFFECTS,
  };

  const needsRestore = engine?.canRestore && (project.sdkStyle || usesPackages(project));
  const args = [...(engine?.args ?? []), `.${sep}${basename(skipped.length > 0 ? wrapper : project.path)}`];
  if (needsRestore) args.push("/restore");
  args.push("/t:Build", ...Object.entries(properties).map(([key, value]) => `/p:${key}=${escapeForMsbuild(value)}`));

  const referenceFolders = hasValidHintPaths(project) ? [built] : [built, ...context.sdkFolders];
  return {
    file: engine?.file ?? "msbuild",
    args,
    cwd: dirname(project.path),
    env: { ReferencePath: referenceFolders.map(escapeForMsbuild).join(";") },
    title: m.building(name, index + 1, projects.length),
    async before() {
      await mkdir(built, { recursive: true });
      if (skipped.length) await writeAtomic(wrapper, writeWrapperProject(project, skipped));
    },
    async after(observations, passed) {
      // This also removes a wrapper that a killed build left.
      await rm(wrapper, { force: true });
      await copyAssembly(`${basename(project.assembly)}.dll`, output, built);

      // A skipped target may have replaced Build itself.
      if (passed && skipped.length > 0 && !hasAssembly(intermediate)) {
        observations.findings.push({ severity: "error", message: m.notBuilt(name) });
      }
    },
  };
}

/** This runs outside the sandbox, so it follows no link that the build may have left in either folder. */
async function copyAssembly(name: string, from: string, to: string): Promise<void> {
  const source = join(from, name);
  const copy = join(to, name);
  const entries = await Promise.all([from, to, source].map((path) => lstat(path).catch(ifMissing)));
  if (!entries.every((entry) => entry && !entry.isSymbolicLink())) return;
  await rm(copy, { force: true });
  await copyFile(source, copy);
}

/** Refuses a project whose deploying no wrapper can prevent. */
function refuseIfUnguarded(project: CsProject, { checkout, referencedPaths }: DotnetBuildContext): void {
  const name = toProjectPath(checkout.dir, project.path);
  const reclaimed = findReclaimedProperty(project);
  if (reclaimed) throw new Failure("invalid_input", m.reclaims(name, reclaimed));

  const unguarded = referencedPaths.has(project.path.toLowerCase()) && findUnguardedTarget(project);
  if (unguarded) throw new Failure("invalid_input", m.runsWhenReferenced(name, unguarded));
}

export function describeSkippedSteps(project: CsProject, name: string): Phrase[] {
  const events = project.elements.filter(({ name, text }) => /^(?:Pre|Post)BuildEvent$/.test(name) && text.trim());
  const steps = [...new Set([...events.map((event) => event.name), ...listUnsafeTargets(project)])];
  const named = steps.length > MAX_STEPS_NAMED ? [...steps.slice(0, MAX_STEPS_NAMED), "…"] : steps;
  return steps.length ? [m.skippedTargets(name, named.join(", "))] : [];
}

const usesPackages = ({ elements, possibleElements }: CsProject) =>
  [...elements, ...possibleElements].some(({ name }) =>
    /PackageReference$|^ManagePackageVersionsCentrally$/.test(name),
  );

const hasAssembly = (folder: string) =>
  existsSync(folder) && readdirSync(folder).some((name) => /\.(?:dll|exe)$/i.test(name));

/** Whether Kingdee's DLLs are where the project says. They are not if it was written on a machine with another layout. */
const hasValidHintPaths = ({ path, elements, expand }: CsProject) =>
  elements
    .filter(({ name, attributes }) => name === "Reference" && attributes.Include?.startsWith("Kingdee."))
    .map(({ children }) => children.find(({ name }) => name === "HintPath"))
    .map((hint) => hint && resolveMsbuildPath(path, expand(hint.text)))
    .every((file) => file && (isNetworkPath(file) || existsSync(file)));
