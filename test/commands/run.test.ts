import { describe, expect, test } from "vitest";
import { chooseUsableModel } from "../../src/commands/model.ts";
import { trustFiles } from "../../src/core/settings/trust.ts";
import { scratch } from "../support/folder.ts";
import { eventually, sandbox } from "../support/kcode.ts";
import { use } from "../support/model.ts";

const withCommand = (template, files = {}) => sandbox({ ".kcode/commands/demo.md": template, ...files });

test("each further shell argument is exactly one argument", async () => {
  const box = await withCommand("[$1] [$2] [$3]");
  await box.run("/demo", "a", "b c", "d");
  expect(box.model.shown(0, "user")).toBe("[a] [b c] [d]");
});

test("/help shows hints, and an edited or new command applies at once", async () => {
  const box = await withCommand("# Fix a bug\n$2 $1");
  const chat = box.converse();
  expect((await chat.data("/help")).commands).toContainEqual({ name: "demo", hint: "$1 $2", description: "Fix a bug" });
  box.write(".kcode/commands/demo.md", "Changed.");
  await chat.send("/demo");
  expect(box.model.shown(0, "user")).toBe("Changed.");
});

test("/preview shows what the model would get, and calls none", async () => {
  const box = await withCommand("!`cat $1` $2 @b.txt", { "a.txt": "A-BODY", "b.txt": "B-BODY" });
  const { stdout } = await box.kcode("run", "/preview", "demo", "a.txt", "two words");
  expect(box.model.requests).toEqual([]);
  await box.run("/demo a.txt 'two words'");
  expect(stdout).toBe(`${box.model.requests[0].messages.at(-1).content}\n`);
  expect(stdout).toMatch(/^A-BODY two words @b.txt.*B-BODY/s);
});

test("text from an argument, a file or a command is not expanded again", async () => {
  const trap = "$1 @secret.txt !`touch made`";
  const box = await withCommand("@a.txt !`cat a.txt` $ARGUMENTS", { "a.txt": trap, "secret.txt": "NOT-ATTACHED" });
  await box.run("--allow", "shell", `/demo ${trap}`);
  expect(box.model.shown(0, "user").split(trap)).toHaveLength(4);
  expect([box.model.shown().includes("NOT-ATTACHED"), box.has("made")]).toEqual([false, false]);
});

test.for([
  ["@.env", ""],
  ["@../outside.txt", ""],
  ["@$1", ".env"],
  ["!`cat $1`", ".env"],
  ["---\nallowed-tools: Bash(touch:*)\n---\n!`touch made`", ""],
])("%j with %j needs a yes, and without one nothing is sent", async ([template, typed]) => {
  const box = await withCommand(template, { ".env": "A=1", "../outside.txt": "x" });
  expect((await box.run(`/demo ${typed}`)).ended.reason).toBe("not_allowed");
  expect([box.model.requests, box.has("made")]).toEqual([[], false]);
});

test.for([
  ["../home/.claude", "@~/.claude/kit/plan.md", "", "ok"],
  ["../home/.claude", "@$HOME/.claude/kit/plan.md", "", "ok"],
  [".claude", "@~/.claude/kit/plan.md", "", "not_allowed"],
  ["../home/.claude", "@~/.claude/settings.json", "", "not_allowed"],
  ["../home/.claude", "@~/.claude/../../diary.md", "", "not_allowed"],
  ["../home/.claude", "@~/.claude/kit/$1.md", "plan", "not_allowed"],
])("a command in %s with %s and %j: %s", async ([folder, template, typed, expected]) => {
  const files = ["../home/.claude/kit/plan.md", "../home/.claude/settings.json", "../diary.md"];
  const box = await sandbox(Object.fromEntries(files.map((path) => [path, "FILE-BODY"])));
  box.write(`${folder}/commands/demo.md`, template);
  const { ended, stdout } = await box.run(`/preview demo ${typed}`);
  expect([ended.reason ?? ended.status, stdout.includes("FILE-BODY")]).toEqual([expected, expected === "ok"]);
});

test("a span that could run its argument is refused whatever is allowed, unless it provably only reads", async () => {
  const box = await withCommand("!`bash -e -c $1`", { ".kcode/commands/say.md": "!`echo bash $1`" });
  expect((await box.run("--allow", "shell", "/demo touch made")).ended.message).toContain("argument as code");
  expect((await box.run("/preview say touch made")).data.prompt).toBe("bash touch made");
  expect(box.has("made")).toBe(false);
});

test("a span that could change something is held to the agent's limits, in a preview too", async () => {
  const box = await withCommand("!`touch made`", {
    ".kcode/agents/reader.md": "---\ntools: Read\n---\nRead.",
    ".kcode/commands/look.md": "---\nagent: reader\n---\n!`echo seen`",
  });
  const chat = box.converse("--allow", "shell");
  await chat.send("/agent plan");
  for (const line of ["/demo", "/preview demo"]) expect((await chat.send(line)).reason).toBe("not_allowed");
  expect([(await chat.data("/preview look")).prompt, box.has("made")]).toEqual(["seen", false]);
});

