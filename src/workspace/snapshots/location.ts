import { join } from "node:path";
import type { Project } from "../../core/project.ts";

/** The format's version is in the folder's name, so that no release reads or collects a later one's store. */
export const locateStore = (project: Project): string => join(project.stateDir, "snapshots", "v1");
