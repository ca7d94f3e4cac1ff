import { join, sep } from "node:path";
import type { ProjectFolders } from "../../core/project-folders.ts";

export const RUN_ID = /^\w[\w-]{0,63}$/;

/** A project's runs are kept in kcode's home, where the project's formatter neither checks nor rewrites them. */
export const runsFolder = ({ stateDir }: ProjectFolders): string => join(stateDir, "runs");

/** Names the run that the next conversation starts with. A project that has never had a run has no such file. */
export const currentFile = (places: ProjectFolders): string => join(runsFolder(places), "current.json");

/** A run's folder, or a file in it. */
export const runPath = (places: ProjectFolders, id: string, name = ""): string => join(runsFolder(places), id, name);

/** A run's folder as it is shown, with a separator at its end. */
export const runFolder = (places: ProjectFolders, id: string): string => runPath(places, id) + sep;

/** Where 0.1.0 and 0.2.0 kept the runs' documents, relative to the project. */
export const FORMER_FOLDER = ".kcode/runs";

/** Those releases left this file in any project where a run had seen a command or an approval. */
export const formerBaselineCache = (places: ProjectFolders): string => join(runsFolder(places), "baseline.tree");
