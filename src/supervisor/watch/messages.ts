import { joinPhrases, type Phrase, say } from "../../core/language.ts";

export const m = {
  nameACommand: say(
    "请指定要运行的程序，例如：kcode watch -- kimi",
    "Name the program to run, as in: kcode watch -- kimi",
  ),
  noProgram: (name: string) =>
    say(
      `找不到程序 ${name}。请先安装，或写出完整路径。`,
      `There is no program ${name}. Install it, or give its full path.`,
    ),
  earlier: (count: number) => say(`还有 ${count} 条更早的提示。`, `Earlier notices, not shown: ${count}.`),
  seePanel: say("运行 kcode panel 可查看详情并复制提示。", "kcode panel has the details, and the advice to copy."),
  cannotFollow: (why: Phrase) =>
    joinPhrases([say("监督出了问题，代理不受影响。", "Supervision has a problem; the agent goes on."), why], " "),
};
