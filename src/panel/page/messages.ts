import { type BilingualText, joinPhrases, type Phrase, say } from "../../core/language.ts";
import type { Lesson } from "../../lessons/lesson.ts";
import type { ProofVerdict } from "../../proof/proof.ts";
import type { FindingKind } from "../../supervisor/finding.ts";

export const m = {
  title: say("监督面板", "Supervisor"),
  tabs: {
    current: say("当前会话", "Current"),
    runs: say("交付", "Runs"),
    lessons: say("经验库", "Lessons"),
    history: say("历史记录", "History"),
  },
  otherLanguage: say("English", "中文"),
  theme: say("切换深色或浅色", "Switch between light and dark"),
  live: say("实时", "Live"),
  offline: say("已断开", "Offline"),
  stopped: say(
    "连不上 kcode panel。请重新运行它，并打开它输出的地址。",
    "kcode panel does not answer. Run it again, and open the address that it prints.",
  ),
  silent: say(
    "kcode panel 没有响应。如果它被挂起了（Ctrl+Z），请用 fg 恢复，然后重试。",
    "kcode panel does not answer. If it is suspended (Ctrl+Z), resume it with fg, and try again.",
  ),
  project: say("项目", "Project"),
  anyProject: say("全部项目", "Every project"),
  interventions: say("干预建议", "Interventions"),
  findings: say("发现", "Findings"),
  copy: say("复制提示发给主模型", "Copy for the agent"),
  copyIntervention: say("复制干预提示发给主模型", "Copy the intervention"),
  copied: say("已复制", "Copied"),
  notCopied: say("浏览器不允许写入剪贴板。", "The browser did not allow copying."),
  showPrompt: say("查看提示", "Show the prompt"),
  step: (step: number) => say(`第 ${step + 1} 步`, `step ${step + 1}`),
  count: (count: number) => say(`${count} 条发现`, `${count} ${count === 1 ? "finding" : "findings"}`),
  noFindings: say("还没有发现问题", "Nothing found yet"),
  howToStart: say(
    "使用 kcode，或用 kcode watch -- kimi 运行其他代理，发现会实时出现在这里。",
    "Work in kcode, or run another agent with kcode watch -- kimi. Findings appear here as they come.",
  ),
  noHistory: say("没有更早的会话", "No earlier conversations"),
  search: say("搜索经验（按 / 键）", "Search the lessons (press /)"),
  noLessons: say("还没有经验", "No lessons yet"),
  howToLearn: say(
    "对代理说“记下来”，或运行 kcode lessons add。",
    "Tell the agent to remember this, or run kcode lessons add.",
  ),
  noMatch: say("没有匹配的经验", "No lesson matches"),
  more: say("显示更多", "Show more"),
  fields: {
    title: say("标题", "Title"),
    problem: say("问题", "Problem"),
    wrong: say("错误做法", "Did not work"),
    fix: say("正确做法", "Worked"),
    tags: say("标签（逗号分隔）", "Tags, with commas"),
    kind: say("类型", "Kind"),
    confidence: say("置信度", "Confidence"),
  },
  shared: say("已共享", "Shared"),
  origin: (origin: string): Phrase =>
    joinPhrases(
      origin.split(":", 2).map((part) => ORIGINS[part] ?? part),
      " · ",
    ),
  fromService: (host: string) => say(`来自知识服务 ${host}，只读`, `From the knowledge service at ${host}, read-only`),
  standings: {
    unconfirmed: say("来自他人，确认后才会自动召回。", "Someone else's. It is recalled only once you confirm it."),
    confirmed: say("已确认，可以自动召回。", "Confirmed. It may be recalled."),
  },
  elsewhere: {
    unconfirmed: (project: string) =>
      say(
        `来自他人，属于 ${project}。要在这里召回，除了确认，还需移动或共享。`,
        `Someone else's, of ${project}. To recall it here, confirm it, and move or share it.`,
      ),
    confirmed: (project: string) =>
      say(
        `已确认，但只在 ${project} 中召回。要在这里召回，请移动或共享。`,
        `Confirmed, but only for ${project}. To recall it here, move or share it.`,
      ),
  },
  unconfirm: say("撤销确认", "Undo"),
  move: (project: string) => say(`移到“${project}”`, `Move to ${project}`),
  share: say("共享给所有项目", "Share with all projects"),
  unshare: say("取消共享", "Stop sharing"),
  confirm: say("确认", "Confirm"),
  edit: say("编辑", "Edit"),
  editDraft: say("继续编辑（有草稿）", "Edit (draft kept)"),
  draftKept: say("按 Esc 关闭会保留草稿。", "Esc closes this and keeps your draft."),
  saveAgain: {
    conflict: say(
      "上面是对方的内容。请把要保留的部分并入你的文字，再次保存会替换它。",
      "That is their text. Take into yours what should stay: saving again replaces it.",
    ),
    masks: say("可以改写这些内容，或再次保存以接受遮蔽。", "Reword it, or save again to accept the mask."),
  },
  editing: say("编辑经验", "Edit the lesson"),
  remove: say("删除", "Delete"),
  removing: say("删除这条经验？此操作无法撤销。", "Delete this lesson? That cannot be undone."),
  removed: say("已删除。", "Deleted."),
  save: say("保存", "Save"),
  cancel: say("取消", "Cancel"),
  noRuns: say("这个项目还没有交付", "Nothing has been delivered in this project"),
  howToDeliver: say(
    "用 /kd done 结束的需求会出现在这里。要看另一个项目，请在那里运行 kcode panel。",
    "A run that you end with /kd done appears here. For another project's, run kcode panel there.",
  ),
  unreadable: say("无法读取", "Unreadable"),
  noVerdict: say("无结论", "No verdict"),
  beforeProofs: say("它由较早的版本交付，当时还不做实验。", "An earlier release delivered it, with no experiments."),
  unprovedBecause: (reason: string) => say(`用户未经证明就交付了：${reason}`, `Delivered without a proof: ${reason}`),
  objection: (reason: string) => say(`复核提出了异议：${reason}`, `The review objects: ${reason}`),
  diff: say("改动", "Diff"),
  report: say("报告", "Report"),
  noChanges: say("没有改动任何文件", "No file was changed"),
  noReport: say("找不到报告文件", "The report's file is missing"),
  unnoticedCount: (count: number) =>
    say(`${count} 行检查察觉不到`, `${count} ${count === 1 ? "line" : "lines"} unnoticed`),
  unnoticed: say("植入这个缺陷后，检查仍然通过：", "The check still passes with this fault: "),
  untried: say("未试", "not tried"),
};

