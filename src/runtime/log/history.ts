import type { AssistantMessage, Message, ToolCall } from "@earendil-works/pi-ai";
import type { Note, Prompt } from "../../core/feature.ts";
import type { Image } from "../../core/tool.ts";
import type { LogEntry, ResultEntry } from "./entries.ts";

/** A message for the model. */
export type HistoryMessage = Message & {
  /** The position of the log entry that it comes from. A result has its reply's, so that the two are never parted. */
  entry: number;
  /** The user's own words. */
  fromUser?: boolean;
  /** The key of the note that it carries. */
  note?: string;
};

export const SUMMARY_KEY = "summary";
export const UNKNOWN_RESULT =
  "Interrupted, result unknown: this call may have run wholly, partly or not at all. Check before repeating it.";

const INTERRUPTED = "The work above was interrupted before it was finished.";

/** What the model is shown, derived from the log one entry at a time. Every call in it has a result at all times. */
export class History {
  #messages: HistoryMessage[] = [];
  /** The position of the first entry that no successful execution has committed. */
  #unfinishedFrom: number | undefined;
  #lastPrompt = -1;
  #unansweredPrompt: Prompt | undefined;
  /** The last prompt could never be answered, so the next one takes its place. */
  #refused = false;
  #lastReply = { calls: [] as ToolCall[], entry: -1, firstResult: 0 };
  readonly #lasting = new Map<string, { call: string; text: string }>();

  get messages(): readonly HistoryMessage[] {
    return this.#messages;
  }

  get hasUnfinishedWork(): boolean {
    return this.#unfinishedFrom !== undefined;
  }

  /** The last prompt, until the model has replied to it. */
  get unansweredPrompt(): Prompt | undefined {
    return this.#unansweredPrompt;
  }

  /** The messages since the last success, where an execution has begun since. */
  get unfinished(): HistoryMessage[] {
    return this.#messages.filter(({ entry }) => entry >= (this.#unfinishedFrom ?? Infinity));
  }

  /** The latest result for each `lasting` key, with the call that gave it. */
  get lasting(): readonly { call: string; text: string }[] {
    return [...this.#lasting.values()];
  }

  /** The notes whose text differs from the last one that the history has under the same key. */
  selectNewNotes(notes: readonly Note[]): Note[] {
    return notes.filter(
      ({ key, text }) => this.#messages.findLast(({ note }) => note === key)?.content !== quoteAsKcode(text),
    );
  }

  apply(entry: LogEntry, position: number): void {
    const base = { role: "user", timestamp: 0, entry: position } as const;
    switch (entry.type) {
      case "prompt":
        this.#beginExecution(position);
        this.#unansweredPrompt = entry;
        this.#messages.push({ ...base, content: withImages(entry.text, entry.images), fromUser: true });
        break;
      case "steer": {
        const text = `(Sent while you work. Follow it from now on.)\n${entry.text}`;
        this.#messages.push({ ...base, content: withImages(text, entry.images), fromUser: true });
        break;
      }
      case "note":
        this.#messages.push({ ...base, content: quoteAsKcode(entry.text), note: entry.key });
        break;
      case "reply":
        this.#addReply(entry.message, position);
        break;
      case "result":
        this.#addResult(entry);
        break;
      case "summary": {
        const content = quoteAsKcode(`A summary of the conversation so far:\n\n${entry.text}`);
        const kept = this.#messages.filter((message) => entry.kept.includes(message.entry));
        this.#messages = [{ ...base, content, note: SUMMARY_KEY }, ...kept];
        this.#lastReply.calls = [];
        break;
      }
      case "ended":
        this.#refused = entry.refused === true;
        if (entry.status === "ok") this.#unfinishedFrom = undefined;
        break;
    }
  }

  #beginExecution(position: number): void {
    if (this.#refused) {
      this.#messages = this.#messages.filter(({ entry }) => entry !== this.#lastPrompt);
      if (this.#unfinishedFrom === this.#lastPrompt) this.#unfinishedFrom = undefined;
    }
    if (this.hasUnfinishedWork) {
      this.#messages.push({ role: "user", content: quoteAsKcode(INTERRUPTED), timestamp: 0, entry: position });
    }
    this.#unfinishedFrom ??= position;
    this.#lastPrompt = position;
    this.#refused = false;
    this.#lastReply.calls = [];
  }

  #addReply(message: AssistantMessage, entry: number): void {
    const calls = listCalls(message);
    this.#messages.push({ ...message, entry });
    this.#unansweredPrompt = undefined;
    this.#refused = false;
    this.#lastReply = { calls, entry, firstResult: this.#messages.length };
    for (const call of calls) {
      this.#messages.push(toResultMessage(call, { text: UNKNOWN_RESULT, state: "failed" }, entry));
    }
  }

  #addResult(result: ResultEntry): void {
    const { calls, entry, firstResult } = this.#lastReply;
    const call = calls[result.call];
    if (!call) return;
    this.#messages[firstResult + result.call] = toResultMessage(call, result, entry);
    if (result.lasting && result.state === "done") {
      this.#lasting.set(result.lasting, { call: formatToolCall(call), text: result.text });
    }
  }
}

export const listCalls = ({ content }: AssistantMessage): ToolCall[] =>
  content.filter((part) => part.type === "toolCall");

export const formatToolCall = (call: ToolCall): string => `${call.name} ${JSON.stringify(call.arguments)}`;

export const isReply = ({ role }: HistoryMessage): boolean => role === "assistant";

/** Marks text as kcode's own. What it quotes cannot close the block. */
export const quoteAsKcode = (text: string): string => `<kcode>\n${text.replaceAll("</kcode>", "<\\/kcode>")}\n</kcode>`;

const toParts = (text: string, images: readonly Image[] = []) => [
  { type: "text" as const, text },
  ...images.map((image) => ({ type: "image" as const, ...image })),
];

const withImages = (text: string, images?: readonly Image[]) => (images?.length ? toParts(text, images) : text);

const toResultMessage = (
  { id, name }: ToolCall,
  { text, images, state }: Pick<ResultEntry, "text" | "images" | "state">,
  entry: number,
): HistoryMessage => ({
  role: "toolResult",
  toolCallId: id,
  toolName: name,
  content: toParts(text, images),
  isError: state !== "done",
  timestamp: 0,
  entry,
});
