// The `fetch` that a provider's SDK is given. It watches one request, because the SDKs hide what happens on the wire.
import { getErrorCode } from "../../core/failure.ts";
import { createFetch, getBodyStream } from "../../core/http.ts";
import type { Proxies } from "../../core/proxies.ts";

/** What went wrong on the wire, with none of the provider's words. It is the `cause` of a provider's Failure. */
export interface WireFault {
  status?: number;
  code?: string;
  retryAfter?: string;
}

/** What happens to the request is noted in `wire`. `onBytes` hears whatever arrives, keep-alive comments too. */
export function createWatchedFetch(proxies: Proxies | undefined, wire: WireFault, onBytes: () => void): typeof fetch {
  const send = createFetch(proxies);

  return async (url, init) => {
    const response = await send(String(url), init).catch((error) => {
      wire.code = getErrorCode(error);
      throw error;
    });
    wire.status = response.status;
    wire.retryAfter = response.headers.get("retry-after") ?? undefined;

    // A paused stream still reports, but only what the SDK takes from it.
    if (response.ok) getBodyStream(response).pause().on("data", onBytes);
    return response;
  };
}
