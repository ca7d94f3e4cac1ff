import { type BilingualText, say } from "../core/language.ts";
import type { Subcommand } from "./subcommand.ts";

interface Entry {
  summary: BilingualText;
  load(): Promise<{ default: Omit<Subcommand, "run"> & { run(call: never): Promise<number> } }>;
}

const defineEntry = (zh: string, en: string, load: Entry["load"]): Entry => ({ summary: say(zh, en), load });

/** Only the one that is called is loaded. */
export const CLI_SUBCOMMANDS: Record<string, Entry> = {
  start: defineEntry("交互式终端（默认）", "The interactive terminal (the default)", () => import("./start.ts")),
  run: defineEntry("执行一条输入后退出，从不提问", "Run one input and exit, never asking", () => import("./run.ts")),
  prove: defineEntry(
    "不调用模型，用实验证明任何人的改动",
    "Prove anyone's change by experiment, with no model",
    () => import("./prove.ts"),
  ),
  tool: defineEntry(
    "不调用模型，运行一个 kd_* 工具；不给名称则列出全部",
    "Run one kd_* tool, with no model; with no name, list them",
    () => import("./tool.ts"),
  ),
  commands: defineEntry("列出提示词命令", "List the prompt commands", () => import("./commands.ts")),
  trust: defineEntry(
    "信任本项目当前的设置",
    "Trust this project's settings as they are now",
    () => import("./trust.ts"),
  ),
  doctor: defineEntry("检查环境和模型端点", "Check the set-up and the model's endpoint", () => import("./doctor.ts")),
  mcp: defineEntry(
    "通过 MCP 向其他代理提供只读工具",
    "Serve the read-only tools to other agents over MCP",
    () => import("./mcp.ts"),
  ),
  acp: defineEntry(
    "通过 Agent Client Protocol 在编辑器中工作",
    "Work inside an editor, over the Agent Client Protocol",
    () => import("./acp.ts"),
  ),
  lessons: defineEntry("管理经验库", "Manage the lessons", () => import("./lessons.ts")),
  replay: defineEntry("对一份对话记录运行检测器", "Run the detectors over a transcript", () => import("./replay.ts")),
  watch: defineEntry("运行并监督另一个代理", "Run another agent, supervised", () => import("./watch.ts")),
  hooks: defineEntry(
    "为其他代理安装监督钩子",
    "Install the supervisor's hooks in another agent",
    () => import("./hooks.ts"),
  ),
  collect: defineEntry(
    "从其他代理的对话中收集经验",
    "Collect lessons from other agents' conversations",
    () => import("./collect.ts"),
  ),
  panel: defineEntry("打开网页面板", "Open the web panel", () => import("./panel.ts")),
};
