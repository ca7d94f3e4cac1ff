import { join } from "node:path";
import { asFields, asString, type Fields } from "../../agents/adapter.ts";
import { findClaudeHome } from "../../agents/claude.ts";
import { createStepEvent } from "../../event.ts";
import type { HookDialect, HookReply } from "./dialect.ts";

export const claudeDialect: HookDialect = {
  locateSettings: (env) => join(findClaudeHome(env), "settings.json"),
  events: ["UserPromptSubmit", "PostToolUse", "PostToolUseFailure", "Stop"],
  showsStopNotice: true,
  chooseReply: chooseContextReply,
  readStep({ tool_name, tool_input, tool_response, error, is_interrupt }) {
    const { stdout, stderr } = asFields(tool_response);
    const output = typeof stdout === "string" ? stdout + asString(stderr) : JSON.stringify(tool_response ?? "");
    const hasFailed = Boolean(error) && !is_interrupt;
    return createStepEvent(asString(tool_name), tool_input, asString(error) || output, hasFailed);
  },
};

/** Claude Code's form of reply, which Codex follows: advice is added to the model's context, or refuses a stop. */
export function chooseContextReply({ hook_event_name: hookEventName }: Fields): HookReply | undefined {
  if (hookEventName === "PreToolUse") return undefined;
  return ({ advice, notice: systemMessage }) => {
    if (!advice) return { systemMessage };
    if (hookEventName === "Stop") return { systemMessage, decision: "block", reason: advice };
    return { systemMessage, hookSpecificOutput: { hookEventName, additionalContext: advice } };
  };
}
