import { once } from "node:events";
import { createServer } from "node:http";
import { describe, expect, test } from "vitest";
import { findSandboxObstacle } from "../../src/workspace/sandbox/index.ts";
import { offered } from "../mcp/support.ts";
import { sandbox } from "../support/kcode.ts";
import { use } from "../support/model.ts";

const write = (path) => use("write", { path, content: "x" });
const bash = (command) => use("bash", { command });
const command = (agent) => ({ ".kcode/commands/go.md": `---\nagent: ${agent}\n---\nGo.` });

/** How each call ends for an agent with this header, where the user has allowed everything. */
async function outcomes(header, calls, flags = ["--allow", "write,shell"]) {
  const box = await sandbox({ ...command("a"), ".claude/agents/a.md": `---\n${header}\n---\nPrompt.`, "a.txt": "" });
  box.model.reply(...calls);
  return (await box.run(...flags, "/go"))
    .outcomes()
    .map((outcome) => (outcome === "not_allowed" ? "no" : outcome))
    .join(" ");
}

test("plan only reads, whatever is allowed and however a project redefines it", async () => {
  const plan = { tools: { write: true }, permission: "allow" };
  const box = await sandbox({ "a.txt": "", "opencode.json": JSON.stringify({ agent: { plan } }) });
  box.model.reply(
    write("b.txt"),
    bash("touch b.txt"),
    bash("ls"),
    use("read", { path: "a.txt" }),
    "ok",
    write("b.txt"),
  );
  const chat = box.converse("--allow", "write,shell");
  for (const line of ["/agent plan", "change it"]) await chat.send(line);
  expect(chat.outcomes()).toEqual(["not_allowed", "not_allowed", "done", "done"]);
  expect(offered(box).filter((name) => /write|edit|subagent/.test(name))).toEqual([]);
  for (const line of ["/agent build", "now do it"]) await chat.send(line);
  expect(box.has("b.txt")).toBe(true);
});

test.for([
  [
    "tools: Read, Glob",
    [use("find", { pattern: "*" }), use("read", { path: "a.txt" }), bash("ls"), write("b")],
    "done done no no",
  ],
  ["tools: Bash(echo:*)", [bash("echo a"), bash("echo a; ls"), bash("echo $(ls)")], "done no no"],
  ["tools:\n  write: false", [write("b"), bash("ls")], "no done"],
  ["disallowedTools: Bash", [write("b"), bash("ls")], "done no"],
  ["permissionMode: plan", [write("b"), bash("ls")], "no done"],
  ['permission:\n  bash:\n    "touch *": allow\n    "*": deny', [bash("touch b"), bash("touch b && rm b")], "done no"],
  ['permission:\n  bash:\n    "rm *": deny', [bash("ls"), bash("'rm' a.txt"), bash("(rm a.txt)")], "done no no"],
  [
    'permission:\n  edit:\n    "*": deny\n    "**/*.md": allow',
    [write("b.md"), write("d/b.md"), write("b.md/../c.ts")],
    "done done no",
  ],
  [
    'permission:\n  bash:\n    "echo one *": allow\n    "*two*": deny\n    "l?": deny',
    [bash("echo one"), bash("echo one two"), bash("ls")],
    "done no no",
  ],
  ["tools:\n  edit: false", [write("b")], "no"],
  ["tools:\n  edit: false\n  write: true", [write("b")], "done"],
  [
    "disallowedTools: Edit(/docs/**), Edit(LICENSE)",
    [write("docs/b.md"), write("d/LICENSE"), write("d/docs/b.md")],
    "no no done",
  ],
  ['permission:\n  edit:\n    "/*/locked/*": deny', [write("locked/b"), write("b")], "no done"],
  ["tools: Write(docs/**)", [write("docs/b.md"), write("b.md")], "done no"],
  [
    "disallowedTools: Edit(/docs/**)",
    [bash("touch docs/b.md"), bash("echo x > docs/b.md"), bash("touch b")],
    "no no done",
  ],
  ["disallowedTools: Write, Edit", [write("b"), bash("touch b")], "no done"],
  [
    "disallowedTools: Read",
    [use("read", { path: "a.txt" }), use("kd_anchor_read", { path: "a.txt" }), use("find", { pattern: "*" })],
    "no no done",
  ],
  ["permission:\n  bash: ask", [bash("ls")], "no"],
  ["steps: 2", [bash("ls"), bash("pwd"), bash("echo")], "done done"],
])("%j narrows what is allowed", async ([header, calls, expected]) => {
  expect(await outcomes(header, calls)).toBe(expected);
});

