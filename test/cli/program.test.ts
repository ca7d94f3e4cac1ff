import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { CLI_SUBCOMMANDS } from "../../src/cli/subcommands.ts";
import { scratch } from "../support/folder.ts";
import { eventually, sandbox } from "../support/kcode.ts";

test("the versions of kcode, Pi and Node", async () => {
  const { stdout } = await (await sandbox()).kcode("-v");
  expect(stdout).toMatch(
    new RegExp(`^kcode \\d.*\npi-agent-core \\d.*\npi-ai \\d.*\npi-tui \\d.*\nnode ${process.versions.node}\n$`),
  );
});

test("help names every subcommand, and each has its own, even with broken settings", async () => {
  const { kcode } = await sandbox({ "kcode.jsonc": "{ broken" });
  const { stdout } = await kcode("--help");
  for (const name of Object.keys(CLI_SUBCOMMANDS)) {
    expect(stdout).toContain(`kcode ${name} `);
    expect(await kcode(name, "--help")).toMatchObject({ code: 0, stdout: expect.stringMatching(`^kcode ${name} `) });
  }
});

test.each([
  [["fix the bug"], /neither a subcommand nor a folder.*kcode run/],
  [["run"], /Give the text to run/],
  [["run", "--jsno", "x"], /no option --jsno\. There are: --json/],
  [["run", "x", "--allow"], /--allow needs a value/],
  [["run", "--json=1", "x"], /takes no value/],
  [["run", "--allow", "all", "x"], /does not know all\. It takes: write, shell/],
  [["run", "--project", "missing", "x"], /missing.*Name the project's folder/],
  [["mcp", "add", "db"], /add it under "mcp" in kcode\.jsonc/],
  [["tool"], /Name one of these tools:.*kd_anchor_read path=/s],
  [["tool", "bash", "command=touch x"], /Name one of these tools/],
  [["tool", "kd_nothing"], /no tool named kd_nothing\. There are: .*kd_anchor_read/],
  [["tool", "kd_anchor_read", "a.txt"], /Write a\.txt as key=value/],
  [["tool", "kd_anchor_read", "colour=red"], /path: missing/],
])("kcode %j is a wrong call", async (args, message) => {
  const { code, stdout, stderr } = await (await sandbox()).kcode(...args);
  expect([code, stdout]).toEqual([2, ""]);
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/\n\s+at /);
});

test("options may come before the subcommand, and help is a word too", async () => {
  const { kcode, model } = await sandbox({ "sub/a.txt": "inner" });
  expect((await kcode("-C", "sub", "tool", "kd_anchor_read", "path=a.txt")).stdout).toContain("|inner");
  await kcode("--model", "tool", "run", "hello");
  expect([model.requests[0].model, model.shown(0, "user")]).toEqual(["tool", "hello"]);
  expect((await kcode("help", "run")).stdout).toMatch(/^kcode run /);
});

test("with --json, a run that cannot start still ends with one event", async () => {
  const { code, ended } = await (await sandbox({ "kcode.jsonc": '{ "modle": "x" }' })).run("hello");
  expect([code, ended.input, ended.reason]).toEqual([2, 1, "invalid_project_config"]);
  expect(ended.message).toMatch(/kcode\.jsonc: modle: unknown key/);
});

test.each([
  [["fix", "-m", "it", "--force", "--model", "other"], "fix -m it --force", "other"],
  [["--", "--json", "-"], "--json piped", "scripted"],
  [["a", "-", "b"], "a - b", "scripted"],
  [["- a list item\n- another"], "- a list item\n- another", "scripted"],
])("kcode run %j sends %j", async (args, prompt, name) => {
  const { start, model } = await sandbox();
  const program = start("run", ...args);
  program.child.stdin.end("piped");
  await program.finished();
  expect([program.stdout, model.shown(0, "user"), model.requests[0].model]).toEqual(["ok\n", prompt, name]);
});

