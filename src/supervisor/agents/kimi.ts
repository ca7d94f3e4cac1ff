import { basename, join } from "node:path";
import { isRefusal } from "../advice.ts";
import {
  type AgentAdapter,
  asFields,
  asFieldsList,
  asString,
  createCallTracker,
  type Fields,
  joinUserHome,
  readContentText,
  toSpeechEvents,
} from "./adapter.ts";

export const findKimiHome = (env: NodeJS.ProcessEnv): string => env.KIMI_CODE_HOME || joinUserHome(env, ".kimi-code");

/** Blocks that Kimi adds to a prompt. */
const NOT_TYPED = /^(?:<hook_result|User activated the skill ")/;

/** The transcript of the session `abc` is `abc/agents/main/wire.jsonl`. */
const SESSION_FOLDER = /([^\\/]+)[\\/]agents[\\/][^\\/]+[\\/]wire\.jsonl$/;

export const kimi: AgentAdapter = {
  name: "kimi",
  program: /^kimi(?:-code)?$/,
  locateTranscripts: (env) => ({
    root: join(findKimiHome(env), "sessions"),
    levels: [/^wd_/, /./, "agents/main/wire.jsonl"],
  }),
  readSessionId: (transcript) => SESSION_FOLDER.exec(transcript)?.[1] ?? basename(transcript, ".jsonl"),
  locateCwdFile: (transcript) => join(transcript, "../../../state.json"),
  isOwnRecord: ({ type }) => type === "turn.prompt" || type === "context.append_loop_event" || type === "metadata",
  createReader() {
    const calls = createCallTracker();
    return (record) => {
      if (record.type === "turn.ended") return [{ type: "end" }];
      if (record.type === "turn.prompt" || record.type === "turn.steer")
        return toSpeechEvents("user", readTypedText(record));
      if (record.type !== "context.append_loop_event") return [];

      const { type, part, toolCallId, name, args, result } = asFields(record.event);
      if (type === "content.part") return toSpeechEvents("answer", readContentText([part]));
      if (type === "tool.call") calls.addCall(toolCallId, name, args);
      if (type !== "tool.result") return [];

      const { output, isError } = asFields(result);
      // Kimi appends reminders of its own to a repeated call's result.
      const [toolOutput = ""] = readContentText(output).split("\n<system-reminder>");
      const steps = calls.addResult(toolCallId, toolOutput, isError);
      return isRefusal(toolOutput) ? [] : steps;
    };
  },
};

/** For a slash command the input is its whole template, and the origin has what was typed. */
function readTypedText({ origin, input }: Fields): string {
  const { kind = "user", trigger, skillName, skillArgs, commandName, commandArgs } = asFields(origin);
  if (trigger === "user-slash") return `/${asString(skillName ?? commandName)} ${asString(skillArgs ?? commandArgs)}`;
  if (kind !== "user") return "";
  return readContentText(asFieldsList(input).filter(({ text }) => !NOT_TYPED.test(asString(text))));
}
