import { localize, type Phrase, say } from "../core/language.ts";

export const m = {
  linkLeadsOut: say(
    "它指向项目或技能之外，或指向密钥文件，因此没有读取。请把内容复制到项目内。",
    "It leads out of the project or the skill, or to a secrets file, so it was not read. Copy the content in instead.",
  ),
  tooDeep: (limit: number) =>
    say(
      `目录嵌套超过 ${limit} 层，已跳过。请把文件移到上层。`,
      `Folders nest deeper than ${limit}, so it was skipped. Move its files up.`,
    ),
  emptyBody: say("文件没有正文，请在头部之后写上提示词。", "The file has no body. Write the prompt after the header."),
  unreadableHeader: (parts: string) =>
    say(
      `头部有无法理解的内容（${parts}），其余部分已加载。请检查 YAML 和结尾的 ---。`,
      `Part of the header is unclear (${parts}); the rest was loaded. Check its YAML and its closing ---.`,
    ),
  unreadableAgent: (parts: string) =>
    say(
      `头部有无法理解的内容（${parts}）。为免丢失限制，此代理未加载。请检查 YAML。`,
      `Part of the header is unclear (${parts}), so the agent is left out rather than run without its limits. Check its YAML.`,
    ),
  wrongEntry: (key: string, faults: Phrase) =>
    say(
      `${key} 有误，已忽略：${localize(faults, "zh")}。请修正。`,
      `${key} is wrong and was left out: ${localize(faults, "en")}. Correct it.`,
    ),
  notJson: say(
    "它不是有效的 JSON，其中的 MCP 服务器未加载。请修正。",
    "It is not valid JSON, so its MCP servers were left out. Correct it.",
  ),
  noTemplate: (name: string) =>
    say(`命令 ${name} 没有 template，请补上。`, `The command ${name} has no template. Add one.`),
  sameName: (name: string, other: string) =>
    say(`/${name} 已由 ${other} 定义，请改名。`, `${other} is already /${name}. Rename one of them.`),
  reserved: (name: string) =>
    say(
      `/${name} 是控制命令，不能替换。请改名。`,
      `/${name} is a control command and cannot be replaced. Rename this one.`,
    ),
  missingAgent: (name: string, agent: string) =>
    say(
      `/${name} 指定的代理 ${agent} 不存在。请定义它，或删除 agent。`,
      `/${name} names the agent ${agent}, which does not exist. Define it, or remove the key.`,
    ),
  moreProblems: say(
    "还有更多问题，kcode commands 会全部列出。",
    "There are more problems; kcode commands lists them all.",
  ),
  noServerAddress: (name: string) =>
    say(
      `MCP 服务器 ${name} 需要 command，或以 http(s) 开头的 url。`,
      `The MCP server ${name} needs a command, or a url that starts with http(s).`,
    ),
  unknownCommand: (name: string, near: string[]) =>
    near.length
      ? say(
          `没有提示词命令 /${name}。是否想用 /${near.join("、/")}？`,
          `There is no prompt command /${name}. Did you mean /${near.join(", /")}?`,
        )
      : say(
          `没有提示词命令 /${name}，kcode commands 会列出全部。`,
          `There is no prompt command /${name}. kcode commands lists them.`,
        ),
  listOnly: say(
    'kcode commands 不接受参数。查看展开后的提示词：kcode run "/preview 命令 参数"。',
    'kcode commands takes no words. To see an expanded prompt: kcode run "/preview NAME ARGUMENTS".',
  ),
  previewUsage: say("请指定命令，如 /preview review。", "Name a command, as in /preview review."),
  emptyPrompt: say("展开后的提示词为空，请提供参数。", "The expanded prompt is empty. Give the command its arguments."),
  missingArgument: (parameter: string, name: string, usage: string) =>
    say(`缺少参数 ${parameter}。用法：/${name} ${usage}`, `${parameter} is missing. Usage: /${name} ${usage}`),
  argumentAsCode: (command: string) =>
    say(
      `${command} 可能把参数当作代码，所以参数只能包含字母、数字和 _./:@=+,-。请修改参数或模板。`,
      `${command} could read its argument as code, so the argument may hold only letters, digits and _./:@=+,-. Change it, or the template.`,
    ),
  modelNotUsed: (name: string, why: Phrase) =>
    say(
      `改用当前模型，而不是 ${name}。${localize(why, "zh")}`,
      `The current model is used instead of ${name}. ${localize(why, "en")}`,
    ),
  noProvider: say(
    "它没有指明 kcode 认识的供应商，请写成 provider/model。",
    "It names no provider that kcode knows. Write it as provider/model.",
  ),
  otherProvider: (path: string) =>
    say(
      `它会把请求发往另一家供应商。确认内容后运行 kcode trust "${path}" 即可生效。`,
      `It would send requests to another provider. Read the file, then run kcode trust "${path}" to allow that.`,
    ),
  unknownAgent: (name: string, known: string) =>
    say(
      `没有可用的代理 ${name}。现有：${known}。kcode commands 会列出未能加载的文件。`,
      `There is no usable agent ${name}. There are: ${known}. kcode commands lists files that failed to load.`,
    ),
  onlySubagent: (name: string) =>
    say(
      `${name} 只能用于子任务，请在命令的 agent 中指定它。`,
      `${name} is only for subtasks. Name it as a command's agent.`,
    ),
  agentChosen: (name: string) => say(`当前代理：${name}。`, `The agent is now ${name}.`),
  beyondAgent: (agent: string, what: string) =>
    say(
      `代理 ${agent} 不允许：${what}。请换一种做法，或由用户用 /agent 切换代理。`,
      `The agent ${agent} is not allowed this: ${what}. Do without it, or ask the user to change the agent with /agent.`,
    ),
  agentAsks: (agent: string, tool: string) =>
    say(
      `代理 ${agent} 使用 ${tool} 前需要确认。允许吗？`,
      `The agent ${agent} must ask before it uses ${tool}. Allow it?`,
    ),
  yes: say("允许一次", "Yes, once"),
  no: say("不允许", "No"),
  nestedTask: say("子代理不能再委派任务，请自己完成。", "A sub-agent cannot delegate. Do the task yourself."),
  unknownSkill: (name: string, known: string) =>
    say(`没有技能 ${name}。现有：${known}。`, `There is no skill ${name}. There are: ${known}.`),
  mcpUsage: (names: string) =>
    say(`用法：/mcp [login|logout 名称]。服务器：${names}`, `Usage: /mcp [login|logout NAME]. The servers: ${names}`),
  noServers: say(
    "没有配置 MCP 服务器。请在 kcode.jsonc 的 mcp 下添加。",
    "No MCP server is set up. Add one under mcp in kcode.jsonc.",
  ),
  serverReady: (name: string, tools: string[], prompts: string[]) =>
    say(
      `${name}：已连接\n  工具：${tools.join(", ") || "-"}\n  提示词：${prompts.join(", ") || "-"}`,
      `${name}: connected\n  tools: ${tools.join(", ") || "-"}\n  prompts: ${prompts.join(", ") || "-"}`,
    ),
  nothingToReview: say(
    "没有可审查的变更，因此没有调用模型。请指定提交或分支，如 /review HEAD。",
    "There are no changes to review, so no model was called. Name a commit or a branch, as in /review HEAD.",
  ),
  noSuchRevision: (name: string) =>
    say(`找不到提交或分支 ${name}，请检查名称。`, `There is no commit or branch ${name}. Check the name.`),
  noBaseBranch: say(
    "找不到主分支，请指定：/review branch NAME。",
    "No main branch was found. Name one: /review branch NAME.",
  ),
  noRepository: say(
    "项目不在 git 仓库中，请改用 /review 加上要审查的文件。",
    "The project is not in a git repository. Use /review with the files to look at.",
  ),
  notAPullRequest: (given: string) =>
    say(`${given} 不是 PR，请给出编号或地址。`, `${given} is no pull request. Give its number or its address.`),
  foreignRepository: (remedy: string) =>
    say(
      `这个仓库的目录属于另一个用户，git 拒绝读取它。如果信任它，请先运行：\n${remedy}`,
      `Git refuses this repository, because another user owns its folder. If you trust it, first run:\n${remedy}`,
    ),
  noDiffFrom: (command: string, output: string) =>
    say(
      `${command} 执行失败。请根据输出处理后重试。\n${output}`,
      `${command} failed. Deal with what it says, and try again.\n${output}`,
    ),
};
