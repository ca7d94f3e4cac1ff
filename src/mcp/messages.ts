import { localize, type Phrase, say } from "../core/language.ts";

const MAX_QUOTED = 2000;

export const m = {
  stillStarting: (name: string) =>
    say(
      `MCP 服务器 ${name} 仍在启动，先不等它；就绪后即可使用。/mcp 会等待它。`,
      `The MCP server ${name} is still starting, and joins when it is ready. /mcp waits for it.`,
    ),
  waiting: (name: string, seconds: number) =>
    say(
      `正在等待 MCP 服务器 ${name} 列出它的工具，最多 ${seconds} 秒。`,
      `Waiting up to ${seconds} s for the MCP server ${name} to list its tools.`,
    ),
  noTools: (some: string) =>
    say(
      `没有工具含这些词，请换一些。部分工具：${some}`,
      `No tool has these words. Try others. Some of the tools: ${some}`,
    ),
  toolsFound: (count: number) => say(`${count} 个工具`, count === 1 ? "1 tool" : `${count} tools`),
  failed: (name: string, why: Phrase) =>
    say(`MCP 服务器 ${name} 不可用。${localize(why, "zh")}`, `The MCP server ${name} failed. ${localize(why, "en")}`),
  ended: (name: string, why: Phrase) =>
    say(
      `MCP 服务器 ${name} 已断开，下次使用时会重新连接。${localize(why, "zh")}`,
      `The MCP server ${name} has gone, and is connected again when next used. ${localize(why, "en")}`,
    ),
  timedOut: (name: string, ms: number) =>
    say(
      `MCP 服务器 ${name} 在 ${ms} 毫秒内没有响应。请检查它，或调大 mcp.${name}.timeout。`,
      `The MCP server ${name} did not answer within ${ms} ms. Check it, or raise mcp.${name}.timeout.`,
    ),
  refused: (name: string, why: string) =>
    say(
      `MCP 服务器 ${name} 拒绝了请求：${why.slice(0, MAX_QUOTED)}`,
      `The MCP server ${name} refused the request: ${why.slice(0, MAX_QUOTED)}`,
    ),
  endlessList: (name: string, pages: number) =>
    say(
      `MCP 服务器 ${name} 的列表超过 ${pages} 页，请检查它的分页。`,
      `The MCP server ${name} lists more than ${pages} pages. Check its paging.`,
    ),
  noProgram: (name: string, program: string) =>
    say(
      `MCP 服务器 ${name} 无法启动：找不到程序 ${program}。请安装它，或写出完整路径。`,
      `The MCP server ${name} cannot start: there is no program ${program}. Install it, or give its whole path.`,
    ),
  exited: (status: string, output: string) =>
    say(
      `它已退出（${status}），请检查它的命令。${output && `最后的输出：\n${output}`}`,
      `It exited (${status}). Check its command.${output && ` Its last output:\n${output}`}`,
    ),
  tooLarge: (megabytes: number) =>
    say(
      `它的一条消息超过 ${megabytes} MB，请缩小请求的范围。`,
      `One of its messages is over ${megabytes} MB. Ask it for less at a time.`,
    ),
  notMcp: say("它的回答不符合 MCP 协议，请检查它的版本。", "Its answer does not follow MCP. Check its version."),
  overtime: (name: string, ms: number) =>
    say(
      `MCP 服务器 ${name} 在 ${ms} 毫秒后仍未完成，请求已取消。如需更久，请调大 mcp.${name}.maxTime。`,
      `The MCP server ${name} had not finished after ${ms} ms, so the request was cancelled. To wait longer, raise mcp.${name}.maxTime.`,
    ),
  /** `login` is the server's name, where it can be logged in to. */
  unauthorised: (host: string, status: number, login: string | undefined) =>
    say(
      `${host} 拒绝访问（HTTP ${status}）。${login ? `请用 /mcp login ${login} 登录，或在 headers 中提供令牌。` : "请检查 headers 中的令牌。"}`,
      `${host} refused access (HTTP ${status}). ${login ? `Log in with /mcp login ${login}, or give a token in headers.` : "Check the token in headers."}`,
    ),
  takesNoLogin: (name: string) =>
    say(
      `${name} 不使用登录：它是本地服务器，或其设置里有 Authorization 头或 "oauth": false。`,
      `${name} takes no login: it is a local server, or its settings have an Authorization header or "oauth": false.`,
    ),
  openToLogIn: (name: string, url: string) =>
    say(
      `请在浏览器中登录 ${name}。如果浏览器没有打开，请访问：\n${url}`,
      `Log in to ${name} in your browser. If none opens, go to:\n${url}`,
    ),
  returnToKcode: say("可以关闭此页并回到 kcode。", "You can close this page and return to kcode."),
  loggedIn: (name: string) =>
    say(
      `已登录 ${name}。登录信息已加密保存，密钥在系统钥匙串中；用 /mcp logout ${name} 删除。`,
      `Logged in to ${name}. The login is kept encrypted, with its key in the system's keychain; /mcp logout ${name} erases it.`,
    ),
  loggedInForNow: (name: string) =>
    say(
      `已登录 ${name}。没有可用的系统钥匙串，登录只在本次有效。`,
      `Logged in to ${name}. There is no usable keychain, so the login lasts until you leave.`,
    ),
  loggedOut: (name: string) => say(`已删除 ${name} 的登录信息。`, `The login to ${name} is erased.`),
  loginDeclined: (name: string) =>
    say(
      `${name} 的登录被拒绝。请检查账号的权限，然后重试。`,
      `The login to ${name} was declined. Check the account's rights, and try again.`,
    ),
  loginTooSlow: (name: string, minutes: number) =>
    say(
      `${name} 的登录在 ${minutes} 分钟内没有完成，请重试。`,
      `The login to ${name} was not finished within ${minutes} minutes. Try again.`,
    ),
  namesPrivateAddress: (name: string, origin: string) =>
    say(
      `${name} 是公网服务器，却指向内网或本机地址 ${origin}，没有访问。请联系它的管理员。`,
      `${name} is a public server, but points to the private address ${origin}, which was not reached. Tell the server's administrator.`,
    ),
  unsafeLoginPage: (name: string) =>
    say(
      `${name} 的登录页不是 https 地址，没有打开。请联系它的管理员。`,
      `The login page of ${name} is not an https address, and was not opened. Tell the server's administrator.`,
    ),
  loginFailed: (name: string, why: string) =>
    say(
      `无法登录 ${name}：${why.slice(0, MAX_QUOTED)}\n请检查 url 和网络。如果服务器不允许客户端自行注册，请设置 mcp.${name}.oauth.clientId。`,
      `Could not log in to ${name}: ${why.slice(0, MAX_QUOTED)}\nCheck the url and the network. Where the server lets no client register itself, set mcp.${name}.oauth.clientId.`,
    ),
  unreachable: (host: string, code: string) =>
    say(
      `无法与 ${host} 通信（${code}）。请检查 url、代理和网络。`,
      `${host} gave no usable answer (${code}). Check the url, the proxy and the network.`,
    ),
};
