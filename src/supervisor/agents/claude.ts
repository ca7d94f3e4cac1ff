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
  toSpeechEvents,
} from "./adapter.ts";

export const findClaudeHome = (env: NodeJS.ProcessEnv): string => env.CLAUDE_CONFIG_DIR || joinUserHome(env, ".claude");

/** What Claude Code itself says in the user's name. */
const NOT_TYPED =
  /^\s*(?:<(?:system-reminder|task-notification|(?:local-)?command-\w+|bash-\w+|ide_\w+)>|\[Request interrupted)/;

/** A prompt command. One that Claude Code answers itself, as `/model`, has its name first. */
const COMMAND =
  /^<command-message>.*\s*<command-name>(.*)<\/command-name>(?:\s*<command-args>([\s\S]*)<\/command-args>)?/;

/** The part of a prompt that a person typed. */
export const readTypedPrompt = (content: unknown): SupervisedEvent[] =>
  toSpeechEvents(
    "user",
    (typeof content === "string" ? [content] : asFieldsList(content).map((block) => readContentText([block])))
      .map((text) => text.replace(COMMAND, "$1 $2"))
      .filter((text) => text && !NOT_TYPED.test(text))
      .join("\n"),
  );

/** Other sessions and background tasks send prompts too. */
const isHuman = ({ origin, isMeta }: Fields) => !isMeta && (asFields(origin).kind ?? "human") === "human";

export const claude: AgentAdapter = {
  name: "claude",
  program: /^claude(?:-code)?$/,
  locateTranscripts: (env) => ({ root: join(findClaudeHome(env), "projects"), levels: [/./, /^(?!agent-).*\.jsonl$/] }),
  readSessionId: (transcript) => basename(transcript, ".jsonl"),
  isOwnRecord: ({ type, message }) => (type === "user" || type === "assistant") && asFields(message).role === type,
  createReader() {
    const calls = createCallTracker();
    return (record) => {
      if (record.isSidechain || record.isMeta || record.isCompactSummary || record.isApiErrorMessage) return [];
      const { content, stop_reason } = asFields(record.message);
      if (record.type === "assistant") {
        for (const { type, id, name, input } of asFieldsList(content))
          if (type === "tool_use") calls.made(id, name, input);
        // Each block of a reply is a record of its own, and its reasoning has the same stop_reason.
        const answer = toSpeechEvents("answer", readContentText(content));
        return answer.length && stop_reason === "end_turn" ? [...answer, { type: "end" }] : answer;
      }
      // What is typed while the agent works.
      const queued = asFields(record.attachment);
      if (queued.type === "queued_command") return isHuman(queued) ? readTypedPrompt(queued.prompt) : [];
      if (record.type !== "user") return [];
      const results = asFieldsList(content).filter(({ type }) => type === "tool_result");
      if (results.length === 0) return isHuman(record) ? readTypedPrompt(content) : [];
      return results.flatMap((each): SupervisedEvent[] =>
        calls.answered(each.tool_use_id, each.content, each.is_error),
      );
    };
  },
};
