import { pathToFileURL } from "node:url";
import { decode, encode } from "fast-png";
import { expect, test } from "vitest";
import { mentionDraggedImage } from "../../../src/terminal/enhanced/images.ts";
import { createPasteDetector } from "../../../src/terminal/enhanced/keys.ts";
import { convertScreenshot } from "../../../src/terminal/enhanced/screenshot.ts";
import { scratch } from "../../support/folder.ts";
import { eventually, sandbox } from "../../support/kcode.ts";
import { KEY, openTerminal } from "../../support/terminal.ts";

const PNG = Buffer.from(encode({ width: 1, height: 1, data: new Uint8Array(4) }));
const paste = (text) => `\x1b[200~${text}\x1b[201~`;
const LOG = Array.from({ length: 2000 }, (_, index) => `第 ${index} 行`);

async function editing(files = {}, options = {}) {
  const box = await sandbox(files, options);
  const terminal = await openTerminal(box);
  const sent = () => eventually(() => box.model.requests.length && box.model.shown(-1, "user"));
  return { ...box, terminal, sent };
}

test.each([
  ["Alt+Enter and Ctrl+J start a line", `a${KEY.altEnter}b${KEY.ctrlJ}c`, "a\nb\nc"],
  ["a leading space makes a path a prompt", " /usr/bin is what?", " /usr/bin is what?"],
  ["a Windows path may end the input", "look in D:\\", "look in D:\\"],
  ["a large paste arrives whole", `see ${paste(LOG.join("\r"))}`, `see ${LOG.join("\n")}`],
  ["a pasted table keeps its tabs", paste("a\tb\r\nc\td"), "a\tb\nc\td"],
  ["controls in a paste are made harmless", paste("a\x1b[2J\x9bb"), "a␛[2J<U+009B>b"],
])("%s", async (_, keys, text) => {
  const { terminal, sent } = await editing();
  terminal.press(keys, KEY.enter);
  expect(await sent()).toBe(text);
});

test("a long paste is one character to Backspace, and comes back from the history as its marker", async () => {
  const { terminal, sent, model } = await editing();
  const other = "x".repeat(2000);
  terminal.press(paste(other), paste(LOG.join("\r")), KEY.left, "\x7f", KEY.enter);
  expect(await sent()).toBe(LOG.join("\n"));
  await terminal.sees("tokens in");
  terminal.press(KEY.up);
  await terminal.sees(/─\n› \[paste #2 \+2000 lines]\n─/);
  terminal.press(KEY.enter);
  await eventually(() => model.requests.length === 2);
  expect(model.requests[1].messages.at(-1)).toEqual(model.requests[0].messages.at(-1));
});

test("the real cursor is at the caret, counted in cells", async () => {
  const { terminal } = await editing();
  terminal.press("采购a订单", KEY.left);
  await terminal.sees("› 采购a订单");
  const { active } = terminal.screen.buffer;
  await expect.poll(() => active.getLine(active.cursorY).getCell(active.cursorX).getChars()).toBe("单");
  expect(active.cursorX).toBe(9);
});

test("Tab completes a command and its subcommand, and Enter on a part of a name runs nothing", async () => {
  const { terminal } = await editing();
  terminal.press("/mod");
  await terminal.sees(/→ \/model \[NAME\|setup\|forget\] +Show/);
  terminal.press(KEY.enter);
  await terminal.sees(/^› \/model\n─/m);
  terminal.press("s");
  await terminal.sees("→ setup");
  terminal.press(KEY.tab);
  await terminal.sees(/^› \/model setup\n─/m);
});

test("a list that is out of date does not replace what was typed", async () => {
  const { terminal } = await editing();
  terminal.press("/q");
  await terminal.sees("→ /queue");
  terminal.send("uit");
  expect(await terminal.exited()).toBe(0);
});

test("commands complete while an MCP server never answers", async () => {
  const mcp = { silent: { type: "local", command: [process.execPath, "-e", "process.stdin.resume()"] } };
  const { terminal } = await editing({}, { settings: { mcp } });
  terminal.press("/usa");
  await terminal.sees("→ /usage");
  expect(terminal.text()).not.toMatch(/silent(?!\s+is\s+still\s+starting)/);
});

test("a part of a file's name completes to a mention that attaches it", async () => {
  const { terminal, sent } = await editing({ "docs/深/需求 说明.md": "the contents" });
  terminal.press("看 @说明");
  await terminal.sees("→ 需求 说明.md");
  terminal.press(KEY.tab);
  await terminal.sees('› 看 @"docs/深/需求 说明.md"');
  terminal.press(KEY.enter);
  expect(await sent()).toContain("the contents");
});

test("an image that is dragged in from outside the project reaches a model that sees", async () => {
  const { terminal, sent, model, at } = await editing({ "../屏幕 截图.png": PNG }, { settings: { vision: true } });
  terminal.press("what is this?", paste(`'${at("../屏幕 截图.png")}' `), KEY.enter);
  await sent();
  expect(JSON.stringify(model.requests[0].messages)).toContain(`data:image/png;base64,${PNG.toString("base64")}`);
});

test("Ctrl+V with no clipboard says what to do instead", async () => {
  const { terminal } = await editing();
  terminal.press(KEY.ctrlV);
  await terminal.sees("drag it in or type @path");
  expect(terminal.code).toBeUndefined();
});

test("a dragged path is known in each terminal's spelling, and other text is not", () => {
  const path = scratch({ "a b.png": PNG }).at("a b.png");
  const spellings = [path, `"${path}"`, path.replaceAll(" ", "\\ "), pathToFileURL(path).href];
  expect(spellings.map(mentionDraggedImage)).toEqual(spellings.map(() => `@"${path}"`));
  for (const text of [`see ${path}`, `${path}.png`, "file:///%zz.png"])
    expect(mentionDraggedImage(text)).toBeUndefined();
});

test.each([24, 32])("a %i-bit bitmap from the clipboard becomes a PNG", (bits) => {
  const header = Buffer.alloc(54);
  header.write("BM");
  for (const [offset, value] of Object.entries({ 10: 54, 18: 1, 22: 2, 28: bits })) header.writeInt32LE(value, +offset);
  const bitmap = Buffer.concat([header, Buffer.from([6, 5, 4, 0, 3, 2, 1, 0])]);
  const { data, mimeType } = convertScreenshot(bitmap);
  expect(mimeType).toBe("image/png");
  expect([...decode(Buffer.from(data, "base64")).data]).toEqual([1, 2, 3, 4, 5, 6]);
  expect(() => convertScreenshot(bitmap.subarray(0, 58))).toThrow("Save it as PNG");
});

test("several lines in one chunk are a paste, unless the terminal marks its pastes", () => {
  const chunks = ["a\r", "a\rb", "\x1b[200~a\rb", "c\rd", "e\x1b[201~", "a\r\nb\r\n"];
  expect(chunks.map(createPasteDetector())).toEqual([false, true, false, false, false, true]);
});
