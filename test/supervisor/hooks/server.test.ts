import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readdirSync, readlinkSync, rmSync, utimesSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { keepKey } from "../../../src/runtime/model/kept-keys.ts";
import { API_KEY, PROGRAM } from "../../support/kcode.ts";
import { canStartKeychain, startKeychain } from "../../support/keychain.ts";
import { hooked } from "./hooked.ts";

const ERROR = "cannot find symbol getCustomValue";
const MAKE = { tool_name: "Bash", tool_input: { command: "make" } };
const SOON = { timeout: 20_000 };

/** A project whose hook server is listening. */
async function served(agent = "claude", prepare = async (_box) => {}) {
  const box = await hooked(agent);
  await prepare(box);
  const folder = join(box.home, "cache", "hooks");
  const list = (ending) => readdirSync(folder).flatMap((name) => (name.endsWith(ending) ? join(folder, name) : []));
  const listPids = () =>
    execFileSync("ps", ["-eww", "-o", "pid,args"], { encoding: "utf8" })
      .split("\n")
      .flatMap((line) => (line.includes(`hooks serve ${folder}`) ? Number.parseInt(line, 10) : []));
  const fail = (more = {}) => box.fire("PostToolUseFailure", { ...MAKE, error: ERROR, ...more });

  await box.fire("UserPromptSubmit", { prompt: "go" });
  await expect.poll(() => list(".socket"), SOON).toHaveLength(1);
  return { ...box, folder, list, listPids, fail };
}

test("one server answers all hooks, with the lessons, settings and environment of that moment", async () => {
  const box = await served();
  const pids = box.listPids();
  await box.kcode("lessons", "add", "--title", "Misspelt method", "--problem", ERROR, "--fix", "LESSON-FIX");
  box.write("../home/kcode.jsonc", '{ "language": "zh" }');
  box.env.KCODE_API_KEY = "plain words only";

  const reply = await box.fail({ error: `${ERROR}\nplain words only` });
  expect(reply.hookSpecificOutput.additionalContext).toContain("LESSON-FIX");
  expect(reply.systemMessage).toMatch(/经验/);
  expect(box.everything()).not.toContain("plain words only");
  expect([pids.length, box.listPids()]).toEqual([1, pids]);
});

test.runIf(process.platform === "linux")("between calls it holds no database, no project and no key", async () => {
  const box = await served();
  const [pid] = box.listPids();
  const listOpen = () =>
    execFileSync("ls", ["-l", `/proc/${pid}/fd`], { encoding: "utf8" }).includes(box.root) ? "held" : "free";
  await box.fail();
  await expect.poll(listOpen, SOON).toBe("free");
  expect(readlinkSync(`/proc/${pid}/cwd`)).toBe("/");
  expect(box.bytes(`/proc/${pid}/environ`).toString()).not.toContain(API_KEY);
});

test.runIf(process.platform === "linux")("it holds no pipe that the first hook inherited", async () => {
  const box = await hooked("claude");
  // A script's `exec 40>FILE` leaves such a descriptor to every program that it starts.
  const stdio = Array.from({ length: 41 }, (_, fd) => (fd === 0 || fd === 40 ? "pipe" : "ignore"));
  const hook = spawn(process.execPath, [PROGRAM, "hooks", "run", "claude"], { cwd: box.dir, env: box.env, stdio });
  hook.stdin.end("{}");
  const pipe = hook.stdio.at(40);
  await expect.poll(() => pipe.destroyed, SOON).toBe(true);
  await expect.poll(() => readdirSync(join(box.home, "cache", "hooks")).join(), SOON).toContain(".socket");
});

test.runIf(process.platform === "linux")("it has let go of its warm-up's files, as Windows demands", async () => {
  const box = await served();
  expect(execFileSync("ls", ["-l", `/proc/${box.listPids()[0]}/fd`], { encoding: "utf8" })).not.toContain("warm-up");
});

test.skipIf(!canStartKeychain)("the side model gets the key that is kept in the keychain", async () => {
  const box = await served("claude", async (box) => {
    await startKeychain(box);
    vi.stubEnv("DBUS_SESSION_BUS_ADDRESS", box.env.DBUS_SESSION_BUS_ADDRESS);
    onTestFinished(() => void vi.unstubAllEnvs());
    await keepKey(await box.open(), { baseUrl: box.model.url }, "kept-key-5e81c07a");
  });
  Object.assign(box.env, { KCODE_SIDE_MODEL: "side", KCODE_API_KEY: "" });
  for (const _ of [1, 2, 3]) await box.fail();
  expect(box.model.requests.map(({ headers }) => headers.authorization)).toEqual(["Bearer kept-key-5e81c07a"]);
});

