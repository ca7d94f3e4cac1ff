import { expect, test } from "vitest";
import { encodeText } from "../../../src/core/text.ts";
import { parseDiagnostics } from "../../../src/kingdee/build/diagnostics.ts";
import { createLineSplitter } from "../../../src/kingdee/build/lines.ts";

test.each([
  [
    "D:\\项目 (新)\\A.java:12: 错误: 找不到符号\r\n  x.foo();\r\n   ^\r\n  符号:   方法 foo()\r\n  位置: 类型为DynamicObject的变量 x\r\n1 个错误",
    {
      path: "D:\\项目 (新)\\A.java",
      line: 12,
      column: 4,
      message: "找不到符号; 符号: 方法 foo(); 位置: 类型为DynamicObject的变量 x",
    },
  ],
  [
    "/a/A.java:3: error: package kd.x does not exist\nimport kd.x.Y;\n     ^\n> Compilation failed\n  /a/A.java:3: error: package kd.x does not exist\n  import kd.x.Y;\n       ^",
    { path: "/a/A.java", line: 3, column: 6, severity: "error" },
  ],
  ["A.java:7: 警告: [deprecation] Api中的old()已过时", { severity: "warning", line: 7 }],
  [
    "[ERROR] /C:/a/A.java:[5,9] cannot find symbol\n  symbol:   class B\n[INFO] 1 error\n[ERROR] /C:/a/A.java:[5,9] cannot find symbol\n[ERROR]   symbol:   class B\n[ERROR] -> [Help 1]",
    { path: "C:/a/A.java", line: 5, column: 9, message: "cannot find symbol; symbol: class B" },
  ],
  [
    "  1>Sub\\A.cs(12,5): error CS0246: 未能找到类型或命名空间名“Kingdee”(是否缺少 using 指令或程序集引用?) [C:\\Program Files (x86)\\A.csproj]",
    {
      path: "Sub\\A.cs",
      line: 12,
      column: 5,
      code: "CS0246",
      project: "C:\\Program Files (x86)\\A.csproj",
      message: expect.stringMatching(/引用\?\)$/),
    },
  ],
  [
    "C:\\a (x86)\\A.cs(1,2,1,9): 错误 CS1002: 应输入 ;",
    { path: "C:\\a (x86)\\A.cs", line: 1, column: 2, severity: "error" },
  ],
  [
    "A.cs(4,1): warning CS0168: x [a.csproj::TargetFramework=net48]",
    { severity: "warning", project: "a.csproj", message: "x" },
  ],
  ["CSC : error CS0006: 未能找到元数据文件“B.dll”", { code: "CS0006", path: undefined }],
  ["error CS2001: Source file `B.cs' could not be found", { code: "CS2001" }],
  ["/a/A.csproj: error : Target named 'X' not found", { path: "/a/A.csproj", message: "Target named 'X' not found" }],
])("reads %j", (output, expected) => {
  expect(parseDiagnostics(output)).toMatchObject([expected]);
});

test.each([
  "\tat demo.A.validate(A.java:31)",
  "    0 Error(s)",
  "src/A.java:12:  log.error(e);",
  "ERROR : the test logs this on purpose",
  "2026-01-05 ERROR A.java:12: 保存失败",
  `${"a(1".repeat(100_000)} error`,
])("finds nothing in output %#", (output) => {
  expect(parseDiagnostics(output)).toEqual([]);
});

test("GBK and UTF-8 lines in one stream, cut anywhere", () => {
  const line = "A.java:1: 错误: 程序包kd.bos.algo不存在";
  const bytes = Buffer.concat([
    encodeText(`${line}\r\n`, { encoding: "gb18030", bom: false }),
    Buffer.from(`\x1b[31m${line}\x1b[0m`),
  ]);
  const lines = [];
  const splitter = createLineSplitter((text) => lines.push(text));
  for (const byte of bytes) splitter.push(Buffer.of(byte));
  splitter.end();
  expect(lines).toEqual([line, line]);
});
