import { expect, test } from "vitest";
import { drawDiffPreview } from "../../src/terminal/diff.ts";
import { joinRows } from "../../src/terminal/rows.ts";
import { createTheme } from "../../src/terminal/theme.ts";

const look = createTheme(() => ({ env: {}, language: "en" }), { isTTY: false });
const draw = (diff, subject) => joinRows(drawDiffPreview(diff, subject, look));

const SQL = "--- a/up.sql\n+++ b/up.sql\n@@ -1,2 +1,2 @@\n--- old comment\n+++ new\n select 1\n";
const created = (path, count) => `--- /dev/null\n+++ b/${path}\n@@ -0,0 +1,${count} @@\n${"+x\n".repeat(count)}`;

test("a command's diff names each file, and a removed SQL comment is no file's name", () => {
  expect(draw(`${SQL}--- a/logo.png\n+++ /dev/null\n\\ Binary file\n${created("新.txt", 1)}`, "make")).toBe(
    [
      "up.sql · +1 -1",
      "@@ -1,2 +1,2 @@",
      "- -- old comment",
      "+ ++ new",
      "  select 1",
      "logo.png · deleted",
      "\\ Binary file",
      "新.txt · new · +1 -0",
      "@@ -0,0 +1,1 @@",
      "+ x\n",
    ].join("\n"),
  );
  expect(draw(SQL, "up.sql")).toMatch(/^@@/);
});

test("a long file does not crowd out the others", () => {
  const text = draw(Array.from({ length: 11 }, (_, index) => created(`f${index}`, 100)).join(""), "make");
  expect(text).toContain("f7 · new · +100 -0");
  expect(text).toMatch(/… 93 more lines\n… 3 more files \(\/diff\)\n$/);
});