test("a span that exits non-zero gives its output and says so", async () => {
  const box = await withCommand("Fix: !`echo 2 tests failed; exit 3`");
  await box.run("--allow", "shell", "/demo");
  expect(box.model.shown(0, "user")).toMatch(/Fix: 2 tests failed\n.*3/);
});

test("cancelling a span sends nothing", async () => {
  const box = await withCommand("!`touch began; sleep 600`");
  const chat = box.converse("--allow", "shell");
  const input = chat.type("/demo");
  await eventually(() => box.has("began"));
  chat.type("/stop");
  expect([(await chat.end(input)).status, box.model.requests]).toEqual(["cancelled", []]);
});

test("a subtask gets the file and the selected model, and only its answer comes back", async () => {
  const box = await withCommand("---\nagent: general\n---\nSIDE-TASK @a.txt", { "a.txt": "FILE-BODY" });
  box.model.reply("ok", "SIDE-ANSWER");
  const chat = box.converse();
  for (const line of ["EARLIER-TALK", "/model second"]) await chat.send(line);
  await chat.send("/demo");
  expect(chat.answer()).toBe("okSIDE-ANSWER");
  await chat.send("and now?");
  expect(box.model.requests[1].model).toBe("second");
  expect(box.model.shown(1, "user")).toMatch(/^SIDE-TASK.*FILE-BODY/s);
  expect(box.model.shown(2)).toMatch(/EARLIER-TALK.*SIDE-ANSWER/s);
  expect(box.model.shown(2)).not.toContain("FILE-BODY");
});

test("a command's model wins over its agent's, for that command alone", async () => {
  const box = await withCommand("---\nagent: a\nmodel: sonnet\n---\nGo.", {
    ".kcode/agents/a.md": "---\nmodel: agents/own\n---\nAGENT-PROMPT",
    ".kcode/commands/other.md": "---\nagent: a\n---\nGo.",
  });
  const chat = box.converse();
  for (const line of ["/demo", "/other", "plain"]) await chat.send(line);
  expect(box.model.requests.map(({ model }) => model)).toEqual(["sonnet", "agents/own", "scripted"]);
  expect([1, 2].map((index) => box.model.shown(index, "system").includes("AGENT-PROMPT"))).toEqual([true, false]);
});

test("/init has the model write AGENTS.md, which needs a yes of its own", async () => {
  const box = await sandbox();
  box.model.reply(use("write", { path: "AGENTS.md", content: "# Notes" }));
  expect((await box.run("--allow", "write", "/init in Chinese")).outcomes()).toEqual(["not_allowed"]);
  expect(box.model.shown(0, "user")).toMatch(/^Create or update `AGENTS.md`.*项目 dir.*in Chinese$/s);
});

describe("with a provider's own endpoint", () => {
  test.for([
    ["deepseek/other", "project", "deepseek/other"],
    ["sonnet", "user", /names no provider/],
    ["github-copilot/gpt", "user", /names no provider/],
    ["anthropic/claude", "user", /ANTHROPIC_API_KEY/],
    ["openai/gpt", "user", "openai/gpt"],
    ["openai/gpt", "project", /kcode trust "a.md"/],
    ["openai/gpt", "trusted project", "openai/gpt"],
  ])("%s from the %s", async ([name, owner, expected]) => {
    const folder = scratch({ "a.md": "Go." });
    Object.assign(folder.env, { KCODE_MODEL: "deepseek/chat", DEEPSEEK_API_KEY: "one", OPENAI_API_KEY: "two" });
    const project = await folder.open();
    if (owner === "trusted project") await trustFiles(project, ["a.md"]);
    const said = [];
    const host = {
      project,
      emit: (event) => said.push(event.message.en),
      model: () => ({ choice: project.settings, env: project.env }),
    };
    const model = await chooseUsableModel({ name, setBy: owner === "user" ? undefined : folder.at("a.md") }, host);
    expect([model, said]).toEqual(
      typeof expected === "string" ? [expected, []] : [undefined, [expect.stringMatching(expected)]],
    );
  });
});

test("Claude Code's fenced span runs whole with its arguments as data, and its project folder is filled in", async () => {
  const box = await sandbox({
    ".claude/commands/env.md":
      "In ${CLAUDE_PROJECT_DIR}:\n```!\necho one\necho $1\n```\n````\n```!\necho no\n```\n````",
    ".claude/commands/any.md": "```!\necho one\n$1\n```",
  });
  const { data } = await box.run("--allow", "shell", "/preview env a; touch b");
  expect(data.prompt).toBe(`In ${box.dir}:\none\na; touch b\n\`\`\`\`\n\`\`\`!\necho no\n\`\`\`\n\`\`\`\``);
  expect((await box.run("--allow", "shell", "/preview any touch b")).ended.reason).toBe("invalid_input");
  expect(box.has("b")).toBe(false);
});
