import fc from "fast-check";
import { expect, test } from "vitest";
import { createBoundedOutput } from "../../src/workspace/output.ts";
import { gbk, utf16 } from "../tools/support.ts";

function kept(bytes, keepBytes = 1000, chunk = 7) {
  const output = createBoundedOutput(keepBytes);
  for (let at = 0; at < bytes.length; at += chunk) output.push(bytes.subarray(at, at + chunk));
  return output.text();
}

test.each([
  [
    "mixed lines",
    Buffer.concat([gbk("错误: 找不到符号\r\n目录\r\n"), Buffer.from("构建失败\n")]),
    "错误: 找不到符号\r\n目录\r\n构建失败\n",
  ],
  [
    "Windows-1252 beside UTF-8",
    Buffer.concat([Buffer.from("-// Größe prüfen, café\n", "latin1"), Buffer.from("+// Größe\n")]),
    "-// Größe prüfen, café\n+// Größe\n",
  ],
  ["two characters of GBK", gbk("错误\n"), "错误\n"],
  ["coloured GBK", gbk("\x1b[31m错误\x1b[0m: 找不到符号\n"), "\x1b[31m错误\x1b[0m: 找不到符号\n"],
  ["UTF-16", utf16("采购订单\r\n"), "采购订单\r\n"],
  ["NULs between names", Buffer.from("a.txt\0b.txt\0"), "a.txt␀b.txt␀"],
  ["binary data", Buffer.from([0, 1, 0xff, 0xfe, 0, 0, 0x80, 3]), "[8 bytes of binary data]\n"],
])("%s", (_, bytes, text) => {
  expect(kept(bytes)).toBe(text);
});

test("wherever the cut falls, no character is left in half", () => {
  const unit = fc.constantFrom("采购订单保存失败", "采购订单保存失败\n", "采购订单 保存失败");
  fc.assert(
    fc.property(
      unit,
      fc.constantFrom(Buffer.from, gbk),
      fc.integer({ min: 200, max: 260 }),
      fc.integer({ min: 1, max: 300 }),
      (text, encode, keep, chunk) => {
        const shown = kept(encode(text.repeat(100)), keep, chunk);
        expect(shown).toMatch(/^采[采购订单保存失败\s]+\[… \d+ bytes left out …\][采购订单保存失败\s]+$/);
      },
    ),
    { numRuns: 60 },
  );
});
