import { composeText, joinPhrases, type Phrase, say } from "../../core/language.ts";
import { ACTIVITIES, formatSeconds } from "../messages.ts";
import type { ConversationStatus } from "../status.ts";

type Sizes = Record<
  "instructions" | "tools" | "summary" | "history" | "unfinished" | "reserve" | "window" | "remaining",
  number
>;

const labelled = (label: Phrase) => (value: Phrase) => joinPhrases([label, value], "");

export const m = {
  keys: say(
    "Enter 发送 · Alt+Enter 或 Ctrl+J 换行 · Tab 补全 · @路径 附加文件 · Esc 或 Ctrl+C 取消 · Ctrl+D 退出\nkd_名称 键=值 直接运行工具，不调用模型",
    "Enter sends · Alt+Enter or Ctrl+J starts a line · Tab completes · @path attaches a file · Esc or Ctrl+C cancels · Ctrl+D leaves\nkd_NAME key=value runs a tool with no model",
  ),
  paused: say("队列已暂停：/next 继续，/drop 丢弃。", "The queue is paused: /next sends it, /drop discards it."),
  queueEmpty: say("队列是空的。", "The queue is empty."),
  resumed: (count: number) => say(`继续发送 ${count} 条输入。`, `Sending ${count} queued.`),
  dropped: (count: number) => say(`已丢弃 ${count} 条输入。`, `Discarded ${count} queued.`),
  nothingRunning: say("当前没有执行。", "Nothing is running."),
  nothingToSteer: say("队列是空的。请写成 /steer 文字。", "The queue is empty. Write /steer TEXT."),
  cannotSteerNow: say(
    "现在没有可以插话的执行，或排队的只有命令。队列保持不变；暂停的队列用 /next 发送。",
    "No model is at work, or only commands are queued. The queue stays as it is; /next sends a paused one.",
  ),
  nothingToRetry: say(
    "没有可以继续的执行，请直接输入新的问题。",
    "There is no unfinished execution. Type a new prompt.",
  ),
  project: (dir: string) => say(`当前项目：${dir}`, `Project: ${dir}`),
  saved: (id: string) => say(`已保存，可用 /resume ${id} 恢复。`, `Saved. /resume ${id} goes on from it.`),
  keptConversations: say("保留的对话：", "Kept conversations:"),
  savedSummaries: say("保存的摘要：", "Saved summaries:"),
  summaryMark: say("摘要", "summary"),
  askResume: say("继续哪个对话？", "Which conversation?"),
  deleteSome: say("删除对话…", "Delete conversations…"),
  askDelete: say("删除哪些对话？删除后无法恢复。", "Which are to be erased? This cannot be undone."),
  deleted: (ids: string) => say(`已删除：${ids}。`, `Erased: ${ids}.`),
  nameOne: say("请写成 /resume ID，或 /resume latest。", "Name one of these: /resume ID, or /resume latest."),
  alreadyOpen: say("这就是当前的对话。", "That is the open conversation."),
  nothingToResume: say(
    '没有可以恢复的内容。/save 可保存摘要；设置 "history": { "keep": true } 可保留完整对话。',
    'There is nothing to resume. /save stores a summary, and "history": { "keep": true } keeps whole conversations.',
  ),
  restored: (id: string) => say(`已恢复摘要 ${id} 及其用量。`, `Summary ${id} and its usage are restored.`),
  cleared: say("上下文已清空，累计用量保留。", "The context is empty; the usage stays."),
  noExecution: say("还没有完成的执行。", "No execution has finished yet."),
  ledger: labelled(say("账本：", "Ledger: ")),
  settled: labelled(say("已结算：", "Settled: ")),
  unsettled: labelled(say("本轮已知：", "Known so far in this execution: ")),
  tokenLimit: (tokens: number) =>
    say(`上限：${tokens} token，在响应后结算`, `Limit: ${tokens} tokens, checked after each response`),
  offered: say("提供给模型：", "Offered to the model:"),
  notOffered: say("当前不提供给模型：", "Not offered to the model now:"),
  endings: { ok: say("成功", "ok"), failed: say("失败", "failed"), cancelled: say("已取消", "cancelled") },
  authorisation: ({ allowed, asks }: { allowed: string[]; asks: boolean }) =>
    joinPhrases(
      [
        say(`事先允许：${allowed.join(", ") || "无"}。`, `Allowed beforehand: ${allowed.join(", ") || "nothing"}.`),
        asks
          ? say("其他写入和命令会先询问你。", "Other writes and commands ask you first.")
          : say("无人可问，其他写入和命令一律拒绝。", "With nobody to ask, other writes and commands are denied."),
        say("读写声明不是沙箱。", "An effect is a declaration, not a sandbox."),
      ],
      " ",
    ),
  status: ({ busy, activity, elapsedMs, calls, limit, queue, badges }: ConversationStatus) =>
    joinPhrases(
      [
        ACTIVITIES[activity],
        busy && formatSeconds(elapsedMs),
        busy && say(`调用 ${calls}/${limit}`, `calls ${calls}/${limit}`),
        say(`队列 ${queue.items.length}`, `${queue.items.length} queued`),
        queue.paused && say("已暂停", "paused"),
        ...badges,
      ],
      " · ",
    ),
  context: (sizes: Sizes) => {
    const rows: [number, Phrase][] = [
      [sizes.instructions, say("系统与项目指令", "instructions")],
      [sizes.tools, say("工具定义", "tool schemas")],
      [sizes.summary, say("摘要", "summary")],
      [sizes.history, say("历史", "history")],
      [sizes.unfinished, say("未完成的工作", "unfinished work")],
      [sizes.reserve, say("输出预留", "reserved for the answer")],
      [sizes.remaining, say(`剩余（窗口 ${sizes.window}）`, `left of ${sizes.window}`)],
    ];
    return joinPhrases([
      say("上下文（token，按 UTF-8 字节保守估算）：", "The context, in tokens estimated from UTF-8 bytes:"),
      ...rows.map(([tokens, label]) => composeText((t) => `${String(tokens).padStart(9)}  ${t(label)}`)),
    ]);
  },
  instructionFiles: (names: string[]) =>
    say(`已加载的指令：${names.join("、")}`, `Instructions loaded: ${names.join(", ")}`),
  lastRequest: (tokens: number) =>
    say(`最近一次请求的估算大小：${tokens}`, `The last request was admitted at ${tokens}.`),
  compactAdvice: (due: boolean) =>
    due
      ? say(
          "下次请求前会自动压缩，也可以现在 /compact。",
          "It will be compacted before the next request, or now with /compact.",
        )
      : say("暂时不需要压缩。", "There is no need to compact yet."),
  model: (model: { model: string; baseUrl: string; contextWindow: number; outputReserve: number }) =>
    say(
      `${model.model} · ${model.baseUrl} · 窗口 ${model.contextWindow}，输出预留 ${model.outputReserve}`,
      `${model.model} · ${model.baseUrl} · window ${model.contextWindow}, ${model.outputReserve} reserved for the answer`,
    ),
  askProvider: say("使用哪家的模型？", "Whose model will you use?"),
  ownEndpoint: say("本地或其他 OpenAI 兼容端点", "A local or other OpenAI-compatible endpoint"),
  keyFound: (variable: string) => say(`已找到 ${variable}`, `${variable} is set`),
  askModel: say("使用哪个模型？", "Which model?"),
  askAddress: say("端点地址是什么？", "What is the endpoint's address?"),
  askWindow: say(
    "服务端没有告知上下文窗口。它允许多少 token？",
    "The server does not tell its context window. How many tokens does it allow?",
  ),
  askWindowAgain: say(
    "请输入不小于 1024 的 token 数，例如 32768 或 32k。",
    "Type a number of tokens, at least 1024, such as 32768 or 32k.",
  ),
  askRecovery: (retries: number) =>
    say(
      `是否把对话保留在本机（密钥会遮蔽，可用 --continue 继续），并在限流或断线时自动重试（最多 ${retries} 次，可能再次计费）？`,
      `Keep conversations on this computer (keys masked, for --continue), and retry after rate limits and broken connections (up to ${retries} times, which may be billed)?`,
    ),
  recoveryChoices: {
    both: say("两者都要", "Both"),
    retry: say("只自动重试", "Only retry"),
    keep: say("只保留对话", "Only keep conversations"),
    neither: say("都不要", "Neither"),
  },
  askKey: (variable: string, optional: boolean) =>
    say(
      `没有设置 ${variable}。请输入密钥（未经同意不会保存${optional ? "；本地端点可留空" : ""}）`,
      `${variable} is not set. Type the key (it is kept only if you agree${optional ? "; a local endpoint needs none" : ""})`,
    ),
  modelStored: (path: string) => say(`模型选择已保存到 ${path}。`, `The choice is stored in ${path}.`),
  askToKeepKey: say("把密钥保存到系统钥匙串吗？", "Keep the key in the system's keychain?"),
  keepKeyChoices: { yes: say("保存", "Yes"), no: say("不保存，只在本次使用", "No, use it until I leave") },
  keyKept: say(
    "密钥已保存到系统钥匙串。用 /model setup 更换，用 /model forget 删除。",
    "The key is in the system's keychain. /model setup replaces it, and /model forget deletes it.",
  ),
  noKeychain: say("这里没有可用的系统钥匙串。", "There is no usable keychain here."),
  keysForgotten: (names: string) =>
    names
      ? say(`已从系统钥匙串删除这些密钥：${names}`, `Deleted from the system's keychain: the keys for ${names}`)
      : say("kcode 没有保存任何密钥。", "kcode has kept no key."),
  keyNotStored: (variable: string) =>
    say(
      `密钥只在本次有效。要免去下次输入，请设置环境变量 ${variable}（PowerShell：setx ${variable} "…"）。`,
      `The key lasts until you leave. To save typing it next time, set the environment variable ${variable} (PowerShell: setx ${variable} "…").`,
    ),
};
