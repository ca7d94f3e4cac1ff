import type { Event, PastEvent } from "../../core/events.ts";
import { containsDiff, drawDiff } from "../diff.ts";
import { createEventDrawer, type ToolEvent } from "../draw-event.ts";
import { RunningOutput } from "../excerpt.ts";
import { m } from "../messages.ts";
import { drawPrompt, splitPastEvents } from "../past.ts";
import { indentRows, markRows, type ScreenRow } from "../rows.ts";
import type { Theme } from "../theme.ts";
import type { MarkdownAnswer } from "./answer.ts";
import type { Transcript } from "./transcript.ts";
import { wrapRows } from "./wrap.ts";

/** Turns events into the transcript, and holds what is still going on. */
export class EventRenderer {
  /** The calls that have started and not ended. */
  readonly tools = new Map<string, ToolEvent>();
  readonly output = new RunningOutput();
  /** The latest word of progress, until the work moves on. */
  progress: string | undefined;
  answer: MarkdownAnswer | undefined;
  /** Set once the Markdown parser is loaded, which is before any input is sent. */
  createAnswer: (() => MarkdownAnswer) | undefined;
  readonly #transcript: Transcript;
  readonly #theme: Theme;
  readonly #drawEvent: ReturnType<typeof createEventDrawer>;
  /** The prompts that have been sent and not yet shown, by the number of their input. */
  readonly #unechoed = new Map<number, string>();
  /** The to-do list is above the editor while it changes, and goes to the transcript when the execution ends. */
  #todos: ScreenRow[] = [];
  #lastTyped = "";
  #inputCount = 0;
  #runningInput = 0;

  constructor(transcript: Transcript, theme: Theme) {
    this.#transcript = transcript;
    this.#theme = theme;
    this.#drawEvent = createEventDrawer(theme, { output: this.output, wholeOutput: m.keyShowsOutput });
  }

  /** A command shows at once, since it may be answered at once. A prompt shows when its turn comes. */
  noteTypedLine(text: string): void {
    const input = ++this.#inputCount;
    this.#lastTyped = text;
    if (text.startsWith("/")) this.#echo(input, text);
    else this.#unechoed.set(input, text);
  }

  handleEvent(event: Event): void {
    const rows = this.#drawEvent(event);
    switch (event.type) {
      case "started":
        this.#runningInput = event.input;
        this.#echo(event.input, this.#unechoed.get(event.input));
        return;
      case "text":
        this.answer ??= this.createAnswer?.();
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
      case "steered": {
        const isEchoedAlready = this.#lastTyped.startsWith("/steer") && this.#lastTyped.endsWith(event.text);
        if (!isEchoedAlready) this.#echo(0, event.text);
        break;
      }
      case "todos":
        if (this.tools.size === 0) break;
        this.#todos = rows;
        return;
      case "resumed":
        this.#redraw(event.events);
        this.show(rows, "resumed");
        return;
      case "request":
        this.#finishAnswer();
        return;
      case "tool":
        this.#finishAnswer();
        if (event.state === "started") {
          this.tools.set(event.id, event);
          return;
        }
        this.tools.delete(event.id);
        break;
      case "command":
        if (event.message) this.show(drawCommandResult(event.message, this.#theme), `result ${this.#inputCount}`);
        return;
      case "ended":
        this.#unechoed.delete(event.input);
        if (event.input === this.#runningInput) {
          this.#finishAnswer();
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
    this.#transcript.add(group, (width) => wrapRows(rows, width));
  }

  #redraw(events: readonly PastEvent[]): void {
    const { earlier, recent } = splitPastEvents(events, this.#theme);
    this.show(earlier, "earlier");
    for (const [index, event] of recent.entries()) {
      if (event.type === "prompt") this.show(drawPrompt(event.text, this.#theme), `past input ${index}`);
      else this.handleEvent(event);
      this.#finishAnswer();
    }
  }

  #finishAnswer(): void {
    this.answer?.flush();
    this.answer = undefined;
    this.progress = undefined;
  }

  #echo(input: number, text: string | undefined): void {
    if (text !== undefined) this.show(drawPrompt(text, this.#theme), `input ${input}`);
  }
}

function drawCommandResult(message: string, theme: Theme): ScreenRow[] {
  return containsDiff(message) ? indentRows(drawDiff(message, theme)) : markRows(" ", message).map(hangBelowLastColumn);
}

/** In a table such as /help's, a long line goes on below its last column. */
function hangBelowLastColumn({ mark, text }: ScreenRow): ScreenRow {
  const firstColumn = text.match(/^[^\t]{0,36}\S {2,40}(?=\S)/);
  const [head = ""] = firstColumn ?? text.match(/^ */) ?? [];
  return { mark: mark + head, text: text.slice(head.length) };
}
