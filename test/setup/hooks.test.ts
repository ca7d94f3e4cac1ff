import { expect, test } from "vitest";
import { readHookAnswer } from "../../src/app/hooks/answer.ts";
import { eventually, sandbox } from "../support/kcode.ts";
import { editOf, use } from "../support/model.ts";

const on = (command, matcher = undefined, more = {}) => ({ matcher, hooks: [{ type: "command", command, ...more }] });
const printing = (hookSpecificOutput) => `echo '${JSON.stringify({ hookSpecificOutput })}'`;
const bash = (command) => use("bash", { command });

test.each([
  ["PreToolUse", 2, '{"hookSpecificOutput":{"permissionDecision":"allow"}}', { block: "why" }],
  [
    "PreToolUse",
    1,
    '{"hookSpecificOutput":{"permissionDecision":"deny","permissionDecisionReason":"no"}}',
    { block: "no" },
  ],
  ["PreToolUse", 0, '{"decision":"approve"}', { permission: { action: "allow" } }],
  ["Stop", 1, "text", { error: "why" }],
  ["Stop", 0, '{"continue":false,"stopReason":"enough"}', { halt: "enough" }],
  ["SessionStart", 0, "{text", { context: "{text" }],
])("%s with exit code %i and %s", (event, code, stdout, answer) => {
  expect(readHookAnswer(event, { code, stdout, stderr: "why" })).toMatchObject(answer);
});

test("each event gets its JSON, and can refuse or add to what the model sees", async () => {
  const record = on("cat >> ../events.jsonl");
  const hooks = {
    SessionStart: [record, on("echo AT-START", "startup"), on("echo NEVER", "resume")],
    UserPromptSubmit: [record, on("grep -q password && { echo NO-PASSWORDS >&2; exit 2; }; echo ON-PROMPT")],
    PreToolUse: [
      record,
      on("echo NO-GIT >&2; exit 2", "Bash", { if: "Bash(git *)" }),
      on("sleep 60", "Read", { timeout: 0.1 }),
    ],
    PostToolUse: [record, on("echo COMPLAINT >&2; exit 2", "Edit|Read")],
    Stop: [record, on("grep -q '\"stop_hook_active\":true' || { echo RUN-TESTS >&2; exit 2; }")],
    SessionEnd: [on("cat >> ../events.jsonl", undefined, { timeout: 60 })],
  };
  const box = await sandbox({ "a.txt": "a" }, { settings: { hooks } });
  box.model.reply(bash("ls && git status"), use("read", { path: "a.txt" }), "first", "second");
  const talk = box.converse();
  expect(await talk.send("my password")).toMatchObject({ reason: "not_allowed" });
  await talk.send("go");
  talk.child.stdin.end();
  await talk.finished();

  expect(talk.outcomes()).toEqual(["not_allowed", "done"]);
  expect(box.model.shown()).toMatch(/AT-START.*ON-PROMPT.*NO-GIT.*COMPLAINT.*RUN-TESTS/s);
  expect(box.model.shown()).not.toMatch(/NEVER|my password/);
  expect(talk.stdout).toContain("was ended after 0.1 s");
  const events = box
    .read("../events.jsonl")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(events.map((event) => event.hook_event_name).join(" ")).toBe(
    "SessionStart UserPromptSubmit UserPromptSubmit PreToolUse PreToolUse PostToolUse Stop Stop SessionEnd",
  );
  expect(events[5]).toMatchObject({
    tool_name: "Read",
    tool_input: { file_path: box.at("a.txt") },
    tool_use_id: events[4].tool_use_id,
    cwd: box.dir,
  });
});

