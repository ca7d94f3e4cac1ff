// A call's arguments in the shape that Claude Code gives to hooks, and back.
import type { Project } from "../../core/project.ts";
import { isRecord } from "../../core/schema.ts";
import { appliesTo, type PermissionRule } from "../../core/setup/rules.ts";
import type { ToolCall } from "../../core/tool.ts";
import { nameCall } from "../../tools/rules/names.ts";
import { toAbsolutePath } from "../../workspace/locate.ts";

type Json = Record<string, unknown>;

const FILE_TOOLS = ["Read", "Write", "Edit"];

export function toHookInput({ dir }: Project, call: ToolCall): Json {
  const { claude } = nameCall(call);
  const args = call.args as Json;
  if (claude === "Bash") {
    const { command, timeout, background } = args;
    return {
      command,
      timeout: typeof timeout === "number" ? timeout * 1000 : undefined,
      run_in_background: background,
    };
  }
  if (claude === "Agent") return { prompt: args.prompt, subagent_type: args.agent };
  if (claude === "Skill") return { ...args, skill: args.name };
  if (!FILE_TOOLS.includes(claude)) return args;

  const { path, edits, ...rest } = args;
  const input = { file_path: toAbsolutePath(dir, String(path)), ...rest };
  if (!Array.isArray(edits)) return input;
  const each = edits.map(({ oldText = "", newText, replaceAll = false }) => ({
    old_string: oldText,
    new_string: newText,
    replace_all: replaceAll,
  }));
  // Claude Code's Edit makes one change. A hook that checks its text must see that of all of them.
  const join = (key: "old_string" | "new_string") => each.map((edit) => edit[key]).join("\n");
  return { ...input, ...each[0], old_string: join("old_string"), new_string: join("new_string"), edits: each };
}

/** The arguments that a hook's `updatedInput` stands for. They have yet to be checked. */
export function fromHookInput(project: Project, call: ToolCall, updated: Json): Json {
  const { claude } = nameCall(call);
  const args = call.args as Json;
  if (claude === "Bash") {
    const { command, timeout, run_in_background: background } = updated;
    return { ...args, command, timeout: typeof timeout === "number" ? timeout / 1000 : undefined, background };
  }
  if (claude === "Agent") return { prompt: updated.prompt, agent: updated.subagent_type };
  if (claude === "Skill") return { ...args, name: updated.skill };
  if (!FILE_TOOLS.includes(claude)) return updated;

  const { file_path: path, old_string: oldText, new_string: newText, ...rest } = updated;
  if (claude !== "Edit") return { path, ...rest };

  // A hook that left the text alone keeps all the edits. One that changed it makes them one.
  const given = toHookInput(project, call);
  if (oldText === given.old_string && newText === given.new_string) return { ...args, path };
  const [first] = args.edits as unknown[];
  const firstEdit = isRecord(first) ? first : {};
  return { path, edits: [{ ...firstEdit, oldText: oldText || undefined, newText }] };
}

/** Whether a call matches a hook's `if`. */
export async function meetsCondition(project: Project, call: ToolCall, condition: PermissionRule[]): Promise<boolean> {
  const { inRules, subject } = nameCall(call);
  const subjects = [subject];
  for (const need of call.needs) {
    if ("path" in need) subjects.push(toAbsolutePath(project.dir, need.path));
    if (!("command" in need)) continue;
    const { spellCommand, surveyLine } = await import("../../tools/rules/commands.ts");
    const { commands, inner } = await surveyLine(project, need.command, call);
    subjects.push(need.command, ...[...commands, ...inner].flatMap(spellCommand));
  }
  return condition.some((rule) => inRules.some((name) => subjects.some((text) => appliesTo(rule, name, text))));
}
