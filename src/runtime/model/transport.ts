import { Readable } from "node:stream";
import { getErrorCode } from "../../core/failure.ts";
import { fetchThrough } from "../../core/http.ts";
import { requestBody } from "./body.ts";
import type { ModelEndpoint } from "./endpoint.ts";

/** What went wrong on the wire, with none of the provider's words. It is the `cause` of a provider's Failure. */
export interface WireFault {
  status?: number;
  code?: string;
  retryAfter?: string;
}

/** The quick client where it will do, else the one that knows proxies and gives web streams. */
export async function chooseFetch({ proxies, model }: Pick<ModelEndpoint, "proxies" | "model">): Promise<typeof fetch> {
  const isDirect = !proxies && model.api.startsWith("openai-");
  return isDirect ? (await import("./direct.ts")).directFetch : fetchThrough(proxies);
}

/** How one request is sent. What happens to it is noted in `wire`, and `onBytes` hears whatever arrives. */
export async function openTransport(endpoint: ModelEndpoint, wire: WireFault, onBytes: () => void) {
  const send = await chooseFetch(endpoint);
  let withheld: unknown[] | undefined;

  return {
    /** The SDK would serialise the whole history at every step, so it is handed the rest alone. */
    take(payload: Record<string, unknown>) {
      if (endpoint.model.api !== "openai-completions") return payload;
      const { messages, ...others } = payload as { messages: unknown[] };
      withheld = messages;
      return others;
    },
    async fetch(url: Parameters<typeof fetch>[0], init?: RequestInit) {
      const body = withheld ? requestBody(endpoint, withheld, String(init?.body)) : init?.body;
      // Following a redirect would hand the key to another host. With these two set, fetch also copies no request.
      const response = await send(url, { ...init, body, redirect: "error", window: null }).catch((error: Error) => {
        const redirected = (error.cause as Error | undefined)?.message === "unexpected redirect";
        Object.assign(wire, redirected ? { status: 300, code: "HTTP 3xx" } : { code: codeOf(error) });
        throw error;
      });
      wire.status = response.status;
      wire.retryAfter = response.headers.get("retry-after") ?? undefined;
      return response.ok ? watchBody(response, onBytes) : response;
    },
  };
}

/** The SDKs drop keep-alive comments unseen, so they are noticed here, as bytes. */
function watchBody(response: Response, onBytes: () => void): Response {
  const { body } = response;
  if (body instanceof Readable) {
    // A paused stream still reports what its reader takes.
    body.pause().on("data", onBytes);
    return response;
  }
  const watcher = new TransformStream({
    transform(chunk, controller) {
      onBytes();
      controller.enqueue(chunk);
    },
  });
  return new Response(body?.pipeThrough(watcher), response);
}

/** The system's code for a connection that failed, or the status with which a proxy refused the tunnel. */
function codeOf(error: Error): string | undefined {
  if (error.cause instanceof Error) return codeOf(error.cause) ?? getErrorCode(error);
  const [, status] = error.message.match(/^Proxy response \((\d{3})\)/) ?? [];
  return status ? `proxy HTTP ${status}` : getErrorCode(error);
}
