import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { toDiffContent, toMarkdown, toSafeCodeBlock } from "../../src/acp/content.ts";
import { toInputLine } from "../../src/acp/prompt.ts";
import { findSandboxObstacle } from "../../src/workspace/sandbox/index.ts";
import { API_KEY, eventually, sandbox } from "../support/kcode.ts";
import { editOf, use } from "../support/model.ts";
import { change, FIX, FIXED, NO_FAULTS, plan, SHOP, SOURCE, shell } from "../workflow/support.ts";
import { choose, findFaults, openEditor } from "./support.ts";

const ENDED = { stopReason: "end_turn" };
const CANCELLED = { stopReason: "cancelled" };

test("the check of messages can fail", () => {
  const update = { sessionUpdate: "tool_call", toolCallId: "1" };
  expect(findFaults("session/update", { sessionId: "1", update }, false)).toHaveLength(1);
});

test("the user decides on a diff, and a yes for one conversation does not reach another", async () => {
  const box = await sandbox({ "旧 a.txt": "keep\nold\n" });
  const editor = await openEditor(box, { answers: [choose("allow_always"), choose("reject_once")] });
  const [first, second] = [await editor.open(), await editor.open()];
  box.model.reply(...change("旧 a.txt", "old", "new"), editOf("旧 a.txt", "new", "newer"), { text: ["ANS", "WER"] });
  expect(await first.prompt("FIRST-PROMPT")).toEqual(ENDED);
  const diff = { type: "diff", path: box.at("旧 a.txt"), oldText: "keep\nold\n", newText: "keep\nnew\n" };
  const [, edit] = first.calls();
  expect(editor.asked).toMatchObject([{ toolCall: { toolCallId: edit.toolCallId, content: [diff] } }]);
  expect(edit).toMatchObject({ kind: "edit", status: "completed", content: [diff], rawInput: { path: "旧 a.txt" } });
  expect(first.chat()).toContain("ANSWER");

  box.model.reply(editOf("旧 a.txt", "newer", "x"), ...change("旧 a.txt", "newer", "x"));
  await second.prompt("go");
  expect(second.calls().map(({ status }) => status)).toEqual(["failed", "completed", "failed"]);
  expect([box.read("旧 a.txt"), editor.asked.length]).toEqual(["keep\nnewer\n", 2]);
  expect(box.model.shown()).not.toContain("FIRST-PROMPT");

  const [{ availableCommands }] = await eventually(
    () => first.updates("available_commands_update").at(0) && first.updates("available_commands_update"),
  );
  expect(availableCommands.map(({ name }) => name)).toEqual(expect.arrayContaining(["kd", "undo"]));
  editor.program.child.stdin.end();
  expect((await editor.program.finished()).code).toBe(0);
});

test("a cancellation stops a command, an open dialog and what waits, in its own session only", async () => {
  const box = await sandbox();
  const editor = await openEditor(box, { answers: [choose("allow_once")] });
  const [session, other] = [await editor.open(), await editor.open()];
  box.model.reply(shell(`echo LIVE-$((40 + 2)); touch begun; sleep 60`));
  const turns = [session.prompt("go"), session.prompt("and then")];
  await eventually(() => JSON.stringify(session.updates("tool_call_update")).includes("LIVE-42"));
  other.cancel();
  expect(await other.prompt("hello")).toEqual(ENDED);
  expect(session.calls()).toMatchObject([{ kind: "execute", status: "in_progress" }]);
  session.cancel();
  expect(await Promise.all(turns)).toEqual([CANCELLED, CANCELLED]);

  box.model.reply(use("write", { path: "a.txt", content: "x" }));
  const unanswered = session.prompt("write");
  await eventually(() => editor.asked.length === 2);
  session.cancel();
  const next = session.prompt("hello");
  expect([await unanswered, await next, box.has("a.txt")]).toEqual([CANCELLED, ENDED, false]);

  box.model.reply({ text: "slow", end: "stall" });
  const atOnce = session.prompt("go");
  session.cancel();
  expect(await atOnce).toEqual(CANCELLED);
});

