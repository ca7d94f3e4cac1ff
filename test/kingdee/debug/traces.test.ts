import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { encodeText } from "../../../src/core/text.ts";
import { analyse } from "./analyse.ts";

const JAVA = `kd.bos.exception.KDException: 操作失败
\tat kd.bos.service.Operation.invoke(Operation.java:10)
\tat demo.scm.Outer.run(Outer.java:5)
\tSuppressed: java.io.IOException: close failed
\t\tat demo.scm.Closer.close(Closer.java:8)
\tCaused by: java.io.EOFException: not the root
\t\t... 2 more
Caused by: java.lang.IllegalStateException: 仓库未启用
\tat java.base/java.util.Objects.check(Objects.java:20)
\tat com.alibaba.fastjson.JSON.parse(JSON.java:1) ~[fastjson.jar:1.2]
\tat demo.scm.Stock$Rule.lambda$check$0(Stock.java:31)
\t... 12 more
`;
const DOTNET = `System.Reflection.TargetInvocationException: 调用的目标发生了异常。 ---> Kingdee.BOS.KDException: 保存失败 ---> System.NullReferenceException: 未将对象引用设置到对象的实例。
   在 Kingdee.BOS.Orm.DataEntity.DynamicObject.get_Item(String propertyName)
   在 Demo.Scm.Audit.<>c.<End>b__0(DynamicObject row) 位置 D:\\new 项目\\Demo.Scm\\Audit.cs:行号 42
   --- 内部异常堆栈跟踪的结尾 ---
   在 Demo.Scm.Outer.Run() 位置 D:\\new 项目\\Outer.cs:行号 7
`;
const PYTHON = `Traceback (most recent call last):
  File "<string>", line 30, in DataChanged
    fill(row)
  File "<string>", line 12, in fill
  File "C:\\IronPython\\Lib\\json\\decoder.py", line 365, in decode
ValueError: 不是有效的 JSON
`;
const TRACES = {
  java: [JAVA, "java.lang.IllegalStateException: 仓库未启用", "demo.scm.Stock$Rule.lambda$check$0(Stock.java:31)"],
  dotnet: [
    DOTNET,
    "System.NullReferenceException: 未将对象引用设置到对象的实例。",
    "Demo.Scm.Audit.<>c.<End>b__0(DynamicObject row) 位置 D:\\new 项目\\Demo.Scm\\Audit.cs:行号 42",
  ],
  python: [PYTHON, "ValueError: 不是有效的 JSON", 'File "<string>", line 12, in fill'],
};

const eachLine = (change) => (log) => log.replace(/.+/g, change);
const stored = (encoding, bom) => (log) => encodeText(log.replaceAll("\n", "\r\n"), { encoding, bom });
const asJson = (log) => JSON.stringify({ level: "error", stack: log.replaceAll("\n", "\r\n"), thread: "http-1" });
const FORMS = {
  "as it is": (log) => log,
  "in GBK": stored("gb18030", false),
  "with a BOM": stored("utf-8", true),
  "in UTF-16LE": stored("utf-16le", true),
  "in UTF-16BE": stored("utf-16be", true),
  "in GBK among lines of UTF-8": (log) => Buffer.concat([Buffer.from("服务已经启动\n"), stored("gb18030", false)(log)]),
  "after the NULs of a rotated log": (log) => "\0".repeat(10_000) + log,
  "among other records": (log) =>
    `2025-06-29 23:12:00.664 ERROR [main] a.B : failed\n${log}2025-06-29 23:12:01 INFO ok\n`,
  "with a prefix on each line": eachLine((line) => `[2025-06-29T23:12:00.664Z] ${line}`),
  "from docker compose, in colour": eachLine((line) => `\x1b[36mmservice-1 |\x1b[0m ${line}`),
  "in a JSON string": asJson,
  "in JSON inside JSON": (log) => `INFO response: ${JSON.stringify({ body: asJson(log) })}`,
  "in JSON with Chinese escaped": (log) => asJson(log).replace(/[^\0-~]/g, (c) => `\\u${c.charCodeAt(0).toString(16)}`),
  "as one JSON record a line": eachLine((line) => JSON.stringify({ log: `${line}\n`, stream: "stderr" })),
  "at the end of an enormous line": (log) => `${"x".repeat(3_000_000)} ${asJson(log)}`,
};

