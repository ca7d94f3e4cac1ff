import { expect, test } from "vitest";
import { OMISSION_EXAMPLES, standsForOmittedCode } from "../../src/tools/files/omission.ts";
import { sandbox } from "../support/kcode.ts";
import { editOf, use } from "../support/model.ts";
import { toolsOn } from "./support.ts";

const rows = (count, row) => Array.from({ length: count }, (_, index) => `${row(index + 1)}\n`).join("");

test.each([
  ["distinct", (line) => `int r${line};`],
  ["identical", () => "0,0"],
])("a write drops no %s lines that were never shown", async (_, row) => {
  const { call, change, read } = await toolsOn({ "a.txt": rows(3000, row) });
  expect(await change("a.txt", rows(2000, row))).toMatchObject({
    end: "not_read",
    text: expect.stringMatching(/Lines 2001-3000 of a.txt.*offset=2001/),
  });
  expect(read("a.txt")).toBe(rows(3000, row));
  await call("read", { path: "a.txt", offset: 2001 });
  expect((await call("write", { path: "a.txt", content: "short\n" })).end).toBe("done");
});

test("unseen lines move with edits, and a write that keeps them is made", async () => {
  const { call } = await toolsOn({ "a.txt": "a\nb\nc\nd\ne\n" });
  const write = async (content) => (await call("write", { path: "a.txt", content })).text;
  await call("read", { path: "a.txt", limit: 2 });
  await call("read", { path: "a.txt", offset: 5 });
  await call("edit", { path: "a.txt", edits: [{ oldText: "a\n", newText: "1\n2\n3\n" }] });
  expect(await write("1\nb\nd\ne\n")).toContain("Lines 5-6 of");
  expect(await write("c\nd\n")).toContain("Wrote");
  expect(await write("mine\n")).toContain("Wrote");
});

test("a line that was cut, or that did not fit the window, has not been seen", async () => {
  const { call, change } = await toolsOn({
    "long.txt": `${"x".repeat(3000)}\n`,
    "a.txt": rows(500, (n) => `审核${n}`),
  });
  expect((await change("long.txt", "x\n")).end).toBe("not_read");
  const { text } = await call("read", { path: "a.txt" }, { maxResultBytes: 2000 });
  expect([Buffer.byteLength(text) <= 2000, /Go on with offset/.test(text)]).toEqual([true, true]);
  expect((await call("write", { path: "a.txt", content: "x\n" })).end).toBe("not_read");
});

test.each([
  ...OMISSION_EXAMPLES.map((words) => `// ${words}`),
  "  // ... 其余方法保持不变 ...",
  "# ... existing code ...",
  "/* rest of the file unchanged */",
  "<!-- 其他字段不变 -->",
  "-- 以下省略",
  "// (existing methods remain unchanged)",
  "{/* ...existing content... */}",
  "// 原有代码...",
  "// Keep the existing implementation",
  "// getters and setters omitted for brevity",
  "void audit() { /* unchanged */ }",
  "void audit() { ... }",
  "[... rest of the document ...]",
  "…",
])("%s stands for omitted code", (line) => expect(standsForOmittedCode(line)).toBe(true));

test.each([
  "// The rest of the bytes are padding",
  "// Existing orders are skipped",
  "// Other threads may see the old value",
  "// Loading...",
  "// 数量不变时跳过校验",
  "// 其他出库单",
  "// 其他情况忽略",
  "// 其他方法",
  "// 省略号的宽度",
  "  ...rest,",
  "  ...otherProps",
  "  ...existing.items,",
  "  [unchanged]",
  "[other_settings]",
  'log("... existing code ...");',
])("%s does not", (line) => expect(standsForOmittedCode(line)).toBe(false));

test("such a comment replaces no code, in a write or an edit, but may stay or be added", async () => {
  const before = "class Bill {\n  void save() { a(); }\n  void audit() { b(); }\n  void close() { c(); }\n}\n";
  const { change, read } = await toolsOn({ "Bill.java": before });
  const comment = "  // ... 其余方法保持不变 ...\n";
  const rewrite = await change("Bill.java", `class Bill {\n  void save() { z(); }\n${comment}}\n`);
  const edit = await change("Bill.java", [["  void audit() { b(); }\n", comment]]);
  for (const { text } of [rewrite, edit]) expect(text).toContain("stand for code that was left out");
  expect(read("Bill.java")).toBe(before);
  expect((await change("Bill.java", [["Bill {\n", `Bill {\n${comment}`]])).end).toBe("done");
  expect((await change("Bill.java", `class Bill {\n${comment}}\n`)).end).toBe("done");
});

const BILL = "class Bill {\n  void save() { a(); }\n  void audit() { b(); }\n  void close() { c(); }\n}\n";

test.each([
  ["  void save() { z(); }\n  // audit 和 close 照旧\n", "failed"],
  ["  void save() { a(); }\n  /*\n   * snip\n   */\n", "failed"],
  ["  // the two above need no work\n\n  void close() { z(); }\n", "failed"],
  ["  void save() { a(); }\n", "done"],
  ["  // Does all three.\n  void run() { z(); }\n", "done"],
  ["  void save() { a(); }\n  // void audit() { b(); }\n  // void close() { c(); }\n", "done"],
])("whatever its wording, a write of %j has %s", async (body, end) => {
  const { change } = await toolsOn({ "Bill.java": BILL });
  expect((await change("Bill.java", `class Bill {\n${body}}\n`)).end).toBe(end);
});

test("whatever its wording, an edit puts no lone comment in place of code, unless it takes two steps", async () => {
  const { change, read } = await toolsOn({ "Bill.java": BILL });
  const methods = "  void audit() { b(); }\n  void close() { c(); }\n";
  const comment = "  // audit 和 close 照旧\n";
  expect((await change("Bill.java", [[methods, comment]])).text).toContain("stand for code that was left out");
  expect(read("Bill.java")).toBe(BILL);

  await change("Bill.java", [[methods, ""]]);
  await change("Bill.java", [["a(); }\n", `a(); }\n${comment}`]]);
  expect(read("Bill.java")).toBe(`class Bill {\n  void save() { a(); }\n${comment}}\n`);
});

test("a read in the same reply does not let the model replace what it has not seen", async () => {
  const p = await sandbox({ "a.txt": "the user's work\n" });
  const inOneReply = (...replies) => ({ calls: replies.flatMap(({ calls }) => calls) });
  const read = use("read", { path: "a.txt" });
  const write = use("write", { path: "a.txt", content: "one\n" });
  const chat = p.converse("--allow", "write");

  p.model.reply(inOneReply(read, write), "refused");
  await chat.send("replace it");
  expect(p.read("a.txt")).toBe("the user's work\n");
  expect(p.model.shown(-1, "tool")).toContain("read in this same reply");

  // By now the model has seen the text, and it knows what it writes itself.
  p.model.reply(inOneReply(read, write, editOf("a.txt", "one", "two")));
  await chat.send("again");
  expect(p.read("a.txt")).toBe("two\n");
});
