import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, chownSync, linkSync, readdirSync, rmSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { Failure } from "../../src/core/failure.ts";
import { recoverInterruptedWrites, replaceFile } from "../../src/workspace/replace-file.ts";
import { scratch } from "../support/folder.ts";
import { optionalProgram } from "../support/programs.ts";
import { toolsOn } from "../tools/support.ts";

/** Runs code in a process of its own, with `fs`, `path` and `replace(before, after)`. */
async function inProcess({ at }, code) {
  const script = `import fs from "node:fs";
    import { replaceFile, saveOutputFile } from ${JSON.stringify(resolve("src/workspace/replace-file.ts"))};
    const [home, path] = process.argv.slice(1);
    const replace = (before, after) => replaceFile({ home }, path, Buffer.from(before), Buffer.from(after));
    ${code}`;
  const child = spawn(process.execPath, ["--import=tsx", "--input-type=module", "-e", script, at("../home"), at("a")]);
  const [output] = await Promise.all([text(child.stdout), once(child, "close")]);
  return output.trim();
}

test("every write that three processes report as done is in the file", async () => {
  const folder = scratch({ a: "" });
  const append = `let done = 0;
    for (let round = 0; round < 150; round++) {
      const before = fs.readFileSync(path, "utf8");
      if (await replace(before, before + "x")) done++;
    }
    console.log(done);`;
  const counts = await Promise.all([1, 2, 3].map(() => inProcess(folder, append)));
  const done = counts.reduce((sum, count) => sum + Number(count), 0);
  expect([folder.read("a").length, done >= 150]).toEqual([done, true]);
});

test("hard links stay one file, and a file that changed meanwhile is left", async () => {
  const { at, read } = scratch({ a: "a long text" });
  const replace = (before, after) => replaceFile({ home: at("../home") }, at("a"), before, Buffer.from(after));
  linkSync(at("a"), at("b"));
  expect(await replace(Buffer.from("a long text"), "short")).toBe(true);
  expect([await replace(Buffer.from("other"), "x"), await replace(undefined, "x")]).toEqual([false, false]);
  expect([read("a"), read("b"), readdirSync(at("../home/writing"))]).toEqual(["short", "short", []]);
});

test.skipIf(process.getuid?.() !== 0)("an edit as root keeps the owner and the mode", async () => {
  const { at, change, read } = await toolsOn({ a: "one" });
  chownSync(at("a"), 1234, 4321);
  chmodSync(at("a"), 0o2775);
  await change("a", "two");
  const { uid, gid, mode } = statSync(at("a"));
  expect([read("a"), uid, gid, mode & 0o7777]).toEqual(["two", 1234, 4321, 0o2775]);
});

const PYTHON = await optionalProgram("python3");

test.runIf(PYTHON && process.platform === "linux")("an edit keeps the ACL and the extended attributes", async () => {
  const { at, change, read } = await toolsOn({ a: "one" });
  const python = (code) => String(execFileSync(PYTHON, ["-c", `import os, sys; a = sys.argv[1]; ${code}`, at("a")]));
  // As Linux stores `user::rw- user:1234:rw- group::--- mask::rw- other::---`.
  const acl = "02000000 01000600ffffffff 02000600d2040000 04000000ffffffff 10000600ffffffff 20000000ffffffff";
  python(`os.setxattr(a, "system.posix_acl_access", bytes.fromhex("${acl}")); os.setxattr(a, "user.tag", b"red")`);
  const listAttributes = () => python("print(sorted((name, os.getxattr(a, name)) for name in os.listxattr(a)))");
  const [attributes, { ino }] = [listAttributes(), statSync(at("a"))];
  await change("a", "2");
  expect([read("a"), listAttributes()]).toEqual(["2", attributes]);
  // A new inode shows that the file was still replaced in one step.
  expect(statSync(at("a")).ino).not.toBe(ino);
});

const KILL = 'process.kill(process.pid, "SIGKILL")';
const halfThen = (end) => `fs.writeFileSync = (file, bytes) => { fs.writeSync(file, bytes, 0, 3); ${end}; };`;

test.each([
  ["before the rename", [], `fs.renameSync = () => ${KILL};`, "old text", "old text"],
  ["half way through a write in place", ["b"], halfThen(KILL), "NEW text", "old text"],
  ["before the old end was cut off", ["b"], `fs.ftruncateSync = () => ${KILL};`, "NEW!text", "old text"],
  ["and then changed by the user", ["b"], `${halfThen(`fs.writeSync(file, "mine"); ${KILL}`)}`, "NEWminet", "NEWminet"],
])("killed %s, it leaves nothing in the project and loses nothing", async (_, links, fault, killed, recovered) => {
  const folder = scratch({ a: "old text" });
  const { at, read, dir } = folder;
  for (const link of links) linkSync(at("a"), at(link));
  await inProcess(folder, `${fault} await replace("old text", "NEW!");`);
  expect([read("a"), readdirSync(dir).sort()]).toEqual([killed, ["a", ...links]]);
  // The dead holder's lock would be taken over after five seconds.
  const home = at("../home");
  rmSync(join(home, "writing.lock"), { recursive: true });
  await recoverInterruptedWrites({ home });
  expect([read("a"), readdirSync(join(home, "writing"))]).toEqual([recovered, []]);
});

test("a write in place that fails half way is taken back at once", async () => {
  const folder = scratch({ a: "old text" });
  linkSync(folder.at("a"), folder.at("b"));
  const fault = halfThen('fs.writeFileSync = write; throw new Error("disk full")');
  const code = `const write = fs.writeFileSync; ${fault}
    await replace("old text", "NEW!").catch((error) => console.log(error.message));`;
  expect([await inProcess(folder, code), folder.read("a")]).toEqual(["disk full", "old text"]);
});

test("an edit that is in the file is reported as done, whatever fails after it", async () => {
  const failAfterwards = async (call, next) => {
    const result = await next(call);
    if (result.changed) throw new Failure("storage_failed", "The run was not saved.");
    return result;
  };
  const { change, read } = await toolsOn({ a: "one" }, { guards: [failAfterwards] });
  expect(await change("a", "two")).toMatchObject({
    end: "done",
    changed: ["a"],
    text: expect.stringMatching(/The change is in the file.*The run was not saved/),
  });
  expect(read("a")).toBe("two");
});

test("a kill while a report is saved leaves no draft beside it", async () => {
  const folder = scratch({ a: "old report" });
  await inProcess(folder, `fs.renameSync = () => ${KILL}; await saveOutputFile({ home }, path, "new report");`);
  expect([readdirSync(folder.dir), folder.read("a")]).toEqual([["a"], "old report"]);

  await inProcess(folder, 'await saveOutputFile({ home }, path, "new report");');
  expect([readdirSync(folder.dir), folder.read("a")]).toEqual([["a"], "new report"]);
});
