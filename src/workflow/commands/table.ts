// The subcommands of `/kd`. This file is loaded on every start, so it only describes them. dispatch.ts has a handler
// for each, which the types enforce.
import type { Turn } from "../../core/feature.ts";
import { type BilingualText, say } from "../../core/language.ts";
import type { WorkflowContext } from "../run/context.ts";

export interface KdSubcommand {
  hint: string;
  about: BilingualText;
  /** What may follow its name. Anything else is a requirement that starts with the same word, or a mistake. */
  takes: RegExp;
  /** It only reads, so it answers while the model works. */
  onlyReads?: boolean;
}

/** `rest` is what follows the subcommand's name. */
export type KdHandler = (context: WorkflowContext, rest: string, turn: Turn) => Promise<void>;

const NOTHING = /^$/;
const ANYTHING = /^/;
const SOMETHING = /\S/;

export const KD_SUBCOMMANDS = {
  new: {
    hint: "REQUIREMENT",
    takes: SOMETHING,
    about: say("开始新需求，不当作答案或子命令", "Start a run, whatever its first word is"),
  },
  next: {
    hint: "[REMARK]",
    takes: ANYTHING,
    about: say("通过当前门禁；在 plan 阶段即批准计划", "Pass the current gate; in plan, approve the plan"),
  },
  status: {
    hint: "[--detail]",
    takes: /^(?:--detail)?$/,
    onlyReads: true,
    about: say("阶段、阻塞项和下一步", "The phase, what blocks it, and the next step"),
  },
  answer: {
    hint: "Q-001 ANSWER|--skip | LABEL=VALUE",
    takes: /^(?:q-?)?\d+(?:\s|[:：=])\s*\S|^[^=\n]{1,60}=\s*\S/i,
    about: say("回答问题，或直接给出事实", "Answer a question, or state a fact"),
  },
  check: {
    hint: "",
    takes: NOTHING,
    about: say("重新检查门禁，通过则继续", "Check the gate again, and go on if it is open"),
  },
  diff: {
    hint: "[PATH]",
    takes: /^(?:[^\s"]*|"[^"]+")$/,
    onlyReads: true,
    about: say("查看本需求到目前为止的改动", "Show the run's change so far"),
  },
  done: {
    hint: "[--unproved REASON] [--report DIR]",
    takes: /^(?:$|--(?:unproved|report)(?:[\s=]|$))/,
    about: say(
      "补齐所缺的确认，完成需求并生成交付报告",
      "Ask for what is missing, finish, and write the delivery report",
    ),
  },
  goal: {
    hint: "[COMMAND]",
    takes: ANYTHING,
    about: say(
      "运行验证命令和实验，未证明时自动修复",
      "Run the goal command and the experiments, and repair until it is proved",
    ),
  },
  verify: {
    hint: "STATUS COMMAND",
    takes: /^-?\d{1,10}\s+\S/,
    about: say("记录你自己验证的结果", "Record a check of your own, marked as your word"),
  },
  doc: {
    hint: "[PHASE] [TEXT] [--replace]",
    takes: ANYTHING,
    about: say("查看或补充阶段文档", "Show a phase's document, or add to it"),
  },
  risk: {
    hint: "low|medium|high REASON",
    takes: /^(?:low|medium|high)\s+\S/i,
    about: say("记录交付风险", "Record the risk of shipping"),
  },
  product: {
    hint: "NAME [--version V]",
    takes: /^\S+(?:\s+--version[\s=]+\S+)?$/,
    about: say("指定产品", "Set the product"),
  },
  mode: { hint: "quick|normal", takes: /^(?:quick|normal)$/i, about: say("切换模式", "Set the mode") },
  phase: {
    hint: "[PHASE]",
    takes: /^(?:discuss|spec|plan|execute|verify|ship)?$/,
    about: say("查看阶段，或退回之前的阶段", "Show the phase, or go back to an earlier one"),
  },
  accept: {
    hint: "PATH|--all [--mine] | --no-evidence REASON",
    takes: SOMETHING,
    about: say("接受被门禁拦下的改动", "Keep a change that a gate stopped"),
  },
  pause: { hint: "", takes: NOTHING, about: say("解除门禁，直到下一次 /kd", "Lift the gates until the next /kd") },
  cancel: { hint: "", takes: NOTHING, about: say("放弃需求，保留文件", "Abandon the run, and keep its files") },
  reopen: {
    hint: "[DEFECT]",
    takes: ANYTHING,
    about: say("把已完成的需求退回 execute", "Take a finished run back to execute"),
  },
  list: { hint: "", takes: NOTHING, onlyReads: true, about: say("列出本项目的需求", "List this project's runs") },
  use: { hint: "ID", takes: /^[\w./\\-]+$/, about: say("切换到另一个需求", "Switch to another run") },
  log: {
    hint: "[COUNT]",
    takes: /^\d*$/,
    onlyReads: true,
    about: say("需求的最近记录", "What has happened in the run"),
  },
  handoff: { hint: "[REMARK]", takes: ANYTHING, about: say("写出交接说明", "Write a page for whoever takes over") },
  help: { hint: "", takes: NOTHING, onlyReads: true, about: say("列出这些子命令", "List these subcommands") },
} satisfies Record<string, KdSubcommand>;

export type SubcommandName = keyof typeof KD_SUBCOMMANDS;

/** The subcommand that the text starts with, and whether the rest is what it takes. */
export function parseSubcommand(args: string) {
  const [, word = "", rest = ""] = args.match(/^(\S*)\s*(.*)$/s) ?? [];
  const name = (word === "--help" ? "help" : word.toLowerCase()) as SubcommandName;
  if (!Object.hasOwn(KD_SUBCOMMANDS, name)) return undefined;
  const subcommand: KdSubcommand = KD_SUBCOMMANDS[name];
  return { ...subcommand, name, rest, fits: subcommand.takes.test(rest) };
}

export const SLASH_COMMAND_DESCRIPTIONS = {
  kd: say("带门禁的需求流程：从需求到经过证明的改动", "Take a requirement through the gates to a proved change"),
  review: say("让只读子代理交叉自查", "Have a read-only sub-agent review the work"),
  delegate: say("把局部任务交给子代理", "Hand a task to a sub-agent"),
};
