import pLimit from "p-limit";
import type { Observer } from "../core/events.ts";
import { Failure } from "../core/failure.ts";
import type { SlashCommand } from "../core/feature.ts";
import type { Project } from "../core/project.ts";
import type { ResumedConversation } from "../runtime/log/store.ts";
import { createConversationCommands } from "./commands/index.ts";
import {
  createTurn,
  dispatchLine,
  getWholeText,
  type InputLine,
  isPrompt,
  listAllCommands,
  listControlCommands,
  parseSlashCommand,
} from "./dispatch.ts";
import { awaitOutcome, type EndedEvent, type InputOutcome, runInput } from "./input.ts";
import { announceOpening, leaveSession, openSession } from "./lifecycle.ts";
import { m } from "./messages.ts";
import { createObservers, toPublicEvent } from "./publish.ts";
import { advanceQueue, EMPTY_QUEUE, type InputQueue, type QueueAction, type QueueEffect } from "./queue.ts";
import type { ProjectSession, SessionOptions } from "./session.ts";
import { type ConversationStatus, readStatus } from "./status.ts";

export interface ConversationOptions extends SessionOptions {
  /** A kept conversation to go on with. */
  resume?: ResumedConversation;
}

interface SubmittedInput {
  number: number;
  line: InputLine;
  abort: AbortController;
  /** Lets `submit` go on to the next line. */
  release(): void;
  resolve(ended: EndedEvent): void;
}

/**
 * What every view talks to: it takes the user's lines, runs them one at a time, and gives one stream of events.
 * It lasts until the user leaves. Within it, /project opens another ProjectSession, and /clear another ConversationLog.
 */
