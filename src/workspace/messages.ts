import { say } from "../core/language.ts";

export const m = {
  notAPath: (path: string) =>
    say(`${path} 是设备名或含有非法字符，请换一个路径。`, `${path} names a device or holds a NUL. Use another path.`),
  noProgram: (name: string) =>
    say(
      `PATH 中没有 ${name}。请安装它，或把它的目录加入 PATH。`,
      `${name} is not on PATH. Install it, or add its folder to PATH.`,
    ),
  unsafeRepository: (driver: string) =>
    say(
      `git 设置 ${driver} 无法关闭，因此 kcode 不会自行运行 git。请从 git 配置中删除它。`,
      `The git setting ${driver} cannot be switched off, so kcode runs no git by itself. Remove it from git's configuration.`,
    ),
  writeLocked: say(
    "另一个 kcode 一直在写文件，本次未写入任何内容。请稍后重试。",
    "Another kcode has been writing files all this time, so nothing was written. Try again in a moment.",
  ),
  changedWhileSaving: (path: string) =>
    say(
      `${path} 在保存期间被其他程序修改，因此没有写入。请重试。`,
      `Another program changed ${path} while it was being saved, so nothing was written. Try again.`,
    ),
  commandTooLong: say(
    "命令太长，系统无法启动它。请把内容写入脚本文件再运行。",
    "The command is too long for the system to start. Write it to a script, and run that.",
  ),
};
