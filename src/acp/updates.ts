import type { Conversation } from "../app/conversation.ts";
import type { Event, PastEvent } from "../core/events.ts";
import type { Todo } from "../core/feature-log.ts";
import { ToolCallCards } from "./calls.ts";
import { toMarkdown } from "./content.ts";
import type { EditorClient } from "./editor-client.ts";

const PLAN_STATUS = { pending: "pending", doing: "in_progress", done: "completed" } as const;

/** Turns a conversation's events into the editor's session updates. */
export class SessionUpdates {
  readonly calls: ToolCallCards;
  readonly #conversation: Conversation;
  readonly #editor: EditorClient;
  /** What the chat ends with. Chunks run together, so kcode's own words need a blank line round them. */
  #last: "nothing" | "answer" | "paragraph" = "nothing";
  #phases: readonly Todo[] = [];

  constructor(conversation: Conversation, editor: EditorClient) {
    this.#conversation = conversation;
    this.#editor = editor;
    this.calls = new ToolCallCards(editor, () => this.dir);
  }

  get dir(): string {
    return this.#conversation.project.dir;
  }

  beginTurn(): void {
    this.#last = "nothing";
  }

  /** Adds kcode's own words to the chat. */
  tell(text: string): void {
    if (!text.trim()) return;
    this.#addChunk(toMarkdown(text), this.#last !== "nothing");
    this.#last = "paragraph";
  }

  show(event: Event): void {
    this.#send(event);
    // Text and output come in floods, and neither changes a run's phase.
    if (event.type !== "text" && event.type !== "output") this.#followPhases();
  }

  #send(event: Event | PastEvent): void {
    switch (event.type) {
      case "text":
        this.#addChunk(event.text, this.#last === "paragraph");
        this.#last = "answer";
        return;
      case "output":
        this.calls.showOutput(event);
        return;
      case "prompt":
        this.#editor.update({ sessionUpdate: "user_message_chunk", content: { type: "text", text: event.text } });
        this.beginTurn();
        return;
      case "tool":
        this.calls.show(event);
        this.#endAnswer();
        break;
      case "request":
        this.#editor.update({ sessionUpdate: "usage_update", used: Math.round(event.estimate), size: event.window });
        this.#endAnswer();
        break;
      case "progress":
        if (!event.transient) this.tell(event.message);
        break;
      case "command":
      case "notice":
      case "finding":
      case "summary":
      case "steered":
        this.tell(event.message);
        break;
      case "todos":
        this.#showPlan(event.items);
        break;
      case "cleared":
        this.#showPlan(this.#phases);
        break;
      case "resumed":
        for (const past of event.events) this.#send(past);
        this.tell(event.message);
        break;
    }
  }

  #endAnswer(): void {
    if (this.#last === "answer") this.#last = "paragraph";
  }

  #addChunk(text: string, apart: boolean): void {
    const content = { type: "text", text: apart ? `\n\n${text}` : text } as const;
    this.#editor.update({ sessionUpdate: "agent_message_chunk", content });
  }

  /** Shows a run's phases as the editor's plan when they change. A run that was finished before this chat is left out. */
  #followPhases(): void {
    const { phases } = this.#conversation.status();
    const finishedEarlier = this.#phases.length === 0 && phases.every(({ status }) => status === "done");
    if (finishedEarlier || JSON.stringify(phases) === JSON.stringify(this.#phases)) return;
    this.#phases = phases;
    this.#showPlan(phases);
  }

  #showPlan(items: readonly Todo[]): void {
    const entries = items.map(
      ({ text, status }) => ({ content: text, priority: "medium", status: PLAN_STATUS[status] }) as const,
    );
    this.#editor.update({ sessionUpdate: "plan", entries });
  }
}
