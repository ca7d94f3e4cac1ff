import { composeText, joinPhrases, type Phrase, say } from "../../core/language.ts";
import { describeNextStep, describeProof } from "../../proof/describe.ts";
import type { Proof } from "../../proof/proof.ts";
import { listBriefly, quoteIfSpaced } from "../run/format.ts";
import type { RunQuestion, Verification } from "../run/record.ts";

const DELIVER_UNPROVED = say(
  "不经证明也可以交付：/kd done --unproved <原因>",
  "To deliver it without a proof: /kd done --unproved <reason>",
);

const nameForAccept = ([first = "", ...others]: string[]) => (others.length ? "--all" : quoteIfSpaced(first));

export const m = {
  work: {
    integration: say("第三方对接", "a third-party integration"),
    sql: say("SQL 改动", "SQL work"),
    dataFix: say("数据修复", "a data repair"),
    external: say("外部验证", "external verification"),
    release: say("生产发布", "a production release"),
    risky: say("高风险改动", "a high-risk change"),
  },
  forced: (work: Phrase) =>
    composeText((t) =>
      t(say(`这是${t(work)}，必须使用 normal 模式。`, `This is ${t(work)}, so it runs in normal mode.`)),
    ),
  gateBlocked: (phase: string) => say(`${phase} 阶段的门禁未通过。`, `The ${phase} gate is blocked.`),
  refused: ({ message, next }: { message: Phrase; next: Phrase }, paths: string[], buildTool: string) => ({
    message: joinPhrases(
      [
        message,
        say(
          `。${listBriefly(paths)} 是模型或它运行的命令写的，不算证据`,
          `. ${listBriefly(paths)} is no evidence, since the model or a command that it ran wrote it`,
        ),
      ],
      "",
    ),
    next: joinPhrases(
      [
        say(
          `由用户换上真实的 ${listBriefly(paths)}（构建产物：删除后自己输入 ${buildTool}），然后 `,
          `the user puts the real ${listBriefly(paths)} in place (for a build's output: delete it and type ${buildTool}), then `,
        ),
        next,
      ],
      "",
    ),
  }),
  next: (step: Phrase) => joinPhrases([say("下一步：", "Next: "), step], ""),
  unapprovedChange: (paths: string[]) => ({
    message: say(
      `命令执行期间，计划之外的文件变了：${listBriefly(paths)}`,
      `Changed outside the plan while a command ran: ${listBriefly(paths)}`,
    ),
    next: say(
      `/kd next 查看并决定；或 /kd accept ${nameForAccept(paths)} 接受，是你自己改的则加 --mine`,
      `/kd next shows it, for you to decide; or /kd accept ${nameForAccept(paths)} keeps it, with --mine if it is your own edit`,
    ),
  }),
  weakened: (paths: string[], proof: Proof | undefined) => ({
    message:
      proof?.oldTests === "unread"
        ? say(
            `测试删改了内容，而验证命令没有运行过它的旧版本：${listBriefly(paths)}`,
            `A test lost lines, and the check never ran it as it was: ${listBriefly(paths)}`,
          )
        : say(
            `测试的要求变了，它的旧版本现在不通过：${listBriefly(paths)}`,
            `A test's demands changed, and as it was it fails now: ${listBriefly(paths)}`,
          ),
    next: say(
      `/kd next 查看并决定；或看过 /kd diff 后用 /kd accept ${nameForAccept(paths)} 接受`,
      `/kd next shows it, for you to decide; or read /kd diff, then /kd accept ${nameForAccept(paths)}`,
    ),
  }),
  noProduct: (candidates: string[]) => ({
    message: say(
      "从需求和代码都看不出是哪个产品",
      "Neither the requirement nor the code settles which product this is",
    ),
    next: `/kd product <${candidates.join("|")}>`,
  }),
  question: ({ id, question, options, proposed }: RunQuestion) => ({
    message: `${id} ${question}${proposed ? ` [${proposed}]` : ""}${options.map(({ label }, at) => `  ${at + 1}) ${label}`).join("")}`,
    next: say(`/kd answer ${id} <答案>`, `/kd answer ${id} <answer>`),
  }),
  facts: (labels: Phrase[], unasked: boolean) => ({
    message: joinPhrases([say("还缺少这些事实：", "These facts are still missing:"), ...labels], "\n    "),
    next: unasked
      ? say("/kd 让模型提问，或 /kd answer <标签>=<值>", "/kd lets the model ask; or /kd answer <label>=<value>")
      : say("回答待答的问题", "answer the open questions"),
  }),
  noDocument: (phase: string) => ({
    message: say(`还没有 ${phase} 文档`, `The ${phase} document is not written`),
    next: say(`/kd 让模型来写，或 /kd doc ${phase} <内容>`, `/kd lets the model write it; or /kd doc ${phase} <text>`),
  }),
  faultyPlan: (problems: Phrase[], path: string) => ({
    message: joinPhrases(
      [say("计划无法批准：", "The plan cannot be approved: "), joinPhrases(problems.slice(0, 5), "; ")],
      "",
    ),
    next: say(`修改 ${path}，或 /kd 让模型修改`, `correct ${path}, or let the model do it with /kd`),
  }),
  unapprovedPlan: (changed: boolean) => ({
    message: changed
      ? say("计划在批准后有变化", "The plan changed after approval")
      : say("计划还未批准", "The plan is not approved yet"),
    next: say("/kd next 批准计划", "/kd next approves it"),
  }),
  unverified: (goal: string | undefined) => ({
    message: say("还没有验证记录", "Nothing has been verified yet"),
    next: goal
      ? say(`/kd goal 运行 ${goal}`, `/kd goal runs ${goal}`)
      : say(
          `/kd goal <命令>，或自己检查后 /kd verify 0 <检查了什么>`,
          `/kd goal <command>; or check it yourself, then /kd verify 0 <what you checked>`,
        ),
  }),
  cannotStart: (command: string) =>
    say(
      `${command} 刚才没能运行。用 /kd goal <另一条命令>，或自己检查后 /kd verify 0 <检查了什么>`,
      `${command} could not be run just now. Give another with /kd goal <command>; or check it yourself, then /kd verify 0 <what you checked>`,
    ),
  failed: ({ command, exitCode }: Verification, path: string) => ({
    message: say(
      `${command} 失败，退出码 ${exitCode}（${path}）`,
      `${command} failed with status ${exitCode} (${path})`,
    ),
    next: say("给模型一些提示，或 /kd goal 再修复一轮", "give the model a hint, or repair again with /kd goal"),
  }),
  disturbed: (paths: string[]) => ({
    message: say(
      `验证命令运行期间 ${listBriefly(paths)} 被改动，这次通过不算数`,
      `${listBriefly(paths)} changed while the command ran, which voids its pass`,
    ),
    next: say("/kd goal 重新验证", "verify again with /kd goal"),
  }),
  stale: (paths: string[], again: string) => ({
    message: paths.length
      ? say(`验证通过之后又有改动：${listBriefly(paths)}`, `Changed since the pass: ${listBriefly(paths)}`)
      : say("上次通过针对的不是现在的文件和计划", "The last pass was not for the files and the plan as they are now"),
    next: say(`${again} 重新验证`, `verify again with ${again}`),
  }),
  otherCommand: (command: string) => ({
    message: say(`上次通过的是另一条命令：${command}`, `The last pass was of another command: ${command}`),
    next: say("/kd goal 重新验证", "verify again with /kd goal"),
  }),
  noExperiments: {
    message: say(
      "未证明。验证命令通过了，但还没有做完实验",
      "Not proved. The check passed, but no experiments have been finished",
    ),
    next: joinPhrases([say("/kd goal 重新验证并做实验。", "/kd goal runs them."), DELIVER_UNPROVED], " "),
  },
  unproved: (proof: Proof) => ({
    message: describeProof(proof, 5),
    next: joinPhrases(
      [describeNextStep(proof) ?? say("/kd 让模型继续。", "/kd lets the model go on."), DELIVER_UNPROVED],
      " ",
    ),
  }),
  objected: (reason: string) => ({
    message: say(`复核提出了异议：${reason}`, `The review objects: ${reason}`),
    next: joinPhrases(
      [say("看过 /kd diff 后给模型一些提示。", "read /kd diff, and give the model a hint."), DELIVER_UNPROVED],
      " ",
    ),
  }),
  noRisk: {
    message: say("还没有记录交付风险", "The risk of shipping is not recorded"),
    next: say(
      "/kd done 会询问风险；或 /kd risk <low|medium|high> <原因>",
      "/kd done asks for it; or /kd risk <low|medium|high> <reason>",
    ),
  },
};
