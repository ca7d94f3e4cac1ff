// Lists where a project's SDK may be, in order of preference. discover.ts then looks there.
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { ifMissing, toFailure } from "../../core/failure.ts";
import { isInside, toProjectPath } from "../../core/paths.ts";
import type { Project } from "../../core/project.ts";
import { readText } from "../../core/text.ts";
import { findVariableName } from "../../workspace/platform.ts";
import type { SdkLanguage } from "./declaration.ts";
import type { UnreadablePath } from "./files.ts";
import { resolvePortablePath } from "./portable-path.ts";

/** Somewhere that the SDK may be. */
export interface SdkLocation {
  path: string;
  /** What named it: a setting, a variable, a file. */
  origin: string;
  /** How many folders down its files may lie. */
  depth: number;
  /** True if the user chose it, and false if the project's files name it, which anyone may have written. */
  trusted: boolean;
  /** True if it is one of the project's own folders, from which no server runs. */
  belongsToProject?: boolean;
  /** The path as it was written. It is shown in place of one that may hold values from the environment. */
  displayPath?: string;
}

export interface CandidateLocations {
  /** In order of preference. The first choice that holds the SDK is taken. */
  choices: SdkLocation[][];
  /** The project's own libraries, which come after the SDK. */
  extras: SdkLocation[];
  problems: UnreadablePath[];
}

export const ANY_DEPTH = 12;
const COSMIC_LIB_DEPTH = 2;
const COSMIC_LIB_FOLDER = "/mservice-cosmic/lib";

export const listCandidateLocations = (
  project: Project,
  language: SdkLanguage,
  signal: AbortSignal,
): Promise<CandidateLocations> =>
  language === "java" ? listCosmicLocations(project) : listEnterpriseLocations(project, signal);

export const listConfiguredLocations = ({ dir, settings }: Project): SdkLocation[] =>
  (settings.kingdee?.sdk ?? []).map((path) => ({
    path: resolve(dir, path),
    origin: "kingdee.sdk",
    depth: ANY_DEPTH,
    trusted: true,
  }));

/** The order is that of Kingdee's `config.gradle`. As in Gradle, the user's own properties win over the project's. */
async function listCosmicLocations({ dir, env }: Project): Promise<CandidateLocations> {
  const problems: UnreadablePath[] = [];

  async function readProperties(folder: string) {
    const path = join(folder, "gradle.properties");
    const values = await readPropertiesFile(path).catch((error) => {
      problems.push({ path, message: toFailure(error).text });
    });
    const isProjectFile = folder === dir;
    return { values, trusted: !isProjectFile, name: isProjectFile ? "gradle.properties" : path };
  }

  const gradleHome = env.GRADLE_USER_HOME || join(env.USERPROFILE || env.HOME || homedir(), ".gradle");
  const propertyFiles = await Promise.all([gradleHome, dir].map(readProperties));

  const listNamedBy = (key: string, subfolder: string): SdkLocation[] =>
    propertyFiles.flatMap(({ values, trusted, name }) => {
      const value = values?.[`systemProp.${key}`] ?? values?.[key];
      if (typeof value !== "string" || !value.trim()) return [];

      const path = resolvePortablePath(dir, value.trim() + subfolder);
      return { path, origin: `${key}, ${name}`, trusted, depth: COSMIC_LIB_DEPTH };
    });

  const locations = [...listNamedBy("cosmic_libs_path", ""), ...listNamedBy("cosmic_home", COSMIC_LIB_FOLDER)];
  if (env.COSMIC_HOME) {
    const path = resolve(dir, env.COSMIC_HOME + COSMIC_LIB_FOLDER);
    locations.push({ path, origin: "COSMIC_HOME", trusted: true, depth: COSMIC_LIB_DEPTH });
  }

  const extras = ["code/lib", "lib", "libs"].map((folder) => ({
    ...createProjectLocation(join(dir, folder), folder),
    depth: COSMIC_LIB_DEPTH,
  }));
  return { choices: locations.map((location) => [location]), extras, problems };
}

