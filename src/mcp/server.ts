import pLimit from "p-limit";
import { Failure, toFailure } from "../core/failure.ts";
import type { Phrase } from "../core/language.ts";
import type { Project } from "../core/project.ts";
import type { Tool } from "../core/tool.ts";
import type { ServerConfig } from "./config.ts";
import type { McpConnection, SendRequest } from "./connection.ts";
import { SessionExpired } from "./errors.ts";
import { cacheLists, readCachedLists, type ServerLists } from "./lists.ts";
import { m } from "./messages.ts";
import { toCommandName } from "./names.ts";
import type { LoginView } from "./oauth/login.ts";
import type { LoginStore } from "./oauth/store.ts";
import { type ServerPrompt, toServerPrompt } from "./prompts.ts";
import { createTool } from "./tools.ts";
import { waitAtMost, waitUnlessAborted } from "./waiting.ts";

/** Loading the SDK takes as long as a whole turn, so what the user asked for goes first. */
const START_DELAY_MS = 200;
/** A shorter wait is not worth a line on the screen. */
const QUIET_WAIT_MS = 1000;
/** How long a tool's result waits for the new lists that its call has announced. */
const RELISTING_MS = 1500;
const MAX_INSTRUCTIONS = 4000;

/** One MCP server. It starts when first needed, and again when needed after it has ended. No call runs twice. */
export class McpServer {
  readonly name: string;
  /** The last list, perhaps from an earlier kcode. A stopped server's tools are offered too, since a call starts it. */
  tools: readonly Tool[] = [];
  prompts: readonly ServerPrompt[] = [];
  /** What it says about using its tools. */
  instructions: string | undefined;
  /** True once it has answered in this project, or has been waited for in vain. No later prompt waits for it then. */
  known = false;
  readonly #config: ServerConfig;
  readonly #project: Project;
  readonly #warn: (message: Phrase) => void;
  readonly #closing = new AbortController();
  #connection: Promise<McpConnection> | undefined;
  #login: Promise<LoginStore> | undefined;
  #startTimer: NodeJS.Timeout | undefined;
  #firstStart: Promise<true> | undefined;
  /** It has answered or failed since this kcode began. */
  #hasStartEnded = false;
  #firstWait: Promise<void> | undefined;
  #relisting: Promise<unknown> = Promise.resolve();
  readonly #saveQueue = pLimit(1);

  static async open(config: ServerConfig, project: Project, warn: (message: Phrase) => void): Promise<McpServer> {
    const server = new McpServer(config, project, warn);
    const lists = await readCachedLists(config, project);
    if (lists) server.#offer(lists);
    return server;
  }

  private constructor(config: ServerConfig, project: Project, warn: (message: Phrase) => void) {
    this.name = toCommandName(config.name);
    this.#config = config;
    this.#project = project;
    this.#warn = (message) => {
      if (!this.#closing.signal.aborted) warn(message);
    };
  }

  /** Starts it in the background, once. */
  startSoon(): void {
    this.#startTimer ??= setTimeout(() => this.#start(), START_DELAY_MS).unref();
  }

  /** Starts it without waiting, and tells the user where that leaves its tools and prompts out for now. */
  passOver(): void {
    this.startSoon();
    const offersNothing = this.tools.length === 0 && this.prompts.length === 0;
    if (offersNothing && !this.#hasStartEnded) this.#warn(m.stillStarting(this.name));
  }

  /** Waits for its first start, once and for at most `longestWaitMs`. `progress` hears of a wait long enough to notice. */
  async settle(longestWaitMs: number, signal?: AbortSignal, progress?: (message: Phrase) => void): Promise<void> {
    this.#firstWait ??= this.#awaitStart(longestWaitMs, (message) => {
      if (!signal?.aborted) progress?.(message);
    });
    await waitUnlessAborted(this.#firstWait, signal);
  }

