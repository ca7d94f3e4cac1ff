import { clearScreenDown, createInterface, cursorTo, type Interface, moveCursor } from "node:readline";
import { Writable } from "node:stream";
import { escapeControls } from "../escape.ts";
import { suspendJob } from "../suspend.ts";

interface Handlers {
  onLine(line: string): void;
  isBusy(): boolean;
  interrupt(): void;
  quit(): void;
  showOutput(): void;
  sendQueuedNow(): void;
  /** Whether to show the prompt though nothing is typed yet. */
  wantsPrompt(): boolean;
}

/** A line editor that shares the screen with output: what is being typed stays whole, below what is printed. */
export class Keyboard {
  readonly #screen: NodeJS.WriteStream;
  readonly #handlers: Handlers;
  readonly #editor: Interface;
  /** The latest first. readline adds to this very array. */
  readonly #history: string[] = [];
  #secret = false;
  #prompting = false;
  #closed = false;
  /** The last output did not end its line. */
  #midLine = false;
  /** The start of a line of output, held back while the user types. */
  #held = "";

  constructor(screen: NodeJS.WriteStream, handlers: Handlers) {
    this.#screen = screen;
    this.#handlers = handlers;
    const echo = new Writable({
      write: (chunk, _, done) => {
        if (!this.#secret) screen.write(chunk);
        done();
      },
    });
    const output = Object.defineProperty(echo, "columns", { get: () => screen.columns });
    this.#editor = createInterface({
      input: process.stdin,
      output,
      terminal: true,
      history: this.#history,
      historySize: 100,
    })
      .on("SIGINT", () => this.#interrupt())
      .on("SIGTSTP", () => this.#suspend())
      .on("history", (history) => {
        if (this.#secret) history.shift();
      })
      .on("line", (line) => {
        if (this.#secret) screen.write("\n");
        this.#prompting = false;
        handlers.onLine(line);
      })
      .on("close", () => {
        this.close();
        handlers.quit();
      });
    process.stdin.prependListener("keypress", (_, key) => {
      if (!key?.ctrl) this.#showPrompt();
      else if (key.name === "o") handlers.showOutput();
      else if (key.name === "s") this.#sendNow();
    });
  }

  print(text: string, stream: NodeJS.WriteStream = this.#screen): void {
    if (!stream.isTTY) {
      stream.write(text);
      return;
    }

    const all = this.#held + text;
    const isTyping = this.#editor.line !== "" && !this.#closed;
    const end = isTyping ? all.lastIndexOf("\n") + 1 : all.length;
    this.#held = all.slice(end);
    if (end === 0) return;
    this.#hidePrompt();
    stream.write(all.slice(0, end));
    this.#midLine = all[end - 1] !== "\n";
    this.showPromptIfWanted();
  }

  showPromptIfWanted(): void {
    if (this.#editor.line || this.#handlers.wantsPrompt()) this.#showPrompt();
  }

  /** Sets a half-typed line aside, so that it cannot answer a question. What is returned brings it back. */
  suspendDraft(prompt: string, secret = false): () => void {
    const draft = this.#editor.line;
    this.#replacePrompt(prompt, secret, "");
    return () => this.#replacePrompt("> ", false, draft);
  }

  /** `inputs` are the oldest first. Those of several lines are left out, since only one can be edited here. */
  replaceHistory(inputs: readonly string[]): void {
    const lines = inputs.filter((input) => !input.includes("\n")).map(escapeControls);
    this.#history.splice(0, Infinity, ...lines.reverse());
  }

  close(): void {
    if (this.#closed) return;
    this.#hidePrompt();
    this.#closed = true;
    // Cleanup may go on for a while, and Ctrl+C must then be a signal again.
    this.#editor.close();
  }

  #sendNow(): void {
    const isAnswering = this.#editor.getPrompt() !== "> ";
    if (this.#editor.line && !isAnswering) this.#editor.write(null, { name: "enter" });
    this.#handlers.sendQueuedNow();
  }

  /** With nothing to cancel, Ctrl+C leaves only from an empty line. ↑ brings back what it cleared. */
  #interrupt(): void {
    const { line } = this.#editor;
    if (!line || this.#handlers.isBusy()) {
      this.#handlers.interrupt();
      return;
    }
    this.#history.unshift(line);
    this.#replacePrompt("> ", false, "");
    this.showPromptIfWanted();
  }

  /** Left to itself, readline reads no more after `fg`. */
  #suspend(): void {
    this.#hidePrompt();
    process.stdin.setRawMode(false);
    suspendJob();
    process.stdin.setRawMode(true);
    this.showPromptIfWanted();
  }

  #replacePrompt(prompt: string, secret: boolean, line: string): void {
    if (this.#closed) return;
    if (this.#editor.line) {
      this.#editor.write(null, { ctrl: true, name: "e" });
      this.#editor.write(null, { ctrl: true, name: "u" });
    }
    this.#hidePrompt();
    this.#secret = secret;
    this.#editor.setPrompt(prompt);
    if (!line) return;
    this.#showPrompt();
    this.#editor.write(line);
  }

  #showPrompt(): void {
    if (this.#prompting || this.#closed) return;
    if (this.#midLine) this.#screen.write("\n");
    // Or readline would first go up by the rows that a wrapped line had, into the output.
    Object.assign(this.#editor, { prevRows: 0 });
    this.#midLine = false;
    this.#prompting = true;
    if (this.#secret) this.#screen.write(this.#editor.getPrompt());
    else this.#editor.prompt(true);
  }

  #hidePrompt(): void {
    if (!this.#prompting) return;
    this.#prompting = false;
    if (process.env.TERM === "dumb") {
      this.#screen.write("\n");
      return;
    }
    moveCursor(this.#screen, 0, -this.#countRowsAbove());
    cursorTo(this.#screen, 0);
    clearScreenDown(this.#screen);
  }

  #countRowsAbove(): number {
    return this.#secret ? 0 : this.#editor.getCursorPos().rows;
  }
}
