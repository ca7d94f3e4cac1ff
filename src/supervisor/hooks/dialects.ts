import { stat } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Phrase, say } from "../../core/language.ts";
import { asFields, asString, type Fields, type TranscriptReader, toSpeechEvents } from "../agents/adapter.ts";
import { findClaudeHome, readTypedPrompt } from "../agents/claude.ts";
import { findCodexHome, readItem, readToolResult } from "../agents/codex.ts";
import { findKimiHome } from "../agents/kimi.ts";
import { formatConversationId } from "../agents/sessions.ts";
import { createTail } from "../agents/tail.ts";
import { createStepEvent, type SupervisedEvent } from "../event.ts";

/**
 * `advice` is for the model, and may be empty. `notice` is for the user. `headlines` is that notice with only the
 * first line of whatever has advice.
 */
export type HookReply = (said: { advice: string; notice: string; headlines: string }) => object;

/** How one agent's hooks are set up, what they are told, and how they can answer. */
export interface HookDialect {
  file(env: NodeJS.ProcessEnv): string;
  events: string[];
  afterInstall?: Phrase;
  /** The step that a tool event tells of. */
  step(payload: Fields): SupervisedEvent | Promise<SupervisedEvent>;
  /** Undefined where this event can carry nothing. Advice then waits for one that can. */
  reply(payload: Fields): HookReply | undefined;
  /** Nothing can be added to a failed call's result, so advice on it may have to refuse the next call or the stop. */
  needsRefusals?: boolean;
  /** After one refused stop it ignores the next refusal. */
  continuesOnce?: boolean;
  /** It shows the user a notice from a stop that is not refused. */
  showsStopNotice?: boolean;
}

const EVENTS = ["UserPromptSubmit", "PostToolUse", "PostToolUseFailure", "Stop"];

/** Claude Code's form, which Codex follows. */
function replyInContext({ hook_event_name: hookEventName }: Fields): HookReply | undefined {
  if (hookEventName === "PreToolUse") return undefined;
  return ({ advice, notice: systemMessage }) => {
    if (!advice) return { systemMessage };
    if (hookEventName === "Stop") return { systemMessage, decision: "block", reason: advice };
    return { systemMessage, hookSpecificOutput: { hookEventName, additionalContext: advice } };
  };
}

/** Kimi shows a hook only this much of a result, so only a shorter one can be given back whole. */
const KIMI_SHOWS = 2000;

export const DIALECTS: Record<string, HookDialect> = {
  kimi: {
    file: (env) => join(findKimiHome(env), "config.toml"),
    events: [...EVENTS, "PreToolUse"],
    needsRefusals: true,
    continuesOnce: true,
    step({ tool_name, tool_input, tool_output, error }) {
      const output = asString(tool_output) || asString(error) || asString(asFields(error).message);
      return createStepEvent(asString(tool_name), tool_input, output, Boolean(error));
    },
    reply({ hook_event_name: event, tool_name, tool_output }) {
      // Kimi gives its model the user's message too. A headline says nothing that the advice says again.
      if (event === "UserPromptSubmit")
        return ({ advice, headlines }) => ({ message: headlines, hookSpecificOutput: { additionalContext: advice } });
      if (event === "Stop" || event === "PreToolUse")
        return ({ advice }) => ({
          hookSpecificOutput: advice ? { permissionDecision: "deny", permissionDecisionReason: advice } : {},
        });
      const whole = typeof tool_output === "string" && tool_output.length < KIMI_SHOWS;
      if (event !== "PostToolUse" || !whole || !/^(?:Bash|Edit|Write|Read|Grep|Glob)$/.test(asString(tool_name)))
        return undefined;
      return ({ advice }) => ({ hookSpecificOutput: { updatedToolOutput: `${tool_output}\n\n${advice}` } });
    },
  },
  claude: {
    file: (env) => join(findClaudeHome(env), "settings.json"),
    events: EVENTS,
    step({ tool_name, tool_input, tool_response, error, is_interrupt }) {
      const { stdout, stderr } = asFields(tool_response);
      const output = typeof stdout === "string" ? stdout + asString(stderr) : JSON.stringify(tool_response ?? "");
      return createStepEvent(
        asString(tool_name),
        tool_input,
        asString(error) || output,
        Boolean(error) && !is_interrupt,
      );
    },
    reply: replyInContext,
    showsStopNotice: true,
  },
  codex: {
    file: (env) => join(findCodexHome(env), "hooks.json"),
    events: EVENTS.filter((event) => event !== "PostToolUseFailure"),
    afterInstall: say(
      "Codex 只运行你信任过的钩子：请在 Codex 中输入 /hooks 并信任它们。",
      "Codex runs only the hooks that you have trusted: type /hooks in Codex and trust these.",
    ),
    async step({ tool_name, tool_input, tool_response, tool_use_id, transcript_path }) {
      const told = readToolResult(asString(tool_name), tool_input, tool_response);
      return (tool_name === "Bash" && (await codexCommand(asString(transcript_path), tool_use_id))) || told;
    },
    reply: replyInContext,
    showsStopNotice: true,
  },
};

/** A subagent's steps are a conversation of their own. Kimi names its main agent too. */
export function findConversation(agent: string, payload: Fields): { id: string; isSubagent: boolean } | undefined {
  const ids = [payload.session_id, payload.agent_id].map(asString).filter((part) => part && part !== "main");
  return ids.length > 0 ? { id: formatConversationId(agent, ids.join("/")), isSubagent: ids.length > 1 } : undefined;
}

export async function readHookEvents(payload: Fields, dialect: HookDialect): Promise<SupervisedEvent[]> {
  const { hook_event_name: event, prompt, last_assistant_message, response_text } = payload;
  // Claude Code also calls this hook when a background task ends.
  if (event === "UserPromptSubmit") return readTypedPrompt(prompt);
  if (event === "Stop") return toSpeechEvents("answer", asString(last_assistant_message ?? response_text));
  return asString(event).startsWith("PostToolUse") ? [await dialect.step(payload)] : [];
}

/** Codex does not tell a hook how a command exited. Its transcript does, at most a moment later. */
async function codexCommand(transcript: string, id: unknown): Promise<SupervisedEvent | undefined> {
  const { size } = await stat(transcript).catch(() => ({ size: 0 }));
  const thisCall: TranscriptReader = ({ payload }) => {
    const { type, item } = asFields(payload);
    return type === "item_completed" && asFields(item).id === id ? readItem(asFields(item)) : [];
  };
  const tail = createTail(thisCall, transcript, Math.max(0, size - 2 ** 20));
  for (let attempt = 0; size > 0 && attempt < 3; attempt++) {
    if (attempt) await sleep(25);
    for await (const step of tail.news()) return step;
  }
  return undefined;
}
