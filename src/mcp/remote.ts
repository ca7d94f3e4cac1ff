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
import type { ServerLink } from "./connection.ts";
import { SessionExpired } from "./errors.ts";
import { createServerFetch } from "./fetch.ts";
import { m } from "./messages.ts";
import { toCommandName } from "./names.ts";
import { createProvider } from "./oauth/provider.ts";
import type { LoginStore } from "./oauth/store.ts";
import { waitAtMost } from "./waiting.ts";

const GOODBYE_MS = 500;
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
  let older: SSEClientTransport | undefined;
  let lastError: unknown;

  async function connectStreamable(client: Client, request: ConnectOptions): Promise<void> {
    streamable = new StreamableHTTPClientTransport(address, options);
    try {
      await client.connect(streamable, request);
    } catch (error) {
      // Some older servers crash on a request that they do not know.
      if (request.prior || (findStatus(error) ?? 0) < 500) throw error;
      await connectStreamable(client, { ...request, prior: { kind: "legacy" } });
    }
  }

  /** HTTP has no connection to lose, so after any error the server is asked whether it still knows this client. */
  function watch(client: Client) {
    let asking = false;
    client.onerror = async (error) => {
      lastError = error;
      if (asking) return;
      asking = true;
      const asked = client.getProtocolEra() === "modern" ? client.discover() : client.ping();
      await asked.catch((fault) => (fault instanceof ProtocolError ? undefined : client.close()));
      asking = false;
    };
  }

  const hasExpired = (error: unknown) => findStatus(error) === 404 && streamable?.sessionId !== undefined;

  // Neither the address nor the server's own words are shown: either may hold a key.
  function explain(error?: unknown): Phrase {
    const isOnlyClosed = error instanceof SdkError && !error.cause && !findStatus(error);
    const fault = !error || isOnlyClosed ? lastError : error;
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
        older = new SSEClientTransport(address, options);
        const connecting = client.connect(older, { ...request, prior: { kind: "legacy" } }).then(() => true);
        // The SDK waits without limit for the stream's first event.
        if (!(await waitAtMost(config.timeoutMs, connecting))) throw error;
      });
      watch(client);
    },
    explain,
    findRefusal(error = lastError) {
      const status = findStatus(error) ?? 0;
      if (status < 400 || status >= 500 || status === 408) return undefined;
      const Refusal = hasExpired(error) ? SessionExpired : Failure;
      return new Refusal("tool_failed", m.failed(config.name, explain(error)), { cause: error });
    },
    async close() {
      // A server that misses the goodbye ends the session by itself.
      if (!hasExpired(lastError)) await waitAtMost(GOODBYE_MS, Promise.allSettled([streamable?.terminateSession()]));
      await Promise.all([streamable?.close(), older?.close()]);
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
