import { homedir, hostname } from "node:os";
import { basename } from "node:path";
import { sha256 } from "../core/hash.ts";
import type { Project } from "../core/project.ts";
import { locateLessonsFile } from "./location.ts";
import { nameByOrigin } from "./origin.ts";
import type { LessonDatabase } from "./terms.ts";

export interface LessonConnection {
  database: LessonDatabase;
  /** Other people write to it too. */
  isTeamStore: boolean;
  author: string;
  /** Every name that this project's lessons may be stored under. New ones take the first. */
  projects: readonly [string, ...string[]];
}

/** Loads only the driver that the settings ask for. */
export async function connectToLessons(project: Project): Promise<LessonConnection> {
  const { url, project: name } = project.settings.lessons ?? {};
  const [shelf, remote] = await Promise.all([
    url
      ? import("./postgres.ts").then(({ openPostgres }) => openPostgres(url))
      : import("./sqlite.ts").then(({ openSqlite }) => openSqlite(locateLessonsFile(project))),
    nameByOrigin(project.dir),
  ]);
  const [first = project.dir, ...others] = [name, remote, project.dir].flatMap((known) => known || []);
  const author = `${basename(homedir())}@${hostname()}#${sha256(project.home).slice(0, 6)}`;
  return { database: shelf, isTeamStore: Boolean(url), author, projects: [first, ...others] };
}
