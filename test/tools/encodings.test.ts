import { expect, test } from "vitest";
import { decodeText, encodeText } from "../../src/core/text.ts";
import { gbk, toolsOn } from "./support.ts";

const western = (text) => encodeText(text, { encoding: "windows-1252", bom: false });
const big5 = (text) => encodeText(text, { encoding: "big5", bom: false });
const CODE = "public void save(Order order) { return; }\n".repeat(30);

test.each([
  ["gb18030", gbk, "采购 审核 是 币别 陈鑫 销售出库单 獲取 。 （）"],
  ["windows-1252", western, "Größe Müller café © año “quoted” €5 25°C informações it’s «café\u00a0» „Fuß“"],
])("one word in %s is told apart in a file of code", (encoding, encode, words) => {
  const texts = words.split(" ").map((word) => `${CODE}// ${word}\n${CODE}`);
  expect(texts.map((text) => decodeText(encode(text)))).toEqual(texts.map((text) => ({ text, encoding, bom: false })));
});

test("a Windows-1252 file is read, searched and changed in its own encoding", async () => {
  const { call, change, bytes } = await toolsOn({ "a.properties": western("# Größe für Käufer\nlabel=Size\n") });
  expect((await call("grep", { pattern: "Käufer" })).text).toBe("a.properties:1: # Größe für Käufer");
  expect((await change("a.properties", [["Size", "数量"]])).text).toMatch(/is in windows-1252, which has no "数"/);
  await change("a.properties", [["Size", "Maß €"]]);
  await change("b.properties", "a=Maß\n");
  await change("c.properties", "a=数量\n");
  expect(["a", "b", "c"].map((name) => bytes(`${name}.properties`))).toEqual([
    western("# Größe für Käufer\nlabel=Maß €\n"),
    western("a=Maß\n"),
    Buffer.from("a=数量\n"),
  ]);
});

test("Big5 is named by the project's setting, and UTF-8 files stay UTF-8", async () => {
  const { call, change, bytes } = await toolsOn({
    "kcode.jsonc": '{ "encoding": "big5" }',
    "A.java": big5("// 採購訂單的許可\nint a;\n"),
    "b.md": "採購\n",
  });
  expect((await call("grep", { pattern: "採購" })).text).toBe("A.java:1: // 採購訂單的許可\nb.md:1: 採購");
  expect((await change("A.java", [["許可", "许可"]])).text).toMatch(/is in big5, which has no "许"/);
  await change("A.java", [["許可", "審核"]]);
  expect(bytes("A.java")).toEqual(big5("// 採購訂單的審核\nint a;\n"));
});

test.each([
  ["gb18030", "// 保存单据", gbk, "// 审核订单"],
  ["windows-1252", "// für", western, "// Käufer"],
])("a file that mixes UTF-8 with %s is shown right, named, and not saved", async (encoding, first, encode, third) => {
  const stored = Buffer.concat([Buffer.from(`${first}\nint a;\n`), encode(`${third}\n`)]);
  const { call, change, bytes } = await toolsOn({ "A.java": stored });
  const named = `A.java mixes encodings: line 1 has UTF-8, and line 3 has ${encoding}.`;
  expect((await call("read", { path: "A.java" })).text).toBe(`${first}\nint a;\n${third}\n[${named}]`);
  expect((await call("grep", { pattern: "//" })).text).toBe(`A.java:1: ${first}\nA.java:3: ${third}`);
  expect((await change("A.java", [["int a", "int b"]])).text).toContain(named);
  expect(bytes("A.java")).toEqual(stored);
});

test("a character that GBK lacks goes only into a file that is known to be GB18030", async () => {
  const files = { "A.java": gbk(`// 采购订单\n${CODE}`), "B.java": gbk(`// 采购订单 𠮷\n${CODE}`) };
  const edits = [["采购订单", "采购订单 ✅"]];
  const { change, bytes } = await toolsOn(files);
  expect((await change("A.java", edits)).text).toContain('is in GBK, which has no "✅"');
  expect(bytes("A.java")).toEqual(files["A.java"]);
  expect((await change("B.java", edits)).end).toBe("done");

  const named = await toolsOn({ ...files, "kcode.jsonc": '{ "encoding": "gb18030" }' });
  expect((await named.change("A.java", edits)).end).toBe("done");
});
