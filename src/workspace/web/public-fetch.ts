// Requests to addresses that a stranger chose, such as a web page's redirect or an MCP server's login service.
// They must not reach this computer or its private network.
import { lookup } from "node:dns/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { createFetch, type ResolveName } from "../../core/http.ts";
import { chooseProxy, type Proxies } from "../../core/proxies.ts";
import { isPrivateHost, isPublicAddress } from "./address.ts";

export interface PublicFetchOptions {
  proxies: Proxies | undefined;
  resolve: ResolveName;
  /** Thrown where the address is private. */
  refusal: Error;
}

const LOOKUP_PATIENCE_MS = 3000;

export const resolveBySystem: ResolveName = (hostname) => lookup(hostname, { all: true });

/** The socket connects to the very addresses that were checked, so a name cannot change its answer in between. */
export async function fetchPublic(url: URL, init: RequestInit, options: PublicFetchOptions): Promise<Response> {
  const { proxies, resolve, refusal } = options;
  // A proxy resolves the name itself, so there it can only be checked beforehand.
  const isPrivate = chooseProxy(url, proxies) ? await leadsToPrivate(url, resolve) : isPrivateHost(url);
  if (isPrivate) throw refusal;

  const resolvePublic: ResolveName = async (hostname) => {
    const found = await resolve(hostname);
    if (!found.every(({ address }) => isPublicAddress(address))) throw refusal;
    return found;
  };
  return createFetch(proxies, resolvePublic)(url, init);
}

/**
 * Whether the host is private by its spelling, or by the addresses that this machine finds for it. On many company
 * networks only the proxy can resolve a public name, so a name that cannot be resolved counts as public.
 */
export async function leadsToPrivate(url: URL, resolve: ResolveName): Promise<boolean> {
  if (isPrivateHost(url)) return true;
  const patience = sleep(LOOKUP_PATIENCE_MS, [], { ref: false });
  const found = await Promise.race([resolve(url.hostname), patience]).catch(() => []);
  return found.some(({ address }) => !isPublicAddress(address));
}