/** The parts of a lesson's origin, such as `kimi:review`. */
const ORIGINS: Record<string, BilingualText> = {
  manual: say("手动添加", "Added by hand"),
  import: say("导入", "Imported"),
  collector: say("事后收集", "collected"),
  review: say("复核时总结", "from a review"),
  frustration: say("解决难题后总结", "after a struggle"),
  request: say("应用户要求", "on request"),
};

export const VERDICTS: Record<ProofVerdict, BilingualText> = {
  proved: say("已证明", "Proved"),
  preserved: say("行为未变", "Behaviour kept"),
  checked: say("已检查", "Checked"),
  attested: say("用户自述", "The user's word"),
  unproved: say("未证明", "Not proved"),
  failed: say("未通过", "Failed"),
};

export const FINDING_KINDS: Record<FindingKind, BilingualText> = {
  intervention: say("根因", "Root cause"),
  loop: say("循环", "Loop"),
  risk: say("风险", "Risk"),
  pitfall: say("重复踩坑", "Pitfall"),
  recall: say("相关经验", "Recalled"),
  lesson: say("新经验", "New lesson"),
  frustration: say("不顺利", "Frustration"),
  failure: say("失败", "Failure"),
  doubt: say("没把握", "Doubt"),
};

export const LESSON_KIND_NAMES: Record<Lesson["kind"], BilingualText> = {
  pitfall: say("踩坑", "Pitfall"),
  success: say("成功经验", "Success"),
  workflow: say("流程", "Workflow"),
  config: say("配置", "Config"),
  api: say("API", "API"),
  debug: say("调试", "Debugging"),
};
