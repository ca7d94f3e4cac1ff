import { composeText, type Phrase, say } from "../core/language.ts";

export const m = {
  startedByEditor: say(
    "kcode acp 由编辑器启动，不接受其他参数。设置方法见 docs/editors.md。",
    "kcode acp is started by an editor, and takes no words. docs/editors.md shows the set-up.",
  ),
  about: say(
    "kcode：只承认已证实结果的终端编码代理",
    "kcode: a terminal coding agent that cannot claim what it has not proved",
  ),
  versionHelp: say("显示 kcode、Pi 和 Node 的版本", "Show the versions of kcode, Pi and Node"),
  moreHelp: say(
    "kcode 子命令 --help 显示它的用法；终端内用 /help。",
    "kcode SUBCOMMAND --help explains one; inside the terminal, type /help.",
  ),
  failed: (reason: string, text: Phrase) => composeText((t) => `kcode: ${t(text)} [${reason}]`),
  unknownSubcommand: (word: string, known: string) =>
    say(
      `${word} 不是子命令，也不是目录。子命令有：${known}。要提问请用 kcode run "…"。`,
      `${word} is neither a subcommand nor a folder. The subcommands are: ${known}. For a prompt, use kcode run "…".`,
    ),
  unknownOption: (option: string, known: string) =>
    say(`没有 ${option} 这个选项。可用：${known}。`, `There is no option ${option}. There are: ${known}.`),
  optionValue: (option: string, value: string | undefined) =>
    value
      ? say(`${option} 需要一个值：${option} ${value}。`, `${option} needs a value: ${option} ${value}.`)
      : say(
          `${option} 不带值，请去掉等号及其后的内容。`,
          `${option} takes no value. Leave out the "=" and what follows.`,
        ),
  unknownAllowance: (word: string, known: string) =>
    say(`--allow 不认识 ${word}。可用：${known}。`, `--allow does not know ${word}. It takes: ${known}.`),
  oneFolder: say(
    '只能指定一个项目目录。要提问请用 kcode run "…"。',
    'Name at most one folder. For a prompt, use kcode run "…".',
  ),
  nothingToRun: say(
    '请给出要执行的内容：kcode run "…"，或用 - 从标准输入读取。',
    'Give the text to run: kcode run "…", or - for standard input.',
  ),
  binaryInput: say("标准输入不是文本，请传入文本。", "Standard input is not text. Pipe in text."),
  inputTooLarge: (megabytes: number) =>
    say(
      `标准输入超过 ${megabytes} MB，请只传入需要的部分。`,
      `Standard input is over ${megabytes} MB. Pipe in only the part that is needed.`,
    ),
  servesOnly: say(
    'kcode mcp 由其他代理启动，向它提供 kcode 的工具。要让 kcode 使用 MCP 服务器，请写入 kcode.jsonc 的 "mcp"，再用 kcode run /mcp 检查。',
    'Another agent starts kcode mcp, to use kcode\'s tools. To give kcode a server, add it under "mcp" in kcode.jsonc, and check it with kcode run /mcp.',
  ),
  nameATool: say("请指定下列工具之一：", "Name one of these tools:"),
  notAPair: (word: string) =>
    say(`参数 ${word} 应写成 键=值，例如 path=${word}。`, `Write ${word} as key=value, such as path=${word}.`),
  trusted: (files: string) =>
    say(`已信任：${files}。文件变化后需要重新信任。`, `Trusted: ${files}. A change to a file voids its trust.`),
  nothingToTrust: say(
    "本项目没有设置文件，不需要信任。",
    "This project has no settings file, so there is nothing to trust.",
  ),
};
