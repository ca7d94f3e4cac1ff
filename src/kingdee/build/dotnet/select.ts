import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { Failure } from "../../../core/failure.ts";
import { groupBy } from "../../../core/groups.ts";
import { findNearest } from "../../../core/nearest.ts";
import { toProjectPath } from "../../../core/paths.ts";
import { buildCommandEnv } from "../../../core/project.ts";
import { readText } from "../../../core/text.ts";
import { locate } from "../../../workspace/locate.ts";
import { resolveMsbuildPath } from "../../sdk/msbuild.ts";
import {
  type Checkout,
  type CsProject,
  getProjectName,
  isReachableFile,
  readProject,
} from "../../sdk/msbuild-project.ts";
import { readElements } from "../../sdk/xml.ts";
import { m } from "../messages.ts";
import type { BuildRequest } from "../plan.ts";

/** A solution's entry: `Project("{type}") = "A", "A\A.csproj", "{id}"` gives the path and the id. */
const SOLUTION_ENTRY = /^Project\("[^"]*"\) *= *"[^"]*", *"([^"]*)", *"([^"]*)"/gm;
/** The id in a line such as `{id}.Debug|Any CPU.ActiveCfg = …`, once that is in upper case. */
const CONFIGURED_ID = /^[ \t]*(\{[\w-]+\}).*\.ACTIVECFG/gm;
/** The id in a line such as `{id}.Debug|Any CPU.Build.0 = …`, once that is in upper case. */
const BUILT_ID = /^[ \t]*(\{[\w-]+\}).*\.BUILD\.0/gm;

/** The wrapper `NAME.kcode.csproj`, which a killed build may have left, does not count. */
export const isProjectFile = (path: string) => /(?<!\.kcode)\.(?:cs|vb)proj$/i.test(path);
const isSolution = (path: string) => /\.slnx?$/i.test(path);

/** The projects that a target stands for, each after those that it needs. */
export async function selectProjects(request: BuildRequest): Promise<{ projects: CsProject[]; checkout: Checkout }> {
  const { dir } = request.project;
  const known = request.files.filter((path) => isProjectFile(path) || isSolution(path));
  const allPaths = known.filter(isProjectFile).map((path) => join(dir, path));

  const chosen = await chooseFile(request, known);
  const solution = chosen && isSolution(chosen) ? chosen : undefined;
  let wantedPaths = chosen ? [chosen] : allPaths;
  if (solution) wantedPaths = await listSolutionProjects(solution);
  if (wantedPaths.length === 0) throw new Failure("not_found", m.noProjects);

  // Windows ignores the case in which a solution or a reference spells a path.
  const pathsByLowerCase = groupBy(allPaths, (path) => path.toLowerCase());
  const checkout = { dir, files: request.files, solution, env: buildCommandEnv(request.project) };

  async function openProjectFile(written: string, namedBy: string): Promise<CsProject> {
    const path = pathsByLowerCase.get(written.toLowerCase())?.[0] ?? written;
    if (isReachableFile(path, dir)) return readProject(path, checkout);
    throw new Failure("invalid_input", m.noSuchProject(written, toProjectPath(dir, namedBy)));
  }

  const wanted = await Promise.all(wantedPaths.map((path) => openProjectFile(path, chosen ?? dir)));
  return { projects: await orderByDependency(wanted, openProjectFile), checkout };
}

/** Puts each project after those that it needs, and adds the referenced projects that were not asked for. */
async function orderByDependency(
  wanted: CsProject[],
  openProjectFile: (path: string, namedBy: string) => Promise<CsProject>,
): Promise<CsProject[]> {
  const wantedByPath = new Map(wanted.map((project) => [project.path, project]));
  const wantedByAssembly = groupBy(wanted, ({ assembly }) => assembly.toLowerCase());
  const ordered: CsProject[] = [];
  const visited = new Set<string>();

  async function visit(project: CsProject) {
    if (visited.has(project.path)) return;
    visited.add(project.path);

    for (const path of project.listItems("ProjectReference")) {
      await visit(wantedByPath.get(path) ?? (await openProjectFile(path, project.path)));
    }
    // Plugins often reach each other through the server's bin folder, with no project reference.
    for (const assembly of listReferencedAssemblies(project)) {
      for (const other of wantedByAssembly.get(assembly) ?? []) await visit(other);
    }
    ordered.push(project);
  }

  for (const project of wanted) await visit(project);
  return ordered;
}

/** `<Reference Include="Demo.Core, Version=1.0" />` gives "demo.core". */
const listReferencedAssemblies = ({ elements }: CsProject): string[] =>
  elements
    .filter(({ name }) => name === "Reference")
    .flatMap(({ attributes }) => attributes.Include?.split(",")[0]?.trim().toLowerCase() ?? []);

/** The solution or project that the target names. With no target it is the only solution, if there is just one. */
async function chooseFile({ project, target }: BuildRequest, known: string[]): Promise<string | undefined> {
  if (!target) {
    const solutions = known.filter(isSolution);
    return solutions.length === 1 ? join(project.dir, ...solutions) : undefined;
  }

  const { real, path, inside } = await locate(project.dir, target);
  if (!inside) throw new Failure("invalid_call", m.outsideProject(target));
  if ((isProjectFile(real) || isSolution(real)) && existsSync(real)) return real;

  // The target may also be a folder, or a name without its extension. A solution then wins over a project.
  const named = known.filter((file) => dirname(file) === (path || ".") || getProjectName(file) === target);
  const [only, another] = named.some(isSolution) ? named.filter(isSolution) : named;
  if (only && !another) return join(project.dir, only);

  const near = findNearest(path, known);
  const suggestions = near.length > 0 ? near : known.slice(0, 20);
  throw new Failure("invalid_call", m.notAProject(target, suggestions.join(", ") || "-"));
}

async function listSolutionProjects(solution: string): Promise<string[]> {
  const isXml = /\.slnx$/i.test(solution);
  const paths = isXml
    ? (await readElements(solution)).map(({ attributes }) => attributes.Path ?? "")
    : listBuiltEntries((await readText(solution)).text);
  return paths.filter(isProjectFile).map((written) => resolveMsbuildPath(solution, written));
}

/** The paths in a `.sln` file, apart from the projects that it builds in no configuration. */
function listBuiltEntries(text: string): string[] {
  const findIds = (pattern: RegExp) => new Set([...text.toUpperCase().matchAll(pattern)].map(([, id]) => id));
  const configured = findIds(CONFIGURED_ID);
  const built = findIds(BUILT_ID);
  const isBuilt = (id: string) => built.has(id) || !configured.has(id);

  const entries = [...text.matchAll(SOLUTION_ENTRY)].map(([, path = "", id = ""]) => ({ path, id: id.toUpperCase() }));
  return entries.filter(({ id }) => isBuilt(id)).map(({ path }) => path);
}
