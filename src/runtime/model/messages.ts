import { composeText, say } from "../../core/language.ts";
import type { Reason } from "../../core/reasons.ts";

const ENLARGE_OLLAMA = say(
  "请在 Ollama 的设置中调大上下文长度，或用 OLLAMA_CONTEXT_LENGTH=64000 重新启动它。",
  "Raise the context length in Ollama's settings, or start it again with OLLAMA_CONTEXT_LENGTH=64000.",
);

const withOllamaAdvice = (zh: string, en: string) => composeText((t) => t(say(zh, `${en} `)) + t(ENLARGE_OLLAMA));

export const m = {
  unknownProvider: (model: string, known: string) =>
    say(
      `无法识别模型 ${model}。请写成 供应商/模型（供应商：${known}），或同时设置 baseUrl。`,
      `The model ${model} names no known provider. Write provider/model (providers: ${known}), or set baseUrl too.`,
    ),
  keyMissing: (variable: string) =>
    say(`缺少密钥，请设置环境变量 ${variable}。`, `There is no key. Set the environment variable ${variable}.`),
  remoteKeyMissing: (host: string, variable: string) =>
    say(
      `${host} 不是本地端点，请把密钥放入环境变量 ${variable}；它若不需要密钥，设为 none。`,
      `${host} is not a local endpoint. Put its key in the environment variable ${variable}, or "none" if it needs no key.`,
    ),
  keyUnusable: say(
    "密钥含有中文、全角、换行或不可见字符，多半是复制时带入的。请重新设置。",
    "The key holds a line break, or a Chinese, full-width or invisible character, probably from copying. Set it again.",
  ),
  subscriptionToken: say(
    "这是 Claude 订阅的登录令牌，只能用于 Anthropic 自己的应用，kcode 不会冒充它们。请改用 Claude Console 的 API 密钥。",
    "This is a Claude subscription's token, which is only for Anthropic's own applications, and kcode does not pose as one. Use an API key from the Claude Console.",
  ),
  badUrl: (key: string) =>
    say(
      `${key} 不是有效的地址，请写成 https://主机/路径，密钥不要放在地址里。`,
      `${key} is not a usable address. Write https://host/path, with no key in it.`,
    ),
  terms: {
    listedClients: say(
      "此套餐只允许供应商名单上的客户端使用。kcode 不在名单上，也不会冒充别的客户端，因此请求可能被拒绝，套餐也可能受限；按量付费的密钥没有这个限制。",
      "This plan admits only the clients that its provider lists. kcode is not one and does not pose as one, so requests may be refused or the plan restricted. A pay-as-you-go key has no such limit.",
    ),
    interactiveOnly: say(
      "此套餐只允许在编程工具中交互使用。请不要在脚本或 CI 中用它运行 kcode。",
      "This plan is only for interactive use in a coding tool. Do not run kcode on it from scripts or CI.",
    ),
  },
  contentFiltered: say(
    "供应商的内容审核拦截了请求或回答。请换个说法、/clear 或用 /model 换模型。",
    "The provider's content filter stopped the request or the answer. Reword it, /clear, or change /model.",
  ),
  emptyAnswer: say(
    "模型没有给出任何答复。请再问一次，或换一个模型。",
    "The model gave no answer. Ask again, or choose another model.",
  ),
  onlyReasoning: say(
    "模型的推理用完了输出上限，没有给出答复。请调大 limits.outputReserve，或调低 reasoning。",
    "The model spent its whole output limit on reasoning, and gave no answer. Raise limits.outputReserve, or lower reasoning.",
  ),
  callAsText: say(
    "模型把工具调用写成了普通文字，因此没有执行。请再问一次；自建的服务需要工具调用解析器（vLLM：--enable-auto-tool-choice 和 --tool-call-parser；llama.cpp：--jinja）。",
    "The model wrote a tool call as plain text, so it was not run. Ask again; a server of your own needs its tool-call parser (vLLM: --enable-auto-tool-choice and --tool-call-parser; llama.cpp: --jinja).",
  ),
  reasoningShown: say(
    "以上文字是模型的推理过程，不是回答。之后的推理不再显示；开启服务端的 reasoning parser 可以避免这种情况。",
    "The text so far was the model's reasoning, not its answer. Later reasoning is held back; turning on the server's reasoning parser avoids this.",
  ),
  summaryCut: say(
    "摘要达到输出上限而被截断，原上下文保持不变。请调大 limits.outputReserve 后再试。",
    "The summary was cut at the output limit, and the context is as it was. Raise limits.outputReserve and try again.",
  ),
  ollamaSmall: (window: number) =>
    withOllamaAdvice(
      `Ollama 只给此模型 ${window} token 的窗口，不够完成编程任务。`,
      `Ollama gives this model a window of only ${window} tokens, too little for work on code.`,
    ),
  ollamaOverflow: (window: number) =>
    withOllamaAdvice(
      `请求装不进 Ollama 的 ${window} token 窗口，而 Ollama 会悄悄丢掉最早的消息，包括任务本身。`,
      `The request does not fit Ollama's window of ${window} tokens, and Ollama silently drops the oldest messages, the task among them.`,
    ),
  ollamaUnknown: say(
    "无法得知 Ollama 的窗口大小，而超出窗口的内容会被它悄悄丢掉。请把 limits.contextWindow 设为 ollama ps 显示的值。",
    "Ollama's window could not be found out, and it silently drops what does not fit. Set limits.contextWindow to what ollama ps shows.",
  ),
  promptShortened: (counted: number) =>
    say(
      `服务端只计入了 ${counted} token，少于发送的内容，可能丢掉了较早的消息。请调大服务端的窗口（Ollama：OLLAMA_CONTEXT_LENGTH），并把 limits.contextWindow 设为同一个值。`,
      `The server counted only ${counted} tokens, fewer than were sent, so it may have dropped earlier messages. Enlarge its window (Ollama: OLLAMA_CONTEXT_LENGTH), and set limits.contextWindow to the same.`,
    ),
  countdown: (reason: Reason, seconds: number, retry: number, retries: number) =>
    say(
      `[${reason}] ${seconds} 秒后重试（第 ${retry}/${retries} 次）`,
      `[${reason}] Trying again in ${seconds} s (retry ${retry} of ${retries})`,
    ),
  waitTooLong: (minutes: number) =>
    say(`供应商要求等待 ${minutes} 分钟。`, `The provider asks for a wait of ${minutes} minutes.`),
};
