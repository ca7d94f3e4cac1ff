import { localize, type Phrase, say } from "../core/language.ts";

export const m = {
  unknownTool: (name: string, known: string) =>
    say(`没有名为 ${name} 的工具。可用：${known}。`, `There is no tool named ${name}. There are: ${known}.`),
  badArguments: (tool: string, faults: Phrase, names: string) =>
    say(
      `${tool} 的参数有误：${localize(faults, "zh")}。可用参数：${names}。`,
      `Wrong arguments for ${tool}: ${localize(faults, "en")}. It takes: ${names}.`,
    ),
  argumentsRenamed: (changes: string) => say(`[参数已按此理解：${changes}]`, `[Arguments were read as: ${changes}]`),
  changedThenFailed: say("文件已经修改，但随后出错：", "The change is in the file, but a step after it failed:"),
  unusableCall: say(
    "模型给出的工具名或参数无法解析，已要求它重试。",
    "The model's tool name or arguments could not be read; it was asked to try again.",
  ),
  notPermitted: (tool: string, agent: string) =>
    say(
      `${agent} 代理不能使用 ${tool}，请用现有工具完成或如实汇报。`,
      `The ${agent} agent may not use ${tool}. Work with the tools offered, or report what is needed.`,
    ),
  cancelled: say("已取消。", "Cancelled."),
  answerCut: say(
    "回答达到输出上限而被截断。可以让模型继续，或调大 limits.outputReserve。",
    "The answer was cut at the output limit. Ask the model to go on, or raise limits.outputReserve.",
  ),
  summaryStarted: say("正在生成摘要…", "Summarising…"),
  summaryPrepared: say("摘要候选已生成，成功结束后生效。", "A summary is ready; it takes effect on success."),
  summaryCommitted: say("摘要已生效。", "The summary now stands for the earlier history."),
  leftUnfinished: say("这项工作在完成前被中断。", "This work was interrupted before it was finished."),
  noSuchPage: say(
    "没有这一页。请使用上一页末尾给出的 result 和 offset。",
    "There is no such page. Use the result and offset given at the end of the last one.",
  ),
  toolsLoaded: (names: string) => say(`已加载：${names}。`, `Loaded: ${names}.`),
  nothingKeptYet: say(
    "本项目还没有保留的对话。去掉 --continue 即可开始新对话。",
    "This project has no kept conversation. Leave out --continue to start one.",
  ),
  keepingIsOff: say(
    '没有可以继续的对话：对话默认不保留。请在 ~/.kcode/kcode.jsonc 中设置 "history": { "keep": true }。',
    'There is no conversation to go on with, since none is kept by default. Set "history": { "keep": true } in ~/.kcode/kcode.jsonc.',
  ),
  openElsewhere: (id: string) =>
    say(
      `对话 ${id} 正在另一个 kcode 中使用，请先在那里退出。`,
      `The conversation ${id} is open in another kcode. Leave that one first.`,
    ),
  subagentDied: say("子代理进程意外退出，请重试。", "The sub-agent's process ended unexpectedly. Try again."),
};
