// An old-style C# project compiles only the files that it lists, so a build can pass without ever seeing a new file.
import { dirname, join, relative } from "node:path";
import ignore from "ignore";
import { Failure } from "../../../core/failure.ts";
import { groupBy } from "../../../core/groups.ts";
import { toProjectPath } from "../../../core/paths.ts";
import type { Blocker, RunUnderCheck } from "../../../core/profile.ts";
import { listFiles } from "../../../workspace/ripgrep.ts";
import { type CsProject, readProject } from "../../sdk/msbuild-project.ts";
import { m } from "../messages.ts";
import type { BuildFinding, BuildRequest } from "../plan.ts";
import { findOldFiles } from "./old-files.ts";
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
  const hasProjects = projects.length > 0 || unreadable.length > 0;
  if (uncompiled.length === 0 || !hasProjects) return [];

  // A project that cannot be read may be the one that compiles them.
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
  const builtFolders = new Set(built.map(({ path }) => dirname(path)));
  const isInScope = (path: string) => !target || listFoldersAbove(join(dir, path)).some((up) => builtFolders.has(up));
  const uncompiled = listUncompiled(files.filter(isSource).filter(isInScope), [...built, ...projects], dir);
  const old = new Set(uncompiled.length > 0 ? await findOldFiles(uncompiled, project, signal) : []);

  return [
    ...unreadable.map((message): BuildFinding => ({ severity: "warning", message })),
    ...uncompiled.map((path): BuildFinding => {
      if (old.has(path)) return { severity: "warning", path, message: m.oldNotCompiled };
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
  const rules = projects.map((project) => ({
    folder: dirname(project.path),
    compilesByDefault: compilesByDefault(project),
    included: parseItems(project.listItems("Compile"), dir),
    removed: parseItems([...project.listItems("Compile", "Remove"), ...project.listItems("Compile", "Exclude")], dir),
  }));

  // A file is held only against the projects that could compile it, so the cost is not files times projects.
  const listedByName = new Set(rules.flatMap(({ included }) => [...included.names]));
  const withWildcards = rules.filter(({ included }) => included.hasWildcards);
  const defaultRules = rules.filter((rule) => rule.compilesByDefault);
  const defaultRulesByFolder = groupBy(defaultRules, ({ folder }) => folder);

  function isCompiled(path: string): boolean {
    if (listedByName.has(path.toLowerCase())) return true;

    const byDefault = listFoldersAbove(join(dir, path)).flatMap((folder) => defaultRulesByFolder.get(folder) ?? []);
    const byWildcard = withWildcards.filter(({ included }) => included.matches(path));
    return [...byDefault, ...byWildcard].some(({ removed }) => !removed.matches(path));
  }

  return paths.filter((path) => !isCompiled(path));
}

const compilesByDefault = ({ sdkStyle, expand }: CsProject): boolean =>
  sdkStyle && !/false/i.test(expand("$(EnableDefaultCompileItems)$(EnableDefaultItems)"));

/** "/a/b/C.cs" gives "/a/b", "/a" and "/". */
function listFoldersAbove(path: string): string[] {
  const folder = dirname(path);
  return folder === path ? [] : [folder, ...listFoldersAbove(folder)];
}

/** MSBuild's wildcards are those of gitignore, and it ignores case. A property that is not known may be anything. */
function parseItems(items: string[], dir: string) {
  const paths = items.map((item) =>
    toProjectPath(dir, item)
      .toLowerCase()
      .replace(/\$\([^)]*\)/g, "*"),
  );
  const names = new Set(paths.filter((path) => !/[*?]/.test(path)));
  const wildcards = paths.filter((path) => !names.has(path));

  // Square brackets are special to gitignore, but not to MSBuild.
  const patterns = ignore().add(wildcards.map((path) => `/${path.replace(/[[\]]/g, "\\$&")}`));
  const hasWildcards = wildcards.length > 0;
  const matches = (path: string) => names.has(path.toLowerCase()) || (hasWildcards && patterns.ignores(path));
  return { names, hasWildcards, matches };
}

/** Gives the line to add to the project whose folder is nearest above the file. */
function adviseCompileItem(path: string, projects: CsProject[], dir: string) {
  const source = join(dir, path);
  const folders = listFoldersAbove(source);
  const above = projects.filter((project) => folders.includes(dirname(project.path)));
  const [nearest = projects[0]] = above.sort((a, b) => dirname(b.path).length - dirname(a.path).length);

  const file = nearest?.path ?? join(dir, "*.csproj");
  return m.addCompileItem(relative(dirname(file), source).replaceAll("/", "\\"), toProjectPath(dir, file));
}
