import type { Todo } from "./feature-log.ts";
import type { Phrase } from "./language.ts";
import type { Reason } from "./reasons.ts";
import type { Effect, ToolOutcome } from "./tool.ts";
import type { Usage } from "./usage.ts";

/** What an execution is doing. `reasoning` says only that the provider sent such an event; its text is never shown. */
export type Activity =
  "idle" | "waiting" | "reasoning" | "answering" | "tool" | "asking" | "summarising" | "proving" | "cancelling";

/** The figures of a finished execution. They hold no message, argument or result, so they are safe to log. */
export interface ExecutionFacts {
  id: string;
  elapsedMs: number;
  calls: number;
  usage: Usage;
  /** How many calls that may have changed something were interrupted. */
  unknownWrites: number;
  /** The path of the ledger's file. */
  ledger: string;
}

/** Something that happened. Features emit `Event<Phrase>`, and observers get it masked and in the user's language. */
export type Event<Words = string> =
  /** An input began. Inputs are numbered from 1. `text` is the line, masked, for a view that asks for details. */
  | { type: "started"; input: number; text?: string }
  | { type: "queued"; input: number; message: Words }
  /** The user's text will reach the running execution at its next step. */
  | { type: "steered"; text: string; message: Words }
  | { type: "activity"; activity: Activity }
  /** A request was admitted. `estimate` and `window` are in tokens. */
  | { type: "request"; call: number; limit: number; estimate: number; window: number }
  /** With `replaces`, the text since the last request turned out to be the model's reasoning, and is void. */
  | { type: "text"; text: string; replaces?: true }
  | {
      type: "tool";
      /** The same for a call's start and its end. */
      id: string;
      name: string;
      effect: Effect;
      state: "started" | ToolOutcome["state"];
      reason?: Reason;
      agent?: string;
      /** The user typed this very call, and is shown its whole result as a `command` event. */
      typed?: boolean;
      subject?: string;
      message?: Words;
      diff?: string;
      /** The call's arguments, and at its end what the model got. Masked, and only for a view that asks for details. */
      args?: unknown;
      output?: Words;
    }
  /** Whole lines of a running command's output, masked. `id` is its call's. Under a flood, some are left out. */
  | { type: "output"; id: string; text: string }
  /** One that is `transient`, such as a countdown's tick, replaces the last and leaves no line on the screen. */
  | { type: "progress"; message: Words; transient?: boolean }
  | { type: "summary"; state: "started" | "prepared" | "committed"; message: Words }
  | { type: "command"; name: string; data: unknown; message: Words }
  | { type: "notice"; level: "info" | "warning"; message: Words }
  | { type: "finding"; kind: string; message: Words }
  /** The model's whole to-do list, after each change. */
  | { type: "todos"; items: readonly Todo[] }
  /** A kept conversation is now the open one. A view redraws it from `events`. */
  | { type: "resumed"; id: string; message: Words; events: PastEvent[] }
  /** A new conversation has begun in place of the open one. */
  | { type: "cleared" }
  /** `/project` switched to another project. */
  | { type: "project"; dir: string }
  | {
      type: "ended";
      input: number;
      status: "ok" | "failed" | "cancelled";
      reason?: Reason;
      message?: Words;
      /** Present where the input called a model or a tool. */
      facts?: ExecutionFacts;
    };

/** What a view redraws: a line that the user typed, one whole answer, a finished call, a summary or an interruption. */
export type PastEvent =
  { type: "prompt"; text: string } | Extract<Event, { type: "text" | "tool" | "summary" | "notice" }>;

export type Emit = (event: Event<Phrase>) => void;

/** Events of an execution carry its id, as in the ledger, and the time since it began on a monotonic clock. */
export type ObservedEvent = Event & { execution?: string; elapsedMs?: number };

/** An observer that throws gets no more events, and disturbs nothing. */
export type Observer = (event: ObservedEvent) => void;
