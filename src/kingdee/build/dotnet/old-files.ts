import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { buildCommandEnv, type Project } from "../../../core/project.ts";
import { git } from "../../../workspace/git.ts";
import { runProcess } from "../../../workspace/process.ts";
import { findProgram } from "../../../workspace/programs.ts";

const DAY_MS = 24 * 60 * 60 * 1000;

/** The files that git or Subversion has committed. Under neither, those that were last written over a day ago. */
export async function findOldFiles(paths: string[], project: Project, signal: AbortSignal): Promise<string[]> {
  const { dir } = project;
  const tree = await git(project, ["ls-tree", "-rz", "--name-only", "HEAD"], { signal });
  if (tree?.ok && tree.stdout) {
    const committed = new Set(tree.stdout.split("\0"));
    return paths.filter((path) => committed.has(path));
  }

  const svn = existsSync(join(dir, ".svn")) && (await findProgram("svn", project));
  if (!svn) return paths.filter((path) => Date.now() - statSync(join(dir, path)).mtimeMs > DAY_MS);

  const committed: string[] = [];
  for (const path of paths) {
    // The closing @ keeps Subversion from reading an @ in the name as a revision.
    const args = ["info", "--non-interactive", "--show-item", "schedule", "--", `${path}@`];
    const { output } = await runProcess({ file: svn, args, cwd: dir, env: buildCommandEnv(project), signal });
    if (output.trim() === "normal") committed.push(path);
  }
  return committed;
}
