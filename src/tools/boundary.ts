import type { Project } from "../core/project.ts";
import { findRulesInForce } from "../core/setup/in-force.ts";
import type { Guard } from "../core/tool.ts";

/** The limits that no yes can lift: writes stay in the project and off its controls, and a rule's denial holds. */
export const createBoundaryGuard =
  (project: Project): Guard =>
  async (call, next) => {
    for (const need of call.needs) {
      if (need.kind === "write") await (await import("./files/target.ts")).locateWritable(project, need.path);
    }
    if (!findRulesInForce(project)) return next(call);
    return next(await (await import("./rules/judge.ts")).applyRules(project, call));
  };