export class Conversation {
  /** Settles once the user has left and all cleanup has ended. */
  readonly closed: Promise<void>;
  #exit = () => {};
  #session: ProjectSession;
  #queue: InputQueue<SubmittedInput> = EMPTY_QUEUE;
  #inputCount = 0;
  readonly #intake = pLimit(1);
  readonly #observers = createObservers();
  readonly #options: SessionOptions;
  #resume: ResumedConversation | undefined;
  readonly #builtInCommands = createConversationCommands({
    session: () => this.#session,
    status: () => this.status(),
    listCommands: () => this.commands(),
    act: (type) => this.#updateQueue({ type }),
    sendQueuedNow: () => this.sendQueuedNow(),
    switchTo: (project) => this.#switchTo(project),
  });

  constructor(project: Project, { resume, ...options }: ConversationOptions = {}) {
    this.#resume = resume;
    this.#options = options;
    this.#session = openSession(project, this.#observers.notify, options, resume);
    this.closed = new Promise<void>((resolve) => {
      this.#exit = resolve;
    }).then(() => leaveSession(this.#session));
  }

  get project(): Project {
    return this.#session.project;
  }

  /** The open conversation's id, under which it is kept. /clear and /resume change it. */
  get id(): string {
    return this.#session.log.id;
  }

  subscribe(observer: Observer): () => void {
    return this.#observers.add(observer);
  }

  /** Shows what loading the project left out, and a resumed conversation. A view calls it once it is listening. */
  announce(): void {
    announceOpening(this.#session, this.#resume);
    this.#resume = undefined;
  }

  status(): ConversationStatus {
    const waiting = this.#queue.waiting.map(({ line }) => this.project.redactor.maskCredentials(getWholeText(line)));
    return readStatus(this.#session, { ...this.#queue, waiting });
  }

  /** The commands that are part of kcode. `listCommands` adds the user's own, which must be looked for. */
  listControlCommands(): SlashCommand[] {
    return listControlCommands(this.#builtInCommands, this.#session);
  }

  commands(): Promise<SlashCommand[]> {
    return listAllCommands(this.#builtInCommands, this.#session);
  }

  /**
   * A line is accepted once the one before has ended, or has started work with a model or a tool. So of the piped
   * lines "/clear" and "/model x", the second is not refused as busy.
   */
  submit(line: InputLine): Promise<EndedEvent> {
    const number = ++this.#inputCount;
    return new Promise((resolve) => {
      const accept = (release: () => void) =>
        this.#accept({ number, line, abort: new AbortController(), release, resolve });
      void this.#intake(() => new Promise<void>(accept));
    });
  }

  /** Hands the queued prompts to the running execution, and counts them. When idle, it sends a paused queue. */
  sendQueuedNow(): number {
    const { running, cancelling, waiting } = this.#queue;
    if (!running) this.#updateQueue({ type: "next" });
    if (!running || cancelling || !this.#session.steering) return 0;

    const prompts = waiting.filter(({ line }) => isPrompt(line));
    for (const input of prompts) {
      this.#updateQueue({ type: "withdraw", input });
      this.#session.steer({ text: getWholeText(input.line), images: input.line.images });
      this.#end(input, { status: "ok" });
    }
    return prompts.length;
  }

  /** Esc. */
  cancel = () => this.#updateQueue({ type: "cancel" });
  /** Ends the inputs that wait as cancelled. */
  dropQueued = () => this.#updateQueue({ type: "drop" });
  /** Ctrl+C: cancels, or leaves when there is nothing left to cancel. */
  interrupt = () => this.#updateQueue({ type: "interrupt" });
  /** Ctrl+D: cancels, and leaves after the cleanup. */
  quit = () => this.#updateQueue({ type: "quit" });
  /** The end of piped input: finishes what is queued, then leaves. */
  drain = () => void this.#intake(() => this.#updateQueue({ type: "drain" }));

  #accept(input: SubmittedInput): void {
    const slash = parseSlashCommand(input.line);
    if (!slash || !this.#queue.running) {
      this.#updateQueue({ type: "submit", input });
      return;
    }

    // Something is running, so the command itself says what becomes of it.
    const command = this.listControlCommands().find(({ name }) => name === slash.name);
    const whileBusy = command?.whileBusy?.(slash.args) ?? "refuse";
    if (whileBusy === "queue") {
      this.#updateQueue({ type: "submit", input });
      return;
    }

    const { signal } = input.abort;
    const runAtOnce = async () => {
      if (!command || whileBusy === "refuse") throw new Failure("busy");
      const turn = { ...createTurn(this.#session, slash.name, signal), images: input.line.images };
      await command.run(slash.args, turn, slash.split);
    };
    void awaitOutcome(runAtOnce(), signal, this.project).then((outcome) => this.#end(input, outcome));
  }

  #updateQueue(action: QueueAction<SubmittedInput>): void {
    const { queue, effects } = advanceQueue(this.#queue, action);
    this.#queue = queue;
    for (const effect of effects) {
      if (effect.type === "exit") this.#exit();
      else this.#effectHandlers[effect.type](effect.input);
    }
  }

  readonly #effectHandlers: Record<
    Exclude<QueueEffect<SubmittedInput>["type"], "exit">,
    (input: SubmittedInput) => void
  > = {
    start: (input) => this.#run(input),
    discard: (input) => this.#end(input, { status: "cancelled" }),
    queued: (input) => {
      this.#session.emit({ type: "queued", input: input.number, message: m.queued(this.#queue.waiting.length) });
      input.release();
    },
    abort: (input) => {
      if (this.#session.running?.hasStartedWork) this.#session.emit({ type: "activity", activity: "cancelling" });
      input.abort.abort();
    },
  };

  async #run(input: SubmittedInput): Promise<void> {
    const session = this.#session;
    const { signal } = input.abort;
    const dispatch = () => dispatchLine(input.line, this.#builtInCommands, session, signal);
    const outcome = await runInput(session, { ...input, signal }, dispatch);
    this.#end(input, outcome, session);
    session.settledUsage = session.totalUsage;
    session.running = undefined;

    const { paused, cancelling, waiting, leaving } = this.#queue;
    const hasJustPaused = paused && cancelling && waiting.length > 0;
    if (hasJustPaused && leaving === "no") {
      session.emit({ type: "notice", level: "info", message: m.queuePaused(waiting.length) });
    }
    this.#updateQueue({ type: "finished" });
  }

  #end(input: SubmittedInput, outcome: InputOutcome, session = this.#session): void {
    const event = { type: "ended", input: input.number, ...outcome } as const;
    session.emit(event);
    input.resolve(toPublicEvent(event, session.project) as EndedEvent);
    input.release();
  }

  async #switchTo(project: Project): Promise<void> {
    const earlier = this.#session;
    // What waits was written for the other project.
    const left = this.#queue.waiting.length;
    if (left) earlier.emit({ type: "notice", level: "info", message: m.queueLeftBehind(left) });
    this.#updateQueue({ type: "drop" });

    this.#session = openSession(project, this.#observers.notify, this.#options);
    this.#session.emit({ type: "project", dir: project.dir });
    this.announce();
    await earlier.close();
  }
}
