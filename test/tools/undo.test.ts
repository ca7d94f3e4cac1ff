import * as fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sandbox } from "../support/kcode.ts";
import { editOf, use } from "../support/model.ts";
import { gbk } from "./support.ts";

test("/undo goes back one execution at a time, keeps the user's changes and tells the model", async () => {
  const original = gbk("// 采购订单\r\none\r\n");
  const p = await sandbox({ "a.txt": original, "b.txt": "one" });
  const chat = p.converse("--allow", "write");
  const reads = ["a.txt", "b.txt"].map((path) => use("read", { path }));
  p.model.reply(...reads, editOf("a.txt", "one", "two"), "first");
  await chat.send("first");
  const create = use("write", { path: "new/deep/c.txt", content: "x" });
  p.model.reply(
    editOf("a.txt", "two", "three"),
    editOf("a.txt", "three", "four"),
    editOf("b.txt", "one", "two"),
    create,
  );
  await chat.send("second");
  p.write("b.txt", "the user's");

  expect(await chat.data("/undo")).toEqual({
    restored: ["a.txt"],
    deleted: ["new/deep/c.txt"],
    kept: ["b.txt"],
    notKept: [],
  });
  expect([p.bytes("a.txt"), p.read("b.txt"), p.has("new")]).toEqual([
    gbk("// 采购订单\r\ntwo\r\n"),
    "the user's",
    false,
  ]);
  await chat.send("/undo");
  expect(p.bytes("a.txt")).toEqual(original);
  expect((await chat.send("/undo")).reason).toBe("not_found");
  await chat.send("go on");
  expect(p.model.shown()).toMatch(/\/undo.*\nPut back a\.txt/);
});

test("/undo keeps what the user saved between two of the model's writes", async () => {
  const p = await sandbox({ "a.txt": "one\n" });
  const read = use("read", { path: "a.txt" });
  const saveThenRead = () => {
    p.write("a.txt", "two\nthe user's\n");
    return read;
  };
  p.model.reply(read, editOf("a.txt", "one", "two"), saveThenRead, editOf("a.txt", "two", "three"));
  const chat = p.converse("--allow", "write");
  for (const line of ["go", "/undo"]) await chat.send(line);
  expect(p.read("a.txt")).toBe("two\nthe user's\n");
});

const bash = (command) => use("bash", { command });

/** Every entry of a folder, with its mode and what it holds. */
function describeTree(dir) {
  return fs
    .readdirSync(dir, { recursive: true })
    .sort()
    .map((name) => {
      const file = join(dir, name);
      const info = fs.lstatSync(file);
      if (info.isSymbolicLink()) return [name, fs.readlinkSync(file)];
      return info.isDirectory() ? [name] : [name, info.mode.toString(8), fs.readFileSync(file, "hex")];
    });
}

const listStoredFiles = ({ home }) =>
  fs
    .readdirSync(home, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.parentPath.includes("snapshots"));

test("/undo takes back all that commands did, /redo does it again, and the copies go at exit", async () => {
  const files = { "gbk.txt": gbk("采购\r\n"), "src/deep/a.txt": "a", "run.sh": "ls", swap: "file", "own.txt": "mine" };
  const p = await sandbox({ ...files, ".env": "KEY=hunter2", "bin/lib.dll": Buffer.from([0, 1, 2]) }, { git: true });
  fs.chmodSync(p.at("own.txt"), 0o600);
  fs.mkdirSync(p.at("empty"));
  fs.mkdirSync(p.at("logs"));
  const original = describeTree(p.dir);
  const chat = p.converse("--allow", "shell");
  p.model.reply(
    bash("rm -r src bin own.txt empty swap; echo x >> gbk.txt; chmod +x run.sh; echo KEY= > .env"),
    bash("mkdir -p swap new/empty; echo 1 > swap/in; echo 2 > logs/a; ln -s run.sh link; echo y >> gbk.txt; false"),
  );
  await chat.send("damage");
  const damaged = describeTree(p.dir);
  expect(damaged).not.toEqual(original);

  await chat.send("/undo");
  expect(describeTree(p.dir)).toEqual(original);
  await chat.send("/redo");
  expect(describeTree(p.dir)).toEqual(damaged);
  expect((await chat.send("/redo")).reason).toBe("not_found");
  expect(chat.stdout).not.toContain("hunter2");

  expect(listStoredFiles(p)).not.toEqual([]);
  chat.child.stdin.end();
  await chat.finished();
  expect(listStoredFiles(p)).toEqual([]);
});

test("/undo never skips a turn whose damage it cannot take back, and says what it left", async () => {
  const p = await sandbox({ ".gitignore": "dist/\n", "dist/a": "1", "big.bin": "", "out/a": "1" });
  fs.truncateSync(p.at("big.bin"), 33 * 1024 * 1024);
  const chat = p.converse("--allow", "shell");
  p.model.reply(bash("echo good > good.txt"), "ok", bash("mv big.bin moved.bin; rm out/a"), "ok", bash("rm -r dist"));
  for (const line of ["good", "big", "ignored", "!touch own.txt"]) await chat.send(line);
  fs.rmdirSync(p.at("out"));
  fs.symlinkSync(p.home, p.at("out"));

  await chat.send("/undo");
  expect(chat.events("command").at(-1).message).toMatch(/changed no file.*\n\/undo again/);
  expect(await chat.data("/undo")).toEqual({
    restored: [],
    deleted: [],
    kept: ["out/a"],
    notKept: ["moved.bin", "big.bin"].map((path) => ({ path, reason: "too_large" })),
  });
  expect(["good.txt", "own.txt", "moved.bin", "out/a"].map(p.has)).toEqual([true, true, true, false]);
});

