import fc from "fast-check";
import { expect, test } from "vitest";
import { alignColumn } from "../../src/core/columns.ts";
import { shorten, shortenMiddle, shortenToLine, shortenWithCount } from "../../src/core/shorten.ts";

test("each way of cutting says that it cut, and leaves a short text alone", () => {
  expect([shorten("abcdef", 4), shorten("abcd", 4), shortenToLine("a\n  b", 80)]).toEqual(["abc…", "abcd", "a b"]);
  expect(shortenWithCount("abcdef", 4)).toBe("abcd[… 2 more characters]");
  expect([shortenMiddle("abcdef", 1, 2), shortenMiddle("abcdef", 2, 0, String)]).toEqual(["a\n[…]\nef", "ab4"]);
});

test("no cut splits a character", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "单", "😀") });
  fc.assert(
    fc.property(text, fc.integer({ min: 1, max: 6 }), (whole, length) => {
      const cuts = [shorten(whole, length), shortenWithCount(whole, length), shortenMiddle(whole, length, length)];
      expect(cuts.filter((cut) => !cut.isWellFormed())).toEqual([]);
    }),
  );
});

test("a column with Chinese in it lines up", () => {
  expect(alignColumn(["单据", "id"])).toEqual(["单据", "id  "]);
  expect(alignColumn(["采购订单", "id"], 3)).toEqual(["采购订单", "id "]);
});
