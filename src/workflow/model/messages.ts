import { say } from "../../core/language.ts";
import { listBriefly } from "../run/format.ts";

export const m = {
  wrongPhase: (phase: string) =>
    phase === "ship"
      ? say(
          "ship 阶段不能写文件。要再修改，请输入 /kd phase execute。",
          "No file is written in ship. To change one, the user types /kd phase execute.",
        )
      : say(
          `当前是 ${phase} 阶段，计划批准后才能写文件。请完成本阶段，再调用 kd_plan。`,
          `The run is in ${phase}, and files are written only once the plan is approved. Finish this phase, then call kd_plan.`,
        ),
  notInPlan: (path: string) =>
    say(
      `${path} 不在已批准的计划中。请再次调用 kd_plan，列出包括它在内的全部文件。`,
      `${path} is not in the approved plan. Call kd_plan again, with every file and this one.`,
    ),
  changedOutsidePlan: (paths: string[]) =>
    say(
      `命令执行期间，计划之外的文件变了：${listBriefly(paths)}。kcode 没有还原它们；你作出决定之前，需求不能完成。`,
      `Files changed outside the plan while a command ran: ${listBriefly(paths)}. kcode has not undone that, and the run cannot end until you have decided.`,
    ),
  notEvidence: say("没有记为证据", "not recorded as evidence"),
  tooEarlyToPlan: (phase: string) =>
    say(
      `当前是 ${phase} 阶段，还不能写计划。请先用 kd_doc 写本阶段的文档，再调用 kd_advance。`,
      `The run is in ${phase}, too early for the plan. Write this phase's document with kd_doc, then call kd_advance.`,
    ),
  planUnchanged: say("计划已保存，原有的批准仍然有效。", "The plan is saved, and its approval still holds."),
  needsReason: say("请写明放弃的原因。", "Say why you give up."),
  givingUp: say("模型放弃", "giving up"),
  gaveUpLog: (reason: string) => say(`放弃：${reason}`, `gave up: ${reason}`),
  notYet: (wanted: string, phase: string) =>
    say(
      `当前是 ${phase} 阶段，还不能写 ${wanted} 文档。请先调用 kd_advance。`,
      `The run is in ${phase}, so the ${wanted} document cannot be written yet. Call kd_advance first.`,
    ),
  mainAgentOnly: say(
    "子代理不能推进阶段、提问或记录答案。请把它写进你的报告。",
    "A sub-agent cannot move the phase, ask or answer. Put it in your report.",
  ),
  notes: say("补充说明", "Notes"),
  emptyDocument: say("内容为空，没有写入。", "The text is empty, so nothing was written."),
  wrote: (name: string) => say(`写入 ${name}`, `wrote ${name}`),
  saved: (path: string) => say(`已写入 ${path}`, `Saved ${path}`),
  verifying: say("由 kcode 运行验证命令", "kcode runs the goal command"),
  usersToEnd: say(
    "门禁已全部通过。只有用户能用 /kd done 结束需求。",
    "Every gate is open. Stop here: only the user ends the run, with /kd done.",
  ),
  nowIn: (phase: string) => say(`已进入 ${phase} 阶段。`, `The run is now in ${phase}.`),
  onlyTheUser: say(
    "只有用户能批准计划：输入 /kd next，或事先使用 --allow plan。",
    "Only the user approves a plan. Stop here; they approve it with /kd next.",
  ),
  approve: say("批准这个计划吗？", "Approve this plan?"),
  approveChanged: say("计划有变化，批准吗？", "The plan has changed. Approve it?"),
  yes: say("批准", "Approve"),
  yesBut: say("批准，但是……", "Yes, but…"),
  whatElse: say("还要告诉模型什么？", "What should the model keep in mind?"),
  approvedWithRemark: (words: string) => say(`用户还说：${words}`, `The user adds, and you must follow it: ${words}`),

  no: say("先不批准", "Not yet"),
  changesWanted: (words: string) =>
    say(`用户没有批准，并说：${words}`, `The user has not approved it. Revise the plan; they say: ${words}`),
  declined: say("计划没有被批准。", "The user has not approved the plan."),
  approved: say("计划已批准", "The plan is approved"),
};
