import {
  type Client,
  type ConnectOptions,
  InsufficientScopeError,
  OAuthError,
  ProtocolError,
  SdkError,
  SdkHttpError,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
  UnauthorizedError,
} from "@modelcontextprotocol/client";
import { Failure, getErrorCode } from "../core/failure.ts";
import type { Phrase } from "../core/language.ts";
import type { Project } from "../core/project.ts";
import type { RemoteConfig } from "./config.ts";
import { SessionExpired } from "./errors.ts";
import { createServerFetch, MAX_REMOTE_MESSAGE_MB, MESSAGE_TOO_LARGE } from "./fetch.ts";
import type { ServerLink } from "./link.ts";
import { m } from "./messages.ts";
import { toCommandName } from "./names.ts";
import { createProvider } from "./oauth/provider.ts";
import type { LoginStore } from "./oauth/store.ts";
import { waitAtMost } from "./waiting.ts";

const END_SESSION_MS = 500;
/** What a server that speaks only SSE answers to the first request of streamable HTTP. */
const NOT_STREAMABLE = [400, 404, 405];

/** Streamable HTTP, or for a server that does not know it the older SSE. */
export async function createRemoteLink(
  config: RemoteConfig,
  project: Project,
  login?: LoginStore,
): Promise<ServerLink> {
  const address = new URL(config.url);
  const saved = await login?.read();
  const options = {
    fetch: createServerFetch(config, project),
    authProvider: login && saved?.tokens && createProvider(config, login, saved.redirectUrl),
  };
  let streamable: StreamableHTTPClientTransport | undefined;
  let sse: SSEClientTransport | undefined;
  let lastError: unknown;

  async function connectStreamable(client: Client, request: ConnectOptions): Promise<void> {
    streamable = new StreamableHTTPClientTransport(address, options);
    try {
      await client.connect(streamable, request);
    } catch (error) {
      // Some older servers crash on a request that they do not know.
      const hasCrashed = (findStatus(error) ?? 0) >= 500;
      if (!hasCrashed || request.prior) throw error;
      await connectStreamable(client, { ...request, prior: { kind: "legacy" } });
    }
  }

  /** HTTP has no connection to lose, so after any error the server is asked whether it still knows this client. */
  function closeWhenForgotten(client: Client) {
    let isAsking = false;
    client.onerror = async (error) => {
      lastError = error;
      // Closing fails the request whose answer was cut off, which would otherwise wait out its time.
      if (isTooLarge(error)) return client.close();
      if (isAsking) return;
      isAsking = true;
      const asked = client.getProtocolEra() === "modern" ? client.discover() : client.ping();
      await asked.catch((fault) => (fault instanceof ProtocolError ? undefined : client.close()));
      isAsking = false;
    };
  }

  const hasExpired = (error: unknown) => findStatus(error) === 404 && streamable?.sessionId !== undefined;

  // Neither the address nor the server's own words are shown: either may hold a key.
  function explain(error?: unknown): Phrase {
    const isOnlyClosed = error instanceof SdkError && !error.cause && !findStatus(error);
    const fault = !error || isOnlyClosed ? lastError : error;
    if (isTooLarge(fault)) return m.tooLarge(MAX_REMOTE_MESSAGE_MB);
    const status = findStatus(fault);
    if (status === 401 || status === 403) {
      return m.unauthorised(address.host, status, login && toCommandName(config.name));
    }
    return m.unreachable(address.host, status ? `HTTP ${status}` : (findInnermostCode(fault) ?? "-"));
  }

  return {
    async connect(client, request) {
      await connectStreamable(client, request).catch(async (error) => {
        if (!NOT_STREAMABLE.includes(findStatus(error) ?? 0)) throw error;
        sse = new SSEClientTransport(address, options);
        const connecting = client.connect(sse, { ...request, prior: { kind: "legacy" } }).then(() => true);
        // The SDK waits without limit for the stream's first event.
        if (!(await waitAtMost(config.timeoutMs, connecting))) throw error;
      });
      closeWhenForgotten(client);
    },
    explain,
    findRefusal(error = lastError) {
      const status = findStatus(error) ?? 0;
      // After a time-out (408) or an error of its own (5xx), the server may have run the request.
      const isRefused = status >= 400 && status < 500 && status !== 408;
      if (!isRefused) return undefined;
      const Refusal = hasExpired(error) ? SessionExpired : Failure;
      return new Refusal("tool_failed", m.failed(config.name, explain(error)), { cause: error });
    },
    async close() {
      // A server that misses this request ends the session by itself.
      if (!hasExpired(lastError))
        await waitAtMost(END_SESSION_MS, Promise.allSettled([streamable?.terminateSession()]));
      await Promise.all([streamable?.close(), sse?.close()]);
    },
  };
}

function findStatus(error: unknown): number | undefined {
  if (error instanceof UnauthorizedError || error instanceof OAuthError) return 401;
  if (error instanceof InsufficientScopeError) return 403;
  if (error instanceof SseError) return error.code;
  return error instanceof SdkHttpError ? error.status : undefined;
}

const findInnermostCode = (error: unknown): string | undefined =>
  error instanceof Error ? (findInnermostCode(error.cause) ?? getErrorCode(error)) : undefined;

const isTooLarge = (error: unknown): boolean => error instanceof Error && error.message.includes(MESSAGE_TOO_LARGE);