describe.each(Object.entries(TRACES))("a %s trace", (_, [log, rootCause, firstOwnFrame]) => {
  test.each(Object.entries(FORMS))("%s", async (_, form) => {
    const result = await analyse(form(log));
    expect(result).toMatchObject({ rootCause, firstOwnFrame });
    expect(result.groups).toHaveLength(1);
  });
});

test.each([
  [
    "an own frame that only the outer exception has",
    "a.AException: x\n\tat demo.A.run(A.java:3)\nCaused by: java.sql.SQLException: y\n\tat org.postgresql.B.c(B.java:1)",
    ["java.sql.SQLException: y", "demo.A.run(A.java:3)"],
  ],
  [
    "no own frame",
    "java.lang.NullPointerException\n\tat kd.bos.A.b(A.java:1)",
    ["java.lang.NullPointerException", null],
  ],
  [
    "a message of several lines",
    "java.sql.SQLException: bad\n  Position: 15\n\tat demo.A.b(Unknown Source)",
    ["java.sql.SQLException: bad\nPosition: 15", "demo.A.b(Unknown Source)"],
  ],
  [
    "an inner exception on a line of its own",
    "System.Exception: a\n ---> System.Data.SqlClient.SqlException (0x80131904): b\n   at Demo.A.B() in C:\\A.cs:line 9",
    ["System.Data.SqlClient.SqlException (0x80131904): b", "Demo.A.B() in C:\\A.cs:line 9"],
  ],
  [
    "frames with no exception's name, as Enterprise's error page shows them",
    "未将对象引用设置到对象的实例。\n   在 Demo.A.B(Int32 i)\n   在 Kingdee.BOS.C.D()",
    ["未将对象引用设置到对象的实例。", "Demo.A.B(Int32 i)"],
  ],
  [
    "Enterprise's error dialog",
    "错误信息：\t列名 'FX' 无效。\n错误来源：\tKingdee.BOS.App\n=====\n调用堆栈：\n\nServer stack trace: \n   在 Demo.A.B()",
    ["列名 'FX' 无效。", "Demo.A.B()"],
  ],
  ["a heading above the frames", "库存不足\nStackTrace:\n   at Demo.A.B()", ["库存不足", "Demo.A.B()"]],
  [
    "Gradle's account of a failure",
    "* What went wrong:\nTask ':a' failed.\n> Could not resolve all files.\n   > Could not find a:b:1.\n     Required by:\n\n* Try:\n> Run with --scan.",
    ["Could not find a:b:1.", null],
  ],
  [
    "a test that failed under Gradle",
    "ATest > fails FAILED\n    java.lang.AssertionError at ATest.java:4\n\n2 tests completed\n* What went wrong:\n> There were failing tests.\n",
    ["java.lang.AssertionError at ATest.java:4", null],
  ],
  [
    "Visual Studio's error list",
    "严重性\t代码\t说明\t项目\t文件\t行\n错误(活动)\tCS0246\t未能找到类型\tDemo\tD:\\a\\Save.cs\t3\t活动",
    ["CS0246: 未能找到类型", "D:\\a\\Save.cs:3"],
  ],
  ["nothing into a class's name", "10:00:01 INFO handler for java.lang.IllegalStateException", [null, null]],
  [
    "a script inside a .NET trace",
    "System.MissingMemberException: x\n   at IronPython.Runtime.A.B()\n   at DataChanged in <string>:line 4",
    ["System.MissingMemberException: x", "DataChanged in <string>:line 4"],
  ],
  [
    "a chain of a thousand causes",
    `a.AException: top\n${"Caused by: a.BException: middle\n\t... 1 more\n".repeat(1000)}Caused by: a.Odd: bottom`,
    ["a.Odd: bottom", null],
  ],
  [
    "a trace pasted as one line",
    "a.AException: x at kd.bos.A.b(A.java:1) Caused by: a.BException: y at kd.bos.C.d(C.java:1) at demo.A.b(A.java:2)",
    ["a.BException: y", "demo.A.b(A.java:2)"],
  ],
  [
    "a trace through syslog",
    "Jan  2 app: a.BException: y#012#011at kd.bos.C.d(C.java:1)#012#011at demo.A.b(A.java:2)",
    ["a.BException: y", "demo.A.b(A.java:2)"],
  ],
  ["a lone error record", "2025-06-29 23:12:00.739 ERROR --- [t] a.B : timed out", ["timed out", null]],
  [
    "Maven's errors, stamped by CI",
    "12:00:01 [ERROR] COMPILATION ERROR :\n12:00:01 [ERROR] /ci/A.java:[7,5] cannot find symbol\n12:00:02 [ERROR] -> [Help 1]",
    ["cannot find symbol", "/ci/A.java:7"],
  ],
])("reads %s", async (_, log, [rootCause, firstOwnFrame]) => {
  expect(await analyse(log)).toMatchObject({ rootCause, firstOwnFrame });
});

