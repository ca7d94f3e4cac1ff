import { once } from "node:events";
import { appendFileSync, chmodSync } from "node:fs";
import { createServer } from "node:net";
import { describe, expect, onTestFinished, test } from "vitest";
import { openJournal } from "../../../src/supervisor/journal.ts";
import { API_KEY } from "../../support/kcode.ts";
import { openTerminal } from "../../support/terminal.ts";
import { jsonLines, SHAPES, session } from "../agents/transcripts.ts";
import { hooked } from "./hooked.ts";

const ERROR = "cannot find symbol getCustomValue";
const MAKE = { tool_name: "Bash", tool_input: { command: "make" } };
const REVIEW = JSON.stringify({ problem: true, summary: "No test ran", advice: "SIDE-ADVICE", worth: false });

const contextOf = (reply) => reply?.hookSpecificOutput.additionalContext;

test("Claude Code hears a lesson once and a loop at its third failure; no secret is stored", async () => {
  const box = await hooked("claude");
  await box.kcode("lessons", "add", "--title", "Misspelt method", "--problem", ERROR, "--fix", "LESSON-FIX");
  const fail = (more) =>
    box.fire("PostToolUseFailure", { ...MAKE, error: `Exit code 1\n${ERROR}\n${API_KEY}`, ...more });
  expect(contextOf(await fail())).toContain("LESSON-FIX");
  expect(await fail()).toBeUndefined();
  expect(contextOf(await fail({ agent_id: "helper" }))).not.toContain("loop");
  expect(await fail()).toMatchObject({
    systemMessage: expect.stringContaining("A loop"),
    hookSpecificOutput: {
      hookEventName: "PostToolUseFailure",
      additionalContext: expect.stringContaining("in a loop"),
    },
  });
  expect(box.everything()).not.toContain(API_KEY);
});

test.each([
  ["fails again", true, /in a loop/],
  ["works, and is not in the transcript yet", false, /^$/],
])("Codex's exit status is taken from its transcript: a third call that %s", async (_, fails, advice) => {
  const box = await hooked("codex");
  const { path } = session("codex", box);
  const ran = (tool_use_id, failed = true) => {
    if (failed) appendFileSync(path, jsonLines(SHAPES.codex.run("make", "no", true, tool_use_id)));
    const call = { ...MAKE, tool_use_id, tool_response: failed ? "no" : "built" };
    return box.fire("PostToolUse", { ...call, transcript_path: path });
  };
  expect([await ran("a"), await ran("b")]).toEqual([undefined, undefined]);
  expect(contextOf(await ran("c", fails)) ?? "").toMatch(advice);
});

test("Codex's command is found in a long transcript, behind later records that name it too", async () => {
  const box = await hooked("codex");
  const { path, works } = session("codex", box);
  works("cat big", "x".repeat(2_000_000));
  const later = { type: "response_item", payload: { type: "function_call_output", call_id: "call_1" } };
  appendFileSync(path, `${jsonLines([...SHAPES.codex.run("make", "ONLY-HERE", true, "call_1"), later])}{"id":"call_1`);
  await box.fire("PostToolUse", { ...MAKE, tool_use_id: "call_1", tool_response: "", transcript_path: path });
  expect(openJournal(await box.open()).findings("codex:one")).toMatchObject([
    { kind: "failure", excerpt: expect.stringContaining("ONLY-HERE") },
  ]);
});

test("of calls that work only hashes are kept, and those count towards a loop", async () => {
  const box = await hooked("claude");
  const read = (file_path) => box.fire("PostToolUse", { tool_name: "Read", tool_input: { file_path } });
  await box.fire("UserPromptSubmit", { prompt: "go" });
  expect([await read("FIRST-FILE"), await read("b")]).toEqual([undefined, undefined]);
  expect(box.everything()).not.toContain("FIRST-FILE");
  expect([await read("FIRST-FILE"), await read("b")]).toEqual([undefined, undefined]);
  expect(contextOf(await read("FIRST-FILE"))).toContain("the same results 3 times");
});

