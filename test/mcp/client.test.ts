import { execFileSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { toToolName } from "../../src/mcp/names.ts";
import { API_KEY, eventually, sandbox } from "../support/kcode.ts";
import { use } from "../support/model.ts";
import { connected, notices, offered, SERVER, withServer } from "./support.ts";

const TOKEN = "db-token-5c1e9a7740";

describe("prompts", () => {
  test.for([
    ["an integer is sent as a real value", "/db:double 21", "twice is 42"],
    ["the server sees the second argument", "/db:pick a left", "[a] WENT-LEFT"],
    ["three words fill one parameter", "/db:ask why is that", "[why is that]"],
    ["a quoted argument is one value", `/db:pick "a b" “丙 丁”`, "[a b] [丙 丁]"],
    ["with no parameter, the arguments follow", "/db:plain_one more", "Plain.\n\nmore"],
  ])("%s", async ([, line, expected]) => {
    const box = await withServer();
    await box.run(line);
    expect(box.model.shown(0, "user")).toContain(expected);
  });

  test("a server's text is never expanded", async () => {
    const box = await withServer({ files: { "notes.txt": "FILE-BODY" } });
    await box.run("--allow", "shell", "/db:ask x");
    expect(box.model.shown(0, "user")).toBe("[x] $1 @notes.txt !`touch by-server`");
    expect(box.has("by-server")).toBe(false);
  });

  test("a missing argument, a refusal and a wrong name each say so, and call no model", async () => {
    const box = await withServer();
    const chat = box.converse();
    expect((await chat.send("/db:double")).message).toContain("Usage: /db:double <number>");
    expect((await chat.send("/db:double x")).message).toContain("not an integer");
    expect((await chat.send("/db:doubel 1")).message).toContain("Did you mean /db:double");
    expect(box.model.requests).toEqual([]);
  });

  test("a local command wins over a prompt of the same name, and starts no server", async () => {
    const box = await withServer({ files: { ".kcode/commands/own.md": "---\nname: db:ask\n---\nMine." } });
    expect((await box.run("/preview db:ask")).data.prompt).toBe("Mine.");
    expect(box.log()).toBe("");
  });
});

describe("tools", () => {
  test("every page is offered in the first request of a run", async () => {
    const box = await withServer();
    box.model.reply(use("db_query", { sql: "select 1" }));
    expect((await box.run("--allow", "mcp", "look")).outcomes()).toEqual(["done"]);
    expect(offered(box, 0).filter((name) => name.startsWith("db_"))).toHaveLength(7);
    expect(box.model.shown(1, "tool")).toBe("rows for select 1");
  });

  test("a tool needs a yes, whatever its server says of it, and plan has none", async () => {
    const box = await withServer();
    const chat = await connected(box);
    await chat.send("/agent plan");
    box.model.reply(use("db_query", { sql: "drop table t" }));
    await chat.send("look");
    expect(offered(box)).not.toContain("db_query");
    box.model.reply(use("db_query", { sql: "drop table t" }));
    const run = await box.run("--allow", "shell,write", "look");
    expect([...chat.outcomes(), ...run.outcomes()]).toEqual(["not_allowed", "not_allowed"]);
    expect(box.log()).not.toContain("call");
  });

  test("results are bounded, errors are failures, and secrets stay out", async () => {
    const box = await withServer({ environment: { DB_TOKEN: TOKEN, DB_NAME: "ledger-2027" } });
    box.model.reply(use("db_flood"), use("db_refuse"), use("db_environment"));
    const chat = await connected(box, "--allow", "mcp");
    await chat.send("look");
    expect(chat.outcomes()).toEqual(["done", "failed", "done"]);
    const results = box.model.shown(-1, "tool");
    expect(results).toMatch(/^FIRST.*left out.*LAST\nno such table.*"DB_TOKEN":"\[kcode:masked\]".*ledger-2027/s);
    expect(results.length).toBeLessThan(45_000);
    for (const secret of [TOKEN, API_KEY, "KCODE_API_KEY"]) expect(results).not.toContain(secret);
  });

  test("changed lists reach the next request and /help", async () => {
    const box = await withServer();
    box.model.reply(use("db_grow"), use("db_grown"));
    const chat = await connected(box, "--allow", "mcp");
    await chat.send("look");
    expect([offered(box, 0).includes("db_grown"), offered(box, 1).includes("db_grown")]).toEqual([false, true]);
    expect(chat.outcomes()).toEqual(["done", "done"]);
    const { commands } = await chat.data("/help");
    expect(commands).toContainEqual({ name: "db:grown", description: "About grown" });
    expect(commands).toContainEqual({ name: "db:pick", hint: "[first] [second]", description: "About pick" });
  });

  test("a server that dies fails the call, is not asked again, and comes back for the next", async () => {
    const box = await withServer();
    box.model.reply(use("db_die"), use("db_query", { sql: "again" }));
    const chat = await connected(box, "--allow", "mcp");
    await chat.send("look");
    expect(chat.outcomes()).toEqual(["failed", "done"]);
    expect(box.model.shown(-1, "tool")).toMatch(/exited \(9\).*result is unknown.*rows for again/s);
    expect(box.log().match(/call die/g)).toHaveLength(1);
  });

  test("too large an answer is named as the cause, and its server is ended and started again", async () => {
    const box = await withServer();
    box.model.reply(use("db_flood", { lines: 700_000 }), use("db_query", { sql: "less" }));
    await (await connected(box, "--allow", "mcp")).send("look");
    expect(box.model.shown(-1, "tool")).toMatch(/over 10 MB.*rows for less/s);
    await eventually(() => !existsSync(`/proc/${box.pids()[0]}`));
  });

  test("a call that times out is cancelled at the server", async () => {
    const box = await withServer({ timeout: 4000 });
    box.model.reply(use("db_hang"));
    await (await connected(box, "--allow", "mcp")).send("look");
    expect(box.model.shown(-1, "tool")).toContain("raise mcp.db.timeout");
    await eventually(() => box.log().includes("cancelled"));
  });

  test("/stop cancels the call at the server, which goes on serving", async () => {
    const box = await withServer();
    box.model.reply(use("db_hang"));
    const chat = await connected(box, "--allow", "mcp");
    const input = chat.type("look");
    await eventually(() => box.log().includes("call hang"));
    chat.type("/stop");
    expect((await chat.end(input)).status).toBe("cancelled");
    await eventually(() => box.log().includes("cancelled"));
    expect((await chat.send("/db:double 1")).status).toBe("ok");
    expect(box.pids()).toHaveLength(1);
  });

  test.for([
    ["my server", "get.rows", /^my_server_get_rows$/],
    ["kd", "check", /^mcp_kd_check$/],
    ["db", "查询", /^db____[\da-f]{8}$/],
    ["db", "x".repeat(80), /^db_x{52}_[\da-f]{8}$/],
  ])("%s and %s make a name that providers take", ([server, tool, expected]) => {
    expect(toToolName(server, tool)).toMatch(expected);
  });
});

describe("servers in trouble", () => {
  const files = { ".kcode/commands/demo.md": "Hello." };

  test("a slow server holds up no local command", async () => {
    const box = await withServer({ quirk: "silent", timeout: 600_000, files });
    const chat = box.converse();
    expect((await chat.data("/preview demo")).prompt).toBe("Hello.");
    expect(box.log()).toBe("");
    expect((await chat.data("/help")).commands.map(({ name }) => name)).toContain("demo");
    expect((await chat.send("/demo")).status).toBe("ok");
    expect(notices(chat).match(/still starting/g)).toHaveLength(1);
    chat.child.stdin.end();
    await chat.finished();
  });

  test("a server that has answered before is offered at once, and only a call waits for it", async () => {
    const box = await withServer({ files });
    await box.run("/mcp");
    box.write("../log.hold", "");
    const chat = box.converse("--allow", "mcp");
    expect((await chat.data("/help")).commands.map(({ name }) => name)).toContain("db:pick");
    box.model.reply(use("db_query", { sql: "select 1" }));
    const input = chat.type("/demo");
    await eventually(() => chat.events("tool").length);
    rmSync(box.at("../log.hold"));
    await chat.end(input);
    expect([chat.outcomes(), notices(chat)]).toEqual([["done"], ""]);
  });

  test("a server that is slow to fail is waited for only once", async () => {
    const box = await withServer({ quirk: "slowly dead" });
    expect(notices(await box.run("hello"))).toContain("exited (3)");
    expect(notices(await box.run("hello"))).toContain("still starting");
  });

  test("lists that hold a secret are not kept", async () => {
    const box = await withServer({ environment: { DB_TOKEN: "environment" } });
    await box.run("/mcp");
    expect((await box.run("/help")).data.commands.map(({ name }) => name)).not.toContain("db:pick");
  });

  test("a prompt's wait for a new server can be cancelled, and holds up no control command", async () => {
    const box = await withServer({ quirk: "silent", timeout: 600_000 });
    const chat = box.converse();
    const input = chat.type("look");
    await eventually(() => box.pids().length);
    for (const line of ["/help", "/tools", "/context", "/stop"]) expect((await chat.send(line)).status).toBe("ok");
    expect([(await chat.end(input)).status, box.model.requests]).toEqual(["cancelled", []]);
  });

  test("a dead server leaves local commands, and its failure is shown without its secret", async () => {
    const box = await withServer({ quirk: "dead", environment: { DB_TOKEN: TOKEN }, files });
    const { commands, problems } = await box.json("commands");
    expect(commands.map(({ name }) => name)).toEqual(["demo", "init", "review"]);
    expect(problems[0].message).toMatch(/db failed.*exited \(3\).*cannot log in with \[kcode:masked\]/s);
    const { code, stdout, stderr } = await box.kcode("run", "/demo");
    expect([code, stdout]).toEqual([0, "ok\n"]);
    expect(stderr).not.toContain("\x1b]");
  });

  test.for([
    [{ quirk: "endless" }, "more than 200 pages"],
    [{ quirk: "silent", timeout: 300 }, "did not answer within 300 ms"],
    [{ command: ["no-such-program"] }, "there is no program no-such-program"],
  ])("/mcp says why %j failed", async ([entry, fault]) => {
    const { servers } = await connected(await withServer(entry));
    expect(servers).toMatchObject([{ connected: false, fault: expect.stringContaining(fault) }]);
  });

  const isAlive = (pid) =>
    /^[^Z]/.test(
      execFileSync("sh", ["-c", `ps -o stat= -p ${pid} || true`])
        .toString()
        .trim(),
    );

  test.for(["end of input", "SIGTERM", "SIGKILL"])("no server or child of one outlives %s", async (ending) => {
    const box = await withServer({ quirk: "stubborn" });
    const chat = await connected(box);
    expect(box.pids().filter(isAlive)).toHaveLength(2);
    if (ending.startsWith("SIG")) chat.child.kill(ending);
    else chat.child.stdin.end();
    await chat.finished();
    await eventually(() => !box.pids().some(isAlive));
  });
});

describe("trust", () => {
  const claude = (log) => ({
    mcpServers: { db: { command: "node", args: [SERVER, "${LOG:-unused}"], env: { A: log } } },
  });
  const opencode = (log) => ({ mcp: { db: { type: "local", command: ["node", SERVER, log] } } });

  test.for([
    ["kcode.jsonc", opencode],
    [".opencode/opencode.jsonc", opencode],
    [".mcp.json", claude],
  ])("a server in %s starts only while the file is trusted", async ([file, settings]) => {
    const box = await sandbox();
    box.env.LOG = `${box.root}/log`;
    box.write(file, JSON.stringify(settings(box.env.LOG)));
    expect(notices(await box.run("hello"))).toContain("kcode trust");
    expect(box.has("../log")).toBe(false);
    await box.kcode("trust");
    expect((await box.run("/preview db:double 4")).data.prompt).toBe("twice is 8");
    box.write(file, `${box.read(file)} `);
    expect((await box.run("/db:double 4")).ended.reason).toBe("unknown_command");
  });

  test("Claude Code's own servers, for all projects and for this one, need none; kcode leaves itself out", async () => {
    const box = await sandbox();
    const server = { type: "stdio", command: "node", args: [SERVER, `${box.root}/log`] };
    const projects = {
      [box.dir]: { mcpServers: { here: server }, disabledMcpServers: ["off"] },
      [box.root]: { mcpServers: { elsewhere: server } },
    };
    const mcpServers = { all: server, off: server, kcode: { command: "kcode", args: ["mcp"] } };
    box.write("../home/.claude.json", JSON.stringify({ mcpServers, projects, history: "{file:missing}" }));
    expect((await box.run("/mcp")).data.servers).toMatchObject([
      { name: "all", connected: true },
      { name: "here", connected: true },
    ]);
  });

  test("a trusted project can switch one of the user's servers off", async () => {
    const box = await withServer({ files: { "opencode.json": '{"mcp": {"db": {"enabled": false}}}' } });
    await box.kcode("trust");
    expect((await box.run("/mcp")).data.servers).toEqual([]);
  });
});
