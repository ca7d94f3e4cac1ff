import { resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { eventually, sandbox } from "../support/kcode.ts";
import { use } from "../support/model.ts";
import { createCurrentServer, listen } from "./http.ts";
import { connected, notices, withServer } from "./support.ts";

test("a remote server of only the current revision is used, and its instructions reach the model", async () => {
  const box = await sandbox({}, { settings: { mcp: { now: { url: await listen(createCurrentServer()) } } } });
  const chat = await connected(box, "--allow", "mcp");
  box.model.reply(use("now_echo", { word: "hi" }));
  await chat.send("go");
  expect([box.model.shown(-1, "tool"), notices(chat)]).toEqual(["echo hi hi", ""]);
  expect(JSON.stringify(box.model.requests[0].messages)).toContain("SERVER-ADVICE");
});

test.for(["application/json", "text/event-stream"])(
  "a remote answer that unpacks to over 64 MB of %s is named as the cause, and the next call works",
  async (type) => {
    const serve = createCurrentServer();
    const url = await listen(async (request) => {
      if (request.headers.get("mcp-param-word") !== "flood") return serve(request);
      const headers = { "content-type": type, "content-encoding": "gzip" };
      return new Response(gzipSync(`data: ${"x".repeat(65 * 2 ** 20)}`), { headers });
    });
    const box = await sandbox({}, { settings: { mcp: { now: { url } } } });
    const chat = await connected(box, "--allow", "mcp");
    box.model.reply(use("now_echo", { word: "flood" }), use("now_echo", { word: "less" }));
    await chat.send("go");
    expect(chat.outcomes()).toEqual(["failed", "done"]);
    expect(box.model.shown(-1, "tool")).toMatch(/over 64 MB.*result is unknown.*echo less/s);
  },
);

test("an answer of over 64 MB is named as the cause on the older SSE transport too", async () => {
  const { readable, writable } = new TransformStream({
    transform: (text, stream) => stream.enqueue(Buffer.from(text)),
  });
  const events = writable.getWriter();
  const results = {
    initialize: {
      protocolVersion: "2024-11-05",
      capabilities: { tools: {} },
      serverInfo: { name: "old", version: "1" },
    },
    "tools/list": { tools: [{ name: "flood" }] },
    "tools/call": { content: [{ type: "text", text: "x".repeat(65 * 2 ** 20) }] },
  };
  const url = await listen(async (request) => {
    if (request.method === "GET") {
      void events.write("event: endpoint\ndata: /messages\n\n");
      return new Response(readable, { headers: { "content-type": "text/event-stream" } });
    }
    if (!request.url.endsWith("/messages")) return new Response(null, { status: 405 });
    const { id, method } = await request.json();
    const answer = JSON.stringify({ jsonrpc: "2.0", id, result: results[method] });
    // kcode hangs up in the middle of the large answer.
    if (id !== undefined) events.write(`data: ${answer}\n\n`).catch(() => undefined);
    return new Response(null, { status: 202 });
  });
  const box = await sandbox({}, { settings: { mcp: { old: { url } } } });
  box.model.reply(use("old_flood"));
  await (await connected(box, "--allow", "mcp")).send("go");
  expect(box.model.shown(-1, "tool")).toMatch(/over 64 MB.*result is unknown/s);
});

test("local servers connect: current, current and slow, and older ones that ignore a new request or exit at it", async () => {
  const manners = ["current", "slow", "ignores", "exits"];
  const command = (manner) => ["node", resolve("test/mcp/line-server.mjs"), manner];
  const mcp = Object.fromEntries(manners.map((manner) => [manner, { command: command(manner) }]));
  const { servers } = await connected(await sandbox({}, { settings: { mcp } }));
  expect(servers.map(({ fault, tools }) => fault ?? tools[0])).toEqual(manners.map((name) => `${name}_${name}`));
});

test("an older remote server's odd tools are kept, and a call that met an expired session runs once", async () => {
  const tools = [
    { name: "flag", inputSchema: { type: "object", properties: { any: true, none: false } } },
    { name: "rows", inputSchema: { type: "object" }, outputSchema: { type: "array" } },
    { name: "bare" },
    { title: "no name" },
  ];
  const text = (value) => [{ type: "text", text: value }];
  const answers = {
    flag: { content: text('{ "a": 1 }'), structuredContent: { a: 1 } },
    rows: { content: text("2 rows"), structuredContent: [7, 8] },
  };
  const called = [];
  let session = 1;
  const url = await listen(async (request) => {
    if (request.method !== "POST") return new Response(null, { status: 405 });
    const { id, method, params } = await request.json();
    const answer = (result) =>
      Response.json({ jsonrpc: "2.0", id, result }, { headers: { "mcp-session-id": String(session) } });
    if (method === "server/discover") return new Response(null, { status: 500 });
    if (method === "initialize") {
      const serverInfo = { name: "old", version: "1" };
      return answer({ protocolVersion: "2025-11-25", capabilities: { tools: {} }, serverInfo });
    }
    if (request.headers.get("mcp-session-id") !== String(session)) return new Response(null, { status: 404 });
    if (id === undefined) return new Response(null, { status: 202 });
    if (method !== "tools/call") return answer({ tools });
    called.push(params.name);
    return answer(answers[params.name]);
  });
  const box = await sandbox({}, { settings: { mcp: { old: { url } } } });
  const chat = await connected(box, "--allow", "mcp");
  expect(chat.servers[0].tools).toEqual(["old_flag", "old_rows", "old_bare"]);
  session++;
  box.model.reply(use("old_flag", { any: 5 }), use("old_rows"));
  await chat.send("go");
  expect([chat.outcomes(), called, notices(chat)]).toEqual([["done", "done"], ["flag", "rows"], ""]);
  expect(box.model.shown(-1, "tool")).toBe('{ "a": 1 }\n2 rows\n[7,8]');
});

test("a call that reports progress for ever is cancelled at its longest time", async () => {
  const box = await withServer({ maxTime: 6000 });
  box.model.reply(use("db_hang", { busy: true }));
  const chat = await connected(box, "--allow", "mcp");
  await chat.send("go");
  expect(chat.events("progress").length).toBeGreaterThan(1);
  expect(box.model.shown(-1, "tool")).toMatch(/raise mcp.db.maxTime.*result is unknown/s);
  await eventually(() => box.log().includes("cancelled"));
});
