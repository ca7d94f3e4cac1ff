import fc from "fast-check";
import { expect, test } from "vitest";
import { BlockSplitter } from "../../../src/terminal/enhanced/blocks.ts";

function blocksOf(pieces) {
  const blocks = new BlockSplitter();
  return [...pieces.flatMap((piece) => blocks.push(piece)), ...blocks.rest];
}

test("the blocks lose nothing, and do not depend on how the text was split", () => {
  const piece = fc.constantFrom("a", "中", " ", "\n", "\n\n", "```", "~~~", "- ", "  ", "|", "# ");
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 40 }), (pieces) => {
      const blocks = blocksOf(pieces);
      expect(blocks).toEqual(blocksOf([pieces.join("")]));
      const visible = (texts) => texts.join("").replace(/\s/g, "");
      expect(visible(blocks.map(({ text }) => text))).toBe(visible(pieces));
    }),
  );
});

test.each([
  ["paragraphs", "", "text\n\n"],
  ["a list", "", "- item\n"],
  ["a nested list", "- top\n", "  - item\n"],
  ["code", "```\n", "line\n"],
  ["a table", "| a |\n|---|\n", "| 1 |\n"],
  ["one line", "", "很长的一行"],
])("however long the answer is of %s, what each frame parses stays short", (_, start, unit) => {
  const blocks = new BlockSplitter();
  blocks.push(start);
  let longest = 0;
  for (let count = 0; count < 5000; count++) {
    blocks.push(unit);
    if (count % 50 === 0) longest = Math.max(longest, blocks.rest[0]?.text.length ?? 0);
  }
  expect(longest).toBeLessThan(13_000);
});

test("a shorter fence inside a longer one is code", () => {
  const kinds = blocksOf(["````md\n```\n# a\n```\n````\nb"]).map(({ kind }) => kind);
  expect(kinds).toEqual(["markup", "code", "code", "code", "markup", "prose"]);
});
