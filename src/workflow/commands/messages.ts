import { joinPhrases, type Phrase, say } from "../../core/language.ts";
import { listBriefly } from "../run/format.ts";
import type { Run } from "../run/record.ts";

const asRequirement = (args: string) =>
  say(`如果这是一个需求：/kd new ${args}`, `If that is a requirement: /kd new ${args}`);
const describeSettings = ({ mode, product, version }: Run) =>
  [mode, [product, version].filter(Boolean).join(" ")].filter(Boolean).join(" · ");

export const m = {
  help: (products: string[]) =>
    say(
      `/kd [quick|normal] [产品] <需求、需求文档或网址>  开始新需求\n/kd  继续当前需求\n产品：${products.join("、")}。也可以写 --product、--version、--mode。\n`,
      `/kd [quick|normal] [PRODUCT] <requirement, document or URL>  starts a run\n/kd  goes on with the current one\nProducts: ${products.join(", ")}. Or use --product, --version and --mode.\n`,
    ),
  usage: (name: string, hint: string, args: string | false) =>
    joinPhrases([
      say(`用法：/kd ${name} ${hint}`.trim(), `Usage: /kd ${name} ${hint}`.trim()),
      args && asRequirement(args),
    ]),
  orRequirement: (failure: Phrase, args: string) => joinPhrases([failure, asRequirement(args)]),
  didYouMean: (typed: string, meant: string) =>
    joinPhrases([say(`你是想输入 /kd ${meant} 吗？`, `Did you mean /kd ${meant}?`), asRequirement(typed)]),
  badFlag: (flag: string) =>
    say(
      `无法识别 ${flag}。可用的参数：--product 产品、--version 版本、--mode quick|normal。`,
      `${flag} is not understood. The flags are --product NAME, --version V and --mode quick|normal.`,
    ),
  unknownProduct: (name: string, ids: string[]) =>
    say(
      `没有产品“${name}”。可选：${ids.join("、")}。`,
      `There is no product "${name}". Choose from: ${ids.join(", ")}.`,
    ),
  noRequirement: say("请在后面写上需求：/kd new <需求>", "Say what is wanted: /kd new <requirement>"),
  started: (run: Run) =>
    say(`开始需求 ${run.id}（${describeSettings(run)}）`, `Started run ${run.id} (${describeSettings(run)})`),
  settings: (run: Run) => say(`当前设置：${describeSettings(run)}`, `Now: ${describeSettings(run)}`),
  setAside: (id: string) =>
    say(`之前的需求还未完成，/kd use ${id} 可以回去。`, `The earlier run is unfinished; /kd use ${id} returns to it.`),
  whichProduct: say(
    "这项工作针对哪个产品？从需求和代码都看不出来。",
    "Which product is this for? Neither the requirement nor the code settles it.",
  ),
  supplyMissing: say(
    "这项工作还缺少下面的材料。请输入它所在的文件或目录。",
    "This work needs what is listed below. Type the path of a file or folder that has it.",
  ),
  supplyLater: {
    value: "later",
    label: say("先继续，批准计划之前再提供", "Go on; I will supply it before the plan is approved"),
  },
  nothingSupplied: (path: string) => say(`${path} 中没有找到这些材料。`, `None of this was found in ${path}.`),
  willBeNeeded: say(
    "这项工作还缺少下面的材料，请在批准计划之前提供（取不到时：/kd accept --no-evidence <原因>）：",
    "This work needs the following before its plan is approved (where it cannot be had: /kd accept --no-evidence <reason>):",
  ),
  approved: say("计划已批准。", "The plan is approved."),
  resumed: say("恢复门禁", "put the gates back"),
  tooEarly: (phase: string) =>
    say(
      `当前是 ${phase} 阶段，计划批准后才能验证。`,
      `The run is in ${phase}; it is verified once the plan is approved.`,
    ),
  noGoal: say(
    "计划里没有验证命令。请给出一条：/kd goal <命令>",
    "The plan has no command. Give one: /kd goal <command>",
  ),
  secretInGoal: say(
    "验证命令会被保存，不能含有密码。请改用环境变量传入。",
    "The goal command is stored, so it cannot hold a password. Pass that in an environment variable.",
  ),
  risk: (level: string, reason: string) =>
    say(`风险：${level}${reason && `，${reason}`}`, `Risk: ${level}${reason && `, ${reason}`}`),
  noSuchPhase: (phase: string) =>
    say(
      `quick 模式没有 ${phase} 阶段。需要时先 /kd mode normal。`,
      `Quick mode has no ${phase} phase. /kd mode normal has.`,
    ),
  noSkipping: say("阶段不能跳过。", "No phase can be skipped."),
  nothingToAccept: (typed: string, stopped: string[]) =>
    say(
      `${typed} 没有被门禁拦下。被拦下的文件：${listBriefly(stopped) || "无"}。`,
      `No gate has stopped ${typed}. Stopped files: ${listBriefly(stopped) || "none"}.`,
    ),
  waiverNeedsReason: say("请写明原因：/kd accept --no-evidence <原因>", "Say why: /kd accept --no-evidence <reason>"),
  waived: (reason: string) =>
    say(
      `不再要求产品证据，交付报告会写明：${reason}`,
      `The product's evidence is waived, and the report will say so: ${reason}`,
    ),
  notLastPhase: (phase: string) =>
    say(`当前是 ${phase} 阶段，还不能完成。`, `The run is in ${phase}, so it cannot be finished yet.`),
  doneUsage: say(
    "用法：/kd done [--unproved 原因] [--report 目录]",
    "Usage: /kd done [--unproved REASON] [--report DIR]",
  ),
  howToFinish: say("这次改动还没有得到证明。怎样完成？", "The change has no proof yet. How should the run end?"),
  notYet: { value: "no", label: say("先不完成", "Not yet") },
  runCheck: (command: string) => ({
    value: "check",
    label: say("现在运行验证和实验", "Run the check and the experiments now"),
    description: command,
  }),
  myWord: {
    value: "word",
    label: say("我自己检查过，没有问题", "I have checked it myself, and it is right"),
    description: say("报告会写明这是你的陈述", "The report gives it as your word"),
  },
  deliverUnproved: {
    value: "unproved",
    label: say("不经证明，直接交付", "Deliver it without a proof"),
    description: say("报告以“未证明”开头", 'The report opens with "Not proved"'),
  },
  whyUnproved: say(
    "为什么不经证明就交付？原因会写入报告。",
    "Why is it delivered without a proof? The report will say so.",
  ),
  whatRisk: say(
    "交付这次改动的风险有多大？也可以输入等级和原因，如：low 只改了提示文字",
    "How risky is it to ship this change? You may also type a level and a reason, such as: low only a label changed",
  ),
  riskLevels: { low: say("低", "Low"), medium: say("中", "Medium"), high: say("高", "High") },
  nothingChanged: say("没有改动可以显示。", "There is no change to show."),
  checkedByHand: say("已人工检查", "checked by hand"),
  changed: say("改动：", "Changed:"),
  report: (path: string) => say(`交付报告：${path}`, `Delivery report: ${path}`),
  filesKept: say("文件保持现状，没有还原。", "The files stay as they are."),
  notFinished: say("这个需求还没有完成，/kd 可以继续。", "This run is not finished. /kd goes on with it."),
  defect: (defect: string) => say(`交付后发现的缺陷：${defect}`, `A defect found after delivery: ${defect}`),
  noSuchRun: (id: string) =>
    say(
      `${id} 不能唯一确定一个需求。/kd list 会列出全部。`,
      `${id} does not name exactly one run. /kd list shows them.`,
    ),
  documentsOnly: say(
    "这台机器上只有这个需求的文档，所以它从头开始：没有批准、事实和证据。",
    "Only this run's documents are on this machine, so it opens at the start, with no approval, facts or evidence.",
  ),
  handoff: {
    title: (id: string) => say(`# 交接：${id}`, `# Handoff: ${id}`),
    requirement: say("## 需求", "## Requirement"),
    answers: say("## 已回答的问题", "## Answered questions"),
    state: say("## 现状", "## Where it stands"),
    resume: (id: string) =>
      say(
        `接手：在项目中启动 kcode，输入 /kd use ${id}`,
        `To take over, start kcode in the project and type /kd use ${id}`,
      ),
    saved: (path: string) => say(`已写入 ${path}`, `Saved ${path}`),
  },
};
