import { dirname, join, relative } from "node:path";
import ignore from "ignore";
import { Failure } from "../../../core/failure.ts";
import { isInside, toProjectPath } from "../../../core/paths.ts";
import type { Blocker, RunUnderCheck } from "../../../core/profile.ts";
import { listFiles } from "../../../workspace/ripgrep.ts";
import { m } from "../messages.ts";
import type { BuildFinding, BuildRequest } from "../plan.ts";
import { oldFiles } from "./age.ts";
import { type CsProject, readProject } from "./project.ts";
import { isProjectFile } from "./select.ts";

const isSource = (path: string) => /\.cs$/i.test(path) && !/(?:^|\/)(?:bin|obj|packages)\//i.test(path);

/** The sources that a run has added and that no project compiles: a build passes without ever seeing them. */
export async function uncompiledBlockers(dir: string, run: RunUnderCheck, signal: AbortSignal): Promise<Blocker[]> {
  const added = (await run.changes())
    .filter(({ path, before, after }) => before === undefined && after !== undefined && isSource(path))
    .map(({ path }) => path);
  if (!added.length) return [];
  const { projects, unreadable } = await allProjects(dir, await listFiles(dir, { signal }));
  const left = uncompiled(added, projects, dir);
  if (!left.length || !(projects.length + unreadable.length)) return [];
  if (unreadable.length) return unreadable.map((message) => ({ code: "check_failed", message, next: m.mendProject }));
  return left.map((path) => ({
    code: "check_failed",
    message: m.notCompiled(path),
    next: advice(path, projects, dir),
  }));
}

/** Legacy projects keep many files that were dropped on purpose, so only a new one is an error. */
export async function uncompiledFindings(request: BuildRequest, built: CsProject[]): Promise<BuildFinding[]> {
  const { project, target, files, signal } = request;
  const { dir } = project;
  const { projects, unreadable } = await allProjects(dir, files);
  const near = (path: string) => !target || built.some((one) => isInside(dirname(one.path), join(dir, path)));
  const left = uncompiled(files.filter(isSource).filter(near), [...built, ...projects], dir);
  const old = left.length ? await oldFiles(left, project, signal) : [];
  return [
    ...unreadable.map((message): BuildFinding => ({ severity: "warning", message })),
    ...left.map((path): BuildFinding => {
      if (old.includes(path)) return { severity: "warning", path, message: m.oldNotCompiled };
      return { severity: "error", path, message: m.newNotCompiled(advice(path, projects, dir)) };
    }),
  ];
}

async function allProjects(dir: string, files: string[]) {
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

function uncompiled(paths: string[], projects: CsProject[], dir: string): string[] {
  const compilers = projects.map((project) => {
    const byDefault =
      project.sdkStyle && !/false/i.test(project.expand("$(EnableDefaultCompileItems)$(EnableDefaultItems)"));
    const listed = matcher(project.items("Compile"), dir);
    const removed = matcher([...project.items("Compile", "Remove"), ...project.items("Compile", "Exclude")], dir);
    const below = (path: string) => byDefault && isInside(dirname(project.path), join(dir, path));
    return (path: string) =>
      listed.names(path) || ((listed.matches(path) || below(path)) && !removed.names(path) && !removed.matches(path));
  });
  return paths.filter((path) => !compilers.some((compiles) => compiles(path)));
}

/** MSBuild's wildcards are those of gitignore. Like Windows, it ignores case. */
function matcher(items: string[], dir: string) {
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

function advice(path: string, projects: CsProject[], dir: string) {
  const source = join(dir, path);
  const around = projects.filter((one) => isInside(dirname(one.path), source));
  const owner = around.sort((a, b) => dirname(b.path).length - dirname(a.path).length)[0] ?? projects[0];
  const file = owner?.path ?? join(dir, "*.csproj");
  return m.addCompileItem(relative(dirname(file), source).replaceAll("/", "\\"), toProjectPath(dir, file));
}
