import type * as acp from "@agentclientprotocol/sdk";
import { Conversation } from "../app/conversation.ts";
import { parseSlashCommand } from "../app/dispatch.ts";
import type { EndedEvent } from "../app/input.ts";
import { translateQuestion } from "../app/publish.ts";
import type { Allowance, Question } from "../core/ask.ts";
import { localize } from "../core/language.ts";
import type { Project } from "../core/project.ts";
import { isDenial, type Reason } from "../core/reasons.ts";
import type { ResumedConversation } from "../runtime/log/store.ts";
import { EditorClient } from "./editor-client.ts";
import { toRequestError } from "./errors.ts";
import { toInputLine } from "./prompt.ts";
import { askInEditor } from "./questions.ts";
import { SessionUpdates } from "./updates.ts";

interface Options {
  client: acp.AgentContext;
  capabilities: acp.ClientCapabilities;
  allowed: readonly Allowance[];
  /** The id by which the editor knows a kept conversation. */
  id?: string;
  resume?: ResumedConversation;
}

/** An editor has its own ways to do these, so they are not offered. */
const TERMINAL_COMMANDS = ["quit", "exit", "project", "queue", "next", "drop", "stop"];

/** Failures that are the work's own result. They are told in the chat, and any other is an error of the request. */
const STOP_REASONS: Partial<Record<Reason, acp.StopReason>> = {
  model_call_budget_exceeded: "max_turn_requests",
  token_budget_exceeded: "max_tokens",
  gate_blocked: "end_turn",
  not_passed: "end_turn",
  repair_limit_reached: "end_turn",
};

/**
 * One chat in an editor: a Conversation, with the protocol's turns laid over its inputs. A turn is one `session/prompt`
 * request. It usually ends with its input, but ends sooner where the input needs a typed answer.
 */
export class EditorSession {
  readonly id: string;
  readonly dir: string;
  readonly closed: Promise<void>;
  readonly #conversation: Conversation;
  readonly #editor: EditorClient;
  readonly #updates: SessionUpdates;

  /** Present from a cancellation until every input that it found has ended. */
  #stopping: Promise<unknown> | undefined;
  /** The inputs whose turns are open, oldest first, each with a way to end its turn before the input has ended. */
  readonly #openTurns = new Map<Promise<EndedEvent>, () => void>();
  /** An input that waits for the user's next message as the answer to its question. */
  #awaitingAnswer: { input: Promise<EndedEvent>; answer(text: string): void } | undefined;
  /** Asks a background job's question that came between turns. */
  #askDeferredQuestion: ((cancelled: AbortSignal) => Promise<void>) | undefined;
  /** Aborts at the next cancellation. */
  #cancelled = new AbortController();

