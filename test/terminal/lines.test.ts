import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { eventually, sandbox } from "../support/kcode.ts";
import { editOf, use } from "../support/model.ts";

test("kcode run keeps the answer on standard output, and the rest on standard error, with no colour", async () => {
  const { kcode, model } = await sandbox({ "a.txt": "old\n" });
  model.reply({ text: "Looking.", ...use("read", { path: "a.txt" }) }, editOf("a.txt", "old", "new"), "Changed.");
  const { stdout, stderr } = await kcode("run", "--allow", "write", "go");
  expect(stdout).toBe("Looking.\nChanged.\n");
  expect(stderr).toMatch(/^· call 1\/200 · context \d+%.*\n· waiting for the model\n▸ read a.txt \(reads\) started\n/);
  expect(stderr).toMatch(/✓ edit a.txt \(writes\) done.*\n {2}@@.*\n {2}- old\n {2}\+ new\n/);
  expect(stderr).toMatch(/─ [\d.]+ s · 3 calls .* #\w+\n {2}ledger: .*\.jsonl\n$/);
  expect(stderr).not.toContain("\x1b");
});

test("a failure shows its reason code and advice, in the user's language", async () => {
  const { kcode, model, env } = await sandbox();
  env.KCODE_LANG = "zh";
  model.reply({ status: 401 });
  const { stdout, stderr } = await kcode("run", "go");
  expect(stdout).toBe("");
  expect(stderr).toMatch(/✗ \[provider_authentication_failed\] .*密钥/);
});

test("while nothing happens it reports, and the report stays out of the answer", async () => {
  const { start, model } = await sandbox();
  model.reply({ text: "half a line ", end: "stall" });
  const program = start("run", "go");
  await eventually(() => /· answering · [\d.]+ s · call 1\/200\n/.test(program.stderr));
  expect(program.stdout).toBe("");
  program.child.kill("SIGINT");
  await eventually(() => /^half a line ?\n$/.test(program.stdout));
});

test("--json escapes the controls that JSON itself lets through", async () => {
  const { run, model } = await sandbox();
  model.reply("a\x9b2Jb");
  const program = await run("go");
  expect(program.stdout).not.toContain("\x9b");
  expect(program.answer()).toBe("a\x9b2Jb");
});

const INPUT = "请检查采购订单\r\n\r\n上一个问题再说一遍";
test.each([
  ["UTF-8 with a BOM", Buffer.from(`\ufeff${INPUT}`)],
  ["GBK", iconv.encode(INPUT, "gbk")],
  ["UTF-16", Buffer.from(`\ufeff${INPUT}`, "utf16le")],
])("piped %s with CRLF is read, and finished before kcode leaves", async (_, bytes) => {
  const { start, model } = await sandbox();
  const program = start("--plain");
  program.child.stdin.end(bytes);
  expect((await program.finished()).code).toBe(0);
  expect(model.shown(-1, "user")).toBe("请检查采购订单\n上一个问题再说一遍");
});

test("binary input is refused", async () => {
  const { start, model } = await sandbox();
  const program = start("--plain");
  program.child.stdin.end(Buffer.from(Array.from({ length: 400 }, (_, index) => index % 7)));
  expect(await program.finished()).toMatchObject({ code: 2, stderr: expect.stringContaining("not text") });
  expect(model.requests).toEqual([]);
});

test("on a pipe nobody is asked, so the next line approves nothing", async () => {
  const { start, model, has } = await sandbox();
  model.reply(use("write", { path: "a.txt", content: "a" }));
  const program = start("--plain");
  program.child.stdin.end("go\n1\n");
  expect((await program.finished()).stdout).toContain("denied [not_allowed]");
  expect(has("a.txt")).toBe(false);
});
