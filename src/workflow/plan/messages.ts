import { say } from "../../core/language.ts";
import { listBriefly } from "../run/format.ts";

export const m = {
  noFilesSection: say("计划没有“## 批准文件”一节", 'the plan has no "## Files" section'),
  severalCommands: say(
    "“## 验证命令”下只能有一条命令，多条请用 && 连接",
    '"## Verify" takes one command; join several with &&',
  ),
  secretInCommand: say(
    "验证命令里有密码，请改用环境变量传入",
    "the command holds a password; pass it in an environment variable",
  ),
  tooManyFiles: (most: number) => say(`计划的文件超过 ${most} 个`, `the plan lists more than ${most} files`),
  notOneFile: (named: string) =>
    say(`${named} 是目录或通配符，请逐个列出文件`, `${named} is a folder or a pattern; list each file`),
  outside: (named: string) => say(`${named} 在项目之外`, `${named} is outside the project`),
  protected: (named: string) =>
    say(`${named} 受保护，只能由你自己修改`, `${named} is protected; only the user changes it`),
  takenFacts: say("模型从需求或元数据中取得的事实：", "Facts that the model took from the requirement or metadata:"),
  files: say("可修改的文件：", "Files that may change:"),
  noFiles: say("不修改任何文件。", "No file changes."),
  newFile: say("（新文件）", "(new file)"),
  deleted: say("（将被删除）", "(to be deleted)"),
  moved: say("（移动）", "(moved)"),
  movedOver: say("（移动，并覆盖已有文件）", "(moved, over a file that exists)"),
  testsThatChange: say(
    "要求会改变的测试（旧版本可以不通过）：",
    "Tests whose demands will change (as they are, they may fail):",
  ),
  refactor: say(
    "这是一次重构：行为不变，原有测试必须照样通过。",
    "This is a refactoring: behaviour stays, and the old tests must still pass.",
  ),
  runsOnCopies: say(
    "通过后，还会在改动过的项目副本上多次运行它，看它是否真的依赖这次改动。",
    "Once it passes, it runs several more times on altered copies of the project, to show that it depends on the change.",
  ),
  noSandbox: say(
    "这台机器没有沙箱，故意改错的代码会以你的权限运行。如果这条命令会碰到真实数据，例如数据库或项目之外的文件，请不要批准。",
    "This machine has no sandbox, so code that is broken on purpose will run with your rights. Do not approve a command that touches real data, such as a database or files outside the project.",
  ),
  headings: {
    files: say("批准文件", "Files"),
    tests: say("变更的测试", "Tests that change"),
    kind: say("类型", "Kind"),
    verify: say("验证命令", "Verify"),
  },
  deleteMark: say("（删除）", "(delete)"),
  added: say("← 本次新增", "← added to the plan"),
  command: (command: string) => say(`kcode 将运行：\n  ${command}`, `kcode will run:\n  ${command}`),
  commandWas: (command = "-") => say(`此前的命令：${command}`, `The command was: ${command}`),
  noCommand: say("没有验证命令，结果由你确认。", "There is no verify command, so the result rests on your word."),
  approvedLog: (files: string[], command = "-", seen = true) =>
    say(
      `${seen ? "批准计划" : "通过 --allow plan 批准计划"}：${listBriefly(files) || "-"}；命令：${command}`,
      `approved the plan${seen ? "" : " by --allow plan"}: ${listBriefly(files) || "-"}; command: ${command}`,
    ),
};
