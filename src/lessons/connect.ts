import { homedir, hostname } from "node:os";
import { basename } from "node:path";
import { sha256 } from "../core/hash.ts";
import type { Project } from "../core/project.ts";
import { nameByOrigin } from "./origin.ts";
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
    nameByOrigin(project.dir),
  ]);
  const [first = project.dir, ...others] = [name, remote, project.dir].flatMap((known) => known || []);
  const author = `${basename(homedir())}@${hostname()}#${sha256(project.home).slice(0, 6)}`;
  return { shelf, team: Boolean(url), author, projects: [first, ...others] };
}