test("a run shows its phases, takes a typed remark with the approval, and is delivered", async () => {
  const box = await sandbox(SHOP, NO_FAULTS);
  const editor = await openEditor(box, {
    answers: [choose("Type an answer…"), ...Array(3).fill(choose("allow_once"))],
  });
  const session = await editor.open();
  box.model.reply(plan([SOURCE]), ...FIX, "Done.");
  expect(await session.prompt("/kd quick make total() multiply")).toEqual(ENDED);
  expect(JSON.stringify(editor.asked[0].toolCall.content)).toContain(SOURCE);
  expect(box.read(SOURCE)).toBe(SHOP[SOURCE]);
  expect(await session.prompt("yes, but KEEP-THE-NAME")).toEqual(ENDED);
  expect([box.read(SOURCE), box.model.shown().includes("KEEP-THE-NAME")]).toEqual([FIXED, true]);
  expect(await session.prompt("/kd done")).toEqual(ENDED);
  const current = session.updates("plan").map(({ entries }) => entries.find(({ status }) => status === "in_progress"));
  expect(current.map((entry) => entry?.content)).toEqual(expect.arrayContaining(["plan", "execute"]));
  expect(
    session
      .updates("plan")
      .at(-1)
      .entries.every(({ status }) => status === "completed"),
  ).toBe(true);
});

test("an editor that approves everything does not answer a question in the user's name", async () => {
  const box = await sandbox();
  const session = await (await openEditor(box, { answers: [choose("allow_once")] })).open();
  box.model.reply(use("ask_user", { question: "Which?", options: ["red", "green"] }));
  await session.prompt("go");
  expect(session.chat()).toContain("Answer in your next message");
  await session.prompt("green");
  expect(box.model.shown()).toContain("The user answers: green");
});

test("a question is asked in a form, or else in the dialog or the chat", async () => {
  const box = await sandbox();
  const question = use("ask_user", { question: "Which?", options: ["red", "green", "blue"], multiple: true });
  const filled = () => ({ action: "accept", content: { choice: ["red", "blue", "invented"], text: "pink" } });
  box.model.reply(question);
  await (await (await openEditor(box, { forms: true, answers: [filled] })).open()).prompt("go");
  expect(box.model.shown()).toContain("The user answers: red; blue; pink");

  const session = await (await openEditor(box, { answers: [choose("green")] })).open();
  box.model.reply(question, use("ask_user", { question: "Why?" }), use("ask_user", { question: "And?" }));
  await session.prompt("go");
  expect(session.chat()).toContain("Why?");
  await session.prompt("because");
  expect(box.model.shown()).toMatch(/answers: green.*answers: because/s);
  expect(await session.prompt("/status")).toEqual(ENDED);
  expect(session.calls().at(-1).status).toBe("failed");
});

test("unsaved text is read, masked, and never written over", async () => {
  const box = await sandbox({
    "a.txt": "old\n",
    "gbk.txt": iconv.encode("采购订单保存校验，金额不能为空\r\none\r\n", "gbk"),
  });
  const buffers = { "a.txt": `old\nUNSAVED ${API_KEY}\n` };
  const save = (params) => {
    box.write("a.txt", buffers["a.txt"]);
    return choose("allow_once")(params);
  };
  const editor = await openEditor(box, {
    buffers,
    answers: [choose("reject_once"), save],
    flags: ["--allow", "write"],
  });
  const session = await editor.open();
  box.model.reply(...change("a.txt", "old", "new"));
  await session.prompt("go");
  expect(box.model.shown()).toContain("UNSAVED");
  expect(box.model.shown() + editor.program.stdout).not.toContain(API_KEY);
  expect(box.read("a.txt")).toBe("old\n");

  // The editor has not noticed the first write when the second comes, and it reads GBK as UTF-8.
  box.model.reply(editOf("a.txt", "old", "new"), editOf("a.txt", "new", "newer"), ...change("gbk.txt", "one", "two"));
  await session.prompt("again");
  expect([box.read("a.txt"), editor.asked.length]).toEqual([`newer\nUNSAVED ${API_KEY}\n`, 2]);
  expect(iconv.decode(box.bytes("gbk.txt"), "gbk")).toBe("采购订单保存校验，金额不能为空\r\ntwo\r\n");
});

