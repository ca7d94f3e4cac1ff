import { joinPhrases, say } from "../../../core/language.ts";
import { listBriefly } from "../../run/format.ts";

export const m = {
  whoseChange: (paths: string[]) =>
    say(
      `命令执行期间，计划之外的 ${listBriefly(paths)} 变了。这是谁的改动？`,
      `${listBriefly(paths)} changed outside the plan while a command ran. Whose change is it?`,
    ),
  later: { value: "later", label: say("稍后再决定", "Decide later") },
  mine: {
    value: "mine",
    label: say("是我自己保存的", "Mine: I saved it"),
    description: say("保留，不算本需求的改动", "It stays, and is no part of this run"),
  },
  accept: {
    value: "accept",
    label: say("是命令改的，接受", "The command's: accept it"),
    description: say("随本需求一起交付", "It is delivered with this run"),
  },
  undo: {
    value: "undo",
    label: say("是命令改的，退回", "The command's: send it back"),
    description: say("kcode 还原文件，并告诉模型", "kcode undoes it, and tells the model"),
  },
  oneByOne: { value: "each", label: say("逐个文件决定", "Decide file by file") },
  moreFiles: (count: number) => say(`……另有 ${count} 个文件`, `… and ${count} more files`),

  testsChanged: (paths: string[], unread: boolean) =>
    unread
      ? say(
          `${listBriefly(paths)} 删改了内容，而验证命令没有运行过它的旧版本。接受这个改动吗？`,
          `${listBriefly(paths)} lost lines, and the check never ran it as it was. Accept that change?`,
        )
      : say(
          `${listBriefly(paths)} 的旧版本现在不通过，说明测试的要求变了。接受这个改动吗？`,
          `As it was, ${listBriefly(paths)} fails now, so its demands have changed. Accept that change?`,
        ),
  oldTestsPrinted: (output: string) =>
    joinPhrases(["", say("旧测试的输出：", "The old tests print:"), output.replace(/^/gm, "  | ")]),
  acceptTests: {
    value: "accept",
    label: say("接受", "Accept"),
    description: say("交付报告会写明", "The report will say so"),
  },
  sendBack: {
    value: "back",
    label: say("退回", "Send back"),
    description: say("模型须让原来的测试通过", "The model must make the old tests pass"),
  },

  accepted: (paths: string[]) =>
    say(`已接受现在的内容：${listBriefly(paths)}`, `Accepted as it is now: ${listBriefly(paths)}`),
  claimed: (paths: string[]) =>
    say(`记为你自己的改动：${listBriefly(paths)}`, `Taken as your own edit: ${listBriefly(paths)}`),
  sentBack: (paths: string[]) => say(`退回：${listBriefly(paths)}`, `sent back: ${listBriefly(paths)}`),
  notRestored: (paths: string[]) =>
    say(
      `kcode 没有 ${listBriefly(paths)} 的副本，无法还原。请从版本库或备份恢复。`,
      `kcode keeps no copy of ${listBriefly(paths)}, so it could not undo that. Restore it from version control or a backup.`,
    ),
};
