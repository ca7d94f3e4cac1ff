import { basename, join } from "node:path";
import { parseJson } from "../../core/records.ts";
import { createStepEvent, type SupervisedEvent } from "../event.ts";
import {
  type AgentAdapter,
  asFields,
  asString,
  type Fields,
  joinUserHome,
  readContentText,
  type TranscriptReader,
  toSpeechEvents,
} from "./adapter.ts";

export const findCodexHome = (env: NodeJS.ProcessEnv): string => env.CODEX_HOME || joinUserHome(env, ".codex");

export const codex: AgentAdapter = {
  name: "codex",
  program: /^codex$/,
  locateTranscripts: (env) => ({
    root: join(findCodexHome(env), "sessions"),
    levels: [/^\d+$/, /^\d+$/, /^\d+$/, /^rollout-.*\.jsonl$/],
  }),
  readSessionId: (transcript) => basename(transcript, ".jsonl").replace(/^rollout-[\d-]{10}T[\d-]{8}-/, ""),
  // A thread that was reverted goes on in a new file, named THREAD_ROLLOUT.
  toThreadId: (sessionId) => sessionId.replace(/_.*/, ""),
  isOwnRecord: ({ type }) => type === "session_meta" || type === "event_msg",
  createReader,
};

/**
 * Today's transcripts record each step twice: as an item, which is what is read here, and as the call and result that
 * the model saw. Those are read only where there is no item: in a legacy transcript, and for a patch that does not apply.
 */
function createReader(): TranscriptReader {
  const callsWithoutItem = new Map<unknown, Fields>();
  let isLegacy = false;

  function readEventMessage({ type, message, item }: Fields): SupervisedEvent[] {
    isLegacy ||= type === "user_message" || type === "agent_message" || type === "agent_reasoning";
    if (type === "user_message") return toSpeechEvents("user", asString(message));
    if (type === "agent_message") return toSpeechEvents("answer", asString(message));
    if (type === "task_complete") return [{ type: "end" }];
    if (type !== "item_completed") return [];
    callsWithoutItem.delete(asFields(item).id);
    return readItem(asFields(item));
  }

  function readCallOrResult(payload: Fields): SupervisedEvent[] {
    const { type, name, call_id: id } = payload;
    if (name && (isLegacy || name === "apply_patch")) callsWithoutItem.set(id, payload);
    const call = asString(type).endsWith("_output") && callsWithoutItem.get(id);
    if (!call) return [];

    callsWithoutItem.delete(id);
    const args = parseJson(asString(call.arguments)) ?? call.input;
    return [readToolResult(asString(call.name), args, payload.output)];
  }

  return ({ type, payload }) => {
    if (type === "event_msg") return readEventMessage(asFields(payload));
    return type === "response_item" ? readCallOrResult(asFields(payload)) : [];
  };
}

/** The lines above a result's output: `Exit code: 1`, `Wall time: 2 seconds` and `Output:`. */
const RESULT_HEADING = /^(?:Chunk ID|Exit code|Wall time):(?:.*\n){1,6}?Output:\n/;
const SHELL_TOOL = /^(?:Bash|exec_command|shell(?:_command)?)$/;

/** Only the heading tells of an error. It differs at every call, so it is left out of the step. */
export function readToolResult(name: string, args: unknown, result: unknown): SupervisedEvent {
  const text = readContentText(result) || JSON.stringify(result ?? "");
  const [heading = ""] = RESULT_HEADING.exec(text) ?? [];
  const failed = /code:? -?[1-9]/.test(heading) || text.startsWith("apply_patch verification failed");
  const output = text.slice(heading.length);
  if (!SHELL_TOOL.test(name)) return createStepEvent(name, args, output, failed);

  const { cmd, command = cmd } = asFields(args);
  return createStepEvent("bash", { command: toCommandLine(command) }, output, failed);
}

export function readItem(item: Fields): SupervisedEvent[] {
  const failed = item.status === "failed";
  switch (item.type) {
    case "UserMessage":
      return toSpeechEvents("user", readContentText(item.content));
    case "AgentMessage":
      return toSpeechEvents("answer", readContentText(item.content));
    case "CommandExecution": {
      const command = toCommandLine(item.command);
      return [
        createStepEvent("bash", { command }, asString(item.aggregated_output), failed || Boolean(item.exit_code)),
      ];
    }
    case "FileChange":
      return [createStepEvent("apply_patch", item.changes, asString(item.stdout) + asString(item.stderr), failed)];
    case "McpToolCall": {
      const output = readContentText(asFields(item.result).content) || asString(asFields(item.error).message);
      return [createStepEvent(`${asString(item.server)}__${asString(item.tool)}`, item.arguments, output, failed)];
    }
    default:
      return [];
  }
}

/** The command without the shell that was started for it: `["bash", "-lc", "make test"]` gives `make test`. */
function toCommandLine(command: unknown): string | undefined {
  const words = [command].flat().map(asString);
  return /^-(?:l?c|Command)$/.test(words.at(-2) ?? "") ? words.at(-1) : words.join(" ");
}
