import { dirname, join, relative } from "node:path";
import ignore from "ignore";
import { Failure } from "../../../core/failure.ts";
import { isInside, toProjectPath } from "../../../core/paths.ts";
import type { Blocker, RunUnderCheck } from "../../../core/profile.ts";
import { listFiles } from "../../../workspace/ripgrep.ts";
import { m } from "../messages.ts";
import type { BuildFinding, BuildRequest } from "../plan.ts";
import { findOldFiles } from "./old-files.ts";
import { type CsProject, readProject } from "./project.ts";
import { isProjectFile } from "./select.ts";

const isSource = (path: string) => /\.cs$/i.test(path) && !/(?:^|\/)(?:bin|obj|packages)\//i.test(path);

/** The sources that a run has added and that no project compiles: a build passes without ever seeing them. */
export async function findUncompiledBlockers(dir: string, run: RunUnderCheck, signal: AbortSignal): Promise<Blocker[]> {
  const added = (await run.changes())
    .filter(({ path, before, after }) => before === undefined && after !== undefined && isSource(path))
    .map(({ path }) => path);
  if (!added.length) return [];
  const { projects, unreadable } = await readAllProjects(dir, await listFiles(dir, { signal }));
  const uncompiled = listUncompiled(added, projects, dir);
  if (!uncompiled.length || !(projects.length + unreadable.length)) return [];
  if (unreadable.length) return unreadable.map((message) => ({ code: "check_failed", message, next: m.mendProject }));
  return uncompiled.map((path) => ({
    code: "check_failed",
    message: m.notCompiled(path),
    next: adviseCompileItem(path, projects, dir),
  }));
}

/** Legacy projects keep many files that were dropped on purpose, so only a new one is an error. */
export async function reportUncompiledFiles(request: BuildRequest, built: CsProject[]): Promise<BuildFinding[]> {
  const { project, target, files, signal } = request;
  const { dir } = project;
  const { projects, unreadable } = await readAllProjects(dir, files);
  const isInScope = (path: string) =>
    !target || built.some((project) => isInside(dirname(project.path), join(dir, path)));
  const uncompiled = listUncompiled(files.filter(isSource).filter(isInScope), [...built, ...projects], dir);
  const old = uncompiled.length ? await findOldFiles(uncompiled, project, signal) : [];
  return [
    ...unreadable.map((message): BuildFinding => ({ severity: "warning", message })),
    ...uncompiled.map((path): BuildFinding => {
      if (old.includes(path)) return { severity: "warning", path, message: m.oldNotCompiled };
      return { severity: "error", path, message: m.newNotCompiled(adviseCompileItem(path, projects, dir)) };
    }),
  ];
}

async function readAllProjects(dir: string, files: string[]) {
  const projects: CsProject[] = [];
  const unreadable: Failure["text"][] = [];
  for (const path of files.filter(isProjectFile)) {
    try {
      projects.push(await readProject(join(dir, path), { dir, files }));
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      unreadable.push(error.text);
    }
  }
  return { projects, unreadable };
}

function listUncompiled(paths: string[], projects: CsProject[], dir: string): string[] {
  const compilers = projects.map((project) => {
    const byDefault =
      project.sdkStyle && !/false/i.test(project.expand("$(EnableDefaultCompileItems)$(EnableDefaultItems)"));
    const listed = createItemMatcher(project.listItems("Compile"), dir);
    const removed = createItemMatcher(
      [...project.listItems("Compile", "Remove"), ...project.listItems("Compile", "Exclude")],
      dir,
    );
    const below = (path: string) => byDefault && isInside(dirname(project.path), join(dir, path));
    return (path: string) =>
      listed.names(path) || ((listed.matches(path) || below(path)) && !removed.names(path) && !removed.matches(path));
  });
  return paths.filter((path) => !compilers.some((compiles) => compiles(path)));
}

/** MSBuild's wildcards are those of gitignore. Like Windows, it ignores case. */
function createItemMatcher(items: string[], dir: string) {
  const spelt = items.map((item) =>
    toProjectPath(dir, item)
      .toLowerCase()
      .replace(/\$\([^)]*\)/g, "*"),
  );
  const plain = new Set(spelt.filter((item) => !/[*?]/.test(item)));
  const patterns = ignore().add(
    spelt.filter((item) => !plain.has(item)).map((item) => `/${item.replace(/[[\]]/g, "\\$&")}`),
  );
  return { names: (path: string) => plain.has(path.toLowerCase()), matches: (path: string) => patterns.ignores(path) };
}

function adviseCompileItem(path: string, projects: CsProject[], dir: string) {
  const source = join(dir, path);
  const around = projects.filter((project) => isInside(dirname(project.path), source));
  const owner = around.sort((a, b) => dirname(b.path).length - dirname(a.path).length)[0] ?? projects[0];
  const file = owner?.path ?? join(dir, "*.csproj");
  return m.addCompileItem(relative(dirname(file), source).replaceAll("/", "\\"), toProjectPath(dir, file));
}