test.each([
  ["by its package", JAVA, ["a/demo/scm/Stock.java", "b/other/Stock.java"], ["a/demo/scm/Stock.java", 31]],
  ["by its folders", DOTNET, ["Demo.Scm/Audit.cs", "Other/Audit.cs", "DynamicObject.cs"], ["Demo.Scm/Audit.cs", 42]],
  [
    "in a package like Kingdee's",
    "a.BException\n\tat kd.demo.A.b(A.java:2)",
    ["kd/demo/A.java"],
    ["kd/demo/A.java", 2],
  ],
  [
    "past a library that kcode does not know",
    "a.BException\n\tat io.rare.C.d(C.java:1)\n\tat demo.A.b(A.java:2)",
    ["demo/A.java"],
    ["demo/A.java", 2],
  ],
  ["only where one fits", JAVA, ["a/demo/scm/Stock.java", "b/demo/scm/Stock.java"], [undefined, undefined]],
])("finds the project's file %s", async (_, log, paths, place) => {
  const { groups } = await analyse(log, { files: Object.fromEntries(paths.map((path) => [path, ""])) });
  expect([groups[0].file, groups[0].line]).toEqual(place);
});

test.each([
  "FormService.hr_list.loadData()",
  "kd.bos.service.ServiceFactory.FormService.batchInvokeAction()",
  "acme.cosmic.debug.DebugApplication.main(DebugApplication.java:40)",
])("%s is the platform's frame", async (frame) => {
  const files = { "src/acme/cosmic/debug/DebugApplication.java": "" };
  const { groups } = await analyse(`java.lang.IllegalStateException: no\nat ${frame}\n`, { files });
  expect(groups).toMatchObject([{ thrownAt: frame, firstOwnFrame: undefined }]);
});

test("repeats are grouped whatever their ids, and the user's own error comes before a flood of others", async () => {
  const noise = (index) => `kd.bos.AException: bill CG${1000 + index} is busy\n\tat kd.bos.A.b(A.java:1)\n`;
  const distinct = (index) => `kd.bos.AException: ${String.fromCharCode(0x4e00 + index)}\n\tat kd.bos.A.b(A.java:1)\n`;
  const many = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join("");
  const { groups, text } = await analyse(many(6000, noise) + many(600, distinct) + JAVA);
  expect(groups[0].rootCause).toBe(TRACES.java[1]);
  expect(groups[1]).toMatchObject({ count: 6000, firstSeen: 1, lastSeen: 11_999 });
  expect(text.en).toContain("101 more were left out");
});

