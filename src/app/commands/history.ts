import type { SlashCommand } from "../../core/feature.ts";
import { say } from "../../core/language.ts";
import type { LogEntry } from "../../runtime/log/entries.ts";
import { createLog } from "../../runtime/log/file.ts";
import { m as runtime } from "../../runtime/messages.ts";
import { summariseHistory } from "../work/side-requests.ts";
import type { ConversationControls } from "./controls.ts";
import { m } from "./messages.ts";

const loadResume = () => import("./resume.ts");

/** Commands that replace or store the context. */
export function createHistoryCommands({ session }: ConversationControls): SlashCommand[] {
  const commit = (summary: LogEntry) => {
    session().log.add(summary);
    session().refreshContext();
    session().emit({ type: "summary", state: "committed", message: runtime.summaryCommitted });
  };
  return [
    {
      name: "compact",
      hint: "[HINT]",
      description: say(
        "用摘要替换历史；可以说明要保留什么",
        "Replace the history with a summary; a hint says what to keep",
      ),
      run: async (hint, { signal }) => commit(await summariseHistory(session(), signal, { hint })),
    },
    {
      name: "save",
      hint: "[HINT]",
      description: say("生成摘要并保存到磁盘", "Summarise the conversation and store the summary"),
      async run(hint, turn) {
        const { saveSummary } = await import("../../runtime/saved.ts");
        const summary = await summariseHistory(session(), turn.signal, { hint, whole: true });
        const id = await saveSummary(session().project.stateDir, {
          summary: summary.text,
          usage: session().totalUsage,
        });
        commit(summary);
        turn.report(m.saved(id), { id });
      },
    },
    {
      name: "sessions",
      description: say(
        "列出本项目保留的对话和保存的摘要",
        "List this project's kept conversations and saved summaries",
      ),
      run: async (_, turn) => (await loadResume()).showStored(session(), turn),
    },
    {
      name: "resume",
      hint: "[WORDS|ID|latest|delete ID]",
      subcommands: ["latest", "delete"],
      description: say(
        "查找并继续一个对话或摘要，或删除它",
        "Find a conversation or summary and go on with it, or erase it",
      ),
      run: async (args, turn) => (await loadResume()).runResumeCommand(session(), args, turn),
    },
    {
      name: "clear",
      description: say("开始新对话，保留累计用量", "Start a new conversation; the usage stays"),
      async run(_, turn) {
        await session().openLog(createLog(session().project));
        session().emit({ type: "cleared" });
        turn.report(m.cleared);
      },
    },
  ];
}
