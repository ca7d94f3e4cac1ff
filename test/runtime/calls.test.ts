import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { obj, str } from "../../src/core/schema.ts";
import { openConversation, together } from "../app/support.ts";
import { eventually, sandbox } from "../support/kcode.ts";
import { shown, use } from "../support/model.ts";

const SMALL_WINDOW = { settings: { limits: { contextWindow: 12_000, outputReserve: 1000 } } };
const isSummary = (request) => !request.tools;
const offeredNames = (request) => request.tools.map((tool) => tool.function.name);
const withTools = (...tools) => ({ extraFeature: { tools: () => tools } });
const declare = (name, run, more = {}) => ({
  name,
  description: name,
  parameters: obj({ id: str() }),
  effect: "read",
  run,
  ...more,
});

test("neighbouring reads overlap, anything else runs alone, and results keep the order of the calls", async () => {
  const box = await sandbox();
  const order = [];
  async function run({ id }) {
    order.push(`+${id}`);
    // The first can only end if the second runs beside it.
    if (id === "a") await eventually(() => order.includes("-b"));
    else await setImmediate();
    order.push(`-${id}`);
    return { text: `result ${id}` };
  }
  const look = (id) => use("look", { id });
  box.model.reply(together(look("a"), use("missing"), look("b"), use("change", { id: "c" }), look("d")));
  const { send } = await openConversation(
    box,
    withTools(declare("look", run), declare("change", run, { effect: "write" })),
  );
  await send("go");
  expect(order.join("")).toBe("+a+b-b-a+c-c+d-d");
  expect(box.model.shown(-1, "tool")).toMatch(
    /^result a\nThere is no tool named missing.*\nresult b\nresult c\nresult d$/,
  );
});

test("a result too big for the window is shown whole, page by page, before any of it is summarised", async () => {
  const box = await sandbox({}, SMALL_WINDOW);
  const text = Array.from({ length: 4000 }, (_, n) => `第${n}行😀`).join("\n");
  const pages = [];
  function next(request) {
    if (isSummary(request)) return "A summary.";
    const last = request.messages.at(-1);
    if (last.role !== "tool") return use("dump", { id: "all" });
    const [page, footer] = last.content.split(/\n(?=\[\d+ more)/);
    pages.push(page);
    return footer ? use("read_more", footer.match(/\{.*\}/)[0]) : "done";
  }
  box.model.reply(...Array(40).fill(next));
  const { send } = await openConversation(box, withTools(declare("dump", async () => ({ text }))));
  expect((await send("go")).status).toBe("ok");
  expect([pages.length > 2, pages.join("") === text, box.model.requests.some(isSummary)]).toEqual([true, true, true]);
  expect(offeredNames(box.model.requests[0])).not.toContain("read_more");
  expect(offeredNames(box.model.requests[1])).toContain("read_more");
});

test("several big results in one reply each show their start, beside a long prompt too", async () => {
  const box = await sandbox({}, SMALL_WINDOW);
  const ids = ["a", "b", "c", "d"];
  box.model.reply(together(...ids.map((id) => use("dump", { id }))), "A summary.");
  const dump = declare("dump", async ({ id }) => ({ text: `START-${id} ${"x ".repeat(20_000)}` }));
  const { send } = await openConversation(box, withTools(dump));
  expect((await send("word ".repeat(3500))).status).toBe("ok");
  expect(box.model.shown(-1, "tool").match(/(?<=START-)\w/g)).toEqual(ids);
});

test("a rare tool is only named until it is loaded, and can be called all along", async () => {
  const box = await sandbox();
  const rare = declare("rare", async () => ({ text: "RARE-RESULT" }), { onDemand: "odd jobs" });
  box.model.reply(
    use("rare", { id: "" }),
    use("load_tools", { names: ["nope"] }),
    use("load_tools", { names: ["rare"] }),
  );
  const { send } = await openConversation(box, withTools(rare));
  for (const line of ["go", "/clear", "again"]) await send(line);
  expect(box.model.requests.map((request) => offeredNames(request).includes("rare"))).toEqual([
    false,
    false,
    false,
    true,
    false,
  ]);
  expect(JSON.stringify(box.model.requests[0].tools)).toContain("rare (odd jobs)");
  expect(box.model.shown(3, "tool")).toMatch(/RARE-RESULT.*no tool named nope.*Loaded: rare/s);
});

test("a skill and the to-do list outlast summaries, /compact takes a hint, and unfinished prompts stay word for word", async () => {
  const skill = (body) => `---\ndescription: A skill\n---\n${body}\n`;
  const files = {
    ".claude/skills/small/SKILL.md": skill("SKILL-STEP"),
    ".claude/skills/big/SKILL.md": skill("BIG-STEP ".repeat(1200)),
  };
  const box = await sandbox(files, SMALL_WINDOW);
  const todo = (text) => use("todo", { items: [{ text, status: "doing" }] });
  box.model.reply(
    use("skill", { name: "small" }),
    use("skill", { name: "big" }),
    todo("OLD-ITEM"),
    todo("NEW-ITEM"),
    "ok",
  );
  box.model.reply("FIRST-SUMMARY", { status: 500 }, "SECOND-SUMMARY");
  const { send } = await openConversation(box);
  for (const line of ["go", "/compact keep every FIELD-KEY", "THE-TASK", "/compact", "/retry"]) await send(line);
  expect(shown(box.model.requests.find(isSummary), "system")).toContain("keep every FIELD-KEY");
  expect(box.model.shown().match(/[A-Z]+-(?:SUMMARY|STEP|ITEM|TASK)|Repeat the call.*/g)).toEqual([
    "SECOND-SUMMARY",
    "SKILL-STEP",
    'Repeat the call to see it: skill {"name":"big"}',
    "NEW-ITEM",
    "THE-TASK",
  ]);
});

test("the model can ask a person, and never takes silence for an answer", async () => {
  const box = await sandbox();
  const question = use("ask_user", { question: "Which database?", options: ["Oracle", "PostgreSQL"] });
  const [asked, answers] = [[], [["PostgreSQL"], undefined]];
  const ask = async (put) => asked.push(put) && answers.shift();
  box.model.reply(question, question, "ok", question);
  await (await openConversation(box, { ask })).send("go");
  expect(asked[0]).toMatchObject({
    title: "Which database?",
    custom: true,
    options: [{ value: "Oracle" }, { value: "PostgreSQL" }],
  });
  expect(box.model.shown(-1, "tool")).toMatch(/answers: PostgreSQL\n.*gave no answer/);

  await (await openConversation(box)).send("go");
  expect([0, -1].map((index) => offeredNames(box.model.requests.at(index)).includes("ask_user"))).toEqual([
    true,
    false,
  ]);
  expect(box.model.shown(-1, "tool")).toContain("nobody to ask");
  expect(box.model.requests[0].bytes).toBeLessThan(5000);
});

test("only a view that asks for details gets the prompt, and a call's arguments and output, masked", async () => {
  const box = await sandbox({ "a.txt": "FILE-TEXT" });
  const seen = [];
  for (const callDetails of [true, false]) {
    box.model.reply(use("read", { path: "a.txt" }), "ok");
    const { send, events } = await openConversation(box, { callDetails });
    await send(`go ${box.env.KCODE_API_KEY}`);
    seen.push([events("started")[0].text, events("tool")[0].args, events("tool")[1].output]);
  }
  expect(seen).toEqual([
    [expect.stringMatching(/^go \[kcode:masked/), { path: "a.txt" }, "FILE-TEXT"],
    Array(3).fill(undefined),
  ]);
});
