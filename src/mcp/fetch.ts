// The `fetch` for a remote MCP server and for the login service that it names.
import type { Readable } from "node:stream";
import { Failure } from "../core/failure.ts";
import {
  createFetch,
  discardBody,
  type Fetch,
  getBodyStream,
  hasBody,
  type ResolveName,
  readRedirect,
} from "../core/http.ts";
import type { Project } from "../core/project.ts";
import { readProxies } from "../core/proxies.ts";
import { isPrivateHost, isPublicAddress } from "../workspace/web/address.ts";
import { fetchPublic, leadsToPrivate, resolveBySystem } from "../workspace/web/public-fetch.ts";
import type { RemoteConfig } from "./config.ts";
import { m } from "./messages.ts";

const MAX_REDIRECTS = 10;
const REDIRECTS_THAT_KEEP_THE_METHOD = [307, 308];

/** Counted after decompression, since a few kilobytes of gzip can unpack to gigabytes. */
export const MAX_REMOTE_MESSAGE_MB = 64;
/** The words of the error that a body then ends with. The SDK keeps them when it wraps the error, and little else. */
export const MESSAGE_TOO_LARGE = "kcode: the message is too large";

/**
 * The settings' headers go to the server alone, and a public server cannot send kcode to a private address.
 * Redirects are followed here, so that both rules hold for each step.
 */
export function createServerFetch(config: RemoteConfig, project: Project, resolve = resolveBySystem): Fetch {
  const server = new URL(config.url);
  const send = guardAddresses(config, project, resolve);

  async function request(target: URL, init: RequestInit, redirects: number): Promise<Response> {
    const givenHeaders = new Headers(init.headers);
    const headers = new Headers(mayGetHeaders(target, server) ? config.headers : {});
    for (const [name, value] of givenHeaders) headers.set(name, value);
    const response = await send(target, { ...init, headers });

    const location = readRedirect(response);
    const mayFollow = (init.redirect ?? "follow") === "follow" && redirects < MAX_REDIRECTS;
    if (!location || !mayFollow) return toStandardResponse(response);

    discardBody(response);
    const next = new URL(location, target);
    if (next.origin !== target.origin) givenHeaders.delete("authorization");
    const nextInit = { ...init, headers: givenHeaders };
    if (REDIRECTS_THAT_KEEP_THE_METHOD.includes(response.status)) return request(next, nextInit, redirects + 1);
    return request(next, { ...nextInit, method: "GET", body: undefined }, redirects + 1);
  }

  return (target, init = {}) => request(new URL(target), init, 0);
}

/** Behind a reverse proxy, an https server often names itself as http. Its headers would then travel unencrypted. */
function mayGetHeaders(target: URL, server: URL): boolean {
  const losesEncryption = server.protocol === "https:" && target.protocol !== "https:";
  return target.host === server.host && !losesEncryption;
}

/**
 * Only a private server may lead to private addresses. Whether it is private is decided once, by the first address of
 * its name, and kcode then connects only to addresses of that kind. Otherwise a public server could change its DNS
 * record, either to pass for a private one or to aim its own name at the user's network.
 */
function guardAddresses({ name, url }: RemoteConfig, { env }: Project, resolve: ResolveName) {
  const server = new URL(url);
  const proxies = readProxies(env);
  const refuse = ({ origin }: URL) => new Failure("not_allowed", m.namesPrivateAddress(name, origin));
  let isServerPrivate: boolean | undefined;

  async function resolveServer(hostname: string) {
    const found = await resolve(hostname);
    if (isPrivateHost(server) || !found[0]) return found;
    isServerPrivate ??= !isPublicAddress(found[0].address);
    const sameKind = found.filter(({ address }) => isPublicAddress(address) !== isServerPrivate);
    if (sameKind.length > 0) return sameKind;
    // A laptop that leaves the company's network sees this too. Connecting anew decides again.
    throw isServerPrivate ? Object.assign(new Error("The address changed"), { code: "ENOTFOUND" }) : refuse(server);
  }

  const fetchServer = createFetch(proxies, resolveServer);
  const fetchAnywhere = createFetch(proxies, resolve);

  return async (target: URL, init: RequestInit): Promise<Response> => {
    if (target.host === server.host) return fetchServer(target, init);
    if (isServerPrivate === undefined) {
      const seemsPrivate = await leadsToPrivate(server, resolve);
      isServerPrivate ??= seemsPrivate;
    }
    if (isServerPrivate) return fetchAnywhere(target, init);
    return fetchPublic(target, init, { proxies, resolve, refusal: refuse(target) });
  };
}

/** The MCP SDK tests a response with `instanceof`, and pipes its body through web streams. */
function toStandardResponse(response: Response): Response {
  const { status, statusText, headers } = response;
  const init = { status, statusText, headers: [...headers] };
  if (hasBody(response)) return new Response(toWebStream(response), init);
  discardBody(response);
  return new Response(null, init);
}

/** On Node 20, `Readable.toWeb` throws an uncaught error when a body is cancelled before it has been read. */
function toWebStream(response: Response): ReadableStream<Uint8Array> {
  const source = getBodyStream(response);
  const isEventStream = response.ok && /^text\/event-stream/i.test(response.headers.get("content-type") ?? "");
  const chunks = limitMessageSize(source, isEventStream);
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel() {
      source.destroy();
    },
  });
}

/** A body is one message. An event stream may go on for days, and an empty line ends each of its messages. */
async function* limitMessageSize(source: Readable, isEventStream: boolean): AsyncGenerator<Buffer> {
  let messageBytes = 0;
  let recentText = "";
  for await (const chunk of source) {
    messageBytes += chunk.length;
    if (messageBytes > MAX_REMOTE_MESSAGE_MB * 2 ** 20) throw new Error(MESSAGE_TOO_LARGE);
    // The empty line may be split between two chunks.
    recentText = recentText.slice(-2) + chunk.toString("latin1");
    if (isEventStream && /\n\r?\n|\r\r/.test(recentText)) messageBytes = 0;
    yield chunk;
  }
}
