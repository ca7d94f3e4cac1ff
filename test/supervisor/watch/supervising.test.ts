import { chmodSync } from "node:fs";
import { expect, test } from "vitest";
import { openJournal } from "../../../src/supervisor/journal.ts";
import { createScreen } from "../../../src/supervisor/watch/screen.ts";
import { eventually, sandbox } from "../../support/kcode.ts";
import { KEY, openTerminal } from "../../support/terminal.ts";
import { session } from "../agents/transcripts.ts";

const LOOP = "the same failure has appeared 3 times";
const REVIEW = JSON.stringify({ problem: true, summary: "No \x1b[2Jtest ran", advice: "Run one", worth: false });

/** A stand-in that echoes what is typed, while the test writes its transcript. */
async function withAgent(name, start = "") {
  const box = await sandbox({ [`../bin/${name}`]: `#!/bin/sh\nprintf '${start}ready\\n'; cat >/dev/null` });
  chmodSync(box.at(`../bin/${name}`), 0o755);
  box.env.PATH = `${box.at("../bin")}:${box.env.PATH}`;
  const journal = openJournal(await box.open());
  const kinds = (conversation) => journal.findings(conversation).map(({ kind }) => kind);
  return { ...box, kinds, watch: () => openTerminal(box, ["watch", "--", name], { ready: "ready" }) };
}

async function send(terminal, line) {
  terminal.send(line);
  await terminal.sees(line);
}

function withSideModel(box) {
  Object.assign(box.env, { KCODE_SIDE_MODEL: "side", KCODE_SIDE_BASE_URL: box.model.url });
  box.write("kcode.jsonc", JSON.stringify({ supervisor: { scan: { enabled: false }, frustration: false } }));
  box.model.reply(REVIEW);
}

test.each(["kimi", "claude", "codex", "pi"])("a loop in %s's transcript is told", async (name) => {
  const box = await withAgent(name);
  const terminal = await box.watch();
  await send(terminal, "修复构建");
  session(name, box).user("修复构建").fails(undefined, 3);
  await terminal.sees(LOOP);
});

test("a reverted Codex thread is the conversation that its hooks name", async () => {
  const box = await withAgent("codex");
  const terminal = await box.watch();
  await send(terminal, "修复构建");
  session("codex", box, "thread_rollout").user("修复构建").fails();
  expect(await eventually(() => box.kinds("codex:thread")[0])).toBe("failure");
});

test("a full-screen program's screen is left alone until it ends", async () => {
  const box = await withAgent("pi", "\\033[?1049h\\033[5;5H");
  const terminal = await box.watch();
  const titles = [];
  terminal.screen.onTitleChange((title) => titles.push(title));
  await send(terminal, "go on");
  const look = () => [terminal.text(), terminal.screen.buffer.active.cursorX, terminal.screen.buffer.active.cursorY];
  await eventually(() => look()[2] === 6);
  const before = look();
  session("pi", box).user("go on").fails(undefined, 3);
  await eventually(() => titles.join().includes(LOOP));
  expect(look()).toEqual(before);
  terminal.press(KEY.ctrlD);
  await terminal.exited();
  expect(terminal.text()).toContain(`[kcode] A loop: ${LOOP}`);
});

test("two agents in one folder each get their own findings, and a third's go to neither", async () => {
  const box = await withAgent("pi");
  const [first, second] = [await box.watch(), await box.watch()];
  await send(first, "mend the build");
  await send(second, "write the docs");
  session("pi", box, "third").user("unwatched work").fails("Error: other", 3);
  session("pi", box, "second").user("write the docs").fails();
  session("pi", box, "first").user("mend the build").fails(undefined, 3);
  await first.sees(LOOP);
  for (const terminal of [first, second]) terminal.press(KEY.ctrlD);
  await Promise.all([first.exited(), second.exited()]);
  expect(second.text()).not.toContain("[kcode]");
  expect(["first", "second", "third"].map((id) => box.kinds(`pi:${id}`))).toEqual([["loop"], ["failure"], []]);
});

test("a resumed session's past counts, but is not reported again", async () => {
  const box = await withAgent("kimi");
  const made = session("kimi", box).user("old").fails("Error: old", 3).fails(undefined, 2).answer("stuck");
  const terminal = await box.watch();
  await send(terminal, "continue");
  made.user("continue").works("sed -i s/a/b/ x").fails();
  await terminal.sees(LOOP);
  terminal.press(KEY.ctrlD);
  await terminal.exited();
  expect(box.kinds("kimi:session_one")).toEqual(["loop"]);
});

test("a prompt that never shows in the terminal is followed where only one transcript is new", async () => {
  const box = await withAgent("codex");
  const terminal = await box.watch();
  session("codex", box).user("from a file").fails(undefined, 3);
  await terminal.sees(LOOP);
});

test("@check summons the side model, whose words cannot drive the terminal", async () => {
  const box = await withAgent("claude");
  withSideModel(box);
  const terminal = await box.watch();
  await send(terminal, "add a field");
  const made = session("claude", box).user("add a field").answer("Added kdec_budget.");
  await send(terminal, "@check 字段");
  made.user("@check 字段");
  await terminal.sees("No ␛[2Jtest ran");
  expect(box.model.shown()).toMatch(/Added kdec_budget[\s\S]*字段/);
});

test("an unknown program is supervised by its output, and a password is not overheard", async () => {
  const box = await sandbox();
  withSideModel(box);
  const script = 'stty -echo; echo ready; read p; stty echo; echo "Wrote a.c"; read a; read b; eval "$0"';
  const failing =
    'for n in 1 2 3; do echo "$ make"; echo "undefined symbol"; echo "Command failed with exit code 2"; done';
  const terminal = await openTerminal(box, ["watch", "--", "sh", "-c", script, failing], { ready: "ready" });
  terminal.send("hunter-two");
  await terminal.sees("Wrote a.c");
  terminal.send("@review");
  await terminal.sees("test ran");
  expect(box.model.shown()).toContain("Wrote a.c");
  terminal.press(KEY.enter);
  await terminal.sees(LOOP);
  expect(JSON.stringify(box.model.requests)).not.toContain("hunter-two");
});

test("a broken journal costs one notice, and not the program", async () => {
  const box = await sandbox({ "../home/findings.db": "not a database, and long enough to have a header".repeat(9) });
  const run = await box.kcode("watch", "--", "sh", "-c", "echo exit code 1; echo exit code 2; exit 3");
  expect([run.code, run.stderr.match(/not being recorded/g).length]).toEqual([3, 1]);
});

test.each([
  ["\x1b", "[0m"],
  ["\x1b[38;5", ";1m"],
  [`\x1b]52;c;${"A".repeat(999)}`, "\x07"],
  ["\x1bPq#0\x1b", "\\"],
  ["\xe4\xb8", "\xad"],
])("nothing is written inside a split sequence: %#", (start, end) => {
  const screen = createScreen();
  const states = [start, end].map((piece) => {
    screen.onOutput(Buffer.from(piece, "latin1"));
    return screen.isBetweenSequences();
  });
  expect(states).toEqual([false, true]);
});