test("with a side model, @check sees the calls that worked", async () => {
  const box = await hooked("claude");
  Object.assign(box.env, { KCODE_SIDE_MODEL: "side", KCODE_SIDE_BASE_URL: box.model.url });
  box.model.reply(REVIEW);
  await box.fire("UserPromptSubmit", { prompt: "go" });
  await box.fire("PostToolUse", { tool_name: "Write", tool_input: { content: "WRITTEN-CODE" } });
  await box.fire("UserPromptSubmit", { prompt: "@check" });
  expect(box.model.shown()).toContain("WRITTEN-CODE");
});

test("any password in a settings file that the agent prints is masked before it is stored", async () => {
  const box = await hooked("claude");
  const tool_input = { command: "cat db.properties; false" };
  await box.fire("PostToolUseFailure", { tool_name: "Bash", tool_input, error: "user = erp\ndb.password = letmein" });
  expect(box.everything()).toContain("user = erp");
  expect(box.everything()).not.toContain("letmein");
});

test.each([
  [
    "PostToolUse",
    { tool_name: "Read", tool_output: `Holds ${API_KEY}` },
    new RegExp(`ToolOutput":"Holds ${API_KEY}.*in a loop`),
  ],
  ["UserPromptSubmit", { prompt: [{ type: "text", text: "go on" }] }, /additionalContext.*in a loop/],
  ["PreToolUse", MAKE, /deny.*was not run.*in a loop/],
  ["Stop", { response_text: "I give up" }, /deny.*in a loop/],
])("Kimi's advice waits for %s", async (event, fields, reply) => {
  const box = await hooked("kimi", { agent_id: "main" });
  for (const _ of [1, 2, 3])
    expect(await box.fire("PostToolUseFailure", { ...MAKE, error: { message: ERROR } })).toBeUndefined();
  if (event === "PostToolUse")
    expect(await box.fire(event, { tool_name: "Read", tool_output: "cut".padEnd(2000) })).toBeUndefined();
  expect(JSON.stringify(await box.fire(event, fields))).toMatch(reply);
  expect(await box.fire(event, fields)).toBeUndefined();
});

test("Kimi's advice is held back by an edit, and refuses the next call once the failure has returned", async () => {
  const box = await hooked("kimi");
  const fail = (error = ERROR) => box.fire("PostToolUseFailure", { ...MAKE, error });
  const edit = { tool_name: "Edit", tool_input: { path: "a" }, tool_output: "Edited" };
  for (const _ of [1, 2, 3]) await fail();
  const events = [
    ["PreToolUse", edit],
    ["PostToolUse", edit],
    ["PreToolUse", MAKE],
  ];
  for (const [event, fields] of events) expect(await box.fire(event, fields)).toBeUndefined();
  await fail();
  const refusal = (await box.fire("PreToolUse", edit)).hookSpecificOutput.permissionDecisionReason;
  expect(refusal).toContain("in a loop");
  await fail(refusal);
  expect(await box.fire("PreToolUse", edit)).toBeUndefined();
  const findings = openJournal(await box.open()).findings("kimi:one");
  expect(findings).toMatchObject([{ kind: "loop", repeats: 4 }]);
});

test("a hook has the side model confirm a loop, and remembers that it was dismissed", async () => {
  const box = await hooked("claude");
  Object.assign(box.env, { KCODE_SIDE_MODEL: "side", KCODE_SIDE_BASE_URL: box.model.url });
  box.model.reply('{"loop": false}', '{"loop": true, "cause": "A stale jar", "advice": "Delete it"}');
  const fail = () => box.fire("PostToolUseFailure", { ...MAKE, error: ERROR });
  for (const _ of [1, 2, 3, 4]) expect(await fail()).toBeUndefined();
  const reply = await fail();
  expect(reply.systemMessage).toMatch(/5 times\.\nkcode: Root cause: A stale jar$/);
  const advice = contextOf(reply);
  expect(advice).toMatch(/in a loop[\s\S]*A stale jar/);
  expect(advice).not.toContain("You were told this before");
});

