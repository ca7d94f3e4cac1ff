// Which proxy, if any, a request goes through. Nothing here opens a connection.

export interface Proxies {
  httpProxy: string;
  httpsProxy: string;
  noProxy: string;
}

/** HTTP_PROXY, HTTPS_PROXY and NO_PROXY, in either case; undefined where no proxy is set. */
export function readProxies(env: NodeJS.ProcessEnv): Proxies | undefined {
  const read = (name: string) => env[name] || env[name.toUpperCase()] || "";
  const httpProxy = completeAddress(read("http_proxy"));
  const httpsProxy = completeAddress(read("https_proxy"));
  if (!httpProxy && !httpsProxy) return undefined;
  return { httpProxy, httpsProxy, noProxy: read("no_proxy") };
}

/** People often leave out the scheme: "127.0.0.1:7890" is "http://127.0.0.1:7890". */
function completeAddress(address: string): string {
  return !address || /^\w+:\/\//.test(address) ? address : `http://${address}`;
}

/** The proxy's address for this URL, or undefined for a direct connection. HTTP_PROXY stands in for HTTPS_PROXY. */
export function chooseProxy(url: URL, proxies: Proxies | undefined): string | undefined {
  if (!proxies) return undefined;
  const exceptions = proxies.noProxy.toLowerCase().split(/[,\s]+/);
  if (exceptions.some((exception) => matchesException(url, exception))) return undefined;

  const proxy = (url.protocol === "https:" && proxies.httpsProxy) || proxies.httpProxy;
  // A proxy on another computer cannot reach this one, and would only be shown what was meant for a local model.
  const wouldLeaveComputer = isLoopback(url) && !isLoopback(URL.parse(proxy));
  return proxy && !wouldLeaveComputer ? proxy : undefined;
}

/** localhost, ollama.localhost, 127.0.0.1 and [::1]. */
const LOOPBACK_HOST = /^(?:(?:.+\.)?localhost|127(?:\.\d+){3}|\[::1\])$/;

const isLoopback = (url: URL | null): boolean => LOOPBACK_HOST.test(url?.hostname ?? "");

/** A host with an optional port. "corp.cn", ".corp.cn" and "*.corp.cn" all cover corp.cn and llm.corp.cn. */
const EXCEPTION = /^(?:\*?\.)?(?<host>\[.+\]|[^:]+)(?::(?<port>\d+))?$/;

function matchesException(url: URL, exception: string): boolean {
  if (exception === "*" || `[${exception}]` === url.hostname) return true;
  const { host, port } = exception.match(EXCEPTION)?.groups ?? {};
  if (!host) return false;

  const defaultPort = url.protocol === "https:" ? "443" : "80";
  if (port && port !== (url.port || defaultPort)) return false;
  return url.hostname === host || url.hostname.endsWith(`.${host}`);
}