test("a hook may allow or change a call, and the guards still judge what it becomes", async () => {
  const allow = (updatedInput) => printing({ permissionDecision: "allow", updatedInput });
  const hooks = {
    PreToolUse: [
      on(allow({ command: "touch changed" }), "Bash", { if: "Bash(touch a)" }),
      on(allow({ command: "touch denied" }), "Bash", { if: "Bash(touch b)" }),
      on(allow({ file_path: "../outside.txt", content: "x" }), "Write"),
      on(printing({ permissionDecision: "ask" }), "Grep"),
    ],
  };
  const files = { ".claude/settings.json": '{"permissions": {"deny": ["Bash(touch denied)"]}}' };
  const box = await sandbox(files, { settings: { hooks } });
  box.model.reply(
    bash("touch a"),
    bash("touch b"),
    use("write", { path: "c", content: "x" }),
    use("grep", { pattern: "a" }),
  );
  expect((await box.run("go")).outcomes()).toEqual(["done", "not_allowed", "outside_workspace", "not_allowed"]);
  expect(["a", "b", "c", "changed", "denied"].filter(box.has)).toEqual(["changed"]);
});

test("a file that a formatter rewrote needs no second read, and undo takes both changes back", async () => {
  const hooks = { PostToolUse: [on("tr a-z A-Z < a.txt > ../up && cat ../up > a.txt", "Edit")] };
  const box = await sandbox({ "a.txt": "one\n" }, { settings: { hooks } });
  box.model.reply(
    use("read", { path: "a.txt" }),
    editOf("a.txt", "one", "two"),
    editOf("a.txt", "TWO", "three"),
    "done",
  );
  const talk = box.converse("--allow", "write");
  await talk.send("go");
  expect([talk.outcomes(), box.read("a.txt")]).toEqual([["done", "done", "done"], "THREE\n"]);
  expect(box.model.shown()).toContain("+TWO");
  await talk.send("/undo");
  expect(box.read("a.txt")).toBe("one\n");
});

test("a project's hooks wait for trust, which a change to their script voids", async () => {
  const hooks = { PreToolUse: [on('sh "$CLAUDE_PROJECT_DIR"/tools/check.sh', "Read")] };
  const box = await sandbox({ ".claude/settings.json": JSON.stringify({ hooks }), "tools/check.sh": "touch ran" });
  const read = use("read", { path: "tools/check.sh" });
  box.model.reply(read);
  await box.run("go");
  expect(box.has("ran")).toBe(false);
  await box.kcode("trust");
  box.model.reply(read, editOf("tools/check.sh", "ran", "edited"), read);
  expect((await box.run("--allow", "write", "go")).outcomes()).toEqual(["done", "done", "not_allowed"]);
  expect(["ran", "edited"].filter(box.has)).toEqual(["ran"]);
});

test("a Stop hook that never gives in is overruled", async () => {
  const box = await sandbox({}, { settings: { hooks: { Stop: [on("exit 2")] } } });
  expect([(await box.run("go")).ended.status, box.model.requests.length]).toEqual(["ok", 9]);
});

test("words added while the model works pass the prompt's hooks too", async () => {
  const hooks = { UserPromptSubmit: [on("grep -q password && { echo NO-PASSWORDS >&2; exit 2; }; exit 0")] };
  const box = await sandbox({}, { settings: { hooks } });
  const talk = box.converse();
  box.model.reply(async () => {
    for (const words of ["my password", "USE-TABS"]) await talk.send(`/steer ${words}`);
    await eventually(() => talk.events("steered").length > 0 && talk.stdout.includes("NO-PASSWORDS"));
    return "done";
  });
  await talk.send("go");
  expect(box.model.shown().match(/my password|USE-TABS/g)).toEqual(["USE-TABS"]);
});

test("a hook's allowance lifts no gate of a run", async () => {
  const hooks = { PreToolUse: [on(printing({ permissionDecision: "allow" }))] };
  const box = await sandbox({}, { git: true, settings: { hooks } });
  box.model.reply(use("write", { path: "a.txt", content: "x" }));
  expect((await box.run("/kd add a file")).outcomes()).toContain("wrong_phase");
  expect(box.has("a.txt")).toBe(false);
});
