// The `fetch` that a provider's SDK is given. It watches one request, because the SDKs hide what happens on the wire.
import { getErrorCode } from "../../core/failure.ts";
import { createFetch, drainAfterReading, getBodyStream } from "../../core/http.ts";
import type { Proxies } from "../../core/proxies.ts";

/** What went wrong on the wire, with none of the provider's words. It is the `cause` of a provider's Failure. */
export interface WireFault {
  status?: number;
  code?: string;
  retryAfter?: string;
}

interface Watch {
  /** What happens to the request is noted here. */
  wire: WireFault;
  signal: AbortSignal;
  /** Hears whatever arrives, keep-alive comments too. */
  onBytes: () => void;
}

/**
 * OpenAI's SDK aborts its request as soon as it has read `[DONE]`, and many servers end their response a moment after
 * that. So that the next step can use the same connection, only kcode's own `signal` aborts the request.
 */
export function createWatchedFetch(proxies: Proxies | undefined, { wire, signal, onBytes }: Watch): typeof fetch {
  const send = createFetch(proxies);

  return async (url, init) => {
    const received = await send(String(url), { ...init, signal }).catch((error) => {
      wire.code = getErrorCode(error);
      throw error;
    });
    wire.status = received.status;
    wire.retryAfter = received.headers.get("retry-after") ?? undefined;
    if (!received.ok) return received;

    const response = drainAfterReading(received);
    // A paused stream still reports, but only what the SDK takes from it.
    getBodyStream(response).pause().on("data", onBytes);
    return response;
  };
}
