import type { Activity, ExecutionFacts } from "../core/events.ts";
import { type BilingualText, composeText, joinPhrases, type Phrase, say } from "../core/language.ts";
import type { Effect } from "../core/tool.ts";
import type { Usage } from "../core/usage.ts";

export const ACTIVITIES: Record<Activity, BilingualText> = {
  idle: say("空闲", "idle"),
  waiting: say("等待响应", "waiting for the model"),
  reasoning: say("模型推理中", "the model is reasoning"),
  answering: say("正在答复", "answering"),
  tool: say("执行工具", "running a tool"),
  asking: say("等待你的回答", "waiting for you"),
  summarising: say("生成摘要", "summarising"),
  proving: say("做实验", "running experiments"),
  cancelling: say("正在取消", "cancelling"),
};

const EFFECTS: Record<Effect, BilingualText> = {
  read: say("只读", "reads"),
  write: say("写入", "writes"),
  execute: say("执行", "executes"),
};

const UPDATES_RUN = say("更新需求", "updates the run");
/** For these tools the declared effect would mislead: `kd_doc` declares a write, but changes none of the user's files. */
const EFFECTS_BY_TOOL = new Map([
  ["kd_doc", UPDATES_RUN],
  ["kd_advance", UPDATES_RUN],
  ["kd_answer_user", UPDATES_RUN],
  ["kd_ask_user", say("向你提问", "asks you")],
  ["ask_user", say("向你提问", "asks you")],
  ["todo", say("更新待办", "updates the to-do list")],
]);

export const describeEffect = ({ name, effect }: { name: string; effect: Effect }): BilingualText =>
  EFFECTS_BY_TOOL.get(name) ?? EFFECTS[effect];

export const formatSeconds = (ms: number): string => `${(ms / 1000).toFixed(1)} s`;

export function describeTokenUsage({
  input,
  output,
  cached,
  calls,
  unknownCalls,
  cost,
  pricedCalls,
}: Usage): BilingualText {
  const dollars = `$${cost.toFixed(4)}`;
  const tokens = say(`输入 ${input}、输出 ${output} token`, `${input} tokens in, ${output} out`);
  const isPartlyKnown = unknownCalls > 0 && input + output > 0;
  const parts = [
    say(`${calls} 次调用`, `${calls} ${calls === 1 ? "call" : "calls"}`),
    unknownCalls === 0 && tokens,
    isPartlyKnown && atLeast(tokens),
    cached > 0 && say(`其中缓存 ${cached}`, `${cached} cached`),
    unknownCalls > 0 && say(`${unknownCalls} 次用量未知`, `usage of ${unknownCalls} unknown`),
    pricedCalls > 0 && (pricedCalls < calls ? atLeast(dollars) : dollars),
  ];
  return joinPhrases(parts, " · ");
}

const atLeast = (amount: Phrase) => joinPhrases([say("至少", "at least"), amount], " ");

/** The line that closes an execution. */
export const describeExecutionFacts = ({ id, elapsedMs, usage, unknownWrites }: ExecutionFacts): BilingualText =>
  joinPhrases(
    [
      formatSeconds(elapsedMs),
      usage.calls > 0 && describeTokenUsage(usage),
      unknownWrites > 0 && say(`${unknownWrites} 个写操作结果未知`, `${unknownWrites} with an unknown result`),
      `#${id}`,
    ],
    " · ",
  );

