import { type BilingualText, say } from "../../core/language.ts";

export const m = {
  textOrPath: say(
    "请用 text= 给出日志内容，或用 path= 给出日志文件，二者选一。",
    "Give either the log's text with text= or its file with path=.",
  ),
  notALog: (path: string) =>
    say(`${path} 不是文本文件。如果是压缩包，请先解压。`, `${path} is not text. If it is an archive, unpack it first.`),
  reading: (percent: number) => say(`正在读取日志：${percent}%`, `Reading the log: ${percent}%`),
  nothing: say("未识别出错误", "nothing recognised"),
  nothingRecognised: (lines: number) =>
    say(
      `未识别出错误：${lines} 行中没有堆栈、编译错误、ERROR 记录或已知错误特征。这不代表没有问题；请提供出错时刻的完整日志。`,
      `Nothing recognised: no stack trace, compiler error, ERROR record or known signature in ${lines} line(s). That does not prove all is well; give the whole log from the time of the fault.`,
    ),
  rootCause: (text: string) => say(`根因：${text}`, `Root cause: ${text}`),
  loggedError: (text: string) => say(`错误记录（无堆栈）：${text}`, `Logged error, with no trace: ${text}`),
  wrappedIn: (text: string) => say(`  外层异常：${text}`, `  wrapped in: ${text}`),
  thrownAt: (frame: string) => say(`抛出位置：${frame}`, `Thrown at: ${frame}`),
  ownFrame: (frame: string) => say(`自有代码的第一帧：${frame}`, `First frame of your own code: ${frame}`),
  noOwnFrame: say("堆栈中只有平台和第三方库的代码。", "Every frame is the platform's or a library's."),
  inProject: (place: string) => say(`项目文件：${place}`, `In this project: ${place}`),
  seen: (count: number, first: number, last: number) =>
    count === 1
      ? say(`见日志第 ${first} 行。`, `At line ${first} of the log.`)
      : say(
          `出现 ${count} 次，日志第 ${first} 至 ${last} 行。`,
          `Seen ${count} times, from line ${first} to line ${last}.`,
        ),
  places: (count: number) => say(`共 ${count} 处。`, `In ${count} places.`),
  fromLine: (line: number) => say(`（第 ${line} 行）`, `(line ${line})`),
  known: (id: string, source: string) =>
    say(`已知错误 ${id}（来源：${source}）`, `Known error ${id} (source: ${source})`),
  evidence: (line: number, text: string) => say(`  第 ${line} 行：${text}`, `  Line ${line}: ${text}`),
  cause: ({ zh, en }: BilingualText) => say(`  可能原因：${zh}`, `  Likely cause: ${en}`),
  fix: ({ zh, en }: BilingualText) => say(`  处理：${zh}`, `  Fix: ${en}`),
  noSignature: say(
    "它不属于任何已知错误特征，原因未判断。请从上面的位置读起，或用 kd_search 搜索这条消息。",
    "No known signature matches it, so its cause is not judged. Read the code at the place above, or look the message up with kd_search.",
  ),
  otherErrors: say("其他错误：", "Other errors:"),
  elsewhere: say("日志中其他位置的已知错误：", "Known errors elsewhere in the log:"),
  more: (count: number) => say(`  另有 ${count} 种。`, `  And ${count} more.`),
  read: (lines: number) => say(`共读取 ${lines} 行。`, `Lines read: ${lines}.`),
  ungrouped: (count: number) =>
    say(
      `错误种类过多，另有 ${count} 条未归类；请截取较短的时间段。`,
      `There were too many kinds of error, and ${count} more were left out; give a shorter stretch of the log.`,
    ),
};
