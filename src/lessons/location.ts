import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Project } from "../core/project.ts";

export const locateLessonsFile = ({ home }: Project): string => join(home, "lessons", "lessons.db");

/** False where there is certainly nothing to find, so that no database need be loaded or made. */
export const mayHaveLessons = (project: Project): boolean =>
  Boolean(project.settings.lessons?.url || project.settings.lessons?.queryUrl) ||
  existsSync(locateLessonsFile(project));
