import pLimit from "p-limit";
import type { Allowance, Ask } from "../core/ask.ts";
import type { Event, ObservedEvent, Observer } from "../core/events.ts";
import { Failure } from "../core/failure.ts";
import type { Language } from "../core/language.ts";
import { openProject } from "../core/project.ts";
import type { Settings } from "../core/settings/schema.ts";
import type { Effect, Guard, Image, Tool } from "../core/tool.ts";
import { Conversation } from "./conversation.ts";
import { m } from "./messages.ts";
import { translateQuestion } from "./publish.ts";

export interface RuntimeOptions {
  /** Offered to the model beside kcode's own. One that is not `read` needs a yes, like an MCP tool. */
  tools?: readonly Tool[];
  /** Asked before every tool call. Only `true` is a yes. The project's boundary and the workflow's gates still hold. */
  authorize?(call: { tool: string; effect: Effect; args: unknown }): boolean | Promise<boolean>;
  /** Puts kcode's questions to a person: approvals, plans and the model's own. Without it, nobody is asked. */
  ask?: Ask<string>;
  /** Events carry the prompt, and each call's arguments, live output, diff and result, all masked. */
  details?: boolean;
  /** As `--allow`. */
  allow?: readonly Allowance[];
  /** Where keys and `KCODE_*` variables are read. By default, `process.env`. */
  env?: NodeJS.ProcessEnv;
}

export interface RunOptions {
  onEvent?: Observer;
  signal?: AbortSignal;
  images?: readonly Image[];
}

export interface RunResult extends Omit<Extract<Event, { type: "ended" }>, "type" | "input"> {
  /** The last answer, or a command's result as text. */
  text: string;
  /** A command's result as data. */
  data?: unknown;
}

/** A conversation with kcode on one project, for programs. Runs share its history, and go one after another. */
export class Runtime {
  readonly #open: () => Promise<Conversation>;
  #conversation: Promise<Conversation> | undefined;
  readonly #queue = pLimit(1);
  #closeCount = 0;
  readonly #details: boolean;

  constructor(projectDir: string, settings: Settings = {}, options: RuntimeOptions = {}) {
    const { tools = [], authorize, ask, details = false, allow, env = process.env } = options;
    const ownTools = tools.map(requireApproval);
    const extraFeature = { tools: () => ownTools, guards: authorize ? [createAuthorizeGuard(authorize)] : [] };
    this.#details = details;
    this.#open = async () => {
      const project = await openProject(projectDir, { ...env }, settings);
      const askHost = ask && adaptAsk(ask, project.language);
      return new Conversation(project, { allowed: allow, extraFeature, ask: askHost, callDetails: details });
    };
  }

  /** Runs a prompt or a slash command. It rejects only where the project or its settings cannot be opened. */
  run(text: string, options: RunOptions = {}): Promise<RunResult> {
    const closeCountAtCall = this.#closeCount;
    return this.#queue(() => {
      const wasClosedMeanwhile = closeCountAtCall !== this.#closeCount;
      return wasClosedMeanwhile ? createCancelledResult() : this.#run(text, options);
    });
  }

  /** Cancels what is running or waiting, and ends any MCP servers and background work. */
  async close(): Promise<void> {
    this.#closeCount++;
    const [opened] = await Promise.allSettled([this.#conversation]);
    this.#conversation = undefined;
    if (opened.status === "rejected") return;
    opened.value?.quit();
    await opened.value?.closed;
  }

  async #run(text: string, { onEvent, signal, images }: RunOptions): Promise<RunResult> {
    const isFirstRun = !this.#conversation;
    this.#conversation ??= this.#open();
    const conversation = await this.#conversation.catch((error) => {
      // The next run reads the settings again, which may have been corrected.
      this.#conversation = undefined;
      throw error;
    });
    if (signal?.aborted) return createCancelledResult();

    const result: Pick<RunResult, "text" | "data"> = { text: "" };
    const stopCollecting = conversation.subscribe((event) => {
      if (event.type === "started" && signal?.aborted) conversation.cancel();
      if (event.type === "request" || (event.type === "text" && event.replaces)) result.text = "";
      if (event.type === "text") result.text += event.text;
      if (event.type === "command") Object.assign(result, { text: event.message, data: event.data });
    });
    // This is an observer of its own, since one that throws is dropped.
    const stopForwarding = conversation.subscribe((event) => {
      if (this.#details) onEvent?.(event);
      else if (!CONTENT_EVENTS.includes(event.type)) onEvent?.(removeContent(event));
    });
    signal?.addEventListener("abort", conversation.cancel);

    if (isFirstRun) conversation.announce();
    const { type: _type, input: _input, ...outcome } = await conversation.submit({ text, images });

    signal?.removeEventListener("abort", conversation.cancel);
    stopCollecting();
    stopForwarding();
    return { ...outcome, ...result };
  }
}

const createCancelledResult = (): RunResult => ({ status: "cancelled", text: "" });

function requireApproval(tool: Tool): Tool {
  if (tool.effect === "read" || tool.needs) return tool;
  return { ...tool, needs: () => [{ kind: "external", tool: tool.name }] };
}

function adaptAsk(ask: Ask<string>, language: Language): Ask {
  return (question, signal) => unlessAborted(ask(translateQuestion(question, language), signal), signal);
}

function createAuthorizeGuard(authorize: NonNullable<RuntimeOptions["authorize"]>): Guard {
  return async (call, next) => {
    const { name: tool, effect } = call.tool;
    const answer = await unlessAborted(authorize({ tool, effect, args: structuredClone(call.args) }), call.signal);
    if (answer !== true) throw new Failure("not_allowed", m.notAuthorised(tool));
    return next({ ...call, approved: true });
  };
}

/** A host may be waiting for a person, who must not hold up a cancellation. */
function unlessAborted<T>(answer: T | Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    signal.addEventListener("abort", abort);
    Promise.resolve(answer)
      .then(resolve, reject)
      .finally(() => signal.removeEventListener("abort", abort));
    if (signal.aborted) abort();
  });
}

/** Nothing would be left of these without their content. */
const CONTENT_EVENTS = ["output", "todos", "steered", "resumed"];

/** Observers often log. They learn that a tool ran and how it ended, not its arguments or result. */
function removeContent(event: ObservedEvent): ObservedEvent {
  if (event.type !== "tool") return event;
  const { subject: _subject, message: _message, diff: _diff, ...metadata } = event;
  return metadata;
}
