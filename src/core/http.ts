// The one HTTP client, which every request of kcode and of its providers' SDKs goes through.
// It is built on node:http. Node's own fetch knows no proxies, and loading it would add a quarter to a turn's time.
import type { LookupAddress } from "node:dns";
import { setMaxListeners } from "node:events";
import http from "node:http";
import https from "node:https";
import type { LookupFunction, Socket } from "node:net";
import { finished, PassThrough, type Readable } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { Request as ClientRequest, Response as ClientResponse, fetch as clientFetch } from "@whatwg-node/node-fetch";
import { chooseProxy, type Proxies } from "./proxies.ts";

export type Fetch = (url: string | URL, init?: RequestInit) => Promise<Response>;

/** Gives a host name's addresses. */
export type ResolveName = (hostname: string) => Promise<LookupAddress[]>;

/** A firewall often drops packets in silence, and the system would then try to connect for minutes. */
const CONNECT_TIMEOUT_MS = 10_000;

/** Many servers close a connection after five idle seconds, so kcode gives it up before they do. */
const KEEP_ALIVE = { keepAlive: true, timeout: 4000 };

/** How long the end of a response is waited for, once its reader has had enough. */
const DRAIN_MS = 1000;

/** "deflate" is not asked for: older IIS servers send it in a form that the library cannot unpack. */
const DEFAULT_HEADERS = { accept: "*/*", "accept-encoding": "gzip, br" };

const sharedAgents = createDirectAgents();

/**
 * A `fetch` that never follows a redirect: the caller gets the 3xx response, and decides where its keys may go.
 * With `resolve`, a direct connection goes to the addresses that it gives, and is shared with no other `fetch`.
 */
export function createFetch(proxies: Proxies | undefined, resolve?: ResolveName): Fetch {
  const directAgents = resolve ? createDirectAgents(toLookup(resolve)) : sharedAgents;

  return async (address, init = {}) => {
    const url = new URL(address);
    // The library would also read file: and data: addresses.
    if (url.protocol !== "http:" && url.protocol !== "https:") {
      throw Object.assign(new TypeError("Not an HTTP address"), { code: "ERR_INVALID_PROTOCOL" });
    }
    const proxy = chooseProxy(url, proxies);
    const agent = proxy ? await openProxyAgent(proxy, url) : directAgents[url.protocol];

    await noticeClosedConnections();
    return send(url, init, agent);
  };
}

async function openProxyAgent(proxy: string, url: URL): Promise<http.Agent> {
  const { findProxyAgent } = await import("./proxy-agents.ts");
  return findProxyAgent(proxy, url, CONNECT_TIMEOUT_MS);
}

/** Some servers hang up after an answer without having said so. Node polls its sockets between these two waits. */
async function noticeClosedConnections(): Promise<void> {
  await setImmediate();
  await setImmediate();
}

function send(url: URL, { method, headers, body, signal }: RequestInit, agent: http.Agent): Promise<Response> {
  signal?.throwIfAborted();
  // An MCP connection gives all its requests one signal, and Node would warn of a leak at the eleventh listener.
  if (signal) setMaxListeners(Infinity, signal);

  const request = new ClientRequest(url.href, {
    method,
    headers: { ...DEFAULT_HEADERS, ...toHeaderRecord(headers) },
    // A body is text or a form. Given as text, it would be read once for its length and again to be sent.
    body: body ? Buffer.from(String(body)) : undefined,
    signal: signal ?? undefined,
    redirect: "manual",
  });
  // As an option, a proxy's agent would be dropped in silence, because it does not extend https.Agent.
  request.agent = agent;

  return new Promise((resolve, reject) => {
    // Node reports an abort only once the request has a socket, which a silent proxy would delay.
    const onAbort = () => reject(signal?.reason);
    signal?.addEventListener("abort", onAbort);
    clientFetch(request)
      .then((response) => resolve(response as unknown as Response), reject)
      .finally(() => signal?.removeEventListener("abort", onAbort));
  });
}

function toHeaderRecord(headers: RequestInit["headers"] = {}): Record<string, string> {
  const entries = Symbol.iterator in headers ? headers : Object.entries(headers);
  return Object.fromEntries(entries as Iterable<[string, string]>);
}

/** The Node stream behind a response's body. */
export const getBodyStream = (response: Response): Readable =>
  (response.body as unknown as { readable: Readable }).readable;

const STATUSES_WITHOUT_BODY = [204, 205, 304];

export const hasBody = ({ status, headers }: Response): boolean =>
  !STATUSES_WITHOUT_BODY.includes(status) && headers.get("content-length") !== "0";

/** The whole body after decompression, or undefined as soon as it exceeds `maxBytes`. */
export async function readBody(response: Response, maxBytes: number): Promise<Buffer | undefined> {
  // Some servers label even an empty body as gzip, and unpacking it would fail.
  if (!hasBody(response)) {
    discardBody(response);
    return Buffer.alloc(0);
  }
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of getBodyStream(response)) {
    size += chunk.length;
    if (size > maxBytes) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Frees the connection of a response that nobody will read. */
export function discardBody(response: Response): void {
  getBodyStream(response).destroy();
}

/**
 * The same response, for a reader that stops just before the end. The rest is then read and dropped, because a
 * connection whose response was cut off cannot be used again, and a new one costs a TCP and a TLS handshake.
 */
export function drainAfterReading(response: Response): Response {
  const source = getBodyStream(response);
  const body = new PassThrough();
  source.on("error", (error) => body.destroy(error)).pipe(body);

  finished(body, () => {
    if (source.destroyed) return;
    const timer = setTimeout(() => source.destroy(), DRAIN_MS).unref();
    source.once("close", () => clearTimeout(timer));
    source.unpipe(body).resume();
  });
  const { status, headers } = response;
  return new ClientResponse(body as never, { status, headers }) as unknown as Response;
}

const REDIRECT_STATUSES = [301, 302, 303, 307, 308];

/** Where a redirect leads, as the server wrote it. Undefined for any other response. */
export function readRedirect({ status, headers }: Response): string | undefined {
  const location = headers.get("location");
  if (!location || !REDIRECT_STATUSES.includes(status)) return undefined;
  // Headers arrive as Latin-1, and some servers put Chinese into this one as UTF-8.
  return Buffer.from(location, "latin1").toString();
}

function createDirectAgents(lookup?: LookupFunction) {
  const options = { ...KEEP_ALIVE, lookup };
  return {
    "http:": limitConnectTime(new http.Agent(options), "connect"),
    "https:": limitConnectTime(new https.Agent(options), "secureConnect"),
  };
}

function limitConnectTime(agent: http.Agent, connectedEvent: string): http.Agent {
  const createConnection = agent.createConnection.bind(agent);
  agent.createConnection = (...args) => {
    const socket = createConnection(...args) as Socket;
    const giveUp = () => socket.destroy(Object.assign(new Error("Connect timeout"), { code: "CONNECT_TIMEOUT" }));
    const timer = setTimeout(giveUp, CONNECT_TIMEOUT_MS);
    for (const event of [connectedEvent, "close"]) socket.once(event, () => clearTimeout(timer));
    return socket;
  };
  return agent;
}

function toLookup(resolve: ResolveName): LookupFunction {
  return (hostname, { all }, done) => {
    resolve(hostname).then(
      (found) => done(null, all ? found : (found[0]?.address ?? ""), found[0]?.family),
      (error) => done(error, ""),
    );
  };
}