describe("while new scripts keep printing one line", () => {
  async function withSideModel(supervisor = {}) {
    const box = await hooked("claude", {}, {}, { settings: { supervisor } });
    Object.assign(box.env, { KCODE_SIDE_MODEL: "side", KCODE_SIDE_BASE_URL: box.model.url });
    let step = 0;
    async function runScripts(count) {
      for (const last = step + count; step < last; step++) {
        const stdout = `${"x".repeat(step)}\nGenerated by the report tool`;
        const call = { tool_name: "Bash", tool_input: { command: `python t${step}.py` }, tool_response: { stdout } };
        await box.fire("PostToolUse", call);
      }
    }
    return { ...box, runScripts };
  }

  test("the side model's budget holds from one hook to the next", async () => {
    const box = await withSideModel({ maxTokens: 5000 });
    box.model.reply({ text: '{"loop": false}', usage: { input: 4900, output: 10 } });
    await box.runScripts(8);
    expect(box.model.requests).toHaveLength(1);
  });

  test("a side model that has kept one hook waiting is left alone by the next", async () => {
    const box = await withSideModel();
    box.model.reply({ text: "", end: "stall" });
    await box.runScripts(8);
    expect(box.model.requests).toHaveLength(1);
  });

  test("the questions neither stop nor crowd once the oldest steps are dropped", async () => {
    const box = await withSideModel();
    await box.runScripts(120);
    const asked = box.model.requests.length;
    await box.runScripts(80);
    expect(box.model.requests.length - asked).toBe(2);
  });
});

test("a team's store that hangs is tried by one hook, and left alone by the next", async () => {
  const sockets = [];
  const silent = createServer((socket) => sockets.push(socket)).listen(0, "127.0.0.1");
  await once(silent, "listening");
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    silent.close();
  });
  const settings = { lessons: { url: `postgres://a:b@127.0.0.1:${silent.address().port}/c` } };
  const box = await hooked("claude", {}, {}, { settings });
  await box.fire("PostToolUseFailure", { ...MAKE, error: ERROR });
  const tries = sockets.length;
  await box.fire("PostToolUseFailure", { ...MAKE, error: ERROR, session_id: "two" });
  expect([tries > 0, sockets.length]).toEqual([true, tries]);
});

test("a failure or a stop does not wait for the side model, and @check does", async () => {
  const box = await hooked("claude");
  Object.assign(box.env, { KCODE_SIDE_MODEL: "side", KCODE_SIDE_BASE_URL: box.model.url });
  box.model.reply(REVIEW);
  await box.fire("PostToolUseFailure", { ...MAKE, error: ERROR });
  await box.fire("Stop", { last_assistant_message: "Done." });
  expect(box.model.requests).toEqual([]);
  expect(contextOf(await box.fire("UserPromptSubmit", { prompt: "@check" }))).toContain("SIDE-ADVICE");
  expect(box.model.shown()).toContain(ERROR);
});

test("under watch, the side model's advice reaches the agent, and nothing is recorded twice", async () => {
  const files = { "../bin/kimi": "#!/bin/sh\necho ready; cat" };
  const box = await hooked("kimi", { session_id: "session_one", agent_id: "main" }, files);
  chmodSync(box.at("../bin/kimi"), 0o755);
  Object.assign(box.env, { KCODE_SIDE_MODEL: "side", KCODE_SIDE_BASE_URL: box.model.url });
  box.model.reply(REVIEW);
  const terminal = await openTerminal(box, ["watch", "--", "../bin/kimi", "build it"], { ready: "ready" });
  await box.fire("UserPromptSubmit", { prompt: "build it" });
  const fail = () => box.fire("PostToolUseFailure", { ...MAKE, error: { message: ERROR } });
  // The first hook comes before the transcript is found, and the second after.
  await fail();
  session("kimi", box).user("build it").fails(ERROR);
  await terminal.sees("No test ran");
  await fail();
  expect(contextOf(await box.fire("UserPromptSubmit", { prompt: "and?" }))).toContain("SIDE-ADVICE");
  const findings = openJournal(await box.open()).findings("kimi:session_one");
  expect(findings.map(({ kind }) => kind)).toEqual(["risk", "failure"]);
});

test.each([
  ["no input", "", {}],
  ["half a payload", '{"session_id":', {}],
  ["a folder that is gone", '{"session_id":"s","cwd":"nowhere"}', {}],
  ["broken settings", '{"session_id":"s"}', { "kcode.jsonc": "{" }],
  ["a damaged database", '{"session_id":"s"}', { "../home/hooks.db": "damaged".repeat(99) }],
])("with %s, a hook says nothing and succeeds", async (_, input, files) => {
  expect(await (await hooked("claude", {}, files)).call(input)).toBeUndefined();
});
