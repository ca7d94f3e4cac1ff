import { appendFileSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ConversationLog } from "../../src/runtime/log/log.ts";
import { readConversation } from "../../src/runtime/log/read.ts";
import { openLatest } from "../../src/runtime/log/store.ts";
import { API_KEY, eventually, sandbox } from "../support/kcode.ts";
import { use } from "../support/model.ts";
import { openConversation, together } from "./support.ts";

async function keeping(files = {}) {
  const box = await sandbox(files, { settings: { history: { keep: true } } });
  const folder = join((await box.open()).stateDir, "conversations");
  /** Holds a whole conversation, and gives its id and its file. */
  async function converse(...lines) {
    const talk = await openConversation(box, { allowed: ["write", "shell"] });
    for (const line of lines) await talk.send(line);
    const [{ id }] = (await talk.data("/sessions")).conversations;
    await talk.close();
    return { id, path: join(folder, `${id}.jsonl`) };
  }
  const continued = async (options = {}) =>
    openConversation(box, { resume: await openLatest(await box.open()), ...options });
  return { ...box, folder, hold: converse, continued };
}

test("after kill -9 during a command, finished calls keep their results and the rest are unknown and not replayed", async () => {
  const { start, run, model, has, read, write } = await keeping({ "a.txt": "FILE-TEXT" });
  const command = "echo once >> count; until [ -e go ]; do sleep 0.05; done";
  model.reply(together(use("read", { path: "a.txt" }), use("bash", { command })));
  const killed = start("run", "--allow", "shell", "THE-TASK");
  await eventually(() => has("count"));
  killed.child.kill("SIGKILL");
  write("go", "");
  await killed.finished();

  const next = await run("--continue", "--allow", "shell", "/retry");
  expect(model.shown()).toMatch(/THE-TASK.*FILE-TEXT.*result unknown/s);
  expect([next.code, read("count")]).toEqual([0, "once\n"]);
  expect(next.events("resumed")[0].events).toMatchObject([
    { type: "prompt", text: "THE-TASK" },
    { type: "tool", name: "read", state: "done", subject: "a.txt" },
    { type: "tool", name: "bash", reason: "write_result_unknown" },
    { type: "notice" },
  ]);
});

test("a resumed conversation sends what the first process would have, with its summary, usage and to-do list", async () => {
  const { hold, continued, model } = await keeping({ "a.txt": "FILE-TEXT" });
  const items = [{ text: "测试", status: "doing" }];
  model.reply("OLD-ANSWER", "THE-SUMMARY", together(use("read", { path: "a.txt" }), use("todo", { items })), "ANSWER");
  await hold("old", "/compact", "/help", "new");
  const before = model.requests.at(-1);
  const { send, data, events, conversation } = await continued({ callDetails: true });
  expect([conversation.status().todos, (await data("/usage")).calls]).toEqual([items, 4]);
  await send("next");
  expect(model.requests.at(-1).messages.slice(0, before.messages.length)).toEqual(before.messages);
  const past = events("resumed")[0].events;
  expect(past.flatMap(({ text }) => text ?? [])).toEqual(["old", "OLD-ANSWER", "/compact", "new", "ANSWER"]);
  expect(past.find(({ name }) => name === "read")).toMatchObject({ args: { path: "a.txt" }, output: "FILE-TEXT" });
});

