import { composeText, type Phrase, say } from "../../core/language.ts";
import type { LessonDraft } from "../../lessons/lesson.ts";

export const m = {
  noSession: (id: string) =>
    say(
      `找不到会话 ${id}。请检查 ID，或用 --work-dir 收集一个目录下的所有会话。`,
      `There is no session ${id}. Check the id, or collect all of a folder's sessions with --work-dir.`,
    ),
  noSessions: (dir: string) => say(`${dir} 下还没有其他代理的会话。`, `No other agent has a session in ${dir} yet.`),
  waiting: (what: string) => say(`正在收集 ${what}，按 Ctrl+C 停止。`, `Collecting ${what}. Ctrl+C stops.`),
  nothingNew: say("上次收集之后没有新内容。", "Nothing is new since it was last collected."),
  busy: say("另一个 kcode collect 正在处理它。", "Another kcode collect is at work on it."),
  notWorth: say("没有值得保存的经验。", "Nothing here is worth a lesson."),
  wouldStore: ({ kind, title, problem, wrong, fix, tags, confidence }: Required<LessonDraft>) =>
    say(
      `将会保存（${kind}，置信度 ${confidence}）：${title}\n  问题：${problem}\n  错误做法：${wrong || "-"}\n  正确做法：${fix}\n  标签：${tags.join(", ") || "-"}`,
      `Would store (${kind}, confidence ${confidence}): ${title}\n  Problem: ${problem}\n  Wrong: ${wrong || "-"}\n  Right: ${fix}\n  Tags: ${tags.join(", ") || "-"}`,
    ),
  triedAgain: (why: Phrase) =>
    composeText((t) => `${t(why)} ${t(say("这一段下次会重试。", "This stretch will be tried again."))}`),
};
