import { type BilingualText, say } from "../core/language.ts";
import type { ToolOutcome } from "../core/tool.ts";

export const STATES: Record<"started" | ToolOutcome["state"], BilingualText> = {
  started: say("开始", "started"),
  done: say("完成", "done"),
  denied: say("已拒绝", "denied"),
  failed: say("失败", "failed"),
  cancelled: say("已取消", "cancelled"),
};

const thousands = (tokens: number) => (tokens < 1000 ? `${tokens}` : `${Number((tokens / 1000).toFixed(1))}k`);

export const m = {
  working: say("处理中", "working"),
  cancelled: say("已取消", "Cancelled"),
  ledger: (path: string) => say(`账本：${path}`, `ledger: ${path}`),
  moreLines: (count: number) => say(`还有 ${count} 行`, `${count} more lines`),
  moreFiles: (count: number) => say(`还有 ${count} 个文件（/diff）`, `${count} more files (/diff)`),
  newFile: say("新建", "new"),
  deletedFile: say("已删除", "deleted"),
  call: (call: number, limit: number) => say(`调用 ${call}/${limit}`, `call ${call}/${limit}`),
  context({ estimate, window }: { estimate: number; window: number }) {
    const use = `${Math.round((100 * estimate) / window)}% (${thousands(estimate)}/${thousands(window)})`;
    return say(`上下文 ${use}`, `context ${use}`);
  },
  queued: say("已排队：", "queued: "),
  sendsNow: say("Ctrl+S 在下一步就发送", "Ctrl+S sends it at the next step"),
  sendsPaused: say("Ctrl+S 或 /next 发送 · /drop 丢弃", "Ctrl+S or /next sends it · /drop discards it"),
  todos: (done: number, all: number) => say(`待办 · 已完成 ${done}/${all}`, `To do · ${done} of ${all} done`),
  earlierNotShown: (count: number) =>
    say(`更早的 ${count} 条记录未显示`, `${count} earlier prompts, answers and calls are not shown`),
  queue: (count: number) => say(`${count} 条排队`, `${count} queued`),
  queuePaused: (count: number) =>
    say(`${count} 条排队，已暂停（/next、/drop）`, `${count} queued, paused (/next, /drop)`),
  noModel: say("未设置模型（/model setup）", "no model (/model setup)"),

  tips: say(
    "/help 命令 · /kd 需求 → 经证明的改动 · @ 文件 · ! 运行命令 · Ctrl+J 换行",
    "/help · /kd requirement → proved change · @ files · ! shell · Ctrl+J new line",
  ),
  plainTips: say("/help 命令 · Ctrl+C 取消 · Ctrl+D 退出", "/help commands · Ctrl+C cancels · Ctrl+D leaves"),
  keyShowsOutput: say("Ctrl+O 查看全部输出", "Ctrl+O shows all the output"),
  commandShowsOutput: say("/output 查看全部输出", "/output shows all of it"),
  escCancels: say("Esc 取消", "Esc cancels"),
  leavesAfterCleanup: say("再按 Ctrl+C：清理结束后退出", "Ctrl+C again leaves after the cleanup"),

  declined: say("未作答", "no answer"),
  ownAnswer: say("或输入你的回答", "or type your own answer"),
  typeAnswer: say("输入回答", "type your answer"),
  typeToSearch: say("输入文字以搜索", "type to search"),
  noMatch: say("没有匹配的项", "Nothing matches"),
  choose: say("↑↓ 选择", "↑↓ choose"),
  tick: say("空格 勾选", "Space ticks"),
  confirm: say("Enter 确认 · Esc 拒绝", "Enter confirms · Esc declines"),
  toQuestion: say("Enter 发送正在输入的文字 · ↑↓ 转去回答", "Enter sends what you are typing · ↑↓ to answer"),
  page: (from: number, to: number, all: number) =>
    say(`第 ${from}–${to} 行，共 ${all} 行 · PgUp/PgDn 翻页`, `lines ${from}–${to} of ${all} · PgUp/PgDn for the rest`),

  typeNumber: say("输入序号", "Type a number"),
  orSearch: say("或输入文字以搜索", "or words to search for"),
  typeNumbers: say("输入序号，多个用逗号分隔", "Type numbers, with commas between"),
  typeText: say("输入回答", "Type your answer"),
  emptyDeclines: say("空行表示拒绝", "an empty line declines"),
  hidden: say("输入不回显", "it is not shown"),

  noClipboard: say(
    "这里无法读取剪贴板。请把图片存为文件，再拖进来或输入 @路径。",
    "The clipboard cannot be read here. Save the image, then drag it in or type @path.",
  ),
  emptyClipboard: say("剪贴板里没有图片或文字。", "The clipboard holds no image and no text."),
  unusableImage: say(
    "剪贴板里的图片格式不受支持。请存为 PNG 或 JPEG，再拖进来。",
    "The clipboard's image is in a format that models do not take. Save it as PNG or JPEG and drag it in.",
  ),
  imageTooLarge: (megabytes: number) =>
    say(`图片超过 ${megabytes} MB，请裁剪后再试。`, `The image is over ${megabytes} MB. Crop it and try again.`),
  binaryInput: say(
    "标准输入不是文本。请传入文字，每行一条。",
    "Standard input is not text. Send text, one input a line.",
  ),
  lineTooLong: (megabytes: number) =>
    say(
      `标准输入有一行超过 ${megabytes} MB。请存为文件，再用 @路径 引用。`,
      `A line of standard input is over ${megabytes} MB. Save it as a file and name it with @path.`,
    ),
};
