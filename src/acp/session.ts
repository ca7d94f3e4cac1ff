import type * as acp from "@agentclientprotocol/sdk";
import { Conversation, type Ended } from "../app/conversation.ts";
import { parseSlash } from "../app/dispatch.ts";
import { translateQuestion } from "../app/publish.ts";
import type { Allowance, Question } from "../core/ask.ts";
import { localize } from "../core/language.ts";
import type { Project } from "../core/project.ts";
import { isDenial, type Reason } from "../core/reasons.ts";
import type { ResumedConversation } from "../runtime/log/store.ts";
import { Editor } from "./editor.ts";
import { toRequestError } from "./errors.ts";
import { toLine } from "./prompt.ts";
import { askInEditor } from "./questions.ts";
import { SessionUpdates } from "./transcript.ts";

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

/** One conversation, as an editor sees it. */
export class EditorSession {
  readonly id: string;
  readonly dir: string;
  readonly closed: Promise<void>;
  readonly #conversation: Conversation;
  readonly #editor: Editor;
  readonly #transcript: SessionUpdates;
  #cancellations = 0;
  /** Present from a cancellation until every input that it found has ended. */
  #stopping: Promise<unknown> | undefined;
  /** The inputs whose turns are open, oldest first, each with a way to end its turn before the input has ended. */
  readonly #turns = new Map<Promise<Ended>, () => void>();
  /** An input that waits for the user's next message as the answer to its question. */
  #waiting: { input: Promise<Ended>; answer(text: string): void } | undefined;
  /** Asks a background job's question that came between turns. */
  #held: ((cancelled: AbortSignal) => Promise<void>) | undefined;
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
    this.#editor = new Editor(client, capabilities, this.id);
    this.#transcript = new SessionUpdates(conversation, this.#editor);
    conversation.subscribe((event) => this.#transcript.show(event));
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
    const line = toLine(blocks, this.#conversation.project.dir);
    const waiting = this.#waiting;
    this.#transcript.beginTurn();
    if (waiting && !parseSlash(line)) {
      waiting.answer(line.text.trim());
      return this.#awaitTurn(waiting.input);
    }
    // A command in place of the answer gives up the work that asked.
    if (waiting) this.cancel();
    const cancellations = this.#cancellations;
    if (this.#stopping) await this.#stopping;
    if (this.#held && cancellations === this.#cancellations) await this.#held(this.#cancelled.signal);
    if (cancellations !== this.#cancellations) return { stopReason: "cancelled" };
    return this.#awaitTurn(this.#conversation.submit(line));
  }

  cancel(): void {
    const cancellations = ++this.#cancellations;
    this.#stopping = Promise.all([this.#stopping, this.#waiting?.input, ...this.#turns.keys()]).then(() => {
      if (cancellations === this.#cancellations) this.#stopping = undefined;
    });
    this.#cancelled.abort();
    this.#cancelled = new AbortController();
    this.#stop();
  }

  async close(): Promise<acp.CloseSessionResponse> {
    this.#conversation.quit();
    await this.closed;
    return {};
  }

  #stop(): void {
    this.#conversation.dropQueued();
    this.#conversation.cancel();
  }

  async #awaitTurn(input: Promise<Ended>): Promise<acp.PromptResponse> {
    const cancellations = this.#cancellations;
    const ended = await new Promise<Ended | undefined>((resolve) => {
      this.#turns.set(input, () => resolve(undefined));
      void input.then(resolve);
    });
    this.#turns.delete(input);
    if (!ended) return { stopReason: "end_turn" };

    const { status, reason = "internal_error", message = "" } = ended;
    if (status === "cancelled" || cancellations !== this.#cancellations) {
      this.#transcript.tell(message);
      return { stopReason: "cancelled" };
    }
    if (status === "ok") return { stopReason: "end_turn" };
    const stopReason = isDenial(reason) ? "end_turn" : STOP_REASONS[reason];
    if (!stopReason) throw toRequestError(reason, message);
    this.#transcript.tell(message);
    return { stopReason, _meta: { kcode: { reason } } };
  }

  /** Outside a turn an editor may refuse a question unseen, or never show it. So it waits for the next turn. */
  #ask(question: Question, signal: AbortSignal): Promise<string[] | undefined> {
    if (this.#turns.size > 0) return this.#askNow(question, signal);
    return new Promise((resolve) => {
      const dismiss = () => {
        this.#held = undefined;
        resolve(undefined);
      };
      signal.addEventListener("abort", dismiss);
      this.#held = async (cancelled) => {
        signal.removeEventListener("abort", dismiss);
        this.#held = undefined;
        resolve(await this.#askNow(question, AbortSignal.any([signal, cancelled])));
      };
    });
  }

  #askNow(question: Question, signal: AbortSignal): Promise<string[] | undefined> {
    const { language } = this.#conversation.project;
    const view = {
      language,
      editor: this.#editor,
      transcript: this.#transcript,
      awaitMessage: () => this.#awaitMessage(signal),
    };
    return askInEditor(translateQuestion(question, language), view, signal);
  }

  /** An editor takes no message during a turn. So the turn ends while its input waits, and the next turn takes it up. */
  #awaitMessage(signal: AbortSignal): Promise<string | undefined> {
    return new Promise((resolve) => {
      const [turn] = this.#turns;
      if (!turn || signal.aborted) return resolve(undefined);
      const [input, endTurn] = turn;
      const answer = (text?: string) => {
        signal.removeEventListener("abort", dismiss);
        this.#waiting = undefined;
        resolve(text);
      };
      const dismiss = () => answer();
      signal.addEventListener("abort", dismiss);
      this.#waiting = { input, answer };
      endTurn();
    });
  }

  async #offerCommands(): Promise<void> {
    const conversation = this.#conversation;
    // A command that cannot be loaded says why when it is typed.
    const commands = await conversation.commands().catch(() => conversation.controlCommands());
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
