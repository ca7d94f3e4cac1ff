import { homedir, hostname } from "node:os";
import { basename } from "node:path";
import { sha256 } from "../core/hash.ts";
import type { Project } from "../core/project.ts";
import type { LessonDatabase } from "./database.ts";
import { locateLessonsFile } from "./location.ts";
import { nameByOrigin } from "./origin.ts";

export interface LessonConnection {
  database: LessonDatabase;
  /** Other people write to it too. */
  isTeamStore: boolean;
  author: string;
  /** Every name that this project's lessons may be stored under. New ones take the first. */
  projects: readonly [string, ...string[]];
}

export async function connectToLessons(project: Project): Promise<LessonConnection> {
  const { url, project: configuredName } = project.settings.lessons ?? {};
  const [database, originName] = await Promise.all([openLessonDatabase(project), nameByOrigin(project.dir)]);
  const [first = project.dir, ...others] = [configuredName, originName, project.dir].flatMap((name) => name || []);
  const author = `${basename(homedir())}@${hostname()}#${sha256(project.home).slice(0, 6)}`;
  return { database, isTeamStore: Boolean(url), author, projects: [first, ...others] };
}

/** Loads only the driver that the settings ask for. */
async function openLessonDatabase(project: Project): Promise<LessonDatabase> {
  const url = project.settings.lessons?.url;
  if (url) return (await import("./postgres.ts")).openPostgres(url, project);
  return (await import("./sqlite.ts")).openSqlite(locateLessonsFile(project));
}