async function readPropertiesFile(path: string) {
  const file = await readText(path).catch(ifMissing);
  return file && (await import("dot-properties")).parse(file.text);
}

const createProjectLocation = (path: string, origin: string): SdkLocation => ({
  path,
  origin,
  depth: 0,
  trusted: false,
  belongsToProject: true,
});

/** Where `kd_build` puts a C# project's assemblies, with copies of those that it references. */
export const getBuildOutputFolder = ({ stateDir }: Project) => join(stateDir, "build", "bin");

export const isKingdeeAssembly = (path: string) => /^Kingdee\..*\.dll$/i.test(basename(path));

/** First the folders that the references point to, then the usual installation, and then the copies that builds left. */
async function listEnterpriseLocations(project: Project, signal: AbortSignal): Promise<CandidateLocations> {
  const { dir, env } = project;
  const { listFiles } = await import("../../workspace/ripgrep.ts");
  const listed = await listFiles(dir, { signal, extensions: [".csproj", ".sln", ".slnx", ".dll"], ignored: true });
  const paths = listed.map((path) => join(dir, path));

  const { referenced, extras, problems } = await readReferences(project, paths);

  const installed: SdkLocation[] = [];
  const programFiles = env[findVariableName(env, "ProgramFiles(x86)")];
  if (programFiles) {
    const path = join(programFiles, "Kingdee/K3Cloud/WebSite/bin");
    installed.push({ path, origin: "ProgramFiles(x86)", depth: 0, trusted: false });
  }

  const copies = paths.filter(isKingdeeAssembly).map((path) => createProjectLocation(dirname(path), "Kingdee.*.dll"));
  const built = [createProjectLocation(getBuildOutputFolder(project), "kd_build")];
  return { choices: [referenced, installed, copies, built].map(dropRepeats), extras: dropRepeats(extras), problems };
}

/** `referenced` may hold the SDK. `extras` are the other DLLs that the projects use from inside the checkout. */
async function readReferences({ dir, env }: Project, paths: string[]) {
  const { resolveMsbuildPath } = await import("./msbuild.ts");
  const { readProject } = await import("./msbuild-project.ts");

  const solutions = paths.filter((path) => /\.slnx?$/i.test(path));
  // With no files listed, an import is followed only where its path is certain.
  const checkout = { dir, env, files: [], solution: solutions.length === 1 ? solutions[0] : undefined };

  const referenced: SdkLocation[] = [];
  const extras: SdkLocation[] = [];
  const problems: UnreadablePath[] = [];

  for (const file of paths.filter((path) => /\.csproj$/i.test(path))) {
    const csProject = await readProject(file, checkout).catch((error) => {
      problems.push({ path: file, message: toFailure(error).text });
    });
    if (!csProject) continue;

    for (const { name, text } of csProject.elements) {
      if (name !== "HintPath" && name !== "ReferencePath") continue;

      const displayPath = text.includes("$(") ? text.trim() : undefined;
      const common = { origin: `${name}, ${toProjectPath(dir, file)}`, depth: 0, trusted: false, displayPath };
      for (const written of csProject.expand(text).split(";").filter(Boolean)) {
        const path = resolveMsbuildPath(file, written);
        if (name === "ReferencePath") referenced.push({ ...common, path });
        else if (isKingdeeAssembly(path)) referenced.push({ ...common, path: dirname(path) });
        else if (isInside(dir, resolve("/", path))) extras.push({ ...common, path, belongsToProject: true });
      }
    }
  }
  return { referenced, extras, problems };
}

/** Keeps one location for each path. It has the origin of the path's first mention, and the place of its last. */
function dropRepeats(locations: SdkLocation[]): SdkLocation[] {
  const byPath = new Map(locations.toReversed().map((location) => [location.path, location]));
  return [...byPath.values()].reverse();
}