  constructor(project: Project, { client, capabilities, allowed, id, resume }: Options) {
    const conversation = new Conversation(project, {
      allowed,
      resume,
      callDetails: true,
      ask: (question, signal) => this.#ask(question, signal),
      readBuffer: capabilities.fs?.readTextFile ? (path, signal) => this.#editor.readBuffer(path, signal) : undefined,
    });
    this.id = id ?? conversation.id;
    this.dir = project.dir;
    this.closed = conversation.closed;
    this.#conversation = conversation;
    this.#editor = new EditorClient(client, capabilities, this.id);
    this.#updates = new SessionUpdates(conversation, this.#editor);
    conversation.subscribe((event) => this.#updates.show(event));
    conversation.subscribe(({ type }) => {
      // An input may have been on its way into the queue when the cancellation came.
      if (this.#stopping && (type === "started" || type === "queued")) this.#stop();
    });
  }

  announce(): void {
    this.#conversation.announce();
    void this.#offerCommands();
  }

  async prompt(blocks: readonly acp.ContentBlock[]): Promise<acp.PromptResponse> {
    const line = toInputLine(blocks, this.#conversation.project.dir);
    const waiting = this.#awaitingAnswer;
    this.#updates.beginTurn();
    if (waiting && !parseSlashCommand(line)) {
      waiting.answer(line.text.trim());
      return this.#awaitTurn(waiting.input);
    }
    // A command in place of the answer gives up the work that asked.
    if (waiting) this.cancel();

    const wasCancelled = this.#watchForCancel();
    if (this.#stopping) await this.#stopping;
    if (this.#askDeferredQuestion && !wasCancelled()) await this.#askDeferredQuestion(this.#cancelled.signal);
    if (wasCancelled()) return { stopReason: "cancelled" };
    return this.#awaitTurn(this.#conversation.submit(line));
  }

  cancel(): void {
    this.#cancelled.abort();
    this.#cancelled = new AbortController();

    const wasCancelledAgain = this.#watchForCancel();
    const ending = [this.#stopping, this.#awaitingAnswer?.input, ...this.#openTurns.keys()];
    this.#stopping = Promise.all(ending).then(() => {
      if (!wasCancelledAgain()) this.#stopping = undefined;
    });
    this.#stop();
  }

  async close(): Promise<acp.CloseSessionResponse> {
    this.#conversation.quit();
    await this.closed;
    return {};
  }

  /** Gives a function that tells whether a cancellation has come since now. */
  #watchForCancel(): () => boolean {
    const { signal } = this.#cancelled;
    return () => signal.aborted;
  }

  #stop(): void {
    this.#conversation.dropQueued();
    this.#conversation.cancel();
  }

  async #awaitTurn(input: Promise<EndedEvent>): Promise<acp.PromptResponse> {
    const wasCancelled = this.#watchForCancel();
    const ended = await new Promise<EndedEvent | undefined>((resolve) => {
      this.#openTurns.set(input, () => resolve(undefined));
      void input.then(resolve);
    });
    this.#openTurns.delete(input);
    if (!ended) return { stopReason: "end_turn" };

    const { status, reason = "internal_error", message = "" } = ended;
    if (status === "cancelled" || wasCancelled()) {
      this.#updates.tell(message);
      return { stopReason: "cancelled" };
    }
    if (status === "ok") return { stopReason: "end_turn" };

    const stopReason = isDenial(reason) ? "end_turn" : STOP_REASONS[reason];
    if (!stopReason) throw toRequestError(reason, message);
    this.#updates.tell(message);
    return { stopReason, _meta: { kcode: { reason } } };
  }

  /** Outside a turn an editor may refuse a question unseen, or never show it. So it waits for the next turn. */
  #ask(question: Question, signal: AbortSignal): Promise<string[] | undefined> {
    if (this.#openTurns.size > 0) return this.#askNow(question, signal);
    return new Promise((resolve) => {
      const dismiss = () => {
        this.#askDeferredQuestion = undefined;
        resolve(undefined);
      };
      signal.addEventListener("abort", dismiss);
      this.#askDeferredQuestion = async (cancelled) => {
        signal.removeEventListener("abort", dismiss);
        this.#askDeferredQuestion = undefined;
        resolve(await this.#askNow(question, AbortSignal.any([signal, cancelled])));
      };
    });
  }

  #askNow(question: Question, signal: AbortSignal): Promise<string[] | undefined> {
    const { language } = this.#conversation.project;
    const view = {
      language,
      editor: this.#editor,
      updates: this.#updates,
      awaitMessage: () => this.#awaitMessage(signal),
    };
    return askInEditor(translateQuestion(question, language), view, signal);
  }

  /** An editor takes no message during a turn. So the turn ends while its input waits, and the next turn takes it up. */
  #awaitMessage(signal: AbortSignal): Promise<string | undefined> {
    return new Promise((resolve) => {
      const [turn] = this.#openTurns;
      if (!turn || signal.aborted) return resolve(undefined);
      const [input, endTurn] = turn;
      const answer = (text?: string) => {
        signal.removeEventListener("abort", dismiss);
        this.#awaitingAnswer = undefined;
        resolve(text);
      };
      const dismiss = () => answer();
      signal.addEventListener("abort", dismiss);
      this.#awaitingAnswer = { input, answer };
      endTurn();
    });
  }

  async #offerCommands(): Promise<void> {
    const conversation = this.#conversation;
    // A command that cannot be loaded says why when it is typed.
    const commands = await conversation.commands().catch(() => conversation.listControlCommands());
    const { language, redactor } = conversation.project;
    const availableCommands = commands
      .filter(({ name }) => !TERMINAL_COMMANDS.includes(name))
      .map(({ name, description, hint }) => ({
        name,
        description: redactor.mask(localize(description, language)),
        input: hint ? { hint } : undefined,
      }));
    this.#editor.update({ sessionUpdate: "available_commands_update", availableCommands });
  }
}
