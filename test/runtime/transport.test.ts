import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { connect, createServer as createTcpServer } from "node:net";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test, vi } from "vitest";
import { resolveEndpoint } from "../../src/runtime/model/endpoint.ts";
import { requestText } from "../../src/runtime/model/request.ts";
import { certificate, OPENSSL } from "../kingdee/cosmic/certificate.ts";
import { sandbox } from "../support/kcode.ts";
import { formatOf } from "../support/wire.ts";

async function endpointAt(server, scheme = "http") {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return resolveEndpoint({ model: "m", baseUrl: `${scheme}://127.0.0.1:${server.address().port}/v1` }, {});
}

const ask = (endpoint) => requestText(endpoint, "system", "question", new AbortController().signal);
const { body, ending } = formatOf("/v1/chat/completions")({ text: "你好" }, 1);
const STREAM = { "content-type": "text/event-stream" };

test("a gateway's compressed stream is read, and the next request takes the same connection", async () => {
  const sockets = new Set();
  const endpoint = await endpointAt(
    createServer(({ socket }, response) => {
      sockets.add(socket);
      response.writeHead(200, { ...STREAM, "content-encoding": "gzip" }).end(gzipSync([...body, ...ending].join("")));
    }),
  );
  expect([(await ask(endpoint)).text, (await ask(endpoint)).text, sockets.size]).toEqual(["你好", "你好", 1]);
});

test("a server that ends its response only after [DONE] has been read keeps its connection", async () => {
  const responses = [];
  const sockets = new Set();
  const endpoint = await endpointAt(
    createServer(({ socket }, response) => {
      sockets.add(socket);
      responses.push(response);
      response.writeHead(200, STREAM).write(whole);
    }),
  );
  for (let step = 0; step < 4; step++) {
    expect((await ask(endpoint)).text).toBe("你好");
    responses[step].end();
    await once(responses[step], "close");
  }
  expect(sockets.size).toBe(1);
});

test("a response that never ends after [DONE] gives its answer, and is then hung up on", async () => {
  let closed;
  const endpoint = await endpointAt(
    createServer(({ socket }, response) => {
      closed = new Promise((resolve) => socket.once("close", () => resolve("closed")));
      response.writeHead(200, STREAM).write(whole);
    }),
  );
  expect([(await ask(endpoint)).text, await closed]).toEqual(["你好", "closed"]);
});

test.each([
  ["before it answers", (response) => response.destroy()],
  [
    "in the middle of its answer",
    (response) => response.writeHead(200, STREAM).write(body[0], () => response.destroy()),
  ],
])("a server that hangs up %s is a failed connection", async (_, hangUp) => {
  const { failure } = await ask(await endpointAt(createServer((__, response) => hangUp(response))));
  expect(failure.reason).toBe("provider_connection_failed");
});

test("a request that a kept connection loses is not sent again", async () => {
  let requests = 0;
  const endpoint = await endpointAt(
    createServer((_, response) => (++requests > 1 ? response.destroy() : response.writeHead(200, STREAM).end(whole))),
  );
  await ask(endpoint);
  expect([(await ask(endpoint)).failure.reason, requests]).toEqual(["provider_connection_failed", 2]);
});

test("a server that hangs up after each answer, without having said so, gets a new connection", async () => {
  const answer = `HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\ncontent-length: ${whole.length}\r\n\r\n${whole}`;
  const endpoint = await endpointAt(createTcpServer((socket) => socket.once("data", () => socket.end(answer))));
  for (let step = 0; step < 5; step++) expect((await ask(endpoint)).text).toBe("你好");
});

const whole = Buffer.from([...body, ...ending].join(""));
const chunked = (end) => `transfer-encoding: chunked\r\n\r\n${whole.length.toString(16)}\r\n${whole}\r\n${end}`;