  /** Cancelling ends the wait, and leaves the server starting. */
  async connect(signal?: AbortSignal): Promise<McpConnection> {
    signal?.throwIfAborted();
    this.#connection ??= this.#open();
    return waitUnlessAborted(this.#connection, signal);
  }

  async close(): Promise<void> {
    clearTimeout(this.#startTimer);
    this.#closing.abort();
    await this.#disconnect();
    // An empty job ends once the saves before it have.
    await this.#saveQueue(() => {});
  }

  /** Logs in through the browser. The next use connects with that login. */
  async logIn(view: LoginView): Promise<Phrase> {
    const store = await this.#openLoginStore();
    if (!store || this.#config.type !== "remote") throw new Failure("invalid_call", m.takesNoLogin(this.name));
    const isKept = await (await import("./oauth/login.ts")).logIn(this.#config, this.#project, store, view);
    await this.#disconnect();
    return isKept ? m.loggedIn(this.name) : m.loggedInForNow(this.name);
  }

  async logOut(): Promise<Phrase> {
    await this.#disconnect();
    await (await this.#openLoginStore())?.erase();
    return m.loggedOut(this.name);
  }

  /** Undefined for a server that takes no login: a local one, or one whose settings give a token or turn OAuth off. */
  async #openLoginStore(): Promise<LoginStore | undefined> {
    const config = this.#config;
    if (config.type !== "remote" || config.oauth === false) return undefined;
    if (Object.keys(config.headers).some((name) => name.toLowerCase() === "authorization")) return undefined;
    this.#login ??= import("./oauth/store.ts").then(({ LoginStore }) => new LoginStore(this.#project, config.url));
    return this.#login;
  }

  async #disconnect(): Promise<void> {
    const [opened] = await Promise.allSettled([this.#connection]);
    this.#connection = undefined;
    if (opened.status === "fulfilled") await opened.value?.close();
  }

  /** A request that met an expired session did not run, and is sent once more in a new one. */
  readonly #send: SendRequest = async (request, signal) => {
    const { send } = await this.#connectForRequest(signal);
    const usedConnection = this.#connection;
    try {
      return await send(request, signal);
    } catch (error) {
      if (!(error instanceof SessionExpired)) throw error;
      if (this.#connection === usedConnection) await this.#disconnect();
      return (await this.#connectForRequest(signal)).send(request, signal);
    }
  };

  /** A failure to connect must not pass for `Unanswered`: the request was never sent, so the server has not run it. */
  #connectForRequest(signal?: AbortSignal): Promise<McpConnection> {
    return this.connect(signal).catch((error) => {
      throw error instanceof Failure ? new Failure(error.reason, error.text, { cause: error.cause }) : error;
    });
  }

  async #awaitStart(longestWaitMs: number, progress: (message: Phrase) => void): Promise<void> {
    if (await waitAtMost(QUIET_WAIT_MS, this.#start())) return;
    progress(m.waiting(this.name, longestWaitMs / 1000));
    const hasStarted = await waitAtMost(longestWaitMs - QUIET_WAIT_MS, this.#start());
    if (!hasStarted) this.#warn(m.stillStarting(this.name));

    // A server that is slow to fail, as npx is with no network, gets empty lists, so that later starts do not wait.
    if (!this.known && !this.#closing.signal.aborted) this.#offerAndCache({ tools: [], prompts: [] });
  }

  /** It gives true when the first start has ended, whether or not that worked. A failure is only reported. */
  #start(): Promise<true> {
    this.#firstStart ??= this.connect()
      .catch(this.#reportError)
      .then(() => true);
    return this.#firstStart;
  }

  readonly #reportError = (error: unknown) => void this.#warn(toFailure(error).text);

  #offerAndCache(lists: ServerLists): void {
    this.#offer(lists);
    this.#saveQueue(() => cacheLists(this.#config, this.#project, lists)).catch(this.#reportError);
  }

  #offer({ tools, prompts, instructions }: ServerLists): void {
    // A tool that changes the lists says so before it answers, and the next request should have the new tools.
    const waitForNewLists = () => waitAtMost(RELISTING_MS, this.#relisting);
    this.tools = tools
      .map((tool) => createTool(this.#config.name, tool, this.#send))
      .map((tool) => ({ ...tool, run: (args, context) => tool.run(args, context).finally(waitForNewLists) }));
    this.prompts = prompts.map((prompt) => toServerPrompt(this.#config.name, prompt, this.#send));
    this.instructions = instructions && this.#project.redactor.mask(instructions).trim().slice(0, MAX_INSTRUCTIONS);
    this.known = true;
  }

  async #open(): Promise<McpConnection> {
    const { openConnection } = await import("./connection.ts");
    return openConnection(this.#config, this.#project, {
      signal: this.#closing.signal,
      login: await this.#openLoginStore(),
      onListed: (lists) => this.#offerAndCache(lists),
      onRelisting: (work) => {
        this.#relisting = work.catch(this.#reportError);
      },
      onEnded: (why) => {
        this.#connection = undefined;
        if (why) this.#warn(why);
      },
    })
      .catch((error) => {
        this.#connection = undefined;
        throw error;
      })
      .finally(() => {
        this.#hasStartEnded = true;
      });
  }
}
