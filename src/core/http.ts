import type { LookupFunction } from "node:net";
import { Failure } from "./failure.ts";
import { m } from "./messages.ts";

export interface Proxies {
  httpProxy: string;
  httpsProxy: string;
  noProxy: string;
}

/** HTTP_PROXY, HTTPS_PROXY and NO_PROXY, in either case; undefined where no proxy is set. */
export function readProxies(env: NodeJS.ProcessEnv): Proxies | undefined {
  const read = (name: string) => env[name] || env[name.toUpperCase()] || "";
  // curl's "socks5h" leaves names to the proxy, which undici's "socks5" does anyway.
  const address = (name: string) =>
    read(name)
      .replace(/^(?=.)(?!\w+:\/\/)/, "http://")
      .replace(/^socks5h:/, "socks5:");
  const proxies = { httpProxy: address("http_proxy"), httpsProxy: address("https_proxy"), noProxy: read("no_proxy") };
  return proxies.httpProxy || proxies.httpsProxy ? proxies : undefined;
}

// Kept, so that the requests of one execution share a tunnel.
const clients = new WeakMap<Proxies, Promise<typeof fetch>>();

/** `fetch` for every request that kcode makes. Node's own ignores proxies. */
export async function fetchThrough(proxies: Proxies | undefined): Promise<typeof fetch> {
  if (!proxies) return fetch;
  const client = clients.get(proxies) ?? openHttpClient(proxies).then((opened) => opened.fetch);
  clients.set(proxies, client);
  return client;
}

const NO_PROXIES: Proxies = { httpProxy: "", httpsProxy: "", noProxy: "" };

/** A `fetch` with connections of its own. `lookup` resolves the names that are reached with no proxy. */
export async function openHttpClient(proxies = NO_PROXIES, lookup?: LookupFunction) {
  // Bundled CommonJS has only a default export.
  const undici = (await import("undici")).default as unknown as typeof import("undici");
  try {
    // Corporate proxies commonly refuse a tunnel to any port but 443, so plain HTTP is forwarded instead.
    const dispatcher = new undici.EnvHttpProxyAgent({ ...proxies, proxyTunnel: false, connect: lookup && { lookup } });
    const send = (url: string, init: object) => undici.fetch(url, { ...init, dispatcher });
    return { fetch: send as unknown as typeof fetch, dispatcher: dispatcher as { destroy(): Promise<void> } };
  } catch {
    // The error quotes the address, password and all.
    throw new Failure("invalid_project_config", m.badProxy);
  }
}
