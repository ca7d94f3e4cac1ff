import { composeText, joinPhrases, type Phrase, say } from "../core/language.ts";
import type { Usage } from "../core/usage.ts";
import type { Lesson } from "../lessons/lesson.ts";
import type { LessonStore } from "../lessons/store.ts";

const because = (zh: string, en: string, why: Phrase) => joinPhrases([say(zh, en), why], " ");

export const m = {
  failure: say("一次调用失败。", "A call failed."),
  doubt: say("模型表示没有把握。", "The model expressed doubt."),
  returned: say("之前已解决的错误又出现了。", "An error that was solved earlier is back."),
  metBefore: (count: number) =>
    say(
      `重复踩坑：以前的对话中有 ${count} 条相关建议。`,
      `A pitfall seen before, with advice from earlier conversations: ${count}.`,
    ),
  pitfall: (titles: string) => say(`重复踩坑，相关经验：${titles}`, `A pitfall seen before. Lesson: ${titles}`),
  recall: (titles: string) => say(`相关经验：${titles}`, `A lesson on this topic: ${titles}`),
  risk: (summary: string, advice: string) =>
    say(
      `旁路模型发现潜在问题：${summary}\n建议：${advice}`,
      `The side model found a possible problem: ${summary}\nAdvice: ${advice}`,
    ),
  noRisk: (summary: string) => say(`旁路模型没有发现问题。${summary}`, `The side model found no problem. ${summary}`),
  loopProblem: (problem: string) => say(`循环的问题：${problem}`, `The loop's problem: ${problem}`),
  rootCause: (cause: string) => say(`根因：${cause}`, `Root cause: ${cause}`),
  frustration: say(
    "这个问题看来不太顺利。解决之后会自动总结成经验。",
    "This problem seems to be going badly. Once it is solved, it will be kept as a lesson.",
  ),
  stored: (id: string, title: string) => say(`已保存经验 ${id}：${title}`, `Stored lesson ${id}: ${title}`),
  alreadyStored: (id: string, title: string) =>
    say(`未添加：已有相似的经验 ${id}（${title}）。`, `Not added: lesson ${id} (${title}) says nearly the same.`),
  ofAnotherProject: (id: string) =>
    say(
      `它属于另一个项目；kcode lessons share ${id} 可让所有项目使用。`,
      `It is another project's; kcode lessons share ${id} opens it to all.`,
    ),
  unconfirmed: (id: string) =>
    say(
      `它来自他人；kcode lessons confirm ${id} 之后才会自动召回。`,
      `It is someone else's, and is recalled only after kcode lessons confirm ${id}.`,
    ),
  nothingToKeep: say(
    "没有保存经验：对话中还没有新的问题和解决办法。",
    "No lesson was stored: the conversation has no new problem and fix yet.",
  ),
  cannotKeep: say(
    "没有保存经验：总结需要旁路模型（KCODE_SIDE_MODEL）。也可以用 kcode lessons add 手动添加。",
    "No lesson was stored: writing one needs a side model (KCODE_SIDE_MODEL). kcode lessons add takes one by hand.",
  ),
  writingIsOff: say(
    "没有保存经验：supervisor.writeLessons 已关闭。可以用 kcode lessons add 手动添加。",
    "No lesson was stored: supervisor.writeLessons is off. kcode lessons add takes one by hand.",
  ),
  finishingLesson: say("正在保存经验，请稍候…", "Finishing a lesson before leaving…"),
  lessonPostponed: say(
    "还有经验没有写完。已经留存，下次在这个项目中对话时会补上。",
    "A lesson is not written yet. It is saved, and will be finished in your next conversation in this project.",
  ),
  notKept: (why: Phrase) => because("没有保存经验。", "No lesson was stored.", why),
  noSideModel: say(
    "这需要旁路模型。请设置 KCODE_SIDE_MODEL 和 KCODE_SIDE_BASE_URL，或 supervisor.model 和 supervisor.baseUrl。",
    "This needs a side model. Set KCODE_SIDE_MODEL and KCODE_SIDE_BASE_URL, or supervisor.model and supervisor.baseUrl.",
  ),
  nothingToReview: say("还没有可复核的对话，请先提问。", "There is nothing to review yet. Send a prompt first."),
  reviewing: say("旁路模型正在复核…", "The side model is reviewing…"),
  sideFailed: (reason: string) =>
    say(
      `旁路模型不可用（${reason}）。请检查 supervisor.model、supervisor.baseUrl 和 KCODE_SIDE_API_KEY。`,
      `The side model is not usable (${reason}). Check supervisor.model, supervisor.baseUrl and KCODE_SIDE_API_KEY.`,
    ),
  sideSlow: (seconds: number) =>
    say(
      `旁路模型 ${seconds} 秒内没有回答。请检查服务，或调大 timeoutSeconds。`,
      `The side model did not answer within ${seconds} s. Check the service, or raise timeoutSeconds.`,
    ),
  sideNonsense: say(
    "旁路模型的回答不是所要求的 JSON。请换一个模型，或检查自定义的提示词。",
    "The side model's answer was not the JSON that was asked for. Try another model, or check your own prompts.",
  ),
  sideBudget: (tokens: number) =>
    say(
      `旁路模型的 ${tokens} token 预算已用完。可调大 supervisor.maxTokens。`,
      `The side model's budget of ${tokens} tokens is used up. supervisor.maxTokens raises it.`,
    ),
  goesOn: (why: Phrase) => composeText((t) => `${t(why)} ${t(say("你的工作不受影响。", "Your work goes on."))}`),
  recallSlow: say(
    "经验库没有及时响应，暂不召回经验。",
    "The lesson store did not answer in time, so nothing is recalled for now.",
  ),
  notRecorded: (why: Phrase) => because("面板的记录没有写入。", "The panel's findings are not being recorded.", why),
  usage: ({ calls, input, output, unknownCalls }: Usage, spent: number, budget: number) =>
    joinPhrases(
      [
        say(`旁路模型：${calls} 次调用`, `Side model: ${calls} ${calls === 1 ? "call" : "calls"}`),
        say(`输入 ${input}、输出 ${output} token`, `${input} tokens in, ${output} out`),
        unknownCalls > 0 && say(`${unknownCalls} 次用量为估算`, `usage of ${unknownCalls} estimated`),
        say(`预算已用 ${spent}/${budget}`, `${spent} of a budget of ${budget}`),
      ],
      " · ",
    ),
  noLessons: say("没有找到经验。请换几个词再试。", "No lesson was found. Try other words."),
  badTrajectory: (path: string, line: number) =>
    say(
      `${path}:${line}: 这一行不是轨迹。每行应为 {"id", "steps": [{"tool", "input", "output", "failed"}]}。`,
      `${path}:${line}: This line is not a trajectory. Each should be {"id", "steps": [{"tool", "input", "output", "failed"}]}.`,
    ),
};

/** Says which lesson is in the way, and what would bring it to this project. */
export const describeDuplicate = (lesson: Lesson, store: LessonStore) =>
  joinPhrases(
    [
      m.alreadyStored(lesson.id, lesson.title),
      !store.isInProject(lesson) && m.ofAnotherProject(lesson.id),
      !store.isTrusted(lesson) && m.unconfirmed(lesson.id),
    ],
    " ",
  );
