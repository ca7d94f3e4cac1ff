import { applyPatch, parsePatch } from "diff";
import fc from "fast-check";
import { expect, test } from "vitest";
import { buildUnifiedDiff } from "../../src/tools/files/diff.ts";

const text = fc.string({ unit: fc.constantFrom("a", "b\n", "\n"), maxLength: 30, size: "max" });

test("a diff turns the old text into the new, and names the right lines", () => {
  fc.assert(
    fc.property(text, text, text, text, (head, old, changed, tail) => {
      const [before, after] = [head + old + tail, head + changed + tail];
      fc.pre(before !== after && before !== "");
      const { diff } = buildUnifiedDiff("a", before, after);
      expect(applyPatch(before, diff)).toBe(after);
      for (const { oldStart, lines } of parsePatch(diff)[0].hunks) {
        const shown = lines.filter((line) => /^[ -]/.test(line)).map((line) => line.slice(1));
        expect(before.split("\n").slice(oldStart - 1, oldStart - 1 + shown.length)).toEqual(shown);
      }
    }),
    { numRuns: 500 },
  );
});

test("what a diff leaves out of a long line is the same on both sides", () => {
  const piece = fc.tuple(
    fc.constantFrom("a", "ab", "<x/>"),
    fc.constantFrom(1, 50, 4000),
    fc.constantFrom("", "-", "+", "-+"),
  );
  fc.assert(
    fc.property(fc.array(piece, { minLength: 1, maxLength: 6 }), (pieces) => {
      const side = (sign, mark) =>
        `${"x".repeat(2500)}${pieces.map(([text, times, sides]) => text.repeat(times) + (sides.includes(sign) ? mark : "")).join("")}\n`;
      const [before, after] = [side("-", "O"), side("+", "NN")];
      const { diff } = buildUnifiedDiff("a", before, after);
      const count = (text, letter) => text.split(letter).length;
      expect([count(diff, "O"), count(diff, "N")]).toEqual([count(before, "O"), count(after, "N")]);
    }),
    { numRuns: 100 },
  );
});

test("of a very long line, a diff shows every change and little else", () => {
  const fields = Array.from({ length: 20_000 }, (_, index) => `<Field id="${index}"/>`).join("");
  const after = fields.replace('"5000"', '"FIRST-CHANGE"').replace('<Field id="15000"/>', "<SECOND/>");
  const { diff } = buildUnifiedDiff("a", `${fields}\n${fields}\n`, `${fields}\n${after}\n`);
  expect(diff).toMatch(/^-.*"5000".*"15000".*\n\+.*FIRST-CHANGE.*more characters.*SECOND/m);
  expect(diff.length).toBeLessThan(20_000);
});
