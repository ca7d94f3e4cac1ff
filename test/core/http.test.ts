import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { connect, createServer as createTcpServer } from "node:net";
import { text } from "node:stream/consumers";
import { brotliCompressSync, deflateSync, gzipSync } from "node:zlib";
import { expect, onTestFinished, test, vi } from "vitest";
import { createFetch, readBody, readRedirect } from "../../src/core/http.ts";
import { chooseProxy, readProxies } from "../../src/core/proxies.ts";
import { findProxyAgent } from "../../src/core/proxy-agents.ts";
import { certificate, OPENSSL } from "../kingdee/cosmic/certificate.ts";

/** Starts a server on loopback, and gives its host and port. */
async function listen(server) {
  const sockets = new Set();
  server.on("connection", (socket) => sockets.add(socket.on("error", () => {})));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return `127.0.0.1:${server.address().port}`;
}

const fetchWith = (env = {}) => createFetch(readProxies(env));

test.each([
  ["https://llm.corp.cn", { HTTPS_PROXY: "127.0.0.1:7890" }, "http://127.0.0.1:7890"],
  ["https://llm.corp.cn", { https_proxy: "socks5h://a:1", HTTPS_PROXY: "http://b:1" }, "socks5h://a:1"],
  ["https://llm.corp.cn", { HTTP_PROXY: "a:1" }, "http://a:1"],
  ["http://llm.corp.cn", { HTTPS_PROXY: "a:1" }, undefined],
  ["http://127.0.0.1:11434", { HTTP_PROXY: "proxy.corp.cn:8080" }, undefined],
  ["http://localhost:11434", { HTTP_PROXY: "127.0.0.1:7890" }, "http://127.0.0.1:7890"],
])("%s with %j goes through %s", (url, env, proxy) => {
  expect(chooseProxy(new URL(url), readProxies(env))).toBe(proxy);
});

test.each([
  ["*", "https://llm.corp.cn", true],
  ["localhost, CORP.cn", "https://llm.corp.cn", true],
  [".corp.cn", "https://corp.cn", true],
  ["*.corp.cn", "https://llm.corp.cn", true],
  ["corp.cn", "https://evilcorp.cn", false],
  ["corp.cn:443", "https://corp.cn", true],
  ["corp.cn:8443", "https://corp.cn", false],
  ["fd00::1", "http://[fd00::1]:11434", true],
  ["[fd00::1]:11434", "http://[fd00::1]:11434", true],
  [",", "https://corp.cn", false],
])("NO_PROXY=%s and %s: direct is %s", (NO_PROXY, url, isDirect) => {
  expect(chooseProxy(new URL(url), readProxies({ HTTP_PROXY: "a:1", NO_PROXY })) === undefined).toBe(isDirect);
});

test.each(["http://[bad", "http://dom\\u:p#ss%word@127.0.0.1:1", "http://me:100%@127.0.0.1:1", "ftp://127.0.0.1:1"])(
  "the proxy %s is refused without being quoted",
  async (HTTP_PROXY) => {
    await expect(fetchWith({ HTTP_PROXY })("http://llm.example.test/")).rejects.toMatchObject({
      reason: "invalid_project_config",
      message: expect.stringMatching(/^HTTPS_PROXY or HTTP_PROXY cannot be used/),
    });
  },
);

test.each([
  ["gzip", gzipSync],
  ["deflate", deflateSync],
  ["br", brotliCompressSync],
])("a body in %s is unpacked, and counts at its full size", async (encoding, pack) => {
  const body = "订单".repeat(1000);
  const host = await listen(
    createServer((_, response) => response.writeHead(200, { "content-encoding": encoding }).end(pack(body))),
  );
  const read = async (maxBytes) => readBody(await fetchWith()(`http://${host}`), maxBytes);
  expect([String(await read(6000)), await read(5999)]).toEqual([body, undefined]);
});

test.each([200, 204])("an empty answer with status %i is read, though it is labelled as gzip", async (status) => {
  const headers = { "content-encoding": "gzip", "content-length": 0 };
  const host = await listen(createServer((_, response) => response.writeHead(status, headers).end()));
  expect(await readBody(await fetchWith()(`http://${host}`), 100)).toHaveLength(0);
});

test("a redirect is handed to the caller, and a file is never read", async () => {
  const location = Buffer.from("/订单").toString("latin1");
  const host = await listen(createServer((_, response) => response.writeHead(307, { location }).end()));
  expect(readRedirect(await fetchWith()(`http://${host}`, { redirect: "follow" }))).toBe("/订单");
  await expect(fetchWith()(import.meta.url)).rejects.toMatchObject({ code: "ERR_INVALID_PROTOCOL" });
});

test("a form is sent as text, and the caller's headers stay as they were", async () => {
  const host = await listen(createServer(async (request, response) => response.end(await text(request))));
  const headers = { "content-type": "application/x-www-form-urlencoded" };
  const body = new URLSearchParams({ name: "订" });
  const response = await fetchWith()(`http://${host}`, { method: "POST", headers, body });
  expect([await response.text(), Object.keys(headers)]).toEqual(["name=%E8%AE%A2", ["content-type"]]);
});

