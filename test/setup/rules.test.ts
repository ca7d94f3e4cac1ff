import { once } from "node:events";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import fc from "fast-check";
import ignore from "ignore";
import { expect, onTestFinished, test } from "vitest";
import { findProjectFolders } from "../../src/core/project-folders.ts";
import { trustFiles } from "../../src/core/settings/trust.ts";
import { parseClaudeRule } from "../../src/core/setup/claude-rules.ts";
import { findRulesInForce } from "../../src/core/setup/in-force.ts";
import { findCommandLimit } from "../../src/tools/rules/commands.ts";
import { judgePath } from "../../src/tools/rules/paths.ts";
import { readRequirement } from "../../src/workflow/requirement/read.ts";
import { listDeniedPaths } from "../../src/workspace/denied-paths.ts";
import { findSandboxObstacle } from "../../src/workspace/sandbox/index.ts";
import { buildPolicy } from "../../src/workspace/sandbox/policy.ts";
import { scratch } from "../support/folder.ts";
import { sandbox } from "../support/kcode.ts";
import { use } from "../support/model.ts";

const SETTINGS = ".claude/settings.json";
const claude = (permissions) => ({ [SETTINGS]: JSON.stringify({ permissions }) });
const caller = { origin: "model", signal: new AbortController().signal };
const bash = (command) => use("bash", { command });

test.each([
  ["Read(./customers/**)", ["customers/a/b.txt", "app/customers/a.txt", "CUSTOMERS/a.txt"], ["customers.txt"]],
  ["Read(/docs/**)", ["docs/a.md"], ["app/docs/a.md"]],
  ["Read(*.csv)", ["a.csv", "x/y/客户.csv"], ["a.csv.md", "../a.csv"]],
  ["Read(src/gen/*.ts)", ["src/gen/a.ts"], ["src/gen/x/a.ts", "lib/src/gen/a.ts"]],
  ["Read(~/notes/**)", ["../home/notes/a"], ["notes/a"]],
  ["Read(//**/dump.sql)", ["dump.sql", "../dump.sql"], ["dump.txt"]],
  ["Read(../other/**)", ["../other/a"], ["other/a"]],
  ["Read(data\\real\\**)", ["data/real/a"], ["data/a"]],
])("%s", async (rule, denied, free) => {
  const project = await scratch(claude({ deny: [rule] })).open();
  const found = [];
  for (const path of [...denied, ...free]) if ((await judgePath(project, "read", path))?.action) found.push(path);
  expect(found).toEqual(denied);
});

test("a line is denied for any command or file in it", async () => {
  const deny = ["Bash(git push:*)", "Bash(curl *)", "Read(./customers/**)", "Edit(/gen/**)"];
  const folder = scratch({ ...claude({ deny }), "customers/a.txt": "x", "gen/a.ts": "x", "src/b.ts": "x" });
  symlinkSync("customers/a.txt", folder.at("link.txt"));
  const denied = {
    bash: [
      ...["git push", "ls && git  push -f", "echo $(curl x)", "A=1 timeout 5 curl x", "/usr/bin/git -C src 'push'"],
      ...["bash -c 'cd src; git push'", "for a in 1; do curl $a; done", "ls | xargs -n1 curl", "cat link.txt"],
      ...[
        "cat customers/a.txt",
        "cd customers && cat a.txt",
        "cat cust*/*.txt",
        "wc < customers/a.txt",
        "grep -rn x .",
      ],
      ...["python -c \"open('customers/a.txt')\"", "git show HEAD:customers/a.txt", "f=customers/a.txt; cat $f"],
      ...["tar cf /tmp/a.tar .", "echo x > gen/new.ts", "sed -i s/a/b/ gen/a.ts", "rm -rf gen", "cp src/b.ts gen/"],
    ],
    powershell: ["git push", "$a = curl x", "gc customers/a.txt", "'x' > gen/a.ts", "if (1) { git push }"],
  };
  const free = [
    "git pull",
    "git commit -m 'no git push; curl'",
    "cat gen/a.ts",
    "grep -r x src",
    "cp gen/a.ts src/",
    "ls",
  ];
  for (const [shell, lines] of Object.entries(denied)) {
    const project = await folder.open({ shell });
    const found = [];
    for (const line of [...lines, ...free])
      if ((await findCommandLimit(project, line, caller))?.action === "deny") found.push(line);
    expect(found).toEqual(lines);
  }
  const project = await folder.open();
  expect((await findCommandLimit(project, "$tool push", caller)).action).toBe("ask");
  expect([listDeniedPaths(project, "read"), listDeniedPaths(project, "edit")]).toEqual([
    [folder.at("customers")],
    [folder.at("gen")],
  ]);
});