test("pictures, files, selections and the editor's servers reach the model through the guards", async () => {
  const box = await sandbox({ "a b.txt": "LINKED\n", "b.txt": "x\n", ".env": "A=1\n" }, { settings: { vision: true } });
  const editor = await openEditor(box, { answers: [choose("allow_once"), choose("reject_once")] });
  const args = [resolve("test/mcp/server.mjs"), box.at("../log")];
  const session = await editor.open([{ name: "db", command: process.execPath, args, env: [] }]);
  const uri = (name) => pathToFileURL(box.at(name)).href;
  const link = { type: "resource_link", name: "a b.txt", uri: uri("a b.txt") };
  const selection = (name, text) => ({ type: "resource", resource: { uri: `${uri(name)}#L1:1`, text } });
  const picture = { type: "image", data: "UElDVFVSRQ==", mimeType: "image/png" };
  await session.prompt("/mcp", link);
  box.model.reply(use("db_query", { sql: "it" }));
  await session.prompt("compare ", link, " with this", selection("b.txt", `SELECTED ${API_KEY}`), picture);
  expect(box.model.shown()).toMatch(/compare a b.txt with this.*LINKED.*b.txt#L1:1.*SELECTED.*rows for it/s);
  expect(JSON.stringify(box.model.requests[0].messages)).toContain("base64,UElDVFVSRQ==");
  expect(box.model.shown()).not.toContain(API_KEY);

  const refused = await session.prompt("look", selection(".env", "A=1"));
  expect([refused._meta.kcode.reason, box.model.requests.length]).toEqual(["not_allowed", 2]);
  await (await editor.open()).prompt("hello");
  expect(JSON.stringify(box.model.requests.at(-1).tools)).not.toContain("db_query");
});

test("a kept conversation is listed, redrawn and continued by a later process", async () => {
  const box = await sandbox({ "a.txt": "old\n" }, { settings: { history: { keep: true } } });
  const earlier = await openEditor(box, { flags: ["--allow", "write"] });
  const { sessionId, prompt } = await earlier.open();
  box.model.reply(...change("a.txt", "old", "new"), "ANSWER");
  await prompt("QUESTION");
  expect(await earlier.request("session/close", { sessionId })).toEqual({});
  expect((await prompt("more")).error.code).toBe(-32002);

  const editor = await openEditor(box);
  const { sessions } = await editor.request("session/list", { cwd: box.dir });
  expect(sessions).toMatchObject([{ sessionId, cwd: box.dir, title: "QUESTION" }]);
  const load = (id) => editor.request("session/load", { sessionId: id, cwd: box.dir, mcpServers: [] });
  expect([await load(sessionId), (await load("../other")).error.code]).toEqual([{}, -32002]);
  const session = editor.session(sessionId);
  expect(session.updates("user_message_chunk")).toMatchObject([{ content: { text: "QUESTION" } }]);
  expect(session.calls()[1]).toMatchObject({ status: "completed", content: [{ type: "diff", newText: "new\n" }] });
  await load(sessionId);
  expect(await session.prompt("go on")).toEqual(ENDED);
  expect(box.model.shown()).toMatch(/QUESTION.*ANSWER.*go on/s);
});

test("bad input and failures are explained, and the session goes on", async () => {
  const box = await sandbox();
  const editor = await openEditor(box);
  editor.program.child.stdin.write("not JSON\n");
  const open = async (cwd) => (await editor.request("session/new", { cwd, mcpServers: [] })).error;
  expect([(await open("here")).code, (await open(box.at("missing"))).code]).toEqual([-32602, -32602]);
  const session = await editor.open();
  const { error } = await editor.request("session/load", {
    sessionId: session.sessionId,
    cwd: box.dir,
    mcpServers: [],
  });
  expect(error.message).toContain('"keep": true');
  expect((await session.prompt({ type: "audio", data: "", mimeType: "audio/wav" })).error.code).toBe(-32602);
  expect((await session.prompt("/nonsense")).error.data.reason).toBe("unknown_command");
  box.model.reply({ status: 401 });
  expect((await session.prompt("go")).error.message).toContain("key");
  expect(await session.prompt("go")).toEqual(ENDED);
});

test("text that is not the model's answer stays text", () => {
  expect(toSafeCodeBlock("a\n```\n\x1b[2J")).toBe("````\na\n```\n␛[2J\n````");
  expect(toMarkdown("![x](y) <b> kd_plan _a_")).toBe("!\\[x](y) \\<b> kd_plan \\_a_");
  const cutShort = "--- a/x\n+++ b/x\n@@ -1,3 +1,3 @@\n-a\n";
  expect(toDiffContent(cutShort, ".")).toMatchObject([{ content: { text: toSafeCodeBlock(cutShort, "diff") } }]);
});

test("only an attachment that the user placed in the text is named there", () => {
  const link = { type: "resource_link", name: "spec", uri: pathToFileURL("需求 1.docx").href };
  const read = (...parts) =>
    toInputLine(
      parts.map((part) => (part === link ? link : { type: "text", text: part })),
      resolve("."),
    ).text;
  expect([read("/kd ", link), read("看", link, "的第二节"), read(link)]).toEqual([
    "/kd 需求 1.docx",
    "看 需求 1.docx的第二节",
    " 需求 1.docx",
  ]);
  expect([read("/undo", link), read(link, "/undo"), read("!make", link), read("a", "b")]).toEqual([
    "/undo",
    "/undo",
    "!make",
    "a\nb",
  ]);
  expect(() => read("!cat ", link)).toThrow("Type its path");
});

test("a run's document is sent once, and a denied buffer never", async () => {
  const denial = JSON.stringify({ permissions: { deny: ["Read(./customers/**)"] } });
  const box = await sandbox({ ...SHOP, "spec.md": "THE-REQUIREMENT", ".claude/settings.json": denial }, NO_FAULTS);
  const session = await (await openEditor(box)).open();
  const attach = (name, text) => ({ type: "resource", resource: { uri: pathToFileURL(box.at(name)).href, text } });
  await session.prompt("see", attach("customers/new.txt", "CUSTOMER-DATA"));
  expect([box.model.requests, session.chat()]).toEqual([[], expect.stringContaining("denies this")]);
  await session.prompt("/kd quick ", attach("spec.md", "THE-REQUIREMENT"));
  expect(JSON.stringify(box.model.requests[0]).match(/THE-REQUIREMENT/g)).toHaveLength(1);
});

test("a job's question between turns waits for the next turn", async ({ skip }) => {
  const box = await sandbox();
  if (await findSandboxObstacle(await box.open())) skip();
  const editor = await openEditor(box, { answers: [choose("allow_once")], flags: ["--allow", "sandbox"] });
  const session = await editor.open();
  box.model.reply(use("bash", { command: "touch started; sleep 60", background: true }));
  await session.prompt("go");
  box.write("AGENTS.md", "mine");
  // The project is looked at every two seconds.
  await sleep(2600);
  expect(editor.asked).toEqual([]);
  await session.prompt("next");
  await eventually(async () => (await session.prompt("/status")) && editor.asked.length === 1);
  expect([editor.asked[0].toolCall.title, box.read("AGENTS.md")]).toEqual([
    expect.stringContaining("AGENTS.md"),
    "mine",
  ]);
});