test("an abort ends a body that is still arriving, and closes its connection", async () => {
  const server = createServer((_, response) => response.write("first"));
  const host = await listen(server);
  const closed = once(server, "request").then(([, response]) => once(response, "close"));
  const abort = new AbortController();
  const reading = readBody(await fetchWith()(`http://${host}`, abort), 100);
  abort.abort();
  await expect(reading).rejects.toThrow(/aborted/);
  await closed;
});

test("requests through a proxy share a connection, and each carries the whole address and the login", async () => {
  const sockets = new Set();
  const proxy = await listen(
    createServer(async (request, response) => {
      sockets.add(request.socket);
      response.end(`${request.url} ${request.headers["proxy-authorization"]} ${await text(request)}`);
    }),
  );
  const send = fetchWith({ HTTP_PROXY: `http://me:p%40ss@${proxy}` });
  for (const path of ["/a", "/b?c"]) {
    const response = await send(`http://llm.example.test${path}`, { method: "POST", body: "订单" });
    expect(await response.text()).toBe(`http://llm.example.test${path} Basic ${btoa("me:p@ss")} 订单`);
  }
  expect(sockets.size).toBe(1);
});

test("a proxy's refusal of a tunnel is not taken for the server's answer", async () => {
  const proxy = await listen(createServer().on("connect", (_, socket) => socket.end("HTTP/1.1 403 No\r\n\r\n")));
  const sending = fetchWith({ HTTPS_PROXY: proxy })("https://llm.example.test/");
  await expect(sending).rejects.toMatchObject({ code: "proxy HTTP 403" });
});

test("a silent proxy delays no abort, and is given up in the end", async () => {
  const silent = createTcpServer();
  const send = fetchWith({ HTTPS_PROXY: await listen(silent) });
  const abort = new AbortController();
  const aborted = send("https://llm.example.test/", abort);
  await once(silent, "connection");
  abort.abort();
  await expect(aborted).rejects.toMatchObject({ name: "AbortError" });

  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const waiting = send("https://llm.example.test/");
  await once(silent, "connection");
  vi.advanceTimersByTime(10_000);
  await expect(waiting).rejects.toMatchObject({ code: "CONNECT_TIMEOUT" });
});

/** A SOCKS proxy that leads to `site` whatever it is asked for, and notes the names. */
async function listenAsSocks(site, names = []) {
  const { hostname, port } = new URL(`http://${await listen(site)}`);
  const socks = createTcpServer(async (socket) => {
    await once(socket, "data");
    socket.write(Buffer.from([5, 0]));
    const [request] = await once(socket, "data");
    names.push(request.subarray(5, -2).toString());
    socket.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
    socket.pipe(connect(Number(port), hostname).on("error", () => {})).pipe(socket);
  });
  return `socks5://${await listen(socks)}`;
}

test("a SOCKS proxy is given the name to resolve", async () => {
  const names = [];
  const site = createServer((_, response) => response.end("inside"));
  const response = await fetchWith({ HTTP_PROXY: await listenAsSocks(site, names) })("http://llm.example.test/");
  expect([await response.text(), names]).toEqual(["inside", ["llm.example.test"]]);
});

test("a server behind a SOCKS proxy may be silent for longer than it may take to connect", async () => {
  const site = createServer((_, response) => setTimeout(() => response.end("late"), 4500));
  const HTTP_PROXY = await listenAsSocks(site);
  const url = new URL("http://llm.example.test/");
  // The agent is kept, so the request gets this one with its short limit.
  findProxyAgent(HTTP_PROXY, url, 2000);
  expect(await (await fetchWith({ HTTP_PROXY })(url)).text()).toBe("late");
});

test.skipIf(!OPENSSL)("a certificate is checked behind a SOCKS proxy, and a proxy's own too", async () => {
  const refusal = { code: "DEPTH_ZERO_SELF_SIGNED_CERT" };
  const HTTPS_PROXY = await listenAsSocks(createTlsServer(certificate()));
  await expect(fetchWith({ HTTPS_PROXY })("https://llm.example.test/")).rejects.toMatchObject(refusal);
  const HTTP_PROXY = `https://${await listen(createTlsServer(certificate()))}`;
  await expect(fetchWith({ HTTP_PROXY })("http://llm.example.test/")).rejects.toMatchObject(refusal);
});

test("a handshake that is never answered behind a proxy is given up", async () => {
  const HTTPS_PROXY = await listenAsSocks(createTcpServer());
  const url = new URL("https://llm.example.test/");
  findProxyAgent(HTTPS_PROXY, url, 1000);
  await expect(fetchWith({ HTTPS_PROXY })(url)).rejects.toMatchObject({ code: "CONNECT_TIMEOUT" });
});

test("a SOCKS proxy's refusal is named as the proxy's", async () => {
  const socks = createTcpServer((socket) => socket.once("data", () => socket.write(Buffer.from([5, 255]))));
  const sending = fetchWith({ HTTP_PROXY: `socks5://${await listen(socks)}` })("http://llm.example.test/");
  await expect(sending).rejects.toMatchObject({ code: expect.stringMatching(/^proxy .*authentication/) });
});