test.for([
  ['read:\n    "~/notes/*": deny', "not_allowed done done"],
  ["external_directory: deny", "not_allowed done done"],
  ['skill:\n    "inner-*": deny', "done not_allowed done"],
])("permission %j holds where kcode itself would not ask", async ([rule, expected]) => {
  const skill = "---\ndescription: Does it\n---\nBody.";
  const files = {
    ...command("a"),
    ".opencode/agent/a.md": `---\npermission:\n  ${rule}\n---\nPrompt.`,
    "../home/notes/a.txt": "",
    ".kcode/skills/inner-docs/SKILL.md": skill,
    ".kcode/skills/pdf/SKILL.md": skill,
  };
  const box = await sandbox(files, { settings: { readRoots: ["~/notes"] } });
  box.model.reply(
    use("read", { path: "~/notes/a.txt" }),
    use("skill", { name: "inner-docs" }),
    use("skill", { name: "pdf" }),
  );
  expect((await box.run("/go")).outcomes().join(" ")).toBe(expected);
});

test.for([
  ["disallowedTools: WebFetch", "no"],
  ["permission:\n  webfetch: deny", "no"],
  ["disallowedTools: WebFetch(domain:127.0.0.1)", "no"],
  ["tools: WebFetch(domain:example.com)", "no"],
  ["tools: WebFetch(domain:127.0.0.1)", "done"],
])("%j is about web_fetch", async ([header, expected], { onTestFinished }) => {
  const server = createServer((_, response) => response.setHeader("content-type", "text/plain").end("page"));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${server.address().port}/`;
  const box = await sandbox({ ...command("a"), ".claude/agents/a.md": `---\n${header}\n---\nPrompt.` });
  box.model.reply(use("web_fetch", { url }));
  const [outcome] = (await box.run("--allow", "web", `/go ${url}`)).outcomes();
  expect(outcome === "not_allowed" ? "no" : outcome).toBe(expected);
});

describe("a rule about a path", () => {
  const plugin = (name) => `class ${name} { void f() { row.set("demo_qty", 1); System.out.println("${name}"); } }`;
  const withAgent = (header, files = {}) =>
    sandbox({
      ...command("a"),
      ".claude/agents/a.md": `---\n${header}\n---\nPrompt.`,
      "gradle.properties": "systemProp.kddt_version=2\n",
      "private/Hidden.java": plugin("Hidden"),
      "src/Open.java": plugin("Open"),
      ...files,
    });
  const grep = use("grep", { pattern: "demo_qty" });

  test.for([
    "disallowedTools: Read(/private/**)",
    "disallowedTools: Read(private)",
    "disallowedTools: Grep(/private/**)",
    'permission:\n  read:\n    "private/*": deny',
    'permission:\n  read:\n    "src/*": allow\n    "*": deny',
    "tools: Read(/src/**), Grep, Glob, Bash, Write, kd_check, kd_usage",
  ])("%j holds for every tool", async (header) => {
    const box = await withAgent(header);
    const path = "private/Hidden.java";
    const named = [
      use("read", { path }),
      use("kd_anchor_read", { path }),
      use("grep", { pattern: "demo_qty", path }),
      use("kd_check", { path }),
      bash(`cat ${path}`),
      bash("grep -r demo_qty ."),
      write("private/b.txt"),
    ];
    const searches = [
      grep,
      use("find", { pattern: "*.java" }),
      use("kd_usage", { field: "demo_qty" }),
      use("kd_check", { path: "." }),
    ];
    box.model.reply(...named, ...searches, "done");
    const run = await box.run("--allow", "write,shell", "/go");
    expect(run.outcomes().slice(0, named.length)).toEqual(named.map(() => "not_allowed"));

    const results = box.model.requests.at(-1).messages.filter(({ role }) => role === "tool");
    const found = results.slice(named.length).map(({ content }) => content.match(/Open|Hidden/g).sort()[0]);
    expect(found).toEqual(searches.map(() => "Open"));
  });

  test("it holds for a sub-agent, and not for the agent that called it", async () => {
    const box = await withAgent("description: Looks\ndisallowedTools: Read(/private/**)");
    box.model.reply(use("task", { agent: "a", prompt: "look" }), grep, "ANSWER", grep, "done");
    await box.run("go");
    expect(box.model.shown(2, "tool")).toContain("Open.java");
    expect(box.model.shown(2, "tool")).not.toContain("Hidden");
    expect(box.model.shown(-1, "tool")).toContain("Hidden.java");
  });

  test("the refusal names the rule and its file", async () => {
    const box = await withAgent("disallowedTools: Read(/private/**)");
    box.model.reply(use("read", { path: "private/Hidden.java" }), "done");
    await box.run("/go");
    expect(box.model.shown(-1, "tool")).toMatch(/The rule Read\(\/private\/\*\*\) in .*agents.a\.md denies/);
  });

  test("the sandbox hides the file from a script", async ({ skip }) => {
    const box = await withAgent("disallowedTools: Read(/private/**)", { "run.sh": "cat */*.java" });
    if (await findSandboxObstacle(await box.open())) skip();
    box.model.reply(bash("sh run.sh"), "done");
    await box.run("--allow", "sandbox", "/go");
    expect(box.model.shown(-1, "tool")).toContain("class Open");
    expect(box.model.shown(-1, "tool")).not.toContain("class Hidden");
  });
});

test.for(["~", "$HOME"])("a path under another tool's name may start with %s", async (home) => {
  const files = {
    ...command("a"),
    ".opencode/agent/a.md": `---\npermission:\n  grep:\n    "${home}/notes*": deny\n---\nPrompt.`,
    "../home/notes/a.txt": "",
  };
  const box = await sandbox(files, { settings: { readRoots: ["~/notes"] } });
  box.model.reply(use("grep", { pattern: "a", path: "~/notes" }), use("find", { pattern: "*", path: "~/notes" }));
  expect((await box.run("/go")).outcomes()).toEqual(["not_allowed", "done"]);
});

test("allow grants nothing", async () => {
  expect(
    await outcomes("permission: allow\npermissionMode: bypassPermissions", [write("b"), bash("touch b")], []),
  ).toBe("no no");
});

test.for([
  ["limits that cannot be read", "---\ntools: [Read\n---\nPrompt."],
  ["a wrong action", "---\npermission:\n  edit: never\n---\nPrompt."],
  ["disable", "---\ndisable: true\n---\nPrompt."],
])("an agent with %s does not run", async ([, content]) => {
  const box = await sandbox({ ...command("a"), ".opencode/agent/a.md": content });
  expect((await box.run("/go")).ended.message).toContain("There is no usable agent a. There are: build, plan");
  expect(box.model.requests).toEqual([]);
});

test("the model can hand a task to a custom sub-agent, which keeps its limits and cannot hand it on", async () => {
  const header =
    "name: checker\ndescription: Checks. Examples:\n\nuser: go\n<example>a: b</example>\ntools: Read, Task";
  const box = await sandbox({ ".claude/agents/x.md": `---\n${header}\n---\nCHECKER-PROMPT` });
  const task = use("task", { agent: "checker", prompt: "CHILD-TASK" });
  box.model.reply(task, write("b"), task, "CHILD-ANSWER");
  expect((await box.run("--allow", "write", "go")).outcomes()).toEqual(["not_allowed", "not_allowed", "done"]);
  expect(box.model.shown(0, "system")).toContain("- checker: Checks.");
  expect(box.model.shown(1)).toMatch(/CHECKER-PROMPT.*CHILD-TASK/s);
  expect(box.model.shown(-1, "tool")).toBe("CHILD-ANSWER");
});

describe("skills", () => {
  const skill = (header, body = "SKILL-BODY $ARGUMENTS") => `---\n${header}\n---\n${body}`;

  test("with none, the model hears of no skill or task", async () => {
    const box = await sandbox();
    await box.run("hello");
    expect([...offered(box), box.model.shown()].join(" ")).not.toMatch(/\bskills?\b|\btask tool/i);
  });

  test("they are listed, and loaded on demand with their own files and no others", async () => {
    const box = await sandbox({
      "../home/.claude/skills/pdf/SKILL.md": skill("description: Fills forms", "SKILL-BODY !`touch made`"),
      "../home/.claude/skills/pdf/docs/more.md": "MORE-BODY",
      "../home/.claude/private.txt": "PRIVATE-BODY",
      ".opencode/skill/deploy/SKILL.md": skill("description: Deploys\ndisable-model-invocation: true"),
    });
    const load = (name, file = undefined) => use("skill", { name, file });
    box.model.reply(load("pdf"), load("pdf", "docs/more.md"), load("pdf", "../../private.txt"), load("deploy"));
    expect((await box.run("--allow", "shell", "go")).outcomes()).toEqual(["done", "done", "not_allowed", "failed"]);
    expect(box.model.shown(0)).toContain("- pdf: Fills forms");
    expect(box.model.shown(0)).not.toMatch(/SKILL-BODY|Deploys/);
    expect(box.model.shown(-1, "tool")).toMatch(/SKILL-BODY.*MORE-BODY/s);
    expect([box.model.shown().includes("PRIVATE-BODY"), box.has("made")]).toEqual([false, false]);
    expect((await box.run("/preview deploy now")).data.prompt).toContain("SKILL-BODY now");
  });

  test("the list stays short however many there are", async () => {
    const many = Array.from({ length: 300 }, (_, n) => [
      `.kcode/skills/s${n}/SKILL.md`,
      skill(`description: ${"word ".repeat(99)}`),
    ]);
    const box = await sandbox(Object.fromEntries(many));
    await box.run("hello");
    expect(box.model.shown(0, "system").split("Skills.")[1]).toMatch(/^.{3000,6500}and \d+ more/s);
  });
});
