import { Failure } from "../../../core/failure.ts";
import type { Agent } from "../../../core/feature.ts";
import type { Project } from "../../../core/project.ts";
import type { Caller, Guard, Tool } from "../../../core/tool.ts";
import { locate } from "../../../workspace/locate.ts";
import type { ROLE_NAMES } from "./arguments.ts";
import { m } from "./messages.ts";

export type Role = (typeof ROLE_NAMES)[number];

/** `extraTools` are the tools that a role has besides those that only read. */
export const ROLES: Record<Role, { brief: string; extraTools: readonly string[] }> = {
  research: {
    brief: "Investigate, and change nothing. Report your conclusions briefly, each with its file and line.",
    extraTools: [],
  },
  doc: {
    brief:
      "Write the documents that the task names: a phase's with kd_doc, any other as a Markdown or text file. Report what you wrote.",
    extraTools: ["write", "edit", "kd_doc"],
  },
  code: {
    brief:
      "Make the change that the task describes, in the approved files only. kcode verifies it afterwards. Report what you changed.",
    extraTools: ["write", "edit"],
  },
  review: {
    brief:
      "Review, and change nothing. Look for defects, ways round a gate, missing evidence and missing tests. Report findings, worst first, each with its file and line, then say whether any should stop the release.",
    extraTools: [],
  },
  verify: {
    brief:
      "Study the goal command and its recorded failures; you cannot run it. Report the likely cause with its file and line, and what the command leaves unchecked.",
    extraTools: [],
  },
};

const DOCUMENT = /\.(?:md|markdown|txt|rst|adoc)$/i;

export function createRoleAgent(role: Role, project: Project): Agent {
  const { brief, extraTools } = ROLES[role];
  const guard: Guard = async (call, next) => {
    for (const need of call.needs) {
      if (need.kind === "read") continue;
      if (need.kind === "shell" && (await onlyReads(project, need.command, call))) continue;
      if (need.kind !== "write") throw new Failure("not_allowed", m.runsNothing(role));
      const { path } = await locate(project.dir, need.path);
      const mayWrite = role === "code" || (role === "doc" && DOCUMENT.test(path));
      if (!mayWrite) throw new Failure("not_allowed", m.mayNotWrite(role, path));
    }
    return next(call);
  };
  return {
    name: role,
    instructions: `You are a sub-agent in the ${role} role. You cannot ask the user or move the run on. ${brief}`,
    permits: ({ name, effect }: Tool) => effect === "read" || name === "bash" || extraTools.includes(name),
    guard,
  };
}

const onlyReads = async (project: Project, command: string, caller: Caller) =>
  (await import("../../../workspace/shell/judge.ts")).isReadOnlyCommand(project, command, caller);
