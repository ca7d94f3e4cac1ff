import { resolve } from "node:path";
import type { Project } from "../project.ts";
import { findRulesInForce } from "./in-force.ts";

/** Whether a rule denies reading a file, or wants a yes for it. Whatever goes through many files leaves it out. */
export function isWithheldByRule(project: Pick<Project, "dir" | "setup">, path: string): boolean {
  const action = findRulesInForce(project)?.decide("read", resolve(project.dir, path))?.action;
  return action === "deny" || action === "ask";
}
