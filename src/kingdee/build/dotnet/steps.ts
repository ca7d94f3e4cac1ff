import { existsSync, readdirSync } from "node:fs";
import { copyFile, lstat, mkdir, rm } from "node:fs/promises";
import { basename, dirname, extname, join, sep } from "node:path";
import { writeAtomic } from "../../../core/atomic.ts";
import { Failure, ifMissing } from "../../../core/failure.ts";
import type { Phrase } from "../../../core/language.ts";
import { toProjectPath } from "../../../core/paths.ts";
import { projectFilePath } from "../../sdk/msbuild.ts";
import { isNetworkPath } from "../../sdk/spelling.ts";
import { m } from "../messages.ts";
import type { BuildStep, Confinement } from "../plan.ts";
import type { Engine } from "./engine.ts";
import { type Checkout, type CsProject, projectName, solutionDir } from "./project.ts";
import { escaped, reclaimedProperty, unguardedTarget, unsafeTargets, wrapperProject } from "./targets.ts";

/** What the projects of one build share. */
export interface DotnetBuildContext {
  checkout: Checkout;
  projects: CsProject[];
  engine: Engine | undefined;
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
const MOST_NAMED = 10;

export function buildStep(one: CsProject, index: number, site: DotnetBuildContext): BuildStep {
  const { checkout, projects, engine, output } = site;
  const name = toProjectPath(checkout.dir, one.path);
  const intermediate = join(dirname(output), "obj", String(index));
  // What is built here is found before its older copy on the server.
  const built = join(dirname(output), "built");
  const wrapper = join(dirname(one.path), `${projectName(one.path)}.kcode${extname(one.path)}`);
  if (site.confinement === "none") refuseIfUnguarded(one, site);
  const skipped = unsafeTargets(one);
  const properties = {
    ...Object.fromEntries(OUTPUT_FOLDERS.map((key) => [key, output + sep])),
    // The project's obj folder lists what earlier builds put on the server, and MSBuild would tidy that away.
    IntermediateOutputPath: intermediate + sep,
    SolutionDir: solutionDir(checkout.dir, checkout.solution),
    ...NO_SIDE_EFFECTS,
  };
  const restores = engine?.restores && (one.sdkStyle || namesPackages(one));
  return {
    file: engine?.file ?? "msbuild",
    args: [
      ...(engine?.args ?? []),
      `.${sep}${basename(skipped.length ? wrapper : one.path)}`,
      ...(restores ? ["/restore"] : []),
      "/t:Build",
      ...Object.entries(properties).map(([key, value]) => `/p:${key}=${escaped(value)}`),
    ],
    cwd: dirname(one.path),
    env: { ReferencePath: [built, ...(hintsHold(one) ? [] : site.sdkFolders)].map(escaped).join(";") },
    title: m.building(name, index + 1, projects.length),
    async before() {
      await mkdir(built, { recursive: true });
      if (skipped.length) await writeAtomic(wrapper, wrapperProject(one, skipped));
    },
    async after(seen, passed) {
      // Also one that a killed build left.
      await rm(wrapper, { force: true });
      await copyAssembly(`${basename(one.assembly)}.dll`, output, built);
      // A skipped target may have replaced Build itself.
      if (passed && skipped.length && !holdsAssembly(intermediate))
        seen.findings.push({ severity: "error", message: m.notBuilt(name) });
    },
  };
}

/** This runs outside the sandbox, so it follows no link that the build may have left in either folder. */
async function copyAssembly(name: string, from: string, to: string): Promise<void> {
  const [source, copy] = [join(from, name), join(to, name)];
  const entries = await Promise.all([from, to, source].map((path) => lstat(path).catch(ifMissing)));
  if (!entries.every((entry) => entry && !entry.isSymbolicLink())) return;
  await rm(copy, { force: true });
  await copyFile(source, copy);
}

/** Refuses a project whose deploying no wrapper can prevent. */
function refuseIfUnguarded(one: CsProject, { checkout, projects }: DotnetBuildContext): void {
  const name = toProjectPath(checkout.dir, one.path);
  const reclaimed = reclaimedProperty(one);
  if (reclaimed) throw new Failure("invalid_input", m.reclaims(name, reclaimed));
  const isThis = (path: string) => path.toLowerCase() === one.path.toLowerCase();
  const unguarded = projects.some((other) => other.items("ProjectReference").some(isThis)) && unguardedTarget(one);
  if (unguarded) throw new Failure("invalid_input", m.runsWhenReferenced(name, unguarded));
}

export function leftOut(project: CsProject, name: string): Phrase[] {
  const events = project.elements.filter(({ name, text }) => /^(?:Pre|Post)BuildEvent$/.test(name) && text.trim());
  const steps = [...new Set([...events.map((event) => event.name), ...unsafeTargets(project)])];
  const named = steps.length > MOST_NAMED ? [...steps.slice(0, MOST_NAMED), "…"] : steps;
  return steps.length ? [m.skippedTargets(name, named.join(", "))] : [];
}

const namesPackages = ({ elements, possibleElements }: CsProject) =>
  [...elements, ...possibleElements].some(({ name }) =>
    /PackageReference$|^ManagePackageVersionsCentrally$/.test(name),
  );

const holdsAssembly = (folder: string) =>
  existsSync(folder) && readdirSync(folder).some((name) => /\.(?:dll|exe)$/i.test(name));

/** False where the project was written on a machine with the SDK somewhere else. */
const hintsHold = ({ path, elements, expand }: CsProject) =>
  elements
    .filter(({ name, attributes }) => name === "Reference" && attributes.Include?.startsWith("Kingdee."))
    .map(({ children }) => children.find(({ name }) => name === "HintPath"))
    .map((hint) => hint && projectFilePath(path, expand(hint.text)))
    .every((file) => file && (isNetworkPath(file) || existsSync(file)));