test("in OpenCode's form the last match decides, and no file lifts another's denial", async () => {
  const permission = {
    bash: { "*": "deny", "./gradlew *": "allow", "git *": "allow", "git push *": "ask" },
    read: { "*.csv": "deny" },
  };
  const folder = scratch({ "opencode.json": JSON.stringify({ permission }) });
  folder.write(join(folder.home, SETTINGS), JSON.stringify({ permissions: { deny: ["Bash(git clean:*)"] } }));
  const decide = async () => {
    const rules = findRulesInForce(await folder.open());
    return ["rm a", "git log", "git push", "git clean -f"].map((line) => rules.decide("bash", line)?.action);
  };
  expect(await decide()).toEqual(["deny", undefined, "ask", "deny"]);
  await trustFiles(await findProjectFolders(folder.dir, folder.env), ["opencode.json"]);
  expect(await decide()).toEqual(["deny", "allow", "ask", "deny"]);
  const project = await folder.open();
  const limits = ["./gradlew test && git log", "git log; rm a"].map((line) => findCommandLimit(project, line, caller));
  expect((await Promise.all(limits)).map((rule) => rule?.action)).toEqual([undefined, "deny"]);
  expect((await judgePath(project, "edit", "a/b.csv")).action).toBe("deny");
});

test("a rule for a domain covers that host alone", async () => {
  const rules = findRulesInForce(
    await scratch(claude({ deny: ["WebFetch(domain:*.a.test)", "WebFetch(domain:b.*)"] })).open(),
  );
  const hosts = ["x.y.a.test", "B.test.", "a.test", "b.other.test", "xa.test"];
  expect(hosts.filter((host) => rules.decide("webfetch", `https://${host}/`))).toEqual(hosts.slice(0, 2));
});

