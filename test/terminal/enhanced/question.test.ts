import { stripVTControlCharacters } from "node:util";
import { expect, test } from "vitest";
import { Choices } from "../../../src/terminal/enhanced/choices.ts";
import { createTheme } from "../../../src/terminal/theme.ts";
import { eventually, sandbox } from "../../support/kcode.ts";
import { use } from "../../support/model.ts";
import { KEY, openTerminal } from "../../support/terminal.ts";

const look = createTheme(() => ({ env: {}, language: "en" }), {});
const optionsOf = (...values) => values.map((value) => ({ value, label: value }));
const MANY = optionsOf(...Array.from({ length: 300 }, (_, index) => `model-${index}`));

test.each([
  [{}, [], ["a"]],
  [{}, [KEY.up], ["c"]],
  [{}, ["2"], ["b"]],
  [{ multiple: true }, [KEY.down], ["b"]],
  [{ multiple: true }, [KEY.down, KEY.down, " ", "1"], ["a", "c"]],
  [{ multiple: true }, ["1", "2", "1"], ["b"]],
  [{ multiple: true, custom: true }, [" ", ..."审核 后"], ["a", "审核 后"]],
  [{ custom: true }, ["2"], ["b"]],
  [{ custom: true }, [..."12 days"], ["12 days"]],
  [{ custom: true }, [KEY.up, "2"], ["2"]],
  [{ custom: true }, ["x", KEY.up], ["c"]],
  [{ custom: true }, [KEY.up], []],
  [{ custom: true }, ["\x1b[200~one\rtwo\x1b[31m\x1b[201~"], ["one two␛[31m"]],
  [{ custom: true, options: MANY }, [..."-299", KEY.up], ["model-299"]],
  [{ options: MANY }, [..."２９ MODEL", KEY.down], ["model-129"]],
  [{ options: MANY }, [KEY.down, "x", KEY.down], []],
  [{ options: MANY }, [KEY.down, "x", "\x7f"], ["model-0"]],
  [{ searchable: true, options: [...optionsOf("a"), { value: "b", label: "b", description: "1 h" }] }, ["1"], ["b"]],
])("choices %# answer as the keys say", (kind, keys, values) => {
  const choices = new Choices({ title: "", options: optionsOf("a", "b", "c"), ...kind }, look);
  for (const key of keys) choices.handleInput(key);
  expect(choices.values).toEqual(values);
});

test("a long list scrolls with the highlighted option", () => {
  const choices = new Choices({ title: "", options: MANY }, look);
  choices.handleInput(KEY.up);
  const lines = choices.render(40, 3, true).map(stripVTControlCharacters);
  expect(lines.slice(0, -1)).toEqual(["  model-297", "  model-298", "› model-299", "  (300/300)"]);
});

const WRITE = use("write", { path: "a.txt", content: "hello\n" });

async function asked(reply = WRITE, typedAhead = "") {
  const box = await sandbox();
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  box.model.reply(() => released.then(() => reply), "Finished.");
  const terminal = await openTerminal(box, [], { rows: 24 });
  terminal.press("go\r", typedAhead);
  await terminal.sees(new RegExp(`waiting for the model.*›\\s*${typedAhead}`, "s"));
  release();
  return { ...box, terminal };
}

test("an approval shows the diff, and a yes writes the file", async () => {
  const { terminal, read } = await asked();
  await terminal.sees("+ hello");
  await terminal.answer();
  await terminal.sees("Finished.");
  expect(read("a.txt")).toBe("hello\n");
});

test.each([
  ["Esc declines, and the model goes on", KEY.esc, /denied.*Finished\./s],
  ["Ctrl+C cancels the execution", KEY.ctrlC, "■ Cancelled"],
  ["/status answers, and leaves it open", "/status\r", /waiting for you.*\+ hello/s],
])("at an approval, %s", async (_, keys, shown) => {
  const { terminal, has } = await asked();
  await terminal.sees("Enter confirms");
  terminal.press(keys);
  await terminal.sees(shown);
  expect(has("a.txt")).toBe(false);
});

test("a draft keeps the keys, so its Enter queues it and a doubled Enter approves nothing", async () => {
  const { terminal, has } = await asked(WRITE, "and also");
  await terminal.sees("Enter sends what you are typing");
  terminal.press(" 1", KEY.enter, KEY.enter, KEY.enter);
  await terminal.sees(/Enter confirms.*1 queued/s);
  expect(has("a.txt")).toBe(false);
  await terminal.answer();
  await terminal.sees("› and also 1");
});

test("every line of a long command can be seen, from the first", async () => {
  const lines = Array.from({ length: 60 }, (_, index) => `touch file-${index}-x`);
  const { terminal } = await asked(use("bash", { command: lines.join("\n") }));
  let seen = "";
  for (let from = 1, to = 0; to < 60; terminal.press(KEY.pageDown)) {
    await terminal.sees(new RegExp(`lines (${from}–\\d+|\\d+–60) of 60`));
    seen += terminal.visible();
    to = Number(terminal.visible().match(/–(\d+) of 60/)[1]);
    from = to + 1;
  }
  expect(lines.filter((line) => !seen.includes(line))).toEqual([]);
});

test("the first start offers a model, and local commands work after Esc", async () => {
  const box = await sandbox();
  const terminal = await openTerminal({ ...box, env: { HOME: box.home, KCODE_LANG: "zh" } });
  await terminal.sees("DeepSeek");
  terminal.press(KEY.esc);
  await terminal.sees("未作答");
  terminal.send("/tools");
  await terminal.sees("bash");
  await eventually(() => terminal.visible().includes("未设置模型"));
});

test("a model can be set up and used, and its key is never shown", async () => {
  const box = await sandbox();
  const terminal = await openTerminal({ ...box, env: { HOME: box.home, KCODE_LANG: "en" } });
  await terminal.answer("");
  for (const answer of [box.model.url, "mine", "typed-key-123456", "64k", ""]) await terminal.answer(answer);
  await terminal.sees("window 65536");
  terminal.send("hello");
  await terminal.sees(/^ {2}ok$/m);
  expect(box.model.requests[0].headers.authorization).toBe("Bearer typed-key-123456");
  expect(terminal.raw).not.toContain("typed-key");
});

test("kd_ask_user is a picker of several choices and free text, and the run's phase is in the status line", async () => {
  const box = await sandbox();
  const options = [{ label: "保存", description: "写入前" }, { label: "提交" }, { label: "审核" }];
  const question = { header: "时机", question: "何时校验？", contextSummary: "订单校验", options, multiple: true };
  box.model.reply(use("kd_ask_user", { questions: [question] }), "Noted.");
  const terminal = await openTerminal(box);
  terminal.send("/kd quick check the quantity");
  await terminal.sees(/\[ \] 保存 +写入前.*discuss.*scripted$/s);
  await terminal.answer("1", "3", "反审核");
  await terminal.sees("Noted.");
  expect(box.model.shown(-1, "tool")).toMatch(/保存.+审核.+反审核/);
});
