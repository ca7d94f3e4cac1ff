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
  /** The user chose it. Anyone may have written a project's own files. */
  trusted: boolean;
  /** It belongs to the checkout, and no server runs from it. */
  belongsToProject?: boolean;
  /** How to show it, where its path may hold values from the environment. */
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
const SDK_DEPTH = 2;

export const listCandidateLocations = (
  project: Project,
  language: SdkLanguage,
  signal: AbortSignal,
): Promise<CandidateLocations> => (language === "java" ? cosmicPlaces(project) : enterprisePlaces(project, signal));

export const listConfiguredLocations = ({ dir, settings }: Project): SdkLocation[] =>
  (settings.kingdee?.sdk ?? []).map((path) => ({
    path: resolve(dir, path),
    origin: "kingdee.sdk",
    depth: ANY_DEPTH,
    trusted: true,
  }));

/** In the order of Kingdee's `config.gradle`. As in Gradle, the user's own properties win over the project's. */
async function cosmicPlaces({ dir, env }: Project): Promise<CandidateLocations> {
  const problems: UnreadablePath[] = [];
  const gradleHome = env.GRADLE_USER_HOME || join(env.USERPROFILE || env.HOME || homedir(), ".gradle");
  const files = await Promise.all(
    [gradleHome, dir].map(async (folder) => {
      const path = join(folder, "gradle.properties");
      const values = await readProperties(path).catch((error) => {
        problems.push({ path, message: toFailure(error).text });
      });
      return { values, trusted: folder !== dir, name: folder === dir ? "gradle.properties" : path };
    }),
  );
  const place = (path: string, origin: string, trusted: boolean) => ({ path, origin, trusted, depth: SDK_DEPTH });
  const named = (key: string, below: string) =>
    files.flatMap(({ values, trusted, name }) => {
      const value = values?.[`systemProp.${key}`] ?? values?.[key];
      if (typeof value !== "string" || !value.trim()) return [];
      return place(resolvePortablePath(dir, value.trim() + below), `${key}, ${name}`, trusted);
    });
  const below = "/mservice-cosmic/lib";
  const fromEnv = env.COSMIC_HOME ? [place(resolve(dir, env.COSMIC_HOME + below), "COSMIC_HOME", true)] : [];
  return {
    choices: [...named("cosmic_libs_path", ""), ...named("cosmic_home", below), ...fromEnv].map((one) => [one]),
    extras: ["code/lib", "lib", "libs"].map((folder) => ({
      ...place(join(dir, folder), folder, false),
      belongsToProject: true,
    })),
    problems,
  };
}

async function readProperties(path: string) {
  const file = await readText(path).catch(ifMissing);
  return file && (await import("dot-properties")).parse(file.text);
}

/** Where `kd_build` puts a C# project's assemblies, with copies of those that it references. */
export const getBuildOutputFolder = ({ stateDir }: Project) => join(stateDir, "build", "bin");

export const isKingdeeAssembly = (path: string) => /^Kingdee\..*\.dll$/i.test(basename(path));

/** The folders that the projects' references point to; else the usual installation; else the copies that builds left. */
async function enterprisePlaces(project: Project, signal: AbortSignal): Promise<CandidateLocations> {
  const { dir, env } = project;
  const [{ listFiles }, { resolveMsbuildPath, createPropertyExpander }, { readElements }] = await Promise.all([
    import("../../workspace/ripgrep.ts"),
    import("./msbuild.ts"),
    import("./xml.ts"),
  ]);
  const listed = await listFiles(dir, { signal, extensions: [".csproj", ".csproj.user", ".dll"], ignored: true });
  const paths = listed.map((path) => join(dir, path));
  const referenced: SdkLocation[] = [];
  const extras: SdkLocation[] = [];
  const problems: UnreadablePath[] = [];
  for (const file of paths.filter((path) => !/\.dll$/i.test(path))) {
    const elements = await readElements(file).catch((error) => {
      problems.push({ path: file, message: toFailure(error).text });
      return [];
    });
    const expand = createPropertyExpander(file, elements, env);
    for (const { name, text } of elements.filter(({ name }) => name === "HintPath" || name === "ReferencePath")) {
      const about = { origin: `${name}, ${toProjectPath(dir, file)}`, depth: 0, trusted: false };
      const spelt = text.includes("$(") ? text.trim() : undefined;
      for (const part of expand(text).split(";").filter(Boolean)) {
        const path = resolveMsbuildPath(file, part);
        if (name === "ReferencePath") referenced.push({ ...about, displayPath: spelt, path });
        else if (isKingdeeAssembly(path)) referenced.push({ ...about, displayPath: spelt, path: dirname(path) });
        else if (isInside(dir, resolve("/", path)))
          extras.push({ ...about, displayPath: spelt, path, belongsToProject: true });
      }
    }
  }
  const programs = env[findVariableName(env, "ProgramFiles(x86)")];
  const installed = programs
    ? [{ path: join(programs, "Kingdee/K3Cloud/WebSite/bin"), origin: "ProgramFiles(x86)", depth: 0, trusted: false }]
    : [];
  const copies = paths.filter(isKingdeeAssembly).map((path) => {
    const folder = dirname(path);
    return { path: folder, origin: "Kingdee.*.dll", depth: 0, trusted: false, belongsToProject: true };
  });
  const built = [
    { path: getBuildOutputFolder(project), origin: "kd_build", depth: 0, trusted: false, belongsToProject: true },
  ];
  return { choices: [referenced, installed, copies, built].map(distinct), extras: distinct(extras), problems };
}

const distinct = (places: SdkLocation[]) =>
  [...new Map(places.toReversed().map((place) => [place.path, place])).values()].reverse();
