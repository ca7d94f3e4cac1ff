import { join } from "node:path";
import type { Project } from "../../core/project.ts";

export const getInputHistoryPath = ({ stateDir }: Project): string => join(stateDir, "input-history.json");
