import { existsSync } from "node:fs";
import { homedir, hostname } from "node:os";
import { basename, join } from "node:path";
import { sha256 } from "../core/hash.ts";
import { buildCommandEnv, type Project } from "../core/project.ts";
import { runProcess } from "../workspace/process.ts";
import { findProgram } from "../workspace/programs.ts";
import { lessonsPath } from "./place.ts";
import type { LessonDatabase } from "./shelf.ts";

export interface LessonConnection {
  shelf: LessonDatabase;
  /** Other people write to it too. */
  team: boolean;
  author: string;
  /** Every name that this project's lessons may be stored under. New ones take the first. */
  projects: readonly [string, ...string[]];
}

/** Loads only the driver that the settings ask for. */
export async function connect(project: Project): Promise<LessonConnection> {
  const { url, project: name } = project.settings.lessons ?? {};
  const [shelf, remote] = await Promise.all([
    url
      ? import("./postgres.ts").then(({ openPostgres }) => openPostgres(url))
      : import("./sqlite.ts").then(({ openSqlite }) => openSqlite(lessonsPath(project))),
    remoteOf(project),
  ]);
  const [first = project.dir, ...others] = [name, remote, project.dir].flatMap((known) => known || []);
  const author = `${basename(homedir())}@${hostname()}#${sha256(project.home).slice(0, 6)}`;
  return { shelf, team: Boolean(url), author, projects: [first, ...others] };
}

/** The same for every clone, over SSH or HTTPS: `git.example.com/team/erp`, and then the folder within it. */
async function remoteOf(project: Project): Promise<string | undefined> {
  const file = await findProgram("git", project);
  if (!file) return undefined;
  const request = {
    file,
    cwd: project.dir,
    env: buildCommandEnv(project),
    signal: new AbortController().signal,
    timeoutMs: 5000,
    mayLinger: false,
  };
  const git = async (...args: string[]) => {
    const { code, output } = await runProcess({ ...request, args });
    return code === 0 ? output.trim() : "";
  };
  const url = await git("config", "--local", "--get", "remote.origin.url");
  if (!url) return undefined;
  const repository = url
    .replace(/^(?:[\w+]+:\/\/)?(?:[^/]*@)?([^/:]*)(?::\d+(?=\/))?[:/]/, "$1/")
    .replace(/(?:\.git)?\/?$/, "")
    .toLowerCase();
  const isTopFolder = existsSync(join(project.dir, ".git", "HEAD"));
  const folder = isTopFolder ? "" : await git("rev-parse", "--show-prefix");
  return `${repository}/${folder}`.replace(/\/$/, "");
}
