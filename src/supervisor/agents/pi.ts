import { basename, join } from "node:path";
import { expandHome } from "../../core/paths.ts";
import {
  type AgentAdapter,
  asFields,
  asFieldsList,
  createCallTracker,
  joinUserHome,
  readContentText,
  toSpeechEvents,
} from "./adapter.ts";

/** Pi puts a skill's whole text in the place of the command that was typed. */
const SKILL = /^<skill name="([^"]+)"[\s\S]*?\n<\/skill>\s*/;

export const pi: AgentAdapter = {
  name: "pi",
  program: /^pi(?:-coding-agent)?$/,
  locateTranscripts(env) {
    const flat = env.PI_CODING_AGENT_SESSION_DIR;
    if (flat) return { root: expandHome(flat), levels: [/\.jsonl$/] };
    const folder = expandHome(env.PI_CODING_AGENT_DIR || joinUserHome(env, ".pi", "agent"));
    return { root: join(folder, "sessions"), levels: [/^--/, /\.jsonl$/] };
  },
  readSessionId: (transcript) => basename(transcript, ".jsonl").replace(/^[^_]*_/, ""),
  isOwnRecord: ({ type, cwd }) => type === "session" && typeof cwd === "string",
  createReader() {
    const calls = createCallTracker();
    return (record) => {
      const { role, content, toolCallId, isError, stopReason } = asFields(record.type === "message" && record.message);
      if (role === "user") return toSpeechEvents("user", readContentText(content).replace(SKILL, "/skill:$1 "));
      if (role === "toolResult") return calls.addResult(toolCallId, content, isError);
      if (role !== "assistant") return [];
      for (const call of asFieldsList(content))
        if (call.type === "toolCall") calls.addCall(call.id, call.name, call.arguments);
      const answer = toSpeechEvents("answer", readContentText(content));
      return stopReason === "stop" ? [...answer, { type: "end" }] : answer;
    };
  },
};