test("of many hooks that come at once, one starts a server", async () => {
  const files = { "../note.cjs": 'require("fs").appendFileSync(`${__dirname}/started`, `${process.argv[3]}\\n`);' };
  const box = await hooked("claude", {}, files);
  box.env.NODE_OPTIONS = `--require ${JSON.stringify(box.at("../note.cjs"))}`;
  await Promise.all(Array.from({ length: 12 }, () => box.call("{}")));
  await expect.poll(() => readdirSync(join(box.home, "cache", "hooks")).join(), SOON).toContain(".socket");
  expect(box.read("../started").match(/serve/g)).toHaveLength(1);
});

test("Kimi's next hook does not overtake the failure that it did not wait for", async () => {
  const box = await served("kimi");
  Object.assign(box.env, { KCODE_SIDE_MODEL: "side", KCODE_SIDE_BASE_URL: box.model.url });
  const diagnosis = { loop: true, cause: "A stale jar", advice: "Delete it" };
  box.model.reply(() => sleep(1500, JSON.stringify(diagnosis)));
  for (const _ of [1, 2]) await box.fail();
  const third = box.fail();
  await expect.poll(() => box.model.requests, SOON).toHaveLength(1);
  expect(JSON.stringify(await box.fire("PreToolUse", MAKE))).toMatch(/deny.*A stale jar/);
  await third;
});

test.each([
  ["its home is deleted", (box) => rmSync(box.home, { recursive: true })],
  ["the hooks are uninstalled", (box) => box.kcode("hooks", "uninstall", "claude")],
])("it ends when %s", async (_, act) => {
  const box = await served();
  await act(box);
  await expect.poll(box.listPids, SOON).toEqual([]);
  expect(existsSync(box.folder)).toBe(false);
});

test("it ends when its program is replaced", async () => {
  const box = await served();
  const program = box.at("../copy/dist/lib/kcode.js");
  cpSync("dist/lib", join(program, ".."), { recursive: true });
  const env = { ...box.env, NODE_PATH: resolve("node_modules") };
  execFileSync(process.execPath, [program, "hooks", "run", "claude"], { env, cwd: box.dir, input: "{}" });
  await expect.poll(() => box.list(".socket"), SOON).toHaveLength(2);

  cpSync("dist/lib/kcode.js", program);
  await expect.poll(box.listPids, SOON).toHaveLength(1);
  expect([box.list(".socket").length, box.list(".address").length]).toEqual([1, 1]);
});

test.each(["SIGKILL", "SIGSTOP"])("after %s the hooks do the work themselves, and start another", async (signal) => {
  const box = await served();
  const [pid] = box.listPids();
  await box.fail();
  // This is answered only once the failure's databases are closed, so the server is not stopped holding a lock.
  await box.fire("PreToolUse", MAKE);
  process.kill(pid, signal);
  if (signal === "SIGSTOP") onTestFinished(() => void process.kill(pid, "SIGKILL"));
  const minuteAgo = new Date(Date.now() - 60_000);
  utimesSync(box.list(".address")[0], minuteAgo, minuteAgo);

  expect(await box.fail()).toBeUndefined();
  expect((await box.fail()).systemMessage).toContain("3 times");
  await expect.poll(() => box.listPids().filter((each) => each !== pid), SOON).toHaveLength(1);
});

test("a server that takes a request and never answers is given up", async () => {
  const box = await served();
  const [pid] = box.listPids();
  Object.assign(box.env, { KCODE_SIDE_MODEL: "side", KCODE_SIDE_BASE_URL: box.model.url });
  box.model.reply(() => {
    process.kill(pid, "SIGSTOP");
    onTestFinished(() => void process.kill(pid, "SIGKILL"));
    return "{}";
  });
  for (const _ of [1, 2, 3]) expect(await box.fail()).toBeUndefined();
  expect(box.list(".address")).toEqual([]);
});

test("the server takes no request from a program that has not written in the home", async () => {
  const box = await served();
  const socket = connect(box.list(".socket")[0]).on("error", () => {});
  const payload = { hook_event_name: "PostToolUseFailure", session_id: "two", ...MAKE, error: "UNWANTED" };
  socket.write('"created"\n');
  await sleep(200);
  socket.write(`${JSON.stringify({ agent: "claude", payload, folder: box.dir, env: box.env })}\n`);
  expect(await text(socket).catch(() => "")).not.toContain("deleted");
  await box.fail();
  expect(box.everything()).not.toContain("UNWANTED");
});

test("a hook tells nothing to a listener that has not deleted its file", async () => {
  const box = await served();
  const [path] = box.list(".socket");
  rmSync(path);
  let heard = "";
  const listener = createServer((socket) => {
    socket.write('"challenge"\n');
    socket.on("error", () => {});
    socket.on("data", (bytes) => {
      heard += bytes;
      socket.write('"deleted"\n');
    });
  });
  await once(listener.listen(path), "listening");
  onTestFinished(() => void listener.close());

  await box.fail();
  expect(heard).toBe('"created"\n');
  expect(box.everything()).toContain(ERROR);
});
