import { expect, test } from "vitest";
import { drawUnanswered, parseTypedAnswer } from "../../../src/terminal/plain/question.ts";
import { joinRows } from "../../../src/terminal/rows.ts";
import { createTheme } from "../../../src/terminal/theme.ts";
import { sandbox } from "../../support/kcode.ts";
import { use } from "../../support/model.ts";
import { KEY, openTerminal } from "../../support/terminal.ts";

const options = ["a", "b", "c"].map((value) => ({ value, label: value }));
test.each([
  [{}, "2", ["b"]],
  [{}, " ２ ", ["b"]],
  [{}, "4", []],
  [{}, "1,2", []],
  [{}, "yes", []],
  [{ multiple: true }, "3，1, 3", ["c", "a"]],
  [{ multiple: true }, "1,9", []],
  [{ custom: true }, "2 days", ["2 days"]],
  [{ custom: true }, "30", ["30"]],
  [{ custom: true }, " 2", ["2"]],
  [{ multiple: true, custom: true }, "1, 2, 审核后, too", ["a", "b", "审核后, too"]],
])("%j reads %j as %j", (kind, line, values) => {
  expect(parseTypedAnswer({ title: "", options, ...kind }, line)).toEqual(values);
});

test("words search a list, and what they find keeps its number", () => {
  const look = createTheme(() => ({ env: {}, language: "en" }), {});
  const search = (words) => joinRows(drawUnanswered({ title: "", options, searchable: true }, words, look));
  expect(search("B")).toMatch(/^ {2}2\. b\n {2}Type a number/);
  expect(search("z")).toMatch(/^ {2}Nothing matches/);
});

test("an approval shows the diff, lets commands through, and is not answered by a half-typed line", async () => {
  const box = await sandbox();
  const typed = {};
  const go = new Promise((resolve) => Object.assign(typed, { resolve }));
  box.model.reply(() => go.then(() => use("write", { path: "a.txt", content: "hello\n" })), "Written.");
  const terminal = await openTerminal(box, ["--plain"]);
  terminal.press("go\r", "draft 1");
  await terminal.sees("> draft 1");
  typed.resolve();
  await terminal.sees("Type a number");
  expect(terminal.text()).toContain("+ hello");
  terminal.send("/status");
  await terminal.sees("waiting for you");
  expect(box.has("a.txt")).toBe(false);
  terminal.send("1");
  await terminal.sees(/Written.*\n> draft 1$/s);
  expect(box.read("a.txt")).toBe("hello\n");
});

test.each([
  ["an empty line declines", KEY.enter, "denied"],
  ["Ctrl+C cancels the execution", KEY.ctrlC, "■ Cancelled"],
])("at an approval, %s", async (_, key, shown) => {
  const box = await sandbox();
  box.model.reply(use("write", { path: "a.txt", content: "a" }));
  const terminal = await openTerminal(box, ["--plain"]);
  terminal.send("go");
  await terminal.sees("Type a number");
  terminal.press(key);
  await terminal.sees(shown);
  expect(box.has("a.txt")).toBe(false);
});

test("the first start asks for a model, and the key is neither shown nor kept in the history", async () => {
  const box = await sandbox();
  const terminal = await openTerminal({ ...box, env: { HOME: box.home, KCODE_LANG: "en" } }, ["--plain"]);
  await terminal.sees("Type a number");
  terminal.send(terminal.text().match(/(\d+)\. A local/)[1]);
  for (const [question, answer] of [
    ["Ollama", box.model.url],
    ["Which model", "mine"],
    ["not shown", "typed-key-123456"],
    ["262144", "64k"],
    ["4. Neither", "4"],
  ]) {
    await terminal.sees(question);
    terminal.send(answer);
  }
  await terminal.sees("window 65536");
  terminal.press(KEY.up, KEY.ctrlU, "hello\r");
  await terminal.sees(/^ok$/m);
  expect(box.model.requests[0].headers.authorization).toBe("Bearer typed-key-123456");
  expect(terminal.raw).not.toContain("typed-key");
});

test("a long line that is being typed stays whole while an answer streams", async () => {
  const box = await sandbox();
  const rows = Array.from({ length: 20 }, (_, index) => `row ${index}\n`);
  box.model.reply({ text: rows, pauseMs: 20 });
  const terminal = await openTerminal(box, ["--plain"], { columns: 40 });
  terminal.press("go\r", "x".repeat(60));
  await terminal.sees(/ledger.*\n> x{38}\nx{22}$/s);
  expect(terminal.text()).toContain(rows.join(""));
});
