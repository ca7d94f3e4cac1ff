// One open connection to an MCP server, local or remote: its requests, their time-outs, and its lists.
import { Client, ProtocolError, type RequestOptions, SdkError, SdkErrorCode } from "@modelcontextprotocol/client";
import pLimit from "p-limit";
import { Failure } from "../core/failure.ts";
import type { Phrase } from "../core/language.ts";
import { readPackageManifest } from "../core/package.ts";
import type { Project } from "../core/project.ts";
import type { ServerConfig } from "./config.ts";
import { SessionExpired, Unanswered } from "./errors.ts";
import type { ServerLink } from "./link.ts";
import type { ServerLists } from "./lists.ts";
import { m } from "./messages.ts";
import type { LoginStore } from "./oauth/store.ts";
import { fetchPromptPage, fetchToolPage, type ListPage } from "./requests.ts";
import { waitUnlessAborted } from "./waiting.ts";

/** One request, with the server's time-outs. Whatever goes wrong is a Failure, and `Unanswered` where no reply came. */
export type SendRequest = <T>(
  request: (client: Client, options: RequestOptions) => Promise<T>,
  signal?: AbortSignal,
) => Promise<T>;

export interface McpConnection {
  send: SendRequest;
  close(): Promise<void>;
}

interface ConnectionOwner {
  /** Aborts when the owner closes. */
  signal: AbortSignal;
  login?: LoginStore;
  onListed(lists: ServerLists): void;
  onRelisting(work: Promise<void>): void;
  /** With no reason where the session only expired. */
  onEnded(why?: Phrase): void;
}

const MAX_PAGES = 200;
const DEFAULT_MAX_TIME_MS = 30 * 60_000;
/** Some older local servers never answer a request that they do not know. */
const LOCAL_PROBE_MS = 3000;

export async function openConnection(
  config: ServerConfig,
  project: Project,
  owner: ConnectionOwner,
): Promise<McpConnection> {
  const { name, timeoutMs, maxTimeMs = Math.max(DEFAULT_MAX_TIME_MS, timeoutMs) } = config;
  const link = await createLink(config, project, owner);
  const onListChanged = { autoRefresh: false, debounceMs: 0, onChanged: () => owner.onRelisting(relist()) };
  const probe = { timeoutMs: config.type === "local" ? Math.min(LOCAL_PROBE_MS, timeoutMs) : timeoutMs };
  const client = new Client(
    { name: "kcode", version: readPackageManifest().version },
    {
      versionNegotiation: { mode: "auto", probe },
      listChanged: { tools: onListChanged, prompts: onListChanged },
      // By default the SDK writes to the console, over the terminal's screen.
      logger: {},
    },
  );

  const send: SendRequest = async (request, signal) => {
    // The request gets a signal of its own, so that the caller's cannot cancel it once it is done.
    const controller = new AbortController();
    const cancel = () => controller.abort();
    signal?.throwIfAborted();
    signal?.addEventListener("abort", cancel);
    const overtime = setTimeout(
      () => controller.abort(new Unanswered("tool_failed", m.overtime(name, maxTimeMs))),
      maxTimeMs,
    );
    try {
      const options = { signal: controller.signal, timeout: timeoutMs, resetTimeoutOnProgress: true };
      return await waitUnlessAborted(request(client, options), controller.signal);
    } catch (error) {
      throw controller.signal.reason instanceof Failure ? controller.signal.reason : describeError(error, config, link);
    } finally {
      clearTimeout(overtime);
      signal?.removeEventListener("abort", cancel);
    }
  };

  async function listAll<Item>(
    listPage: (client: Client, cursor: string | undefined, options: RequestOptions) => Promise<ListPage<Item>>,
  ): Promise<Item[]> {
    const pages: ListPage<Item>[] = [];
    do {
      if (pages.length === MAX_PAGES) throw new Failure("tool_failed", m.endlessList(name, MAX_PAGES));
      pages.push(await send((_, options) => listPage(client, pages.at(-1)?.nextCursor, options), owner.signal));
    } while (pages.at(-1)?.nextCursor);
    return pages.flatMap(({ items }) => items);
  }

  async function fetchLists(): Promise<void> {
    const capabilities = client.getServerCapabilities();
    const [tools, prompts] = await Promise.all([
      capabilities?.tools ? listAll(fetchToolPage) : [],
      capabilities?.prompts ? listAll(fetchPromptPage) : [],
    ]);
    owner.onListed({ tools, prompts, instructions: client.getInstructions() });
  }

  // Lists are fetched one after another, so that an older one never lands last, and a burst of changes costs two fetches.
  const listQueue = pLimit(1);
  let nextListing: Promise<void> | undefined;
  function relist(): Promise<void> {
    nextListing ??= listQueue(() => {
      nextListing = undefined;
      return fetchLists();
    });
    return nextListing;
  }

  try {
    await send((_, options) => link.connect(client, options), owner.signal);
    await relist();
  } catch (error) {
    await link.close();
    throw error;
  }

  client.onclose = () => {
    const hasOnlyExpired = link.findRefusal?.() instanceof SessionExpired;
    owner.onEnded(hasOnlyExpired ? undefined : m.ended(name, link.explain()));
  };
  return {
    send,
    close() {
      client.onclose = undefined;
      return link.close();
    },
  };
}

async function createLink(config: ServerConfig, project: Project, { login }: ConnectionOwner): Promise<ServerLink> {
  if (config.type === "local") return (await import("./local.ts")).createLocalLink(config, project);
  return (await import("./remote.ts")).createRemoteLink(config, project, login);
}

function describeError(error: unknown, { name, timeoutMs }: ServerConfig, link: ServerLink): Failure {
  if (error instanceof Failure) return error;
  if (error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout) {
    return new Unanswered("tool_failed", m.timedOut(name, timeoutMs));
  }
  if (error instanceof ProtocolError) return new Failure("tool_failed", m.refused(name, error.message));
  return (
    link.findRefusal?.(error) ?? new Unanswered("tool_failed", m.failed(name, link.explain(error)), { cause: error })
  );
}
