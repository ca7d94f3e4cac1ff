// The agents that have hooks, and what their events have in common.
import { asString, type Fields, toSpeechEvents } from "../../agents/adapter.ts";
import { readTypedPrompt } from "../../agents/claude.ts";
import { formatConversationId } from "../../agents/sessions.ts";
import type { SupervisedEvent } from "../../event.ts";
import { claudeDialect } from "./claude.ts";
import { codexDialect } from "./codex.ts";
import type { HookDialect } from "./dialect.ts";
import { kimiDialect } from "./kimi.ts";

export const DIALECTS: Record<string, HookDialect> = { kimi: kimiDialect, claude: claudeDialect, codex: codexDialect };

/** A subagent's steps are a conversation of their own. Kimi calls its main agent "main", and the others name none. */
export function findConversation(agent: string, payload: Fields): { id: string; isSubagent: boolean } | undefined {
  const ids = [payload.session_id, payload.agent_id].map(asString).filter((id) => id && id !== "main");
  if (ids.length === 0) return undefined;
  return { id: formatConversationId(agent, ids.join("/")), isSubagent: ids.length > 1 };
}

/** What has happened in the conversation. A hook before a call tells of nothing yet. */
export async function readHookEvent(payload: Fields, dialect: HookDialect): Promise<SupervisedEvent | undefined> {
  const { hook_event_name: event, prompt, last_assistant_message, response_text } = payload;
  // Claude Code also calls this hook when a background task ends, which is not the user's speech.
  if (event === "UserPromptSubmit") return readTypedPrompt(prompt)[0];
  if (event === "Stop") return toSpeechEvents("answer", asString(last_assistant_message ?? response_text))[0];
  return asString(event).startsWith("PostToolUse") ? dialect.readStep(payload) : undefined;
}
