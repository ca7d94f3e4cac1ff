import { joinPhrases, type Phrase, say } from "../../core/language.ts";

export const m = {
  trustInCodex: say(
    "Codex 只运行你信任过的钩子：请在 Codex 中输入 /hooks 并信任它们。",
    "Codex runs only the hooks that you have trusted: type /hooks in Codex and trust these.",
  ),
  usage: (agents: string) =>
    say(
      `用法：kcode hooks install|uninstall|status [代理…]。代理可以是：${agents}。Pi 请用 kcode watch -- pi。`,
      `Use kcode hooks install|uninstall|status [AGENT…]. The agents are: ${agents}. For Pi, use kcode watch -- pi.`,
    ),
  noAgent: (agents: string) =>
    say(
      `没有找到任何代理的配置目录。请指定一个：${agents}。`,
      `No agent's settings folder was found. Name one: ${agents}.`,
    ),
  installed: (file: string) =>
    say(`钩子已安装到 ${file}，重启该代理后生效。`, `Installed the hooks in ${file}. Restart the agent.`),
  removed: (file: string) => say(`已从 ${file} 移除钩子。`, `Removed the hooks from ${file}.`),
  present: (file: string) => say(`${file} 中已有钩子。`, `The hooks are in ${file}.`),
  outdated: (file: string) =>
    say(
      `${file} 中的钩子已过时，或指向另一份 kcode 或 Node。请运行 kcode hooks install。`,
      `The hooks in ${file} are out of date, or name another copy of kcode or Node. Run kcode hooks install.`,
    ),
  proves: (dir: string, command: string) =>
    say(
      `在 ${dir} 中改动代码后，用这条检查来证明：${command}`,
      `Changes to code in ${dir} are proved with: ${command}`,
    ),
  proveNeedsInstall: say(
    '--prove 只用于安装，例如：kcode hooks install codex --prove "npm test"',
    '--prove goes with install, as in: kcode hooks install codex --prove "npm test"',
  ),
  allowNeedsProve: say(
    '--allow 只接受 shell，且须与 --prove 同用，例如：kcode hooks install codex --prove "npm test" --allow shell',
    '--allow takes only shell, and goes with --prove, as in: kcode hooks install codex --prove "npm test" --allow shell',
  ),
  allowedOutside: say(
    "已允许（--allow shell）这条检查在沙箱外，以你的权限运行代理写的代码。",
    "That check runs the agent's code with your rights, outside the sandbox (--allow shell).",
  ),
  noSandbox: (obstacle: Phrase) =>
    joinPhrases(
      [
        say(
          "本机没有沙箱，检查会以你的权限运行代理写的代码。",
          "This machine has no sandbox, so the check will run the agent's code with your rights.",
        ),
        obstacle,
      ],
      " ",
    ),
  mayNeedOutside: (agent: string) =>
    say(
      `检查是在沙箱内运行的。如果它需要数据库或网络，请运行 kcode hooks install ${agent} --prove "命令" --allow shell。`,
      `The check ran in the sandbox. If it needs a database or the network, run kcode hooks install ${agent} --prove "COMMAND" --allow shell.`,
    ),
  sentBack: (count: number, most: number) =>
    say(
      `已退回给代理修改（第 ${count} 次，最多 ${most} 次）。`,
      `The agent was sent back (${count} of at most ${most} times).`,
    ),
  notRepaired: say(
    "代理被退回后没有再改动，这次改动仍未得到证明。",
    "The agent changed nothing after it was sent back, so the change is still not proved.",
  ),
  notProved: (why: Phrase) => joinPhrases([say("没能证明这次改动。", "The change could not be proved."), why], " "),
  proofTooSlow: (seconds: number) =>
    say(
      `证明没能在钩子的 ${seconds} 秒内完成，这次改动未得到证明。请运行 kcode prove，或换一条更快的检查。`,
      `The proof did not end within the hook's ${seconds} s, so the change is not proved. Run kcode prove, or choose a faster check.`,
    ),
  absent: (file: string) => say(`${file} 中没有 kcode 的钩子。`, `${file} has no hooks of kcode's.`),
  unreadable: (file: string, why: string) =>
    say(
      `无法安全地修改 ${file}（${why}），文件保持原样。请修正后重试。`,
      `${file} cannot be changed safely (${why}), and is as it was. Mend it and try again.`,
    ),
  changed: (file: string) =>
    say(
      `${file} 刚被其他程序修改，未写入。请重试。`,
      `Another program has just changed ${file}, so nothing was written. Try again.`,
    ),
};
