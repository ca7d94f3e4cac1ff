import { joinPhrases, mapPhrase, type Phrase, say } from "../../core/language.ts";
import { describeVerdict } from "../../proof/describe.ts";
import type { Proof } from "../../proof/proof.ts";
import type { Review, Verification } from "../run/record.ts";

const showLastLines = (output: Phrase) =>
  mapPhrase(output, (text) =>
    text
      .trimEnd()
      .split("\n")
      .slice(-12)
      .map((row) => `  ${row.slice(0, 300)}`)
      .join("\n"),
  );

function describeShortfall(last: Verification | undefined): Phrase {
  if (last?.review?.honest === false) {
    return say(`复核提出了异议：${last.review.reason}`, `The review objects: ${last.review.reason}`);
  }
  return last?.proof ? describeVerdict(last.proof) : say("验证未通过。", "Not passing yet.");
}

export const m = {
  repairing: (last: Verification | undefined, count: number, limit: number) =>
    joinPhrases(
      [
        describeShortfall(last),
        say(`交给模型修复（${count}/${limit}）。`, `The model gets repair ${count} of ${limit}.`),
      ],
      " ",
    ),
  repairsUsedUp: (limit: number) =>
    say(`已修复 ${limit} 次，仍未完成。`, `The work is still not done after ${limit} repairs.`),
  repairChangedNothing: say(
    "上一次修复什么也没有改，因此不再继续。",
    "The last repair changed nothing, so no more are tried.",
  ),
  stillFails: (output: Phrase, path: string) =>
    joinPhrases([
      say("✗ 验证命令未通过：", "✗ The check fails:"),
      showLastLines(output),
      say(`完整输出：${path}`, `Full output: ${path}`),
      say(
        "下一步：给模型一些提示，或 /kd goal 再修复一轮",
        "Next: give the model a hint, or repair again with /kd goal",
      ),
    ]),
  gaveUp: (reason: string) =>
    say(
      `模型放弃了：${reason}\n文件保持现状。下一步：回答它的问题或修改需求；/kd diff 查看改动，/kd cancel 放弃需求`,
      `The model gave up: ${reason}\nThe files stay as they are. Next: answer it or change the requirement; /kd diff shows its work, and /kd cancel abandons the run`,
    ),
  verdictLog: (proof: Proof, review: Review | undefined) =>
    joinPhrases([describeVerdict(proof), review && say(`复核：${review.reason}`, `Review: ${review.reason}`)], " "),
  reviewing: say("复核改动", "Reviewing the change"),
  tooLongToReview: say(
    "改动的代码和测试太长，无法复核，报告会写明“未经复核”。请自己阅读 /kd diff。",
    "The changed code and tests are too long to review, and the report will say so. Read /kd diff yourself.",
  ),
  noVerdict: say("模型没有给出结论。", "The model gave no verdict."),
  notReviewed: (why: Phrase) =>
    joinPhrases(
      [say("改动未经复核，/kd goal 会再试一次。", "The change was not reviewed; /kd goal tries again."), why],
      " ",
    ),
  leaveSandbox: say(
    "验证命令在沙箱里不通过，可能需要数据库或网络。允许在沙箱外做实验吗？实验会以你的权限运行故意改错的代码。",
    "The check fails in the sandbox, so it may need a database or the network. Run the experiments outside? They run code that is broken on purpose, with your rights.",
  ),
  stayInside: { value: "no", label: say("不，保持未证明", "No, leave the change unproved") },
  goOutside: {
    value: "yes",
    label: say("允许，本次对话中对这条命令有效", "Yes, for this command in this conversation"),
  },
  missingProgram: (command: string, output: Phrase) =>
    joinPhrases([
      say(
        `${command} 缺少程序或 SDK，改代码解决不了，所以没有消耗修复次数：`,
        `${command} lacks a program or an SDK. No change to the code cures that, so no repair was spent:`,
      ),
      showLastLines(output),
      say("下一步：安装它，然后 /kd goal", "Next: install it, then /kd goal"),
    ]),
  notAllowed: (command: string) =>
    say(
      `还没有人同意运行 ${command}。下一步：输入 /kd goal ${command}，或加上 --allow sandbox 或 --allow shell`,
      `Nobody has said yes to running ${command}. Next: type /kd goal ${command}, or pass --allow sandbox or --allow shell`,
    ),
  provesNothing: (command: string, said: Phrase | undefined) =>
    joinPhrases([
      said,
      say(
        `${command} 没有给出证据。请换一条检查真实文件的命令。`,
        `${command} gives no evidence. Use a command that checks real files.`,
      ),
    ]),
  usersWord: say("这是用户自己的陈述，kcode 没有运行它。", "This is the user's own word. kcode did not run it."),
};