test.each([
  ["by closing", `\r\n${whole}`],
  ["with a last chunk", chunked("0\r\n\r\n")],
  ["with a trailer", chunked("0\r\nserver-timing: 1\r\n\r\n")],
])("a simple server that ends its answer %s, and then hangs up, is understood", async (_, rest) => {
  const answer = `HTTP/1.1 200 OK\r\nconnection: close\r\ncontent-type: text/event-stream\r\n${rest}`;
  const endpoint = await endpointAt(createTcpServer((socket) => socket.once("data", () => socket.end(answer))));
  expect(await ask(endpoint)).toMatchObject({ text: "你好", failure: undefined });
});

test("a handshake that is never answered is given up, and costs nothing", async () => {
  const silent = createTcpServer();
  const endpoint = await endpointAt(silent, "https");
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const asking = ask(endpoint);
  await once(silent, "connection");
  vi.advanceTimersByTime(10_000);
  const { failure, usage } = await asking;
  expect([failure.cause, usage.unknownCalls]).toEqual([{ code: "CONNECT_TIMEOUT" }, 0]);
});

test.each(["openai", "anthropic"])("a turn in the %s format does not load Node's own fetch", async (api) => {
  const spy = 'process.on("exit", () => console.error("LOADED", process.moduleLoadList.join()));';
  const { run, env } = await sandbox({ "spy.cjs": spy }, { settings: { api } });
  env.NODE_OPTIONS = "-r ./spy.cjs";
  const { code, stderr } = await run("hello");
  expect([code, /LOADED.*_http_client/.test(stderr), stderr.includes("undici")]).toEqual([0, true, false]);
});

test.skipIf(!OPENSSL)(
  "a company's certificate is trusted only once it is named, directly and in a tunnel",
  async () => {
    const { key, cert } = certificate();
    const { model } = await endpointAt(
      createTlsServer({ key, cert }, (_, response) => response.writeHead(200, STREAM).end(whole)),
      "https",
    );
    const tunnels = [];
    const proxy = createServer().on("connect", ({ url }, socket) => {
      tunnels.push(url);
      socket.write("HTTP/1.1 200 OK\r\n\r\n");
      const onward = connect(Number(new URL(model.baseUrl).port), "127.0.0.1");
      socket
        .on("error", () => {})
        .pipe(onward.on("error", () => {}))
        .pipe(socket);
    });
    const proxyAddress = new URL((await endpointAt(proxy)).model.baseUrl).host;
    // As on a busy machine, the server answers the start of the handshake before kcode goes on.
    const preload = `
      const tls = require("node:tls");
      const { connect } = tls;
      tls.connect = (...args) => {
        const socket = connect(...args);
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 100);
        return socket;
      };`;
    const { run, env, at } = await sandbox({ "ca.crt": cert, "busy.cjs": preload });
    env.NODE_OPTIONS = `--require ${JSON.stringify(at("busy.cjs"))}`;

    for (const HTTPS_PROXY of ["", proxyAddress]) {
      Object.assign(env, { KCODE_BASE_URL: model.baseUrl, HTTPS_PROXY, NODE_EXTRA_CA_CERTS: "" });
      expect((await run("hello")).ended.reason).toBe("provider_connection_failed");
      env.NODE_EXTRA_CA_CERTS = at("ca.crt");
      expect((await run("hello")).ended.status).toBe("ok");
    }
    expect(new Set(tunnels)).toEqual(new Set([new URL(model.baseUrl).host]));
  },
);

test.each(["openai", "anthropic", "google"])("variables meant for other programs change no %s request", async (api) => {
  const { run, env, model } = await sandbox({}, { settings: { api } });
  await run("hello");
  Object.assign(env, {
    ANTHROPIC_CUSTOM_HEADERS: "x-gateway-key: of-another-gateway",
    OPENAI_CUSTOM_HEADERS: "x-gateway-key: of-another-gateway",
    OPENAI_ORG_ID: "org-1",
    GOOGLE_GENAI_USE_VERTEXAI: "true",
  });
  await run("hello");
  const [plain, withVariables] = model.requests.map(({ url, headers }) => [url, Object.keys(headers)]);
  expect(withVariables).toEqual(plain);
});
