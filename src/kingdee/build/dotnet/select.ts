import { existsSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { Failure } from "../../../core/failure.ts";
import { findNearest } from "../../../core/nearest.ts";
import { isInside, toProjectPath } from "../../../core/paths.ts";
import { buildCommandEnv } from "../../../core/project.ts";
import { readText } from "../../../core/text.ts";
import { locate } from "../../../workspace/locate.ts";
import { resolveMsbuildPath } from "../../sdk/msbuild.ts";
import { isNetworkPath } from "../../sdk/portable-path.ts";
import { readElements } from "../../sdk/xml.ts";
import { m } from "../messages.ts";
import type { BuildRequest } from "../plan.ts";
import { type Checkout, type CsProject, getProjectName, readProject } from "./project.ts";

/** Not the wrapper that a killed build may have left. */
export const isProjectFile = (path: string) => /(?<!\.kcode)\.(?:cs|vb)proj$/i.test(path);
const isSolution = (path: string) => /\.slnx?$/i.test(path);

/** The projects that a target stands for, each after those that it needs. With no target, the one solution or all. */
export async function selectProjects(request: BuildRequest): Promise<{ projects: CsProject[]; checkout: Checkout }> {
  const { dir } = request.project;
  const known = request.files.filter((path) => isProjectFile(path) || isSolution(path));
  const solutions = known.filter(isSolution);
  const chosen = request.target
    ? await targetFile(request, known)
    : solutions.length === 1
      ? join(dir, ...solutions)
      : undefined;
  const solution = chosen && isSolution(chosen) ? chosen : undefined;
  const all = known.filter(isProjectFile).map((path) => join(dir, path));
  const wanted = solution ? await projectsOfSolution(solution) : chosen ? [chosen] : all;
  if (!wanted.length) throw new Failure("not_found", m.noProjects);
  const checkout = { dir, files: request.files, solution, env: buildCommandEnv(request.project) };

  /** Windows ignores the case in which a solution or a reference spells a path. */
  async function open(spelt: string, from: string): Promise<CsProject> {
    const path = all.find((other) => other.toLowerCase() === spelt.toLowerCase()) ?? spelt;
    const reachable = isAbsolute(path) && (isInside(dir, path) || !isNetworkPath(path));
    if (!reachable || !existsSync(path))
      throw new Failure("invalid_input", m.noSuchProject(spelt, toProjectPath(dir, from)));
    return readProject(path, checkout);
  }

  const listed = await Promise.all(wanted.map((path) => open(path, chosen ?? dir)));
  const projects: CsProject[] = [];
  const seen = new Set<string>();
  async function add(project: CsProject) {
    if (seen.has(project.path)) return;
    seen.add(project.path);
    for (const path of project.listItems("ProjectReference")) {
      await add(listed.find((other) => other.path === path) ?? (await open(path, project.path)));
    }
    // Plugins often reach each other through the server's bin folder, with no project reference.
    const assemblies = referencedAssemblies(project);
    for (const other of listed) if (assemblies.includes(other.assembly.toLowerCase())) await add(other);
    projects.push(project);
  }
  for (const project of listed) await add(project);
  return { projects, checkout };
}

const referencedAssemblies = ({ elements }: CsProject) =>
  elements
    .filter(({ name }) => name === "Reference")
    .map(({ attributes }) => attributes.Include?.split(",")[0]?.trim().toLowerCase());

async function targetFile({ project, target }: BuildRequest, known: string[]): Promise<string> {
  const { real, path, inside } = await locate(project.dir, target);
  if (!inside) throw new Failure("invalid_call", m.outsideProject(target));
  if ((isProjectFile(real) || isSolution(real)) && existsSync(real)) return real;
  const named = known.filter((file) => dirname(file) === (path || ".") || getProjectName(file) === target);
  const [only, another] = named.some(isSolution) ? named.filter(isSolution) : named;
  if (only && !another) return join(project.dir, only);
  const near = findNearest(path, known);
  throw new Failure("invalid_call", m.notAProject(target, (near.length ? near : known.slice(0, 20)).join(", ") || "-"));
}

/** A solution's C# projects, less those that it builds in no configuration. */
async function projectsOfSolution(path: string): Promise<string[]> {
  const resolved = (paths: string[]) => paths.filter(isProjectFile).map((spelt) => resolveMsbuildPath(path, spelt));
  if (/x$/i.test(path)) return resolved((await readElements(path)).map(({ attributes }) => attributes.Path ?? ""));
  const { text } = await readText(path);
  const marked = (pattern: RegExp) => new Set([...text.toUpperCase().matchAll(pattern)].map(([, id]) => id));
  const [configured, built] = [
    marked(/^[ \t]*(\{[\w-]+\}).*\.ACTIVECFG/gm),
    marked(/^[ \t]*(\{[\w-]+\}).*\.BUILD\.0/gm),
  ];
  const entries = [...text.matchAll(/^Project\("[^"]*"\) *= *"[^"]*", *"([^"]*)", *"([^"]*)"/gm)];
  const isBuilt = (id: string) => built.has(id) || !configured.has(id);
  return resolved(entries.filter(([, , id = ""]) => isBuilt(id.toUpperCase())).map(([, spelt = ""]) => spelt));
}