test("what is kept is private, and masked wherever the secret came from", async () => {
  const { hold, model, folder } = await keeping({ "a.txt": API_KEY });
  const connection = "Server=db;User Id=sa;Password=Xq7vTz91kLm;";
  model.reply(
    { reasoning: `think ${API_KEY}`, text: `say ${API_KEY}`, ...use("read", { path: "a.txt" }) },
    use("write", { path: "web.config", content: '<add key="AppSecret" value="Zr8wPq42nBv" />' }),
    use(API_KEY),
    use("write", `{"content": "${API_KEY}`),
    `answer ${connection}`,
  );
  const { path } = await hold(`use ${API_KEY} and ${connection}`);
  expect(readFileSync(path, "utf8")).toMatch(/^\{"formatVersion":1,"title":"use \[kcode:masked/);
  expect(readFileSync(path, "utf8")).not.toMatch(new RegExp(`${API_KEY}|Xq7vTz91kLm|Zr8wPq42nBv`));
  if (process.platform !== "win32")
    expect([path, folder].map((it) => statSync(it).mode & 0o777)).toEqual([0o600, 0o700]);
});

test("a half-written last line is passed over; other damage and newer formats are reported and left", async () => {
  const { hold, continued, model } = await keeping();
  const { path } = await hold("THE-TASK");
  appendFileSync(path, '{"type":"prompt","te');
  for (const line of ["second", "third"]) {
    const talk = await continued();
    await talk.send(line);
    await talk.close();
  }
  expect(model.shown()).toMatch(/THE-TASK.*second.*third/s);

  const whole = readFileSync(path, "utf8");
  for (const [spoilt, message] of [
    [whole.replace('"type":"prompt"', '"type":"promp"'), /line 3/],
    [whole.replace('"formatVersion":1', '"formatVersion":2'), /newer/],
  ]) {
    writeFileSync(path, spoilt);
    await expect(continued()).rejects.toThrow(message);
    expect(readFileSync(path, "utf8")).toBe(spoilt);
  }
});

test("two terminals never write to one conversation, and one cannot erase the other's", async () => {
  const { hold, continued, folder } = await keeping();
  const { id, path } = await hold("THE-TASK");
  const [first, second] = [await continued(), await continued()];
  await Promise.all([first.send("FROM-FIRST"), second.send("FROM-SECOND")]);
  const copy = second.events("resumed")[0];
  const said = (file) => [...new Set(readFileSync(file, "utf8").match(/THE-TASK|FROM-\w+/g))];
  expect([said(path), said(join(folder, `${copy.id}.jsonl`)), copy.message]).toEqual([
    ["THE-TASK", "FROM-FIRST"],
    ["THE-TASK", "FROM-SECOND"],
    expect.stringContaining("copy"),
  ]);
  expect((await second.send(`/resume delete ${id}`)).reason).toBe("busy");
});

test("/resume searches what was said, goes on with the choice, and erases what is deleted", async () => {
  const box = await keeping({ "a.txt": "x" });
  box.model.reply("采购订单的答案", "other answer");
  const [wanted, other] = [await box.hold("FIRST-TASK"), await box.hold("SECOND-TASK")];
  const answers = [[wanted.id], ["delete"], [wanted.id]];
  const [asked, erased] = [[], []];
  const ask = async ({ options }) => {
    asked.push(options.map(({ value }) => value));
    return answers.shift();
  };
  const extraFeature = { onConversationErased: async (id) => void erased.push(id) };
  const { send, events } = await openConversation(box, { ask, extraFeature });
  box.model.reply(use("read", { path: "a.txt" }), "ok", use("write", { path: "a.txt", content: "y" }));
  for (const line of ["THIRD-TASK", "/resume 订单 first", "go on"]) await send(line);
  expect(asked[0]).toEqual([wanted.id, "delete"]);
  expect(box.model.shown().match(/\w+-TASK/g)).toEqual(["FIRST-TASK"]);
  expect(events("tool").at(-1).reason).toBe("not_read");

  await send("/resume");
  await send("anew");
  expect([erased, box.model.shown(-1, "user")]).toEqual([[wanted.id], "anew"]);
  expect(box.everything(box.home)).not.toMatch(/FIRST-TASK|采购订单的答案/);
  expect(readFileSync(other.path, "utf8")).toContain("SECOND-TASK");
});

test("a conversation is erased thirty days after its last use, and the features hear of it", async () => {
  const box = await keeping();
  const [old, recent] = [await box.hold("old"), await box.hold("recent")];
  const daysAgo = (days) => new Date(Date.now() - days * 86_400_000);
  utimesSync(old.path, daysAgo(31), daysAgo(31));
  utimesSync(recent.path, daysAgo(29), daysAgo(29));
  const erased = [];
  const talk = await openConversation(box, {
    extraFeature: { onConversationErased: async (id) => void erased.push(id) },
  });
  await talk.send("/help");
  await talk.close();
  expect([erased, readdirSync(box.folder)]).toEqual([[old.id], [`${recent.id}.jsonl`]]);
});

test("by default nothing is kept, --continue says how to, and a person who leaves work hears of it once", async () => {
  const box = await sandbox();
  const mentions = [];
  for (const line of ["/help", "THE-TASK", "THE-TASK"]) {
    const talk = await openConversation(box, { ask: async () => undefined });
    await talk.send(line);
    await talk.close();
    mentions.push(talk.events("notice").filter(({ message }) => message.includes("--continue")).length);
  }
  expect(mentions).toEqual([0, 1, 0]);
  expect(box.everything(box.home)).not.toContain("THE-TASK");
  const { code, ended } = await box.run("--continue", "go on");
  expect([code, ended.message]).toEqual([1, expect.stringContaining('"keep": true')]);
});

test("work that cannot be kept stops before the next request, and nothing is lost once it can", async () => {
  const box = await keeping();
  box.write(box.folder, "a file where the folder belongs");
  const talk = await openConversation(box);
  expect([(await talk.send("THE-TASK")).reason, box.model.requests.length]).toEqual(["storage_failed", 0]);
  rmSync(box.folder);
  expect((await talk.send("/retry")).status).toBe("ok");
  await talk.close();
  expect((await box.continued()).events("resumed")[0].events[0].text).toBe("THE-TASK");
});

test("wherever a kill cuts the log, each call is followed by exactly one result", async () => {
  const box = await keeping({ "a.txt": "a" });
  const read = use("read", { path: "a.txt" });
  box.model.reply(together(read, use("missing"), read), { status: 500 }, "A summary.", together(read, read), "done");
  const { entries } = await readConversation((await box.hold("go", "/compact", "go on")).path);
  const seen = new Set();
  for (let length = 0; length <= entries.length; length++) {
    const { messages } = new ConversationLog("id", undefined, entries.slice(0, length)).history;
    const due = [];
    for (const message of messages) {
      expect(message.toolCallId).toBe(due.shift());
      if (message.role === "assistant") due.push(...message.content.flatMap((part) => part.id ?? []));
      seen.add(message.toolCallId);
    }
    expect(due).toEqual([]);
  }
  expect(seen.size).toBe(6);
});
