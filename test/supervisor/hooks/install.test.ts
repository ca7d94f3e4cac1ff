import { execSync } from "node:child_process";
import { lstatSync, symlinkSync } from "node:fs";
import { parse } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { expect, test } from "vitest";
import { findUserHome } from "../../../src/supervisor/agents/adapter.ts";
import { buildHookCommand } from "../../../src/supervisor/hooks/install.ts";
import { sandbox } from "../../support/kcode.ts";

const FILES = {
  kimi: "../home/.kimi-code/config.toml",
  claude: "../home/.claude/settings.json",
  codex: "../home/.codex/hooks.json",
};
const TOML = '# 我的配置\nmodel = "k2"\n\n[[hooks]]\nevent = "Stop" # mine\ncommand = "notify"\n\n[loop]\nmax = 3\n';
const JSONC = `{
    // 我的配置
    "hooks": {
        "Stop": [
            {
                "hooks": [
                    {
                        "type": "command",
                        "command": "notify"
                    }
                ]
            }
        ]
    },
    "model": "opus"
}
`;

test.each([
  ["kimi", TOML, 6],
  ["kimi", `\ufeff${TOML.replaceAll("\n", "\r\n")}`, 6],
  ["claude", JSONC, 5],
  ["claude", `\ufeff${JSONC.replaceAll("\n", "\r\n")}`, 5],
  ["codex", '{\n  "description": "mine"\n}\n', 3],
])("%s's settings keep what the user wrote, and come back byte for byte: %#", async (agent, original, count) => {
  const box = await sandbox({ [FILES[agent]]: original });
  for (const _ of [1, 2]) expect((await box.kcode("hooks", "install")).stdout).toMatch(new RegExp(`^${agent}: .*\n$`));
  const text = box.read(FILES[agent]).replace("\ufeff", "");
  expect(JSON.stringify((agent === "kimi" ? parseToml : parse)(text)).match(/"command":/g)).toHaveLength(count);
  expect((await box.json("hooks", "status", agent)).hooks).toMatchObject([{ agent, installed: true }]);
  await box.kcode("hooks", "uninstall");
  expect(box.read(FILES[agent])).toBe(original);
});

test("a moved kcode's hooks are replaced, through a link, and the new command runs", async () => {
  const old = { type: "command", command: "node /old/kcode.js hooks run claude" };
  const box = await sandbox({
    "dotfiles.json": JSON.stringify({ hooks: { Stop: [{ hooks: [old, { command: "notify" }] }] } }),
    "../home/.claude/keep": "",
  });
  symlinkSync(box.at("dotfiles.json"), box.at(FILES.claude));
  expect((await box.kcode("hooks", "status", "claude")).stdout).toContain("another copy");
  await box.kcode("hooks", "install", "claude");
  const [mine, ours] = JSON.parse(box.read("dotfiles.json")).hooks.Stop;
  expect([mine, lstatSync(box.at(FILES.claude)).isSymbolicLink()]).toEqual([{ hooks: [{ command: "notify" }] }, true]);
  const input = JSON.stringify({
    hook_event_name: "UserPromptSubmit",
    session_id: "s",
    cwd: box.dir,
    prompt: "@check",
  });
  expect(String(execSync(ours.hooks[0].command, { env: box.env, input }))).toContain("needs a side model");
});

test.each([
  ["kimi", "model = "],
  ["kimi", 'hooks = [{ event = "Stop", command = "notify" }]\n'],
  ["claude", '{ "hooks": '],
  ["claude", '{ "hooks": { "Stop": "x" } }'],
  ["codex", "[]"],
])("%s's %j is refused and left alone", async (agent, text) => {
  const box = await sandbox({ [FILES[agent]]: text });
  const { code, stderr } = await box.kcode("hooks", "install", agent);
  expect([code, stderr, box.read(FILES[agent])]).toEqual([1, expect.stringMatching(/cannot be changed safely/), text]);
});

test.each([[["install"]], [["install", "vim"]], [["remove"]]])("hooks %j names the agents", async (words) => {
  const run = await (await sandbox()).kcode("hooks", ...words);
  expect(run).toMatchObject({ code: 2, stderr: expect.stringContaining("kimi, claude, codex") });
});

test("on Windows the agents' home is the user's profile, whatever HOME says", () => {
  const env = { HOME: "H:\\", USERPROFILE: "C:\\Users\\dev" };
  expect([findUserHome(env, "win32"), findUserHome(env, "linux")]).toEqual([env.USERPROFILE, env.HOME]);
});

test("on Windows the command suits cmd, PowerShell and Git Bash alike", () => {
  expect(buildHookCommand("kimi", "C:\\My Tools\\kcode.js", true)).toBe('node "C:/My Tools/kcode.js" hooks run kimi');
});
