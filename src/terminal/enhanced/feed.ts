import type { Event, PastEvent } from "../../core/events.ts";
import { describer, type ToolEvent } from "../describe.ts";
import { diffRows, holdsDiff } from "../diff.ts";
import { RunningOutput } from "../excerpt.ts";
import type { Look } from "../look.ts";
import { m } from "../messages.ts";
import { promptRows, splitPast } from "../past.ts";
import { indented, marked, type ScreenRow } from "../rows.ts";
import type { Answer } from "./answer.ts";
import type { Transcript } from "./transcript.ts";
import { wrap } from "./wrap.ts";

/** Turns events into the transcript, and holds what is still going on. */
export class Feed {
  /** The calls that have started and not ended. */
  readonly tools = new Map<string, ToolEvent>();
  readonly output = new RunningOutput();
  /** The latest word of progress, until the work moves on. */
  progress: string | undefined;
  answer: Answer | undefined;
  /** Set once the Markdown parser is loaded, which is before any input is sent. */
  newAnswer: (() => Answer) | undefined;
  readonly #transcript: Transcript;
  readonly #look: Look;
  readonly #describe: ReturnType<typeof describer>;
  readonly #unechoed = new Map<number, string>();
  /** The to-do list is above the editor while it changes, and goes to the transcript when the execution ends. */
  #todos: ScreenRow[] = [];
  #lastTyped = "";
  #typed = 0;
  #running = 0;

  constructor(transcript: Transcript, look: Look) {
    this.#transcript = transcript;
    this.#look = look;
    this.#describe = describer(look, { output: this.output, wholeOutput: m.keyShowsOutput });
  }

  /** A command shows at once, since it may be answered at once. A prompt shows when its turn comes. */
  typed(text: string): void {
    const input = ++this.#typed;
    this.#lastTyped = text;
    if (text.startsWith("/")) this.#echo(input, text);
    else this.#unechoed.set(input, text);
  }

  take(event: Event): void {
    const rows = this.#describe(event);
    switch (event.type) {
      case "started":
        this.#running = event.input;
        this.#echo(event.input, this.#unechoed.get(event.input));
        return;
      case "text":
        this.answer ??= this.newAnswer?.();
        this.answer?.push(event.text);
        return;
      case "queued":
        // The queue itself is shown above the editor.
        return;
      case "progress":
        // One that stays in the transcript is not shown a second time below it.
        this.progress = this.tools.size || event.transient ? event.message : undefined;
        if (this.progress) return;
        break;
      case "steered":
        if (!this.#lastTyped.startsWith("/steer") || !this.#lastTyped.endsWith(event.text)) this.#echo(0, event.text);
        break;
      case "todos":
        if (this.tools.size === 0) break;
        this.#todos = rows;
        return;
      case "resumed":
        this.#redraw(event.events);
        this.show(rows, "resumed");
        return;
      case "request":
        this.#moveOn();
        return;
      case "tool":
        this.#moveOn();
        if (event.state === "started") return void this.tools.set(event.id, event);
        this.tools.delete(event.id);
        break;
      case "command":
        if (event.message) this.show(resultRows(event.message, this.#look), `result ${this.#typed}`);
        return;
      case "ended":
        this.#unechoed.delete(event.input);
        if (event.input === this.#running) {
          this.#moveOn();
          this.tools.clear();
          this.show(this.#todos.splice(0), "todos");
        }
        this.show(rows, `end ${event.input}`);
        return;
    }
    this.show(rows);
  }

  /** Adds rows below all that has been said. A blank line parts one group from the next. */
  show(rows: readonly ScreenRow[], group = "work"): void {
    if (rows.length === 0) return;
    this.answer?.flush();
    this.#transcript.add(group, (width) => wrap(rows, width));
  }

  #redraw(events: readonly PastEvent[]): void {
    const { earlier, recent } = splitPast(events, this.#look);
    this.show(earlier, "earlier");
    for (const [index, event] of recent.entries()) {
      if (event.type === "prompt") this.show(promptRows(event.text, this.#look), `past input ${index}`);
      else this.take(event);
      this.#moveOn();
    }
  }

  #moveOn(): void {
    this.answer?.flush();
    this.answer = undefined;
    this.progress = undefined;
  }

  #echo(input: number, text: string | undefined): void {
    if (text !== undefined) this.show(promptRows(text, this.#look), `input ${input}`);
  }
}

function resultRows(message: string, look: Look): ScreenRow[] {
  return holdsDiff(message) ? indented(diffRows(message, look)) : marked(" ", message).map(inColumns);
}

/** In a table such as /help's, a long line goes on below its last column. */
function inColumns({ mark, text }: ScreenRow): ScreenRow {
  const [head = ""] = text.match(/^[^\t]{0,36}\S {2,40}(?=\S)/) ?? text.match(/^ */) ?? [];
  return { mark: mark + head, text: text.slice(head.length) };
}