test("web_fetch follows the rule for its host", async () => {
  const server = createServer((_, response) => response.end("PAGE-TEXT"));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${server.address().port}/`;
  for (const [action, flags, outcome] of [
    ["allow", [], "done"],
    ["deny", ["--allow", "web"], "not_allowed"],
  ]) {
    const box = await sandbox();
    box.write(join(box.home, SETTINGS), JSON.stringify({ permissions: { [action]: ["WebFetch(domain:127.0.0.1)"] } }));
    await box.kcode("trust");
    box.model.reply(use("web_fetch", { url }));
    expect((await box.run(...flags, `read ${url}`)).outcomes()).toEqual([outcome]);
  }
});

test("a broken file stops kcode only where it holds denials", async () => {
  await expect(scratch({ [SETTINGS]: '{"permissions": {"deny": ["Read(a)" "b"]}}' }).open()).rejects.toThrow(/line 1/);
  expect((await scratch({ [SETTINGS]: "{model" }).open()).notices).toHaveLength(1);
});

test("a denied file reaches the model by no way, whatever is allowed", async () => {
  const box = await sandbox(
    {
      ...claude({ deny: ["Read(./customers/**)"], ask: ["Bash(touch asked)"] }),
      "customers/A.java": "CUSTOMER-DATA",
      "CLAUDE.md": "@customers/A.java",
      ".claude/commands/show.md": "!`cat customers/A.java`",
    },
    { git: true },
  );
  box.write("customers/A.java", "CUSTOMER-DATA 2");
  box.model.reply(
    use("read", { path: "customers/A.java" }),
    use("write", { path: "customers/b.txt", content: "x" }),
    bash("cat customers/A.java"),
    bash("rg CUSTOMER"),
    bash("touch asked"),
    use("grep", { pattern: "CUSTOMER" }),
    "done",
  );
  const talk = box.converse("--allow", "shell,write");
  await talk.send("go");
  expect(talk.outcomes()).toEqual([...Array(5).fill("not_allowed"), "done"]);
  for (const line of ["see @customers/A.java", "/show"]) expect((await talk.send(line)).reason).toBe("not_allowed");
  await talk.send("/review");
  expect(JSON.stringify(box.model.requests)).not.toContain("CUSTOMER-DATA");
});

test("the sandbox hides a denied file from a program that opens it itself", async ({ skip }) => {
  const box = await sandbox({
    ...claude({ deny: ["Read(*.csv)", "Edit(gen/**)"] }),
    "a/b.csv": "CUSTOMER-DATA",
    "gen/a.ts": "old",
    "run.sh": "cat a/b.csv; echo new > gen/a.ts; echo RAN",
  });
  if (await findSandboxObstacle(await box.open())) skip();
  box.model.reply(bash("sh run.sh"));
  await box.run("--allow", "sandbox", "go");
  expect(box.model.shown()).toContain("RAN");
  expect([box.model.shown().includes("CUSTOMER-DATA"), box.read("gen/a.ts")]).toEqual([false, "old"]);
});

test("a build keeps its own outputs, and sees no other denied file", async () => {
  const folder = scratch({ ...claude({ deny: ["Read(target/**)", "Read(*.csv)"] }), "target/a": "", "b.csv": "" });
  const project = await folder.open();
  const isHidden = (options) =>
    ["target", "b.csv"].map((path) => buildPolicy(project, folder.dir, options).hidden.includes(folder.at(path)));
  expect([isHidden({}), isHidden({ isBuild: true })]).toEqual([
    [true, true],
    [false, true],
  ]);
});

test("allowances wait for trust, cover each part of a line, and open no secrets or instructions", async () => {
  const box = await sandbox({ ...claude({ allow: ["Bash(touch:*)", "Edit", "Read"] }), ".env": "A=1" });
  const write = (path) => use("write", { path, content: "x" });
  box.model.reply(bash("touch a"), write("b"));
  expect((await box.run("go")).outcomes()).toEqual(["not_allowed", "not_allowed"]);
  await box.kcode("trust");
  const refused = [bash("touch a && rm a"), use("read", { path: ".env" }), write("AGENTS.md"), write(SETTINGS)];
  box.model.reply(bash("touch a"), write("b"), ...refused);
  expect((await box.run("go")).outcomes()).toEqual(["done", "done", ...Array(3).fill("not_allowed"), "protected_path"]);
});

test("kcode doctor lists what it does not use", async () => {
  const hooks = {
    Notification: [{ hooks: [{ type: "command", command: "true" }] }],
    Stop: [{ hooks: [{ type: "prompt" }] }],
  };
  const box = await sandbox({
    [SETTINGS]: JSON.stringify({ statusLine: {}, permissions: { defaultMode: "plan", deny: ["WebSearch"] }, hooks }),
    "opencode.json": JSON.stringify({ formatter: {}, instructions: ["https://example.com/a.md"] }),
    ".opencode/plugins/a.js": "",
    ".claude/agents/a.md": "---\ndescription: a\nhooks:\n  Stop: []\n---\nWork.",
  });
  const { checks } = await box.json("doctor");
  expect(checks.flatMap(({ name, message }) => (name === "unused" ? message.split("does not use: ")[1] : []))).toEqual([
    "statusLine, permissions.defaultMode, hooks.Notification, hooks.Stop (prompt), permissions.deny: WebSearch",
    "formatter, instructions: https://example.com/a.md",
    "plugins",
    "hooks",
  ]);
});

test("the user's own allowances wait for trust, and a yes from before they were read is none", async () => {
  const folder = scratch({ "opencode.json": JSON.stringify({ permission: { bash: { "make *": "allow" } } }) });
  const own = join(folder.home, SETTINGS);
  folder.write(own, JSON.stringify({ permissions: { allow: ["Bash(npm test)"] } }));
  const decide = async () => {
    const rules = findRulesInForce(await folder.open());
    return ["npm test", "make all"].map((line) => rules.decide("bash", line)?.action);
  };
  expect((await folder.open()).setup.unused).toEqual([{ path: own, keys: ["allow (kcode trust)"] }]);
  const places = await findProjectFolders(folder.dir, folder.env);
  await trustFiles(places, ["opencode.json"]);
  const record = join(places.stateDir, "trust.json");
  writeFileSync(record, JSON.stringify({ ...JSON.parse(readFileSync(record, "utf8")), rules: undefined }));
  expect(await decide()).toEqual([undefined, undefined]);
  await trustFiles(places, ["opencode.json", own]);
  expect(await decide()).toEqual(["allow", "allow"]);
});

test("a file that is not trusted switches no hook off", async () => {
  const hooks = { PreToolUse: [{ hooks: [{ type: "command", command: "exit 2" }] }] };
  const local = ".claude/settings.local.json";
  const folder = scratch({ [SETTINGS]: JSON.stringify({ hooks }), [local]: '{"disableAllHooks": true}' });
  const counts = [];
  for (const path of [SETTINGS, local]) {
    await trustFiles(await findProjectFolders(folder.dir, folder.env), [path]);
    counts.push((await folder.open()).setup.hooks.length);
  }
  expect(counts).toEqual([1, 0]);
});

test("a link does not make a denied file a requirement", async () => {
  const folder = scratch({ ...claude({ deny: ["Read(./customers/**)"] }), "customers/a.md": "CUSTOMER-DATA" });
  symlinkSync("customers/a.md", folder.at("spec.md"));
  await expect(readRequirement(await folder.open(), "spec.md", caller.signal)).rejects.toThrow(/denies this/);
});

test("a path rule covers exactly what its line of a .gitignore does", () => {
  const spell = (...pieces) => fc.string({ unit: fc.constantFrom(...pieces), minLength: 1, maxLength: 5 });
  const names = ["a", "B", "ab", "客户", "σ", "ς", "1"];
  const patterns = spell(...names, "*", "**/", "?", "/", "[ab]", "[!a]", "\\[", "-");
  const paths = fc.array(spell(...names, "b", "[", "-"), { minLength: 1, maxLength: 3 });
  const base = scratch().dir;
  const anchors = { source: "settings.json", base, current: base, user: base };

  fc.assert(
    fc.property(patterns, paths, (pattern, parts) => {
      fc.pre(!pattern.startsWith("/"));
      const [rule] = parseClaudeRule(`Read(/${pattern})`, "deny", anchors);
      const expected = ignore({ allowRelativePaths: true }).add(`/${pattern}`).ignores(parts.join("/"));
      expect(rule.covers(join(base, ...parts))).toBe(expected);
    }),
    { numRuns: 3000 },
  );
});
