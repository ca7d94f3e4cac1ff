import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { buildCommandEnv } from "../../src/core/project.ts";
import { findProjectFolders } from "../../src/core/project-folders.ts";
import { SETTINGS_FILES, trustFiles } from "../../src/core/settings/trust.ts";
import { encodeText } from "../../src/core/text.ts";
import { scratch } from "../support/folder.ts";

const withSettings = (settings, files = {}) => scratch({ "kcode.jsonc": JSON.stringify(settings), ...files });
const trust = async ({ dir, env }) => trustFiles(await findProjectFolders(dir, env), SETTINGS_FILES);

test("later wins, key by key: the user's file, the project's, the environment, flags", async () => {
  const settings = { model: "user", language: "en", limits: { maxModelCalls: 1, maxTokens: 2 } };
  const folder = scratch({ "kcode.jsonc": '{ "limits": { "maxTokens": 3 } }' }, { settings });
  Object.assign(folder.env, { KCODE_LANG: "zh", KCODE_MODEL: "environment" });
  expect((await folder.open({ model: "flag" })).settings).toEqual({
    model: "flag",
    language: "zh",
    limits: { maxModelCalls: 1, maxTokens: 3 },
  });
});

test.each(["utf-8", "utf-16le", "gb18030"])("a file with comments and CRLF, saved as %s", async (encoding) => {
  const text = '{\r\n  // 使用中文界面\r\n  "language": "zh",\r\n}\r\n';
  const folder = scratch({ "kcode.jsonc": encodeText(text, { encoding, bom: encoding !== "gb18030" }) });
  expect((await folder.open()).language).toBe("zh");
});

test.each([
  ['{ "limits": { "maxTokens": "many" } }', /kcode\.jsonc: limits\.maxTokens: expected integer, got string/],
  ['{ "limits": { "maxToken": 1 } }', /limits\.maxToken: unknown key, expected one of maxModelCalls, maxTokens/],
  ['{ "language": "fr" }', /language: expected one of \["zh","en"\]/],
  ['{\n  "language": "en"\n  "model": "x" }', /kcode\.jsonc, line 3: CommaExpected/],
  ["[]", /expected object/],
  ['{ "limits": { "contextWindow": 10, "outputReserve": 10 } }', /outputReserve: expected less than/],
  ['{ "language": "{file:missing.txt}" }', /language names missing\.txt/],
  [`${'{"a":'.repeat(50)}1${"}".repeat(50)}`, /too deep/],
  ["[".repeat(100_000), /too deep/],
  [String.raw`{ "readRoots": ["D:\sdk"] }`, /Write a path as D:\/sdk/],
])("%s is refused with the file, the key and what was expected", async (text, message) => {
  await expect(scratch({ "kcode.jsonc": text }).open()).rejects.toMatchObject({
    reason: "invalid_project_config",
    message: expect.stringMatching(message),
  });
});

test.each([
  [{ limits: { maxTokens: "many" } }, "limits.maxTokens：应为整数，实际是字符串。"],
  [{ limits: { maxToken: 1 } }, "limits.maxToken：未知的键，可用的键有 maxModelCalls, maxTokens"],
  [{ language: "fr" }, 'language：应为 ["zh","en"] 之一。'],
  [{ workflow: { maxRepairs: -1 } }, "workflow.maxRepairs：应 >= 0。"],
  [{ limits: { contextWindow: 10, outputReserve: 10 } }, "limits.outputReserve：应小于 limits.contextWindow。"],
])("the fault in %j is told in Chinese too", async (settings, fault) => {
  await expect(scratch({ "kcode.jsonc": JSON.stringify(settings) }).open()).rejects.toMatchObject({
    text: { zh: expect.stringContaining(fault) },
  });
});

test.each([
  ["baseUrl", { baseUrl: "http://127.0.0.1:1/v1" }],
  ["model", { model: "openai/gpt-4o" }],
  ["apiKeyEnv", { apiKeyEnv: "PATH" }],
  ["readRoots", { readRoots: ["/"] }],
  ["supervisor.baseUrl", { supervisor: { baseUrl: "http://127.0.0.1:1/v1" } }],
  ["language", { language: "{env:PREFERRED}" }],
  ["language", { language: "{file:../outside.txt}" }],
  ["language", { language: "{file:link.txt}" }],
  ["language", { language: "{file:.env}" }],
])("an untrusted project's %s is left out: %j", async (key, settings) => {
  const folder = withSettings({ ...settings, limits: { maxModelCalls: 7 } }, { "../outside.txt": "zh", ".env": "zh" });
  symlinkSync(join(folder.root, "outside.txt"), folder.at("link.txt"));
  folder.env.PREFERRED = "zh";
  const before = await folder.open();
  expect(before.settings).not.toHaveProperty(key);
  expect(before.settings.limits).toEqual({ maxModelCalls: 7 });
  expect(before.notices[0].en).toContain(`left out: ${key}.`);
  await trust(folder);
  const after = await folder.open();
  expect(after.settings).toHaveProperty(key);
  expect(after.notices).toEqual([]);
});

test.each(["kcode.jsonc", "url.txt"])("changing %s voids the trust", async (changed) => {
  const folder = withSettings({ baseUrl: "{file:url.txt}" }, { "url.txt": "http://127.0.0.1:1/v1\n" });
  await trust(folder);
  expect((await folder.open()).settings.baseUrl).toBe("http://127.0.0.1:1/v1");
  folder.write(changed, `${folder.read(changed)} `);
  expect((await folder.open()).settings.baseUrl).toBeUndefined();
});

test("references are filled in after parsing, and once", async () => {
  const folder = scratch({}, { settings: { readRoots: ["{env:ROOT}\\sdk", "{env:UNSET}x", "{file:note.txt}"] } });
  folder.write(join(folder.home, "note.txt"), '$` "{env:ROOT}"\n');
  folder.env.ROOT = "C:\\Users\\x";
  expect((await folder.open()).settings.readRoots).toEqual(["C:\\Users\\x\\sdk", "x", '$` "{env:ROOT}"']);
});

test("commands get no credential under any name, and .env is never loaded", async () => {
  const folder = scratch({ ".env": "KCODE_MODEL=from-dotenv" }, { settings: { apiKeyEnv: "MINE" } });
  Object.assign(folder.env, { MINE: "my-own-key-1", COPY: "Bearer my-own-key-1", OPENAI_API_KEY: "x", OTHER: "kept" });
  const project = await folder.open();
  expect(Object.keys(buildCommandEnv(project)).sort()).toEqual(["HOME", "KCODE_HOME", "LANG", "OTHER", "PATH"]);
  expect(project.settings.model).toBeUndefined();
});

test("a key that is also part of a folder's name leaves commands their PATH", async () => {
  const folder = scratch();
  Object.assign(folder.env, { KCODE_API_KEY: "lm-studio", PATH: "/opt/lm-studio/bin" });
  expect(buildCommandEnv(await folder.open()).PATH).toBe("/opt/lm-studio/bin");
});
