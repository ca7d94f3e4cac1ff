import { type BilingualText, say } from "../../core/language.ts";

export const m = {
  title: (title: string) => say(`交付报告：${title}`, `Delivery report: ${title}`),
  check: (command: string) =>
    say(
      `验证命令是 ${command}，由 kcode 对交付的这些文件运行。`,
      `The check is ${command}, which kcode ran on the files as delivered.`,
    ),
  usersWord: (words: string) => say(`用户的陈述：${words}`, `The user says: ${words}`),
  laterWord: (at: string, words: string) =>
    say(`交付之后，用户于 ${at} 陈述：${words}`, `After the delivery, at ${at}, the user said: ${words}`),
  changedBeforeWord: (paths: string) =>
    say(`那时这些文件已与交付的不同：${paths}。`, `By then these files were no longer as delivered: ${paths}.`),
  deliveredUnproved: (reason: string) =>
    say(
      `用户在没有证明的情况下交付了改动，原因：${reason}`,
      `The user delivered the change without a proof, for this reason: ${reason}`,
    ),
  readFirst: say("请先看这里", "Read this first"),
  review: say("复核", "Review"),
  reviewAgreed: say(
    "一个没有看过对话的模型对照需求读了改动，没有异议：",
    "A model that saw none of the conversation read the change against the requirement, and has no objection:",
  ),
  reviewObjected: say(
    "**复核提出了异议。** 一个没有看过对话的模型对照需求读了改动：",
    "**The review objects.** A model that saw none of the conversation read the change against the requirement:",
  ),
  notReviewed: say("改动未经复核。", "The change was not reviewed."),
  rehearsal: say("演练结果", "The rehearsal"),
  unchecked: say("工具没能检查的内容", "What the tools could not check"),
  approvedWith: (words: string) => say(`批准时用户还说：${words}`, `With their approval they said: ${words}`),
  exceptions: say("用户放行的内容", "What the user let through"),
  announced: (paths: string) =>
    say(
      `用户批准的计划已写明这些测试的要求会改变：${paths}。`,
      `The plan that the user approved said that these tests' demands would change: ${paths}.`,
    ),
  wouldReplace: (path: string) =>
    say(
      `${path} 已存在，而且不是 kcode 的交付内容。请给 --report 另选一个目录。`,
      `${path} exists, and is no part of a delivery of kcode's. Give --report another folder.`,
    ),
  patchMasked: (name: string, id: string) =>
    say(
      `补丁中含有密码或密钥，所以这份副本里没有 changes.diff，只有遮蔽后的 ${name}，仅供阅读，不要应用。原样的补丁留在 kcode 主目录中需求 ${id} 的目录里。`,
      `The patch shows a secret, so this copy has ${name} in place of changes.diff. Read it, but do not apply it. The exact patch stays in kcode's home, in the folder of run ${id}.`,
    ),
  modes: { quick: say("快速（quick）", "Quick"), normal: say("常规（normal）", "Normal") },
  undecided: say("未指定", "not chosen"),
  started: say("开始", "Started"),
  finished: say("完成", "Finished"),
  requirement: say("需求", "Requirement"),
  specification: say("规格", "Specification"),
  approach: say("做法", "Approach"),
  facts: say("业务事实", "Facts"),
  fact: say("事项", "Fact"),
  value: say("内容", "Value"),
  by: say("来源", "Source"),
  source(by: string) {
    if (by === "user") return say("用户", "the user");
    if (by === "requirement") return say("需求原文", "the requirement");
    return say(`元数据（\`${by}\`）`, `metadata (\`${by}\`)`);
  },
  changedFiles: say("改动的文件", "Changed files"),
  file: say("文件", "File"),
  change: say("改动", "Change"),
  lines: say("行数", "Lines"),
  changes: { added: say("新增", "added"), changed: say("修改", "changed"), deleted: say("删除", "deleted") },
  noChanges: say("没有改动任何文件。", "No file was changed."),
  seeDiff: say(
    "完整改动见 [changes.diff](changes.diff)。它是逐字节的原样内容，没有遮蔽密码，转发前请留意。",
    "The whole change is in [changes.diff](changes.diff). That is exact, with no password masked, so take care where you send it.",
  ),
  approvedAt: (at: string, seen: boolean) =>
    seen
      ? say(`用户于 ${at} 批准了计划。`, `The user approved the plan at ${at}.`)
      : say(
          `计划于 ${at} 通过 \`--allow plan\` 事先批准，用户当时没有看到它。`,
          `The plan was approved unseen at ${at}, by \`--allow plan\`.`,
        ),
  accepted: (paths: string) =>
    say(
      `kcode 曾因超出计划或改变测试的要求而拦下这些改动，用户接受了它们：${paths}。`,
      `kcode stopped these changes, as outside the plan or as changing a test's demands, and the user accepted them: ${paths}.`,
    ),
  alsoChanged: (paths: string) =>
    say(`同一期间，计划之外还有这些文件被改动：${paths}。`, `Changed in the same period, outside the plan: ${paths}.`),
  generated: (paths: string) =>
    say(
      `验证或构建时还生成了这些源文件：${paths}。`,
      `Verifying or building also created these source files: ${paths}.`,
    ),
  evidence: say("证据", "Evidence"),
  when: say("时间", "When"),
  what: say("检查项", "Check"),
  checkedBy: say("执行者", "By"),
  result: say("结果", "Result"),
  output: say("输出", "Output"),
  status: (result: number | boolean) => {
    if (result === 0 || result === true) return say("通过", "passed");
    return result ? say(`失败（退出码 ${result}）`, `failed (exit status ${result})`) : say("失败", "failed");
  },
  ranBy: { kcode: "kcode", user: say("用户自述", "the user's word") },
  waived: (reason: string) =>
    say(`用户决定在缺少产品证据的情况下继续：${reason}`, `The user went on without the product's evidence: ${reason}`),
  levels: { low: say("低风险", "Low"), medium: say("中等风险", "Medium"), high: say("高风险", "High") },
  risk: ({ zh, en }: BilingualText, reason: string) =>
    say(
      `**${zh}**，由用户评估${reason ? `：${reason}` : "。"}`,
      `**${en}**, as the user judged it${reason ? `: ${reason}` : "."}`,
    ),
  noRisk: say("未评估；快速模式不要求评估。", "Not assessed; quick mode does not ask for it."),
  release: say("发布说明", "Release notes"),
  rollback: say("回滚", "Rollback"),
  applyInReverse: say(
    "在项目目录中反向应用补丁，即可逐字节恢复。项目不在 git 中也可以：",
    "In the project's folder, apply the patch in reverse. That restores every byte, and needs no git repository:",
  ),
  restoreByHand: (paths: string) =>
    say(
      `补丁里没有 ${paths}，因为 kcode 不保存密钥文件和过大文件的副本。请从版本库或备份恢复。`,
      `The patch lacks ${paths}, since kcode keeps no copy of a file of secrets or of a very large one. Restore that from version control or a backup.`,
    ),
  scriptsStay: (paths: string) =>
    say(
      `**恢复文件不会撤销数据库中的改动。** 如果 ${paths} 已在数据库上执行，需要用回滚脚本或执行前的备份来撤销。`,
      `**Restoring files undoes nothing in a database.** If ${paths} has been run on one, undoing it takes a reverse script or a backup from before.`,
    ),
  nothingToUndo: say("没有需要恢复的文件。", "There is no file to restore."),
};
