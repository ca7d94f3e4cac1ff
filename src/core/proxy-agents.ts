// Connections through a proxy, for http.ts. This file is loaded only where a proxy is set.
import { once } from "node:events";
import type { Agent, ClientRequest } from "node:http";
import type { Socket } from "node:net";
import { TLSSocket } from "node:tls";
import { HttpProxyAgent } from "http-proxy-agent";
import { HttpsProxyAgent } from "https-proxy-agent";
import { SocksProxyAgent } from "socks-proxy-agent";
import { Failure } from "./failure.ts";
import { m } from "./messages.ts";

/** Agents are kept, so that requests share a tunnel. */
const agents = new Map<string, Agent>();

export function findProxyAgent(proxy: string, { protocol }: URL, connectTimeoutMs: number): Agent {
  const key = `${protocol} ${proxy}`;
  const agent = agents.get(key) ?? createAgent(parseProxy(proxy), protocol, connectTimeoutMs);
  agents.set(key, agent);
  return agent;
}

/** The failure does not quote the address, which may hold a password. */
function parseProxy(address: string): URL {
  try {
    const proxy = new URL(address);
    // The agents decode the login only when they connect. A stray "%" in it throws here instead.
    decodeURIComponent(`${proxy.username}:${proxy.password}`);
    // A "/" or "#" in a login ends the host early: "http://me:1/x@proxy" would name the host "me".
    const isOnlyHost = proxy.pathname.length <= 1 && !proxy.search && !proxy.hash;
    if (isOnlyHost && /^(?:https?|socks|socks5h?):$/.test(proxy.protocol)) return proxy;
  } catch {
    // An address that cannot be parsed gets the same advice as one of an unknown kind.
  }
  throw new Failure("invalid_project_config", m.badProxy);
}

const KEEP_ALIVE = { keepAlive: true, timeout: 4000 };

function createAgent(proxy: URL, protocol: string, connectTimeoutMs: number): Agent {
  if (proxy.protocol.startsWith("socks")) return createSocksAgent(proxy, connectTimeoutMs);
  // Corporate proxies commonly refuse a tunnel to any port but 443, so plain HTTP is forwarded instead.
  const agent = protocol === "https:" ? new HttpsProxyAgent(proxy, KEEP_ALIVE) : new HttpProxyAgent(proxy, KEEP_ALIVE);
  return reportProxyFaults(agent, connectTimeoutMs);
}

function createSocksAgent(proxy: URL, connectTimeoutMs: number): Agent {
  // With the "h", the proxy resolves names. This machine often cannot.
  proxy.protocol = "socks5h:";
  const agent = new SocksProxyAgent(proxy, KEEP_ALIVE);
  agent.timeout = connectTimeoutMs;

  const connect = agent.connect.bind(agent);
  agent.connect = async (request, options) => {
    let tunnel: Socket | undefined;
    request.once("proxy", ({ socket }) => {
      tunnel = socket;
    });
    // The library's errors have no code, only words such as "Socks5 Authentication failed".
    const socket = await connect(request, options).catch(({ message }: Error) => {
      throw createError(/timed out/.test(message) ? "CONNECT_TIMEOUT" : `proxy ${message}`);
    });
    // The agent would also close an open tunnel after that much silence, while a model is still thinking.
    tunnel?.removeAllListeners("timeout");
    await finishHandshake(socket, connectTimeoutMs);
    return socket;
  };
  return agent;
}

/**
 * Gives a proxy only so long to connect, and makes its refusal of a tunnel an error. The agent would pass that refusal
 * on as a response, and a proxy's 403 would then be blamed on the server.
 */
function reportProxyFaults(agent: HttpProxyAgent<string> | HttpsProxyAgent<string>, connectTimeoutMs: number): Agent {
  const connect = agent.connect.bind(agent);
  agent.connect = async (request: ClientRequest, options: Parameters<typeof connect>[1]) => {
    let status = 200;
    request.once("proxyConnect", ({ statusCode = 200 }) => {
      status = statusCode;
    });
    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(), connectTimeoutMs);
    agent.connectOpts = { ...agent.connectOpts, signal: deadline.signal, timeout: undefined };

    try {
      const socket = await connect(request as never, options);
      if (status !== 200) throw createError(`proxy HTTP ${status}`);
      await finishHandshake(socket, connectTimeoutMs);
      return socket;
    } catch (error) {
      throw deadline.signal.aborted ? createError("CONNECT_TIMEOUT") : error;
    } finally {
      clearTimeout(timer);
    }
  };
  return agent;
}

/**
 * The agents hand a connection over in the middle of its TLS handshake. Node 24 refuses a socket that has unread bytes, so
 * a server that answered quickly would fail the request with "socket hang up".
 */
async function finishHandshake(socket: Socket, timeoutMs: number): Promise<void> {
  if (!(socket instanceof TLSSocket)) return;
  const timer = setTimeout(() => socket.destroy(createError("CONNECT_TIMEOUT")), timeoutMs);
  try {
    await once(socket, "secureConnect");
  } finally {
    clearTimeout(timer);
  }
}

const createError = (code: string) => Object.assign(new Error(code.replace("_", " ")), { code });
