import { execFileSync } from "node:child_process";
import { symlinkSync, truncateSync } from "node:fs";
import { expect, test } from "vitest";
import { gbk, toolsOn, utf16 } from "./support.ts";

const TEXT = "// 采购订单保存\r\nint a;\r\n";
const numbered = (count) => Array.from({ length: count }, (_, index) => `line ${index + 1}\n`).join("");

test.each([
  ["UTF-8", TEXT],
  ["a BOM", `\ufeff${TEXT}`],
  ["GBK", gbk(TEXT)],
  ["UTF-16", utf16(TEXT)],
  ["UTF-16 BE", utf16(TEXT, "utf-16be")],
])("a file in %s reads the same", async (_, bytes) => {
  const { call } = await toolsOn({ "源码/A.cs": bytes });
  expect((await call("read", { path: "源码\\A.cs" })).text).toBe("// 采购订单保存\nint a;");
});

test("a long file comes in pages that say how to go on", async () => {
  const { call } = await toolsOn({ "a.txt": numbered(2500), "wide.txt": `${"x".repeat(999)}\n`.repeat(80) });
  expect((await call("read", { path: "a.txt" })).text).toMatch(
    /line 2000\n\[Lines 1-2000 of 2500. Go on with offset=2001.\]$/,
  );
  expect((await call("read", { path: "a.txt", offset: 2499 })).text).toBe("line 2499\nline 2500");
  expect((await call("read", { path: "a.txt", offset: 7, limit: 1 })).text).toMatch(/^line 7\n.*offset=8/);
  expect((await call("read", { path: "a.txt", offset: 2501 })).text).toMatch(/only 2500 lines/);
  expect((await call("read", { path: "wide.txt" })).text).toMatch(/offset=51/);
});

test("a long line is cut, but never through a secret", async () => {
  const { call } = await toolsOn({ "a.json": `${" ".repeat(1980)}"password": "hunter2hunter2"${"y".repeat(3000)}\n` });
  const { text } = await call("read", { path: "a.json" });
  expect(text).toMatch(/more characters\]\n.*limit=1/);
  expect(text).not.toContain("hunter");
  expect((await call("read", { path: "a.json", limit: 1 })).text).toContain("y".repeat(3000));
});

test("a settings file is masked under another name too", async () => {
  const { call, at } = await toolsOn({ "app.yml": "password: hunter2\n" });
  symlinkSync(at("app.yml"), at("notes"));
  expect((await call("read", { path: "notes" })).text).toMatch(/^password: \[kcode:masked:\d+\]$/);
});

test.each([
  ["missing.txt", /does not exist/],
  ["src", /is a folder/],
  ["src/a.bin", /is binary/],
  ["huge.log", /over the limit of 32 MB/],
  ["pipe", /not a regular file/],
  ["fake.png", /not a PNG/],
  ["huge.png", /over the limit of 3.8 MB/],
  ["a\0b", /NUL/],
  ["loop", /loop/],
])("reading %j is refused clearly", async (path, message) => {
  const binary = Buffer.from([0x7f, 0x45, 0, 0, 1, 2, 0xff, 0, 0, 0]);
  const { call, at } = await toolsOn({ "src/a.bin": binary, "huge.log": "", "huge.png": "", "fake.png": "text" });
  for (const name of ["huge.log", "huge.png"]) truncateSync(at(name), 40 * 1024 * 1024);
  execFileSync("mkfifo", [at("pipe")]);
  symlinkSync("loop", at("loop"));
  expect(await call("read", { path })).toMatchObject({ end: "failed", text: expect.stringMatching(message) });
});

test("an image's type comes from its bytes", async () => {
  const jpeg = Buffer.from("ffd8ffe000104a464946", "hex");
  const { call } = await toolsOn({ "shot.PNG": jpeg });
  expect((await call("read", { path: "shot.PNG" })).images).toEqual([
    { mimeType: "image/jpeg", data: jpeg.toString("base64") },
  ]);
});

test("the six declarations stay small", async () => {
  const { feature } = await toolsOn();
  const offered = feature.tools("model").filter(({ name, onDemand }) => !name.startsWith("kd_") && !onDemand);
  const advice = "These go whole into every request. Give a new tool `onDemand`: see src/core/tool.ts";
  expect(
    offered.map(({ name }) => name),
    advice,
  ).toEqual(["read", "write", "edit", "bash", "grep", "find"]);
  expect(JSON.stringify(offered, (key, value) => (key === "effect" ? undefined : value)).length).toBeLessThan(2150);
});
