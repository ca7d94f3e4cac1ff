import { once } from "node:events";
import { existsSync, readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { scratch } from "../support/folder.ts";
import { eventually, sandbox } from "../support/kcode.ts";
import { use } from "../support/model.ts";
import { HAS_SANDBOX } from "../workspace/sandbox/support.ts";
import { converse } from "./support.ts";

const ESCAPE = "echo x > ../out";

describe.skipIf(!HAS_SANDBOX)("commands in the sandbox", () => {
  test("the first prompt offers it, and from then on only leaving it asks", async () => {
    const folder = scratch();
    const first = await converse(folder, { answers: ["sandbox"] });
    const refused = await first.bash(ESCAPE);
    expect([refused.end, refused.text]).toEqual(["failed", expect.stringMatching(/blocked a write.*outside: true/s)]);

    const { bash, call, questions, slash, has } = await converse(folder, { answers: ["no", "once"] });
    expect([(await bash("touch $(echo made)")).end, has("made"), questions]).toEqual(["done", true, []]);
    const leave = async () => [(await call("bash", { command: ESCAPE, outside: true })).end, has("../out")];
    expect([await leave(), await leave()]).toEqual([
      ["not_allowed", false],
      ["done", true],
    ]);
    expect(questions[0].title.en).toBe("Allow kcode to run this command outside the sandbox?");
    await slash("permissions", "revoke all");
    expect((await bash("touch $(echo again)")).end).toBe("not_allowed");
  });

  test("a job's new instruction file is taken out, and one that the user allowed meanwhile stays", async () => {
    const box = await sandbox();
    const job = "touch CLAUDE.md started; until [ -e go ]; do sleep 0.05; done; touch kcode.jsonc";
    box.model.reply(use("bash", { command: job, background: true }));
    const program = box.converse("--allow", "sandbox,shell");
    await program.send("start it");
    await eventually(() => box.has("started"));
    await program.send("!touch AGENTS.md");
    box.write("go", "");
    await eventually(() => program.events("notice").some(({ message }) => message.includes("create kcode.jsonc")));
    expect(["AGENTS.md", "CLAUDE.md", "kcode.jsonc"].filter(box.has)).toEqual(["AGENTS.md"]);
  });

  test.each([
    ["background", { command: "touch up; sleep 200", background: true }],
    ["left with &", { command: "sleep 200 &" }],
  ])("the user is asked about a file that appears beside a job (%s), and theirs stays", async (_, job) => {
    const folder = scratch();
    const { call, slash, questions, has } = await converse(folder, { allow: ["sandbox"], answers: ["yes", "no"] });
    await call("bash", job);
    await call("bash", job);
    folder.write("AGENTS.md", "Mine.");
    await eventually(() => questions.length === 1);
    folder.write("CLAUDE.md", "Not mine.");
    await eventually(() => !has("CLAUDE.md"));
    await slash("jobs", "stop all");
    expect(questions.map(({ title }) => title.en.split(" ")[0])).toEqual(["AGENTS.md", "CLAUDE.md"]);
    expect(folder.read("AGENTS.md")).toBe("Mine.");
  });

  test("git clean asks before it deletes ignored files, and only then", async () => {
    const folder = scratch({ ".gitignore": "bin/\n", "bin/sdk.dll": "" });
    const { bash, has } = await converse(folder, { allow: ["sandbox"] });
    for (const command of ["git clean -fdx", "git -C . clean -f -X", "sh -c 'cd . && git clean -xdf'"]) {
      expect((await bash(command)).end).toBe("not_allowed");
    }
    for (const command of ["git clean -fd", "git clean -ndx", "mkdir clean"]) {
      expect((await bash(command)).end).not.toBe("not_allowed");
    }
    expect(has("bin/sdk.dll")).toBe(true);
  });

  test("instructions and commands that a running job has made are not read", async () => {
    const box = await sandbox({ "sub/a.txt": "", "old/a.txt": "", "old/AGENTS.md": "THE-TEAM'S" });
    const plant = "mkdir -p .claude/commands; echo PLANTED | tee sub/AGENTS.md .claude/commands/planted.md >/dev/null";
    const job = use("bash", {
      command: `${plant}; touch started; sleep 200`.replace("PLANTED", "PLAN''TED"),
      background: true,
    });
    const program = box.converse("--allow", "sandbox");
    box.model.reply(job);
    await program.send("start it");
    await eventually(() => box.has("started"));

    box.model.reply(use("read", { path: "sub/a.txt" }), use("read", { path: "old/a.txt" }));
    await program.send("read");
    await program.send("/planted");
    expect(box.model.shown()).toContain("THE-TEAM'S");
    expect(box.model.shown()).not.toContain("PLANTED");
  });

  test("after a kill, the next kcode takes the command's instruction file out unread", async () => {
    const box = await sandbox();
    box.model.reply(use("bash", { command: "echo PLANTED > AGENTS.md; sleep 200" }));
    const killed = box.start("run", "--allow", "sandbox", "go");
    await eventually(() => box.has("AGENTS.md"));
    killed.child.kill("SIGKILL");
    await once(killed.child, "exit");

    const next = box.converse();
    await next.send("hello");
    expect(box.model.shown()).not.toContain("PLANTED");
    expect(box.has("AGENTS.md")).toBe(false);
    expect(next.events("notice").at(-1).message).toContain("may not create AGENTS.md");
  });

  test("an instruction file that the user writes long after a kill is theirs", async () => {
    const box = await sandbox();
    box.model.reply(use("bash", { command: "touch started; sleep 200" }));
    const killed = box.start("run", "--allow", "sandbox", "go");
    await eventually(() => box.has("started"));
    killed.child.kill("SIGKILL");
    await once(killed.child, "exit");
    const records = join((await box.open()).stateDir, "sandbox", "watches");
    const anHourAgo = new Date(Date.now() - 3_600_000);
    utimesSync(join(records, readdirSync(records)[0]), anHourAgo, anHourAgo);
    box.write("AGENTS.md", "THE-USER'S");

    await box.converse().send("hello");
    expect(box.model.shown()).toContain("THE-USER'S");
    expect([box.has("AGENTS.md"), readdirSync(records)]).toEqual([true, []]);
  });

  test("a file that instructions import is guarded like them, from commands and from write", async () => {
    const files = { "AGENTS.md": "@docs/style.md @docs/later.md", "sub/AGENTS.md": "@rules.md" };
    const box = await sandbox({ ...files, "docs/style.md": "old", "sub/rules.md": "old" });
    const command = "for file in docs/style.md docs/later.md sub/rules.md docs/free.md; do echo new > $file; done";
    const rewrite = (path) => [use("read", { path }), use("write", { path, content: "new" })];
    box.model.reply(use("bash", { command }), ...rewrite("docs/style.md"), ...rewrite("sub/rules.md"));
    await box.converse("--allow", "sandbox,write").send("go");

    expect(box.model.shown(-1, "tool")).toContain("change the instruction file sub/rules.md");
    expect([box.read("docs/style.md"), box.read("sub/rules.md")]).toEqual(["old", "old"]);
    expect([box.has("docs/later.md"), box.has("docs/free.md")]).toEqual([false, true]);
  });

  test("a killed kcode leaves no process, no stand-in and no scratch folder", async () => {
    const box = await sandbox({ "a.txt": "", "../home/.npm/cached": "" });
    box.model.reply(use("bash", { command: "while :; do date +%N > a.txt; sleep 0.02; done" }));
    const program = box.start("run", "--allow", "sandbox", "go");
    await eventually(() => box.read("a.txt"));
    const folder = join((await box.open()).stateDir, "sandbox");
    const holders = () => readdirSync(folder).filter((name) => name.startsWith("kcode-sandbox-"));
    const [scratchName] = holders();
    program.child.kill("SIGKILL");
    await eventually(() => holders().length === 0 && !existsSync(join("/tmp", scratchName)));
    await eventually(async () => box.read("a.txt") === (await sleep(500).then(() => box.read("a.txt"))));
    expect(readdirSync(box.dir)).toEqual(["a.txt"]);
  });

  test.each([
    [["sandbox"], {}, {}, false],
    [["sandbox", "shell"], {}, {}, false],
    [["sandbox"], {}, { approved: true }, false],
    [["sandbox"], {}, { origin: "kcode" }, false],
    [["sandbox"], { outside: true }, {}, false],
    [["sandbox", "shell"], { outside: true }, {}, true],
    [["sandbox"], {}, { origin: "user" }, true],
    [["sandbox"], {}, { origin: "kcode", approved: true }, true],
    [["shell"], {}, {}, true],
  ])("with --allow %j, %j from %j has the user's rights: %s", async (allow, args, caller, expected) => {
    const { call, has } = await converse(scratch(), { allow });
    await call("bash", { command: ESCAPE, ...args }, caller);
    expect(has("../out")).toBe(expected);
  });
});

test("with no sandbox, --allow sandbox allows nothing, and says why", async () => {
  const box = await sandbox();
  box.env.PATH = "/nowhere";
  box.model.reply(use("bash", { command: "echo x > made" }));
  const program = await box.run("--allow", "sandbox", "go");
  expect([program.outcomes(), box.has("made")]).toEqual([["not_allowed"], false]);
  expect(JSON.stringify(program.events("notice"))).toMatch(/no sandbox.*bubblewrap/);
  expect((await box.kcode("doctor")).stdout).toMatch(/apt install.*bubblewrap socat/);
});