test("a command shows its diff, and /diff what the conversation has changed", async () => {
  const p = await sandbox({
    "a.txt": gbk("采购订单 one\r\n"),
    "db.properties": "password=Tr0ub4dor\n",
    "user.txt": "1",
  });
  const chat = p.converse("--allow", "shell");
  expect(await chat.data("/diff")).toEqual({ files: [], unshown: [] });
  p.model.reply(bash("sed -i s/one/two/ a.txt"), "ok", bash("sed -i s/two/three/ a.txt; echo port=1 >> db.properties"));
  await chat.send("first");
  expect(chat.events("tool").at(-1).diff).toContain("-采购订单 one\n+采购订单 two\n");
  p.write("user.txt", "2");
  await chat.send("second");

  const { files } = await chat.data("/diff");
  expect(files.map(({ path, added, removed }) => [path, added, removed])).toEqual([
    ["a.txt", 1, 1],
    ["db.properties", 1, 0],
  ]);
  expect(files[0].diff).toContain("-采购订单 one\n+采购订单 three\n");
  expect((await chat.data("/diff a.txt")).files).toHaveLength(1);
  await chat.send("/undo");
  expect((await chat.data("/diff")).files.map(({ path }) => path)).toEqual(["a.txt"]);
  expect(chat.stdout).not.toContain("Tr0ub4dor");
});

test("with history.keep, /undo and /redo work after --continue", async () => {
  const p = await sandbox({ "a.txt": "one\n" }, { settings: { history: { keep: true } } });
  p.model.reply(bash("echo two > a.txt"));
  await p.run("--allow", "shell", "go");
  await p.run("--continue", "/undo");
  expect(p.read("a.txt")).toBe("one\n");
  await p.run("--continue", "/redo");
  expect(p.read("a.txt")).toBe("two\n");
});

test("the next kcode erases the copies that a killed one left", async () => {
  const p = await sandbox({ "a.txt": "one\n" });
  const chat = p.converse("--allow", "shell");
  p.model.reply(bash("echo two > a.txt"));
  await chat.send("go");
  chat.child.kill("SIGKILL");
  await chat.finished();
  expect(listStoredFiles(p)).not.toEqual([]);
  await p.run("/usage");
  expect(listStoredFiles(p)).toEqual([]);
});

test("in a run, /undo takes back a command's change outside the plan, which clears the gate", async () => {
  const p = await sandbox({ "a.txt": "a\n", "b.txt": "b\n" });
  for (const line of ["/kd quick rename", "/kd next", "/kd doc plan ## Files\n- a.txt"]) await p.run(line);
  const chat = p.converse("--allow", "shell");
  p.model.reply(bash("echo BAD > b.txt"));
  await chat.send("/kd next");
  const listBlockers = async () => (await chat.data("/kd status")).blockers.map(({ code }) => code);
  expect(await listBlockers()).toContain("unapproved_change");
  expect(chat.events("tool").at(-1).diff).toContain("+BAD");
  expect((await chat.data("/undo")).restored).toEqual(["b.txt"]);
  expect(await listBlockers()).not.toContain("unapproved_change");
});

test("a long diff is left out whole, and /diff PATH shows it", async () => {
  const p = await sandbox();
  const chat = p.converse("--allow", "shell");
  p.model.reply(bash("seq 2000 > long.txt; echo 1 > short.txt"));
  await chat.send("go");
  expect(chat.events("tool").at(-1).diff).toMatch(
    /long\.txt\n\\ \+2000 -0.*\/diff long\.txt\n--- .*\n.*short\.txt\n@@/,
  );
  expect((await chat.data("/diff long.txt")).files[0].diff).toContain("\n+2000\n");
});

test("/undo brings back the ignored files that a command deleted or overwrote, but for build outputs", async () => {
  const precious = {
    ".env": "A=1\n",
    "conf/local.yml": "port: 1\n",
    "notes/todo.md": "mine\n",
    "lib/sdk.jar": "\0jar",
  };
  const others = { "target/A.class": "built", "data/app.db": "\0old", "data/trace.txt": "1\n" };
  const ignored = ".env\nlocal.yml\nnotes/\n*.jar\ntarget/\ndata/\n";
  const p = await sandbox({ ".gitignore": ignored, "conf/app.yml": "", ...precious, ...others });
  const chat = p.converse("--allow", "shell");
  const damage =
    "rm -r .env notes lib target; echo x > conf/local.yml; echo new > data/app.db; echo 2 >> data/trace.txt";
  p.model.reply(bash(damage));
  await chat.send("clean up");
  expect(chat.events("tool").at(-1).diff).toContain("--- a/notes/todo.md");

  expect((await chat.data("/undo")).restored).toEqual(Object.keys(precious).sort());
  expect(Object.keys(precious).map((path) => p.read(path))).toEqual(Object.values(precious));
  expect([p.has("target"), p.read("data/app.db"), p.read("data/trace.txt")]).toEqual([false, "new\n", "1\n2\n"]);
});
