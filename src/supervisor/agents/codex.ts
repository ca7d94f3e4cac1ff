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
  /**
   * A paginated history tells each step twice: as an item, which is read, and as the model saw it. A legacy history
   * has no items, and neither has a patch that does not apply.
   */
  createReader() {
    const untold = new Map<unknown, Fields>();
    let legacy = false;
    return (record) => {
      const payload = asFields(record.payload);
      const { type, item, name, call_id: id } = payload;
      if (record.type === "event_msg") {
        legacy ||= type === "user_message" || type === "agent_message" || type === "agent_reasoning";
        if (type === "user_message") return toSpeechEvents("user", asString(payload.message));
        if (type === "agent_message") return toSpeechEvents("answer", asString(payload.message));
        if (type === "task_complete") return [{ type: "end" }];
        if (type !== "item_completed") return [];
        untold.delete(asFields(item).id);
        return readItem(asFields(item));
      }
      if (record.type !== "response_item") return [];
      if (name && (legacy || name === "apply_patch")) untold.set(id, payload);
      const call = asString(type).endsWith("_output") && untold.get(id);
      if (!call) return [];
      untold.delete(id);
      return [readToolResult(asString(call.name), parseJson(asString(call.arguments)) ?? call.input, payload.output)];
    };
  },
};

/** A result has no flag for an error, only a heading. The rest of that heading differs at every call. */
export function readToolResult(name: string, args: unknown, result: unknown): SupervisedEvent {
  const text = readContentText(result) || JSON.stringify(result ?? "");
  const [heading = ""] = /^(?:Chunk ID|Exit code|Wall time):(?:.*\n){1,6}?Output:\n/.exec(text) ?? [];
  const failed = /code:? -?[1-9]/.test(heading) || text.startsWith("apply_patch verification failed");
  const { cmd, command = cmd } = asFields(args);
  const output = text.slice(heading.length);
  return /^(?:Bash|exec_command|shell(?:_command)?)$/.test(name)
    ? createStepEvent("bash", { command: toCommandLine(command) }, output, failed)
    : createStepEvent(name, args, output, failed);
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

/** Without the shell that was started for it. */
function toCommandLine(command: unknown): string | undefined {
  const words = [command].flat().map(asString);
  return /^-(?:l?c|Command)$/.test(words.at(-2) ?? "") ? words.at(-1) : words.join(" ");
}
