import { extname } from "node:path";
import { Failure, getErrorCode } from "../../core/failure.ts";
import { createFetch, discardBody, type ResolveName, readBody, readRedirect } from "../../core/http.ts";
import { readProxies } from "../../core/proxies.ts";
import { m } from "./messages.ts";
import { fetchPublic, resolveBySystem } from "./public-fetch.ts";

export interface DownloadOptions {
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  /** Counted after decompression. */
  maxBytes: number;
  /** For the whole download, with its redirects. */
  timeoutMs?: number;
  /** The user typed the address, so its host and port may be private. No other host may. */
  typed: boolean;
  /** Gives a name's addresses. By default the system does. */
  resolve?: ResolveName;
}

export interface Download {
  /** Where the redirects ended. */
  url: URL;
  bytes: Buffer;
  /** The file ending that fits the content, with its dot. */
  kind: string;
  charset?: string;
}

const TIMEOUT_MS = 30_000;
const MAX_REDIRECTS = 10;
const KINDS: [RegExp, string][] = [
  [/html/, ".html"],
  [/pdf/, ".pdf"],
  [/wordprocessingml/, ".docx"],
  [/spreadsheetml/, ".xlsx"],
];

export function parseAddress(address: string, base?: URL): URL {
  const url = URL.parse(address, base?.href);
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url;
  throw new Failure("invalid_input", m.notAnAddress);
}

/** Follows redirects to any public host. */
export async function download(url: URL, options: DownloadOptions): Promise<Download> {
  return (await followRedirects(url, options, () => true)) as Download;
}

/** At a redirect that it may not follow, it gives that address without having connected to it. */
export async function followRedirects(
  first: URL,
  options: DownloadOptions,
  mayFollow: (next: URL) => boolean,
): Promise<Download | URL> {
  const { timeoutMs = TIMEOUT_MS } = options;
  const deadline = AbortSignal.timeout(timeoutMs);
  const signal = AbortSignal.any([options.signal, deadline]);
  let url = first;
  try {
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const answer = await request(url, { ...options, signal, typed: options.typed && url.host === first.host });
      if (!(answer instanceof URL) || !mayFollow(answer)) return answer;
      url = answer;
    }
  } catch (cause) {
    options.signal.throwIfAborted();
    if (deadline.aborted) throw new Failure("not_found", m.tooSlow(describe(url), timeoutMs / 1000));
    if (cause instanceof Failure) throw cause;
    throw new Failure("not_found", m.unreachable(describe(url), getErrorCode(cause) ?? "-"), { cause });
  }
  throw new Failure("not_found", m.tooManyRedirects(describe(first), MAX_REDIRECTS));
}

/** One request. A redirect gives the next address. */
async function request(url: URL, options: DownloadOptions): Promise<Download | URL> {
  const response = await send(url, options);
  if (!response.ok) {
    discardBody(response);
    const location = readRedirect(response);
    if (location) return parseAddress(location, url);
    throw new Failure("not_found", m.refused(describe(url), response.status));
  }

  const bytes = await readBody(response, options.maxBytes);
  if (!bytes) throw new Failure("invalid_input", m.tooLarge(describe(url), options.maxBytes / 2 ** 20));
  const type = response.headers.get("content-type")?.toLowerCase() ?? "";
  return {
    url,
    bytes,
    kind: KINDS.find(([pattern]) => pattern.test(type))?.[1] ?? extname(url.pathname).toLowerCase(),
    charset: type.match(/charset="?([\w-]+)/)?.[1],
  };
}

function send(url: URL, { env, signal, typed, resolve = resolveBySystem }: DownloadOptions): Promise<Response> {
  const proxies = readProxies(env);
  const init = { signal, headers: { "user-agent": "kcode" } };
  if (typed) return createFetch(proxies, resolve)(url, init);
  return fetchPublic(url, init, { proxies, resolve, refusal: refusePrivate(url) });
}

export const refusePrivate = (url: URL): Failure => new Failure("not_allowed", m.privateAddress(url.origin));

/** Without the query, which may be a key to the document. */
const describe = ({ origin, pathname }: URL) => origin + pathname;
