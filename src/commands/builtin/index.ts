import { say } from "../../core/language.ts";
import type { Project } from "../../core/project.ts";
import type { LocalCommand } from "../command.ts";
import { escapePlaceholders } from "../template/placeholders.ts";
import INIT from "./init.md";
import REVIEW from "./review.md";

export function listBuiltInCommands({ dir }: Project): LocalCommand[] {
  const fillInProject = (template: string) => template.trim().replace("{{project}}", () => escapePlaceholders(dir));
  return [
    {
      name: "init",
      source: "builtin",
      description: say("创建或更新 AGENTS.md", "create/update AGENTS.md"),
      argumentHint: "[notes]",
      template: fillInProject(INIT),
    },
    {
      name: "review",
      source: "builtin",
      description: say(
        "审查变更 [commit|branch|pr]，默认为未提交的变更",
        "review changes [commit|branch|pr], defaults to uncommitted",
      ),
      argumentHint: "[commit|branch|pr]",
      subtask: true,
      readOnly: true,
      template: fillInProject(REVIEW),
      gather: async (...given) => (await import("./changes.ts")).collectChangesToReview(...given),
    },
  ];
}
