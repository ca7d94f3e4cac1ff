import { join } from "node:path";
import { asFields, asString, type Fields } from "../../agents/adapter.ts";
import { findKimiHome } from "../../agents/kimi.ts";
import { createStepEvent } from "../../event.ts";
import type { HookDialect, HookReply } from "./dialect.ts";

/** Kimi shows a hook only this much of a result, so only a shorter one can be given back whole. */
const LONGEST_SHOWN_RESULT = 2000;
/** Other tools' results may have parts that are not text, which a replaced result would lose. */
const TEXT_TOOLS = ["Bash", "Edit", "Write", "Read", "Grep", "Glob"];

export const kimiDialect: HookDialect = {
  locateSettings: (env) => join(findKimiHome(env), "config.toml"),
  events: ["UserPromptSubmit", "PostToolUse", "PostToolUseFailure", "Stop", "PreToolUse"],
  needsRefusals: true,
  continuesOnce: true,
  readStep({ tool_name, tool_input, tool_output, error }) {
    const output = asString(tool_output) || asString(error) || asString(asFields(error).message);
    return createStepEvent(asString(tool_name), tool_input, output, Boolean(error));
  },
  chooseReply(payload) {
    const event = payload.hook_event_name;
    if (event === "UserPromptSubmit") return addToPrompt;
    if (event === "Stop" || event === "PreToolUse") return refuse;
    return event === "PostToolUse" ? chooseResultReply(payload) : undefined;
  },
};

/** Kimi gives its model the user's notice too. So the notice has only headlines, and does not repeat the advice. */
const addToPrompt: HookReply = ({ advice, headlines }) => ({
  message: headlines,
  hookSpecificOutput: { additionalContext: advice },
});

const refuse: HookReply = ({ advice }) => ({
  hookSpecificOutput: advice ? { permissionDecision: "deny", permissionDecisionReason: advice } : {},
});

/** A hook cannot add to a result, but it can replace one with the same text and the advice. */
function chooseResultReply({ tool_name, tool_output }: Fields): HookReply | undefined {
  const isWhole = typeof tool_output === "string" && tool_output.length < LONGEST_SHOWN_RESULT;
  if (!isWhole || !TEXT_TOOLS.includes(asString(tool_name))) return undefined;
  return ({ advice }) => ({ hookSpecificOutput: { updatedToolOutput: `${tool_output}\n\n${advice}` } });
}
