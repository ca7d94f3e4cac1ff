// The hooks inside the real Kimi Code and Codex, against a scripted model on loopback, with a scratch home.
import { execFile } from "node:child_process";
import { readdirSync } from "node:fs";
import { promisify } from "node:util";
import { describe, expect, onTestFinished, test } from "vitest";
import { openJournal } from "../../../src/supervisor/journal.ts";
import { eventually, sandbox } from "../../support/kcode.ts";
import { scriptedModel, use } from "../../support/model.ts";
import { optionalProgram } from "../../support/programs.ts";
import { openTerminal } from "../../support/terminal.ts";
import { times } from "../steps.ts";
import { CALCULATOR, CHECK, MENDED, TESTED } from "./hooked.ts";

const [KIMI, CODEX] = [await optionalProgram("kimi"), await optionalProgram("codex")];
const FILES = {
  ...CALCULATOR,
  "build.sh": "test -f mended || { echo 'error: no jar'; exit 1; }",
  "../mended": MENDED,
  "../tested": TESTED,
};

async function openSandbox() {
  const box = await sandbox(FILES, { git: true });
  // The providers' rules are for kcode's own requests.
  const model = await scriptedModel({ profile: { rules: [], commonRules: [] } });
  onTestFinished(model.close);
  // Whatever is not for loopback goes to a proxy that is the scripted model, which serves no tunnel.
  Object.assign(box.env, { HTTPS_PROXY: new URL(model.url).origin, NO_PROXY: "127.0.0.1", NODE_USE_ENV_PROXY: "1" });
  return { ...box, model };
}

function runAgent(box, program, args) {
  const running = promisify(execFile)(program, args, { cwd: box.dir, env: box.env, timeout: 80_000 });
  running.child.stdin.end();
  return running;
}

/** For each request, how often it holds these words. */
const countInRequests = (box, words) =>
  box.model.requests.map((request) => JSON.stringify(request).split(words).length - 1);

/** An agent that gave each hook other variables would get a hook server for each. */
const countHookServers = (box) =>
  readdirSync(box.at("../home/cache/hooks")).filter((name) => name.endsWith(".address")).length;

describe.skipIf(!KIMI)("Kimi Code", () => {
  const bash = (command) => use("Bash", { command });

  async function withKimi(...installFlags) {
    const box = await openSandbox();
    Object.assign(box.env, {
      KIMI_CODE_NO_AUTO_UPDATE: "1",
      KIMI_DISABLE_TELEMETRY: "1",
      KIMI_MODEL_NAME: "scripted",
      KIMI_MODEL_PROVIDER_TYPE: "openai",
      KIMI_MODEL_BASE_URL: box.model.url,
      KIMI_MODEL_API_KEY: "none",
    });
    await box.kcode("hooks", "install", "kimi", ...installFlags);
    const journal = openJournal(await box.open());
    const hasLoop = () =>
      journal.conversations(1).some(({ conversation }) => journal.findings(conversation)[0].kind === "loop");
    /** Kimi does not wait for a failure's hook. A real model is slower than that hook, and so is this reply. */
    const afterLoop = (reply) => () => eventually(hasLoop).then(() => reply);
    return { ...box, afterLoop };
  }

  test("while every call fails, the advice comes once, as the refusal of the next rerun", async () => {
    const box = await withKimi();
    const build = bash("sh build.sh");
    box.model.reply(build, build, build, box.afterLoop(build), build);
    await runAgent(box, KIMI, ["-p", "build it"]);
    expect(countInRequests(box, "You are in a loop")).toEqual([0, 0, 0, 0, 1, 1]);
    expect(countHookServers(box)).toBe(1);
  });

  test("the call that mends the failure is not refused, and no advice follows it", async () => {
    const box = await withKimi();
    const build = bash("sh build.sh");
    box.model.reply(build, build, build, box.afterLoop(bash("touch mended")), build);
    await runAgent(box, KIMI, ["-p", "build it"]);
    expect([box.has("mended"), countInRequests(box, "in a loop")]).toEqual([true, [0, 0, 0, 0, 0, 0]]);
  });

  test("in its terminal, an unproved change sends it back, and the side model's advice comes once", async () => {
    const box = await withKimi("--prove", CHECK);
    Object.assign(box.env, { KCODE_SIDE_MODEL: "side", KCODE_SIDE_BASE_URL: box.model.url });
    box.write("../home/kcode.jsonc", JSON.stringify({ supervisor: { scan: { enabled: false }, frustration: false } }));
    box.model.reply(bash("cp ../mended calc.sh"), "Done.", "I need no test.");
    const terminal = await openTerminal(box, ["watch", "--", KIMI, "--yolo"], { ready: "Trust and continue" });
    terminal.press("\r");
    await terminal.sees("scripted");
    terminal.paste("mend double");
    await terminal.sees("mend double");
    terminal.press("\r");
    await terminal.sees("I need no test.");
    expect(countInRequests(box, "Add a test that fails")).toEqual([0, 0, 1]);

    box.model.reply(JSON.stringify({ problem: true, summary: "No test", advice: "SIDE-ADVICE" }), "Understood.");
    terminal.paste("@check it ");
    await terminal.sees("@check it");
    terminal.press("\r");
    await terminal.sees("Understood.");
    expect(countInRequests(box, "SIDE-ADVICE").at(-1)).toBe(1);
  });
});

describe.skipIf(!CODEX)("Codex", () => {
  const shell = (cmd) => use("exec_command", { cmd, login: false });

  async function runCodex(replies, ...installFlags) {
    const box = await openSandbox();
    const settings = [
      'model = "scripted"\nmodel_provider = "local"\ncheck_for_update_on_startup = false',
      "[analytics]\nenabled = false\n[feedback]\nenabled = false\n[features]\nplugins = false\napps = false",
      `[model_providers.local]\nname = "local"\nbase_url = "${box.model.url}"\nwire_api = "responses"`,
    ];
    box.write("../home/.codex/config.toml", settings.join("\n"));
    await box.kcode("hooks", "install", "codex", ...installFlags);
    box.model.reply(...replies);
    // The only hooks in this scratch home are those just installed, and nobody is there to trust them with /hooks.
    await runAgent(box, CODEX, ["exec", "--dangerously-bypass-hook-trust", "--sandbox", "danger-full-access", "go"]);
    return box;
  }

  test("a loop's advice comes with its third failure", async () => {
    const box = await runCodex(times(3, () => shell("sh build.sh")));
    expect(countInRequests(box, "You are in a loop")).toEqual([0, 0, 0, 1]);
    expect(countHookServers(box)).toBe(1);
  });

  test("an unproved change sends it back, and with a test it may stop", async () => {
    const replies = [shell("cp ../mended calc.sh"), "Done.", shell("cp ../tested test/calc_test.sh"), "Tested."];
    const box = await runCodex(replies, "--prove", CHECK);
    expect(countInRequests(box, "The change is not proved")).toEqual([0, 0, 1, 1]);
  });
});
