import { joinPhrases, type Phrase, say } from "../../core/language.ts";

export const m = {
  unusedHeader: (key: string, path: string, others: number) =>
    say(
      `${path}${others ? ` 和另外 ${others} 个文件` : " "}的头部中 kcode 不使用的内容：${key}`,
      `In the header of ${path}${others ? ` and ${others} more` : ""}, kcode does not use: ${key}`,
    ),
  unused: (path: string, keys: string) =>
    say(`${path} 中 kcode 不使用的内容：${keys}`, `In ${path}, kcode does not use: ${keys}`),
  oldNode: (found: string, oldest: string) =>
    say(`Node ${found} 太旧，请安装 ${oldest} 或更新的版本。`, `Node ${found} is too old. Install ${oldest} or later.`),
  nativeMissing: say(
    "缺少本平台的预编译包。请重新安装 kcode，不要使用 --omit=optional。",
    "A prebuilt package for this platform is missing. Install kcode again, without --omit=optional.",
  ),
  sandbox: say("可用：--allow sandbox", "Ready: --allow sandbox"),
  noSandbox: (obstacle: Phrase) =>
    joinPhrases([say("没有沙箱，每条命令都需要同意。", "There is none, so each command asks."), obstacle], " "),
  noGit: say(
    "PATH 中没有 git。需求流程不依赖它，但 /review 需要。",
    "git is not on PATH. Runs work without it; /review needs it.",
  ),
  noTools: say(
    "端点只接受不带工具的请求。请换一个支持工具调用的模型；vLLM 需要 --enable-auto-tool-choice，llama.cpp 需要 --jinja。",
    "The endpoint takes only requests without tools. Choose a model that calls tools; vLLM needs --enable-auto-tool-choice, llama.cpp --jinja.",
  ),
  roundTrip: (tools: number) => say(`带 ${tools} 个工具往返一次`, `a round trip with ${tools} tools`),
  resultRefused: say(
    "第一个请求成功，送回工具结果时失败。",
    "The first request passed, and the one with a tool's result failed.",
  ),
  noCall: say(
    "模型没有按要求调用工具。kcode 需要会调用工具的模型；自建的服务请启用工具调用解析器。",
    "The model did not call a tool when asked to. kcode needs one that does; a server of your own needs its tool-call parser.",
  ),
  window: (tokens: number) => say(`${tokens} token`, `${tokens} tokens`),
  windowAssumed: (tokens: number) =>
    say(
      `服务端没有告知窗口大小，暂按 ${tokens} token 计。请把 limits.contextWindow 设为实际值。`,
      `The server does not tell its window, so ${tokens} tokens are assumed. Set limits.contextWindow to the real size.`,
    ),
  windowSmall: (tokens: number) =>
    say(
      `窗口只有 ${tokens} token，不够完成编程任务。请调大服务端的窗口或 limits.contextWindow。`,
      `A window of ${tokens} tokens is too little for work on code. Enlarge the server's, or limits.contextWindow.`,
    ),
  viaProxy: say(
    "当前设置了代理：请检查它，或把端点的主机名加入 NO_PROXY。",
    "A proxy is set: check it, or add the endpoint's host to NO_PROXY.",
  ),
};

/** By the system's error code, or by "HTTP" and the status. */
export const WIRE_ADVICE = [
  {
    when: /ECONNREFUSED/,
    advice: say(
      "该地址上没有服务在监听。请启动服务，或检查 baseUrl 的端口。",
      "Nothing is listening there. Start the server, or check the port in baseUrl.",
    ),
  },
  {
    when: /ENOTFOUND|EAI_AGAIN/,
    advice: say(
      "主机名无法解析。请检查 baseUrl 的拼写；公司网络中请设置 HTTPS_PROXY。",
      "The host name does not resolve. Check baseUrl; on a company network, set HTTPS_PROXY.",
    ),
  },
  {
    when: /CERT|SELF_SIGNED|UNABLE_TO/,
    advice: say(
      "证书不受信任。如果公司使用自己的根证书，请把它的路径放入 NODE_EXTRA_CA_CERTS。",
      "The certificate is not trusted. If your company has its own root certificate, put its path in NODE_EXTRA_CA_CERTS.",
    ),
  },
  {
    when: /ERR_SSL/,
    advice: say("该端口不支持 TLS，请试试 http://。", "That port does not speak TLS. Try http://."),
  },
  {
    when: /^HTTP 3/,
    advice: say(
      "端点要求跳转；kcode 不会带着密钥跳转。请把 baseUrl 改为最终地址。",
      "The endpoint redirects, and kcode does not take a key along. Set baseUrl to the final address.",
    ),
  },
  {
    when: /^HTTP 404/,
    advice: say(
      "没有这个模型或路径。请检查模型名；baseUrl 通常以 /v1 结尾。",
      "There is no such model or path. Check the model's name; baseUrl usually ends in /v1.",
    ),
  },
  {
    when: /HTTP 407/,
    advice: say(
      "代理需要登录：HTTPS_PROXY=http://<用户>:<密码>@主机:端口。",
      "The proxy wants a login: HTTPS_PROXY=http://<USER>:<PASSWORD>@host:port.",
    ),
  },
];
