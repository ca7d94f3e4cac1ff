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
const UNNOTICED_MS = 1000;
const RELISTING_MS = 1500;
const MAX_INSTRUCTIONS = 4000;

/** One MCP server. It starts when first needed, and again when needed after it has ended. No call runs twice. */
export class McpServer {
  readonly name: string;
  /** As last listed, also by an earlier kcode. They are there while the server is not, since using one starts it. */
  tools: readonly Tool[] = [];
  prompts: readonly ServerPrompt[] = [];
  /** What it says about using its tools. */
  instructions: string | undefined;
  /** It has answered in this project before, or has been waited for in vain. */
  known = false;
  readonly #config: ServerConfig;
  readonly #project: Project;
  readonly #warn: (message: Phrase) => void;
  readonly #closing = new AbortController();
  #connection: Promise<McpConnection> | undefined;
  #login: Promise<LoginStore> | undefined;
  #timer: NodeJS.Timeout | undefined;
  #firstStart: Promise<true> | undefined;
  /** It has answered or failed since this kcode began. */
  #heard = false;
  #settled: Promise<void> | undefined;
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
    this.#warn = (message) => this.#closing.signal.aborted || warn(message);
  }

  /** Starts it in the background, once. */
  startSoon(): void {
    this.#timer ??= setTimeout(() => this.#start(), START_DELAY_MS).unref();
  }

  /** Goes on without it, and says so where that leaves its tools and prompts out. */
  passOver(): void {
    this.startSoon();
    if (!this.#heard && this.tools.length + this.prompts.length === 0) this.#warn(m.stillStarting(this.name));
  }

  /** Waits for its first start, once and for at most `patienceMs`. `progress` hears of a wait long enough to notice. */
  async settle(patienceMs: number, signal?: AbortSignal, progress?: (message: Phrase) => void): Promise<void> {
    this.#settled ??= this.#awaitStart(patienceMs, (message) => signal?.aborted || progress?.(message));
    await waitUnlessAborted(this.#settled, signal);
  }

  /** Cancelling ends the wait, and leaves the server starting. */
  async connect(signal?: AbortSignal): Promise<McpConnection> {
    signal?.throwIfAborted();
    this.#connection ??= this.#open();
    return waitUnlessAborted(this.#connection, signal);
  }

  async close(): Promise<void> {
    clearTimeout(this.#timer);
    this.#closing.abort();
    await this.#disconnect();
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
    const used = this.#connection;
    try {
      return await send(request, signal);
    } catch (error) {
      if (!(error instanceof SessionExpired)) throw error;
      if (this.#connection === used) await this.#disconnect();
      return (await this.#connectForRequest(signal)).send(request, signal);
    }
  };

  /** However the connecting failed, the request was not sent, so its result is not unknown. */
  #connectForRequest(signal?: AbortSignal): Promise<McpConnection> {
    return this.connect(signal).catch((error) => {
      throw error instanceof Failure ? new Failure(error.reason, error.text, { cause: error.cause }) : error;
    });
  }

  async #awaitStart(patienceMs: number, progress: (message: Phrase) => void): Promise<void> {
    if (await waitAtMost(UNNOTICED_MS, this.#start())) return;
    progress(m.waiting(this.name, patienceMs / 1000));
    if (!(await waitAtMost(patienceMs - UNNOTICED_MS, this.#start()))) this.#warn(m.stillStarting(this.name));
    // One that is slow to fail, as npx is with no network, must not hold up every later start.
    if (!this.known && !this.#closing.signal.aborted) this.#listed({ tools: [], prompts: [] });
  }

  /** A failure is only reported. */
  #start(): Promise<true> {
    this.#firstStart ??= this.connect()
      .catch(this.#report)
      .then(() => true);
    return this.#firstStart;
  }

  readonly #report = (error: unknown) => void this.#warn(toFailure(error).text);

  #listed(lists: ServerLists): void {
    this.#offer(lists);
    this.#saveQueue(() => cacheLists(this.#config, this.#project, lists)).catch(this.#report);
  }

  #offer({ tools, prompts, instructions }: ServerLists): void {
    // A tool that changes the lists says so before it answers, and the next request should have the new tools.
    const relisted = () => waitAtMost(RELISTING_MS, this.#relisting);
    this.tools = tools
      .map((tool) => createTool(this.#config.name, tool, this.#send))
      .map((tool) => ({ ...tool, run: (args, context) => tool.run(args, context).finally(relisted) }));
    this.prompts = prompts.map((prompt) => toServerPrompt(this.#config.name, prompt, this.#send));
    this.instructions = instructions && this.#project.redactor.mask(instructions).trim().slice(0, MAX_INSTRUCTIONS);
    this.known = true;
  }

  async #open(): Promise<McpConnection> {
    const { openConnection } = await import("./connection.ts");
    return openConnection(this.#config, this.#project, {
      signal: this.#closing.signal,
      login: await this.#openLoginStore(),
      onListed: (lists) => this.#listed(lists),
      onRelisting: (work) => {
        this.#relisting = work.catch(this.#report);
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
        this.#heard = true;
      });
  }
}
