import { composeText, joinPhrases, localize, type Phrase, say } from "../../core/language.ts";
import type { Grant } from "./grants.ts";

export const m = {
  change: (path: string) => say(`修改 ${path}`, `change ${path}`),
  changeInstructions: (path: string) => say(`修改指令文件 ${path}`, `change the instruction file ${path}`),
  changeSecrets: (path: string) => say(`修改密钥文件 ${path}`, `change the secrets file ${path}`),
  readSecrets: (path: string) => say(`读取密钥文件 ${path}`, `read the secrets file ${path}`),
  readOutside: (path: string) => say(`读取项目之外的 ${path}`, `read outside the project: ${path}`),
  callTool: (tool: string) => say(`调用工具 ${tool}`, `call the tool ${tool}`),
  callAsRuled: (tool: string, reason: Phrase = "") =>
    say(
      `调用工具 ${tool}（${localize(reason, "zh").trim()}）`,
      `call the tool ${tool} (${localize(reason, "en").trim()})`,
    ),
  run: say("运行此命令", "run this command"),
  build: say("运行此构建", "run this build"),
  deleteIgnored: say(
    "删除被 git 忽略的文件（/undo 未必能全部找回）",
    "delete the files that git ignores, not all of which /undo can bring back",
  ),
  runOutside: say("在沙箱之外运行此命令", "run this command outside the sandbox"),
  buildOutside: say("在沙箱之外运行此构建", "run this build outside the sandbox"),
  connect: (host: string) => say(`让构建连接 ${host}`, `let the build connect to ${host}`),
  question: (action: Phrase, agent: string | undefined) =>
    say(
      `允许${agent ? `子代理 ${agent} ` : " kcode "}${localize(action, "zh")}？`,
      `Allow ${agent ? `the sub-agent ${agent}` : "kcode"} to ${localize(action, "en")}?`,
    ),
  yes: say("允许一次", "Yes, once"),
  yesForConversation: say("本次对话都允许", "Yes, for this conversation"),
  yesForProject: say("本项目都允许", "Yes, for this project"),
  yesInSandbox: say("允许，本项目的命令今后都在沙箱中直接运行", "Yes, and run this project's commands in the sandbox"),
  aboutSandbox: say("不再询问；只能写本项目，不能联网", "unasked; they write only here, with no network"),
  noSandbox: (obstacle: Phrase) =>
    joinPhrases(
      [
        say(
          "这台机器上没有沙箱，因此命令需要单独同意，并以用户自己的权限运行。",
          "This machine has no sandbox, so a command needs a yes of its own, and runs with the user's rights.",
        ),
        obstacle,
      ],
      " ",
    ),
  no: say("不允许", "No"),
  refused: say(
    "用户没有同意，未做任何事。请询问用户下一步怎么做。",
    "The user said no, and nothing was done. Ask the user how to go on.",
  ),
  refusedBecause: (words: string) =>
    say(
      `用户没有同意，未做任何事。用户说：${words}`,
      `The user said no, and nothing was done. Follow their words: ${words}`,
    ),
  nobodyToAsk: (action: Phrase, flag: string | undefined) =>
    say(
      `需要用户同意才能${localize(action, "zh")}，但现在无人可问。请${flag ? `加上 --allow ${flag} 重新运行` : "在交互模式中确认"}。`,
      `It takes the user's yes to ${localize(action, "en")}, and there is nobody to ask. The user can ${flag ? `run again with --allow ${flag}` : "confirm it interactively"}.`,
    ),

  grant(grant: Grant): Phrase {
    if (grant.kind === "edits") return say("修改项目文件", "edits to the project's files");
    if (grant.kind === "sandbox") return say("沙箱中的任何命令", "any command, in the sandbox");
    if (grant.kind === "host") return say(`构建连接 ${grant.host}`, `builds connecting to ${grant.host}`);
    if (grant.kind === "web") return say(`${grant.host} 上的网页`, `pages from ${grant.host}`);
    if (grant.kind === "prefix") return `${grant.words.join(" ")} …`;
    if (grant.kind === "external") return say(`工具 ${grant.tool}`, `the tool ${grant.tool}`);
    return composeText((t) => `${t(say("仅限", "exactly"))} ${grant.command}`);
  },
  conversation: say("本次对话", "this conversation"),
  project: say("本项目", "this project"),
  noGrants: say("没有长期授权。", "There are no standing permissions."),
  howToRevoke: say("用 /permissions revoke 编号（或 all）撤销。", "Revoke with /permissions revoke N, or all."),
  revoked: say("已撤销。", "Revoked."),
  byFlag: (words: string) => say(`启动时已允许：--allow ${words}`, `Allowed at the start: --allow ${words}`),
  usage: say(
    "用法：/permissions [revoke 编号|all]。编号见 /permissions 的列表。",
    "Usage: /permissions [revoke N|all], where N is a number that /permissions lists.",
  ),
};
