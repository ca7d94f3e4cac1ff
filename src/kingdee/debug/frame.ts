export interface Frame {
  runtime: "java" | "dotnet" | "python";
  /** As the log has it, without the leading "at". */
  text: string;
  /** With its class and package; in Python, the function alone. */
  method: string;
  file?: string;
  line?: number;
}

const MAX_FRAME_LENGTH = 1500;
/** Every format below has one of these words. Most lines have none, and are ruled out cheaply. */
const FRAME_WORD = /(?:\bat|在|於) |File "/;

// Whatever a logger puts before a frame is passed over.
const FORMATS: [Frame["runtime"], RegExp][] = [
  // at java.base/a.B.c(B.java:12) ~[b.jar:1.0]
  [
    "java",
    /(?<![^\s|\]])at (?<text>(?:[\w.@-]*\/){0,2}(?<method>[\p{L}_$][^\s(]*\.[^\s(.]+) ?\((?:(?<file>[^\s():]+\.(?:java|kt|groovy|gradle|scala|[jt]s))(?::(?<line>-?\d+))?|Native Method|Unknown Source(?::\d+)?|<generated>)\))/u,
  ],
  // 在 A.B.C(Int32 x) 位置 D:\B.cs:行号 12, and Mono's: at A.B.C () [0x0001] in /B.cs:12
  [
    "dotnet",
    /(?<![^\s|\]])(?:at|在|於) (?<text>(?:\(wrapper [\w-]+\) )?(?<method>[\p{L}_<][^\s(]*[.$][^\s(]+) ?\([^()]*\)(?: [[<]0x[\da-fx +]+[\]>])?(?: (?:in|位置|於) (?<file>.+?): ?(?:line |行号 ?|行 )?(?<line>\d+))?)\s*$/u,
  ],
  // File "plugin.py", line 12, in BeforeSave
  ["python", /(?<text>File "(?<file>[^"]*)", line (?<line>\d+)(?:, in (?<method>\S+))?)/],
  // IronPython's own frames inside a .NET trace: at BeforeSave in <string>:line 12
  ["python", /(?<![^\s|\]])at (?<text>(?<method>\S+) in (?<file><string>|.+?\.py):line (?<line>\d+))/],
];

export function parseFrame(line: string): Frame | undefined {
  if (line.length > MAX_FRAME_LENGTH || !FRAME_WORD.test(line)) return undefined;
  for (const [runtime, format] of FORMATS) {
    const { text, method = "", file, line: number } = format.exec(line)?.groups ?? {};
    if (text) return { runtime, text, method, file, line: Number(number) > 0 ? Number(number) : undefined };
  }
  return undefined;
}
