import { basename, join } from "node:path";
import type { SupervisedEvent } from "../event.ts";
import {
  type AgentAdapter,
  asFields,
  asFieldsList,
  createCallTracker,
  type Fields,
  joinUserHome,
  readContentText,
  type TranscriptReader,
  toSpeechEvents,
} from "./adapter.ts";

export const findClaudeHome = (env: NodeJS.ProcessEnv): string => env.CLAUDE_CONFIG_DIR || joinUserHome(env, ".claude");

/** What Claude Code itself says in the user's name. */
const NOT_TYPED =
  /^\s*(?:<(?:system-reminder|task-notification|(?:local-)?command-\w+|bash-\w+|ide_\w+)>|\[Request interrupted)/;

/**
 * A prompt command as it is recorded, from which `/review Order.java` is rebuilt.
 * A command that Claude Code answers itself, such as `/model`, starts with `<command-name>` and does not match.
 */
const COMMAND =
  /^<command-message>.*\s*<command-name>(.*)<\/command-name>(?:\s*<command-args>([\s\S]*)<\/command-args>)?/;

/** The part of a prompt that a person typed. */
export function readTypedPrompt(content: unknown): SupervisedEvent[] {
  const blocks =
    typeof content === "string" ? [content] : asFieldsList(content).map((block) => readContentText([block]));
  const typed = blocks.map((text) => text.replace(COMMAND, "$1 $2")).filter((text) => text && !NOT_TYPED.test(text));
  return toSpeechEvents("user", typed.join("\n"));
}

/** Other sessions and background tasks send prompts too. */
const isHuman = ({ origin, isMeta }: Fields) => !isMeta && (asFields(origin).kind ?? "human") === "human";

export const claude: AgentAdapter = {
  name: "claude",
  program: /^claude(?:-code)?$/,
  locateTranscripts: (env) => ({ root: join(findClaudeHome(env), "projects"), levels: [/./, /^(?!agent-).*\.jsonl$/] }),
  readSessionId: (transcript) => basename(transcript, ".jsonl"),
  isOwnRecord: ({ type, message }) => (type === "user" || type === "assistant") && asFields(message).role === type,
  createReader,
};

function createReader(): TranscriptReader {
  const calls = createCallTracker();

  function readReply({ content, stop_reason }: Fields): SupervisedEvent[] {
    for (const { type, id, name, input } of asFieldsList(content)) {
      if (type === "tool_use") calls.addCall(id, name, input);
    }
    // Each block of a reply is a record of its own, and its reasoning has the same stop_reason as its text.
    const answer = toSpeechEvents("answer", readContentText(content));
    const endsTurn = answer.length > 0 && stop_reason === "end_turn";
    return endsTurn ? [...answer, { type: "end" }] : answer;
  }

  /** Tool results come in the user's name too. */
  function readUserRecord(record: Fields): SupervisedEvent[] {
    const { content } = asFields(record.message);
    const results = asFieldsList(content).filter(({ type }) => type === "tool_result");
    if (results.length === 0) return isHuman(record) ? readTypedPrompt(content) : [];
    return results.flatMap((result) => calls.addResult(result.tool_use_id, result.content, result.is_error));
  }

  return (record) => {
    const isOutsideConversation =
      record.isSidechain || record.isMeta || record.isCompactSummary || record.isApiErrorMessage;
    if (isOutsideConversation) return [];
    if (record.type === "assistant") return readReply(asFields(record.message));

    // A prompt that is typed while the agent works is recorded as an attachment.
    const attachment = asFields(record.attachment);
    if (attachment.type === "queued_command") return isHuman(attachment) ? readTypedPrompt(attachment.prompt) : [];
    return record.type === "user" ? readUserRecord(record) : [];
  };
}
