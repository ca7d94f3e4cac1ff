import { lookup } from "node:dns/promises";
import type { LookupFunction } from "node:net";
import { extname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Failure, getErrorCode } from "../../core/failure.ts";
import { openHttpClient, readProxies } from "../../core/http.ts";
import { isPrivateHost, isPublicAddress } from "./address.ts";
import { m } from "./messages.ts";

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
  resolve?(hostname: string): Promise<{ address: string; family: number }[]>;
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
const PROXIED_LOOKUP_MS = 3000;
const MAX_REDIRECTS = 10;
const REDIRECTS = [301, 302, 303, 307, 308];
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
  } catch (error) {
    options.signal.throwIfAborted();
    if (deadline.aborted) throw new Failure("not_found", m.tooSlow(describe(url), timeoutMs / 1000));
    const cause = (error instanceof TypeError && error.cause) || error;
    if (cause instanceof Failure) throw cause;
    throw new Failure("not_found", m.unreachable(describe(url), getErrorCode(cause) ?? "-"), { cause });
  }
  throw new Failure("not_found", m.tooManyRedirects(describe(first), MAX_REDIRECTS));
}

/** One request. A redirect gives the next address. */
async function request(url: URL, options: DownloadOptions): Promise<Download | URL> {
  const proxies = readProxies(options.env);
  if (!options.typed && isPrivateHost(url)) throw refusePrivate(url);
  if (proxies && !options.typed) await checkNameForProxy(url, options);
  const { fetch, dispatcher } = await openHttpClient(proxies, createLookup(url, options));
  try {
    const headers = { "user-agent": "kcode" };
    const response = await fetch(url.href, { signal: options.signal, redirect: "manual", headers });
    const location = response.headers.get("location");
    // Headers arrive as Latin-1, and some servers put Chinese into this one as UTF-8.
    if (location && REDIRECTS.includes(response.status))
      return parseAddress(Buffer.from(location, "latin1").toString(), url);
    if (!response.ok) throw new Failure("not_found", m.refused(describe(url), response.status));
    const type = response.headers.get("content-type")?.toLowerCase() ?? "";
    return {
      url,
      bytes: await readBody(response, url, options.maxBytes),
      kind: KINDS.find(([pattern]) => pattern.test(type))?.[1] ?? extname(url.pathname).toLowerCase(),
      charset: type.match(/charset="?([\w-]+)/)?.[1],
    };
  } finally {
    await dispatcher.destroy();
  }
}

async function readBody(response: Response, url: URL, maxBytes: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > maxBytes) throw new Failure("invalid_input", m.tooLarge(describe(url), maxBytes / 2 ** 20));
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** The socket connects to the very addresses that were checked, so a name cannot change its answer in between. */
function createLookup(url: URL, options: DownloadOptions): LookupFunction {
  return (_, { all }, done) =>
    resolveAllowed(url, options).then(
      (found) => done(null, all ? found : (found[0]?.address ?? ""), found[0]?.family),
      (error) => done(error, ""),
    );
}

/** Whether the host is private by its spelling, or by the addresses that this machine finds for it. */
export async function leadsToPrivate(url: URL): Promise<boolean> {
  if (isPrivateHost(url)) return true;
  const patience = sleep(PROXIED_LOOKUP_MS, [], { ref: false });
  const found = await Promise.race([resolveBySystem(url.hostname), patience]).catch(() => []);
  return found.some(({ address }) => !isPublicAddress(address));
}

/** A proxy resolves the name itself. Where this machine cannot, as on many company networks, the proxy decides. */
async function checkNameForProxy(url: URL, options: DownloadOptions): Promise<void> {
  const patience = sleep(PROXIED_LOOKUP_MS, undefined, { ref: false, signal: options.signal });
  await Promise.race([resolveAllowed(url, options), patience]).catch((error) => {
    if (error instanceof Failure) throw error;
  });
}

async function resolveAllowed(url: URL, { typed, resolve = resolveBySystem }: DownloadOptions) {
  const found = await resolve(url.hostname);
  if (!typed && !found.every(({ address }) => isPublicAddress(address))) throw refusePrivate(url);
  return found;
}

const resolveBySystem = (hostname: string) => lookup(hostname, { all: true });

export const refusePrivate = (url: URL): Failure => new Failure("not_allowed", m.privateAddress(url.origin));

/** Without the query, which may be a key to the document. */
const describe = ({ origin, pathname }: URL) => origin + pathname;
