import { basename, join } from "node:path";
import { isRefusal } from "../advice.ts";
import {
  type Adapter,
  asFields,
  asFieldsList,
  asString,
  createCalls,
  type Fields,
  homeFolder,
  readContentText,
  said,
} from "./adapter.ts";

export const kimiHome = (env: NodeJS.ProcessEnv): string => env.KIMI_CODE_HOME || homeFolder(env, ".kimi-code");

/** Blocks that Kimi adds to a prompt. */
const NOT_TYPED = /^(?:<hook_result|User activated the skill ")/;

export const kimi: Adapter = {
  name: "kimi",
  program: /^kimi(?:-code)?$/,
  transcripts: (env) => ({
    root: join(kimiHome(env), "sessions"),
    levels: [/^wd_/, /./, "agents/main/wire.jsonl"],
  }),
  sessionId: (transcript) =>
    /([^\\/]+)[\\/]agents[\\/][^\\/]+[\\/]wire\.jsonl$/.exec(transcript)?.[1] ?? basename(transcript, ".jsonl"),
  cwdFile: (transcript) => join(transcript, "../../../state.json"),
  wrote: ({ type }) => type === "turn.prompt" || type === "context.append_loop_event" || type === "metadata",
  reader() {
    const calls = createCalls();
    return (record) => {
      if (record.type === "turn.ended") return [{ type: "end" }];
      if (record.type === "turn.prompt" || record.type === "turn.steer") return said("user", typedIn(record));
      if (record.type !== "context.append_loop_event") return [];
      const { type, part, toolCallId, name, args, result } = asFields(record.event);
      if (type === "content.part") return said("answer", readContentText([part]));
      if (type === "tool.call") calls.made(toolCallId, name, args);
      const { output, isError } = asFields(result);
      // Kimi appends reminders of its own to a repeated call's result.
      const [own = ""] = readContentText(output).split("\n<system-reminder>");
      const steps = type === "tool.result" ? calls.answered(toolCallId, own, isError) : [];
      return isRefusal(own) ? [] : steps;
    };
  },
};

/** For a slash command the input is its whole template, and the origin has what was typed. */
function typedIn({ origin, input }: Fields): string {
  const { kind = "user", trigger, skillName, skillArgs, commandName, commandArgs } = asFields(origin);
  if (trigger === "user-slash") return `/${asString(skillName ?? commandName)} ${asString(skillArgs ?? commandArgs)}`;
  return kind === "user"
    ? readContentText(asFieldsList(input).filter(({ text }) => !NOT_TYPED.test(asString(text))))
    : "";
}