test("a trace is read whole wherever the file's pieces are cut", async () => {
  const paddings = fc.integer({ min: 32 * 1024 - 600, max: 32 * 1024 });
  const property = fc.asyncProperty(paddings, fc.constantFrom("utf-8", "gb18030"), async (length, encoding) => {
    const log = `${"INFO ok\n".repeat(length >> 3)}${" ".repeat(length & 7)}\n${JAVA}`;
    const { groups } = await analyse(stored(encoding, false)(log.replaceAll("ok\n", "o\n")));
    expect(groups).toMatchObject([{ rootCause: TRACES.java[1], firstSeen: (length >> 3) + 2 }]);
  });
  await fc.assert(property, { numRuns: 10 });
});

test("reading stops when it is cancelled", async () => {
  const cancel = new AbortController();
  const call = { signal: cancel.signal, progress: () => cancel.abort() };
  await expect(analyse(`${"x".repeat(999)}\n`.repeat(35_000), { call })).rejects.toMatchObject({ name: "AbortError" });
});

test.each([
  "java.sql.SQLException\njava.sql.SQLException: ORA-01722: 无效数字\n",
  "java.sql.SQLException: \nORA-01722: 无效数字",
  "java.sql.SQLException:\n\nORA-01722: 无效数字",
])("a message that starts on the next line is kept, and the server's frames are not the user's: %j", async (cause) => {
  const frames = ["com.apusic.jdbc.Handle", "com.tongweb.web.Valve", "weblogic.jdbc.Statement", "demo.A"];
  const trace = frames.map((type) => `\tat ${type}.query(Unknown Source)\n`).join("");
  const { groups } = await analyse(
    `com.kingdee.bos.BOSException: null\n\tat demo.A.run(A.java:3)\nCaused by: ${cause}\n${trace}`,
  );
  expect(groups).toMatchObject([
    { rootCause: "java.sql.SQLException: ORA-01722: 无效数字", firstOwnFrame: "demo.A.query(Unknown Source)" },
  ]);
});

test("the traces of two threads that write line by line are kept apart", async () => {
  const lines = [
    [1, "kd.bos.exception.KDException: save failed"],
    [2, "java.lang.IllegalStateException: pool closed"],
    [1, "\tat kd.bos.Save.run(Save.java:1)"],
    [2, "\tat kd.bos.Pool.take(Pool.java:2)"],
    [1, "Caused by: java.lang.NullPointerException: no stock"],
    [2, "\tat kd.bos.Task.run(Task.java:3)"],
    [1, "\tat demo.Stock.check(Stock.java:31)"],
  ];
  const log = lines.map(([thread, text], at) => `12:00:00,00${at} ERROR [stderr] (task-${thread}) ${text}\n`);
  const { groups } = await analyse(log.join(""));
  expect(groups).toMatchObject([
    {
      rootCause: "java.lang.NullPointerException: no stock",
      wrappers: ["kd.bos.exception.KDException: save failed"],
      thrownAt: "demo.Stock.check(Stock.java:31)",
      firstSeen: 1,
    },
    { rootCause: "java.lang.IllegalStateException: pool closed", wrappers: [], firstSeen: 2 },
  ]);
  expect(groups[1].firstOwnFrame).toBeUndefined();
});

test.each([
  ["in a JSON string", (trace) => JSON.stringify({ stack: trace })],
  ["flattened", (trace) => trace.replaceAll(/\n\t?/g, " ")],
])("a trace on a very long line keeps its root cause wherever the line is cut: %s", async (_, toOneLine) => {
  const frames = (count) => "\n\tat kd.bos.Filter.next(Filter.java:10)".repeat(count);
  const cause = "\nCaused by: java.lang.IllegalStateException: no stock\n\tat demo.Stock.check(Stock.java:31)";
  // The first cut falls near 64 KB, so one of these lengths puts the cause across it.
  const frameLength = toOneLine(frames(2)).length - toOneLine(frames(1)).length;
  for (let extra = -5; extra <= 1; extra++) {
    const before = frames(Math.floor(65_536 / frameLength) + extra);
    const { groups } = await analyse(toOneLine(`kd.bos.exception.KDException: failed${before}${cause}${frames(1500)}`));
    expect(groups).toMatchObject([
      { rootCause: "java.lang.IllegalStateException: no stock", firstOwnFrame: "demo.Stock.check(Stock.java:31)" },
    ]);
  }
});