export const m = {
  emptyInput: say("输入为空，请输入问题或命令。", "The input is empty. Type a prompt or a command."),
  retryHere: say("/retry 会从中断处继续。", "/retry goes on from where it stopped."),
  retryLater: say(
    "kcode run --continue /retry 会从中断处继续。",
    "kcode run --continue /retry goes on from where it stopped.",
  ),
  retriesExist: say(
    "在 kcode.jsonc 中设置 limits.retries，kcode 就会自动等待并重试。",
    "Set limits.retries in kcode.jsonc, and kcode waits and tries again by itself.",
  ),
  unknownCommand: (name: string, near: string[]) => {
    const names = near.map((other) => `/${other}`).join(", ");
    const advice = near.length
      ? say(`是不是 ${names}？`, `Did you mean ${names}?`)
      : say(
          "/help 列出全部命令；要发送以 / 开头的文字，请在前面加一个空格。",
          "/help lists them; to send text that starts with /, put a space first.",
        );
    return composeText((t) => `${t(say(`没有 /${name} 这个命令。`, `There is no command /${name}. `))}${t(advice)}`);
  },
  queued: (count: number) =>
    say(
      `已排队（共 ${count} 条），本轮结束后发送；输入 /steer 可在下一步就发送。`,
      `Queued (${count} waiting), to be sent after this execution. /steer sends it at the next step.`,
    ),
  steered: say("模型将在下一步看到这段话。", "The model gets this at its next step."),
  resumed: (id: string, unfinished: boolean, copied: boolean) =>
    joinPhrases(
      [
        say(`已恢复对话 ${id}。`, `Resumed the conversation ${id}.`),
        copied &&
          say(
            "另一个 kcode 正在使用原对话，这是它的副本。",
            "It is a copy, since another kcode has the original open.",
          ),
        unfinished &&
          say(
            "上次的工作尚未完成，输入下一句话或 /retry 即可继续。",
            "Its work is unfinished: your next prompt, or /retry, goes on with it.",
          ),
      ],
      " ",
    ),
  notKept: (path: string) =>
    say(
      `这段对话没有保留。在 ${path} 中设置 "history": { "keep": true }，以后就能用 kcode --continue 接着做。此提示只显示一次。`,
      `This conversation was not kept. With "history": { "keep": true } in ${path}, kcode --continue goes on where you left off. This is said only once.`,
    ),
  promptLeftOut: say(
    "这条输入不会留在对话里，以免之后的请求同样被拒绝。",
    "This prompt does not stay in the conversation, so that later requests are not refused for it.",
  ),
  todosDone: (done: number, all: number) => say(`已完成 ${done}/${all}`, `${done} of ${all} done`),
  askInRun: say("需求进行中，请改用 kd_ask_user。", "A run is active. Use kd_ask_user."),
  nobodyToAsk: say(
    "现在无人可问。请按最稳妥的假设继续并加以说明，或在答复中提出问题。",
    "There is nobody to ask now. Go on with the safest assumption and name it, or end with the question.",
  ),
  notAnswered: say(
    "用户没有回答。不要替用户决定：请在答复中提出问题，然后停下。",
    "The user gave no answer. Do not decide for them: end with the question.",
  ),
  queuePaused: (count: number) =>
    say(
      `队列已暂停，还有 ${count} 条：/next 继续，/drop 丢弃。`,
      `The queue is paused with ${count} waiting: /next sends them, /drop discards them.`,
    ),
  queueLeftBehind: (count: number) =>
    say(`已丢弃为上一个项目排队的 ${count} 条输入。`, `Discarded ${count} queued for the project before.`),
  nothingToSummarise: say("还没有对话内容可供摘要。", "There is no conversation to summarise yet."),
  needsConversation: say(
    "这需要调用模型，请改用 kcode run 或交互模式。",
    "This calls a model. Use kcode run or the interactive terminal.",
  ),
  notAuthorised: (tool: string) =>
    say(
      `宿主程序拒绝了这次 ${tool} 调用。请说明需要什么，不要绕过。`,
      `The host program refused this call of ${tool}. Say what is needed; do not work round it.`,
    ),
  noVision: (model: string) =>
    say(
      `${model} 不能识别图片。请用 /model 换一个模型；如果它其实可以，请设置 "vision": true。`,
      `${model} does not see images. Change it with /model, or set "vision": true if it does.`,
    ),
};
