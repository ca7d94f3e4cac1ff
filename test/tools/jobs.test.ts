import { expect, onTestFinished, test } from "vitest";
import { localize } from "../../src/core/language.ts";
import { isAnythingLeftRunning } from "../../src/workspace/process-tree.ts";
import { eventually, sandbox } from "../support/kcode.ts";
import { use } from "../support/model.ts";
import { isAlive, toolsOn } from "./support.ts";

const UNTIL_GO = "until [ -e go ]; do sleep 0.02; done";

async function openTools() {
  const tools = await toolsOn();
  onTestFinished(() => tools.feature.shell.close());
  return {
    ...tools,
    start: (command, more = {}) => tools.call("bash", { command, background: true, ...more }),
    job: (action, id = 1) => tools.call("job", { id, action }),
    pid: (name = "pid") => eventually(() => tools.has(name) && tools.read(name).trim()),
    notices: () => tools.events.filter(({ type }) => type === "notice").map(({ message }) => localize(message, "en")),
  };
}

test("a job outlives its call, is read piece by piece, and is gone once it is stopped", async () => {
  const { call, job, pid, write, feature, notices, slash } = await openTools();
  expect(feature.shell.tools("model")).toEqual([]);
  const execution = new AbortController();
  const command = `echo first; echo $$ > pid; ${UNTIL_GO}; echo second; exec sleep 60`;
  const started = await call("bash", { command, background: true }, { signal: execution.signal });
  expect(started).toMatchObject({ end: "done", text: expect.stringContaining("as job 1") });
  execution.abort();
  const running = await pid();
  expect([feature.shell.tools("model").length, feature.shell.badge().en, isAnythingLeftRunning()]).toEqual([
    1,
    "1 job",
    true,
  ]);

  expect((await job("read")).text).toBe("first\nJob 1: still running");
  write("go", "");
  expect((await job("read")).text).toBe("second\nJob 1: still running");
  expect((await slash("jobs", "1")).data).toMatchObject({ id: 1, state: "running", output: "first\nsecond\n" });
  expect(await job("stop")).toMatchObject({ end: "done", text: "[No new output.]\nJob 1: stopped" });
  expect([isAlive(running), feature.shell.badge(), notices()]).toEqual([false, undefined, []]);
  expect(await job("read", 7)).toMatchObject({ end: "failed", text: "There is no job 7. There are: 1." });
});

test("a job that ends by itself is announced, to the user and to the model", async () => {
  const { start, write, notices, feature, job } = await openTools();
  await start(`${UNTIL_GO}; printf 'port in use'; exit 3`);
  write("go", "");
  await eventually(() => notices().length);
  expect(notices()).toEqual([expect.stringContaining("Job 1 ended with exit code 3")]);
  expect((await feature.shell.notes())[0].text).toContain("1: ended with exit code 3");
  expect((await job("read")).text).toBe("port in use\nJob 1: ended with exit code 3");
});

test("a job has a time limit only where it was given one, and one that cannot start fails its call", async () => {
  const { start, slash } = await openTools();
  await start("sleep 60", { timeout: 0.05 });
  await eventually(async () => (await slash("jobs")).data.jobs[0].state === "timeout");
  expect(await start(`: ${"x".repeat(3_000_000)}`)).toMatchObject({
    end: "failed",
    text: expect.stringContaining("too long"),
  });
});

test("what is left with & is a job, with its output sent elsewhere or its environment shed too", async () => {
  const { bash, job, pid, write, slash } = await openTools();
  const left = await bash(`(${UNTIL_GO}; echo later; exec sleep 60) & echo $! > pid`);
  expect(left).toMatchObject({ end: "done", exitCode: 0, text: "[No output.]\nWhat it left running is job 1" });
  write("go", "");
  expect((await job("read")).text).toBe("later\nJob 1: still running");
  expect((await bash("env -i nohup sleep 60 > log 2>&1 & echo $! > quiet")).data.job).toBe(2);
  expect((await bash("sleep 0.01 & wait")).data.job).toBeUndefined();

  const pids = [await pid(), await pid("quiet")];
  await slash("jobs", "stop 2");
  expect(pids.map(isAlive)).toEqual([true, false]);
  await slash("jobs", "stop all");
  expect(pids.map(isAlive)).toEqual([false, false]);
  await expect(slash("jobs", "kill 1")).rejects.toMatchObject({ reason: "invalid_call" });
});

test("jobs need the same yes as any command, and end with kcode", async () => {
  const p = await sandbox();
  const server = use("bash", { command: "echo $$ > pid; exec sleep 60", background: true });
  p.model.reply(server, "no", server, use("bash", { command: "until [ -s pid ]; do sleep 0.02; done" }));
  expect((await p.run("go")).outcomes()).toEqual(["not_allowed"]);
  expect((await p.run("--allow", "shell", "go")).outcomes()).toEqual(["done", "done"]);
  expect(isAlive(p.read("pid").trim())).toBe(false);
});

test("!command takes --allow shell from a pipe, makes no request, and reaches the model next time", async () => {
  const p = await sandbox();
  expect((await p.run("!touch unasked")).ended.reason).toBe("not_allowed");
  expect(p.has("unasked")).toBe(false);

  const chat = p.converse("--allow", "shell");
  expect(await chat.data("!echo TYPED-$((1+1))")).toEqual({ output: "TYPED-2\n" });
  expect(await chat.send("!exit 4")).toMatchObject({ status: "failed", message: "Exit code 4" });
  expect(await chat.send("!")).toMatchObject({ reason: "invalid_call" });
  expect(await chat.data("/output 2")).toEqual({ command: "echo TYPED-$((1+1))", output: "TYPED-2\n" });
  expect(p.model.requests).toHaveLength(0);
  for (const prompt of [" !touch text", "!!! touch text", "![touch](text)"]) await chat.send(prompt);
  expect([p.model.requests.length, p.has("text")]).toEqual([3, false]);
  expect(p.model.shown(0)).toMatch(/TYPED-2[\s\S]*Exit code 4/);
});