test("standard input may be GBK with CRLF", async () => {
  const { start, model } = await sandbox();
  const program = start("run", "-");
  program.child.stdin.end(Buffer.from("b2c9b9ba0d0ab6a9b5a50d0a", "hex"));
  await program.finished();
  expect(model.shown(0, "user")).toBe("采购\n订单");
});

test.each(["SIGINT", "SIGTERM"])("%s cancels kcode run with status 130", async (signal) => {
  const { start, model } = await sandbox();
  model.reply({ text: "begun ", end: "stall" });
  const program = start("run", "--json", "go");
  await eventually(program.answer);
  program.child.kill(signal);
  await program.finished();
  expect([program.code, program.events("ended")[0].status]).toEqual([130, "cancelled"]);
});

test("kcode trust lets a project choose its endpoint, until the file changes", async () => {
  const { env, write, run, kcode, model } = await sandbox();
  write("kcode.jsonc", JSON.stringify({ baseUrl: env.KCODE_BASE_URL }));
  delete env.KCODE_BASE_URL;
  expect((await run("hello")).events("notice")[0].message).toMatch(/not trusted.*baseUrl.*kcode trust/);
  expect((await kcode("trust")).stdout).toContain("Trusted: kcode.jsonc.");
  expect((await run("hello")).code).toBe(0);
  write("kcode.jsonc", JSON.stringify({ baseUrl: `${model.url}/` }));
  expect([(await run("hello")).code, model.requests.length]).toEqual([2, 1]);
});

test.for([
  ["ro", /read-only.*KCODE_HOME/],
  ["size=4k", /disk is full/],
])("a home mounted %s gives a clear error before any request", async ([options, message], { onTestFinished, skip }) => {
  const { run, env, model } = await sandbox();
  const { home, write } = scratch();
  if (spawnSync("mount", ["-t", "tmpfs", "-o", options, "none", home]).status !== 0)
    skip("mounting is not permitted here");
  onTestFinished(() => execFileSync("umount", [home]));
  if (options !== "ro") write(`${home}/filler`, "x".repeat(4096));
  env.KCODE_HOME = home;
  const { code, ended } = await run("hello");
  expect([code, ended.reason, model.requests.length]).toEqual([1, "storage_failed", 0]);
  expect(ended.message).toMatch(message);
  expect((await run("/help")).code).toBe(0);
});

test("the cache of compiled code grows with a start that does more, and then rests", async () => {
  const { at, env, bytes } = scratch({ "package.json": "{}" });
  cpSync("dist/lib", at("dist/lib"), { recursive: true });
  const start = (...args) => {
    execFileSync(process.execPath, [at("dist/lib/kcode.js"), ...args], { env, cwd: at(".") });
    const app = readdirSync(at("dist/compiled")).find((name) => name.includes("-app-"));
    return bytes(`dist/compiled/${app}`).length;
  };
  const [first, second, third] = [start("--help"), start("run", "/help"), start("run", "/help")];
  expect(second).toBeGreaterThan(first);
  expect(third).toBe(second);
});

test("a damaged cache of compiled code is made again", async () => {
  const { at, env, bytes, write } = scratch({ "package.json": "{}" });
  cpSync("dist/lib", at("dist/lib"), { recursive: true });
  const help = () => execFileSync(process.execPath, [at("dist/lib/kcode.js"), "--help"], { env }).toString();
  const expected = help();
  const files = readdirSync(at("dist/compiled")).map((name) => `dist/compiled/${name}`);
  const damaged = files.map((file) => bytes(file).fill(0xcc, 200));
  for (const [index, file] of files.entries()) write(file, damaged[index]);
  expect([files.length > 0, help()]).toEqual([true, expected]);
  expect(files.filter((file, index) => bytes(file).equals(damaged[index]))).toEqual([]);
});

test("/help has the descriptions of the built-in commands in one column", async () => {
  const { stdout } = await (await sandbox()).kcode("run", "/help");
  const starts = stdout.match(/^\/.*? {2,}/gm).map((usage) => usage.length);
  expect([starts.length > 20, new Set(starts).size]).toEqual([true, 1]);
});
