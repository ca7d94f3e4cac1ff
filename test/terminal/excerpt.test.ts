import { expect, test } from "vitest";
import { pickErrorLines, pickLastLines } from "../../src/terminal/excerpt.ts";

const repeat = (line, count = 30) => Array.from({ length: count }, (_, index) => `${line} ${index}`);

test.each([
  ["javac", "Order.java:12: error: cannot find symbol", "    return price * cout;"],
  ["javac in Chinese", "Order.java:12: 错误: 找不到符号", "    return price * cout;"],
  ["MSBuild", "Order.cs(12,5): error CS0103: The name 'cout' does not exist", "Build FAILED."],
  ["Maven", "[ERROR] OrderTest.total:31 expected: <42> but was: <41>", "[INFO] next"],
  ["TAP", "not ok 8 - total", "  ---"],
  ["pytest", "E       assert 41 == 42", "test_order.py:3: AssertionError"],
  ["a Java trace", "java.lang.NullPointerException: bill", "\tat com.acme.Order.total(Order.java:12)"],
])("of a long failure from %s, the fault and the totals are told", (_, fault, next) => {
  const passing = [...repeat("ok 1 - reports an error"), ...repeat("✔ throws a TypeError")];
  const lines = pickErrorLines([...passing, fault, next, ...repeat("cleaning up"), "1 of 61"].join("\n"));
  expect(lines.slice(0, 3)).toEqual(["…", fault, next]);
  expect(lines.at(-1)).toBe("1 of 61");
  expect(lines.length).toBeLessThan(12);
});

test("a short failure is told whole, one with no telling line by its end, and a flood of faults by its first", () => {
  expect(pickErrorLines(repeat("line", 14).join("\n"))).toEqual(repeat("line", 14));
  expect(pickErrorLines(repeat("line").join("\n"))).toEqual(["…", ...repeat("line").slice(-10)]);
  const flood = pickErrorLines(repeat("error:", 500).join("\n"));
  expect([flood[0], flood.length]).toEqual(["error: 0", 15]);
});

test("the last lines leave out blank ones, and never hide just one", () => {
  expect(pickLastLines("a\n\nb\nc\n\n", 2)).toEqual(["a", "b", "c"]);
  expect(pickLastLines("a\nb\nc\nd\n", 2)).toEqual(["…", "c", "d"]);
});
