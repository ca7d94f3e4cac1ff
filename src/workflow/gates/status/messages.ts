import { say } from "../../../core/language.ts";
import { formatLocalTime } from "../../run/format.ts";
import type { Verification } from "../../run/record.ts";

export const m = {
  state: {
    paused: say("（已暂停，门禁不生效）", "(paused: the gates are lifted)"),
    cancelled: say("（已取消）", "(cancelled)"),
  },
  passed: ({ command, by, at }: Verification) =>
    by === "kcode"
      ? say(
          `✓ ${command} 通过（kcode 运行于 ${formatLocalTime(at)}）`,
          `✓ ${command} passed (run by kcode, ${formatLocalTime(at)})`,
        )
      : say(`✓ ${command}（你的陈述，kcode 没有运行）`, `✓ ${command} (your word; kcode did not run it)`),
  afterDone: say("/kd <需求> 开始新需求", "/kd <requirement> starts another run"),
  afterUnproved: say(
    "检查过之后，/kd verify 0 <检查了什么> 补全报告；或 /kd <需求> 开始新需求",
    "once you have checked it, /kd verify 0 <what you checked> completes the report; /kd <requirement> starts another run",
  ),
  notReviewed: say("未经复核。", "Not reviewed."),
  shipOrFinish: say(
    "/kd next 让模型写发布说明，或 /kd done 直接完成",
    "/kd next has the release notes written; /kd done finishes without them",
  ),
  afterCancel: (id: string) =>
    say(
      `/kd <需求> 开始新需求，或 /kd use ${id} 恢复`,
      `/kd <requirement> starts another run; /kd use ${id} brings this one back`,
    ),
  resume: say("/kd 恢复门禁并继续", "/kd puts the gates back and goes on"),
  finish: say("/kd done 完成并生成交付报告", "/kd done finishes, and writes the delivery report"),
  moveOn: (phase: string) => say(`/kd next 进入 ${phase}`, `/kd next moves on to ${phase}`),
  letModelWork: say("/kd 让模型按计划修改", "/kd lets the model make the change"),
  verify: say("/kd goal 运行验证", "/kd goal verifies the change"),
  checkYourself: say("自己检查结果后 /kd done", "check the result yourself, then /kd done"),
  field: {
    id: say("需求 ID", "Run"),
    mode: say("模式", "Mode"),
    product: say("产品", "Product"),
    folder: say("目录", "Folder"),
    documents: say("文档", "Documents"),
    files: say("批准文件", "Approved files"),
    changed: say("已改动", "Changed"),
    goal: say("验证命令", "Goal command"),
    evidence: say("证据", "Evidence"),
    risk: say("风险", "Risk"),
  },
};
