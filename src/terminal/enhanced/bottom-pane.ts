import { matchesKey } from "@earendil-works/pi-tui/dist/keys.js";
import type { Question } from "../../core/ask.ts";
import { createOutputKey } from "../output-key.ts";
import { sendQueuedNow } from "../send-now.ts";
import { isCommandNotAnswer } from "../view.ts";
import { Composer, type ViewParts } from "./composer.ts";
import type { QuestionBox } from "./question.ts";
import type { LivePane } from "./screen.ts";
import { drawActivity, drawStatusLine } from "./status.ts";

/** The bottom of the screen: what is going on, a question, the editor and the status line. It routes every key. */
export class BottomPane implements LivePane {
  readonly #parts: ViewParts;
  readonly #nextOutput: () => string;
  #composer: Composer;
  #question: { box: QuestionBox; decline(): void } | undefined;
  /** A draft keeps the keys when a question opens, until it is sent or the user turns to the question. */
  #draftHasFocus = false;

  constructor(parts: ViewParts) {
    this.#parts = parts;
    this.#nextOutput = createOutputKey(parts.conversation);
    this.#composer = new Composer(this.#parts);
  }

  /** Another project has a history of its own. */
  reset(): void {
    const draft = this.#composer.editor.getExpandedText();
    this.#composer = new Composer(this.#parts);
    this.#composer.editor.paste(draft);
  }

  async ask(question: Question, signal: AbortSignal): Promise<string[] | undefined> {
    const { screen, renderer, theme } = this.#parts;
    const { QuestionBox } = await import("./question.ts");
    if (signal.aborted) return undefined;
    return new Promise((resolve) => {
      const finish = (values?: string[]) => {
        signal.removeEventListener("abort", decline);
        this.#question = undefined;
        renderer.show(box.drawRecord(values));
        screen.requestRender();
        resolve(values);
      };
      const decline = () => finish();
      const box = new QuestionBox(question, theme, finish, () => screen.requestRender());
      signal.addEventListener("abort", decline);
      this.#question = { box, decline };
      this.#draftHasFocus = !this.#composer.isEmpty && !question.secret;
      screen.renderNow();
      box.restartEnterGuard();
    });
  }

  handleInput(data: string): void {
    if (this.#handleShortcut(data)) return;
    if (!this.#question) {
      this.#composer.handleInput(data);
      return;
    }

    const isUpOrDown = matchesKey(data, "up") || matchesKey(data, "down");
    const turnsToQuestion = this.#draftHasFocus && isUpOrDown && !this.#isCompleting;
    if (turnsToQuestion) this.#draftHasFocus = false;
    else this.#handleKeyDuringQuestion(data, this.#question.box);
  }

  render(width: number): string[] {
    const { screen, renderer } = this.#parts;
    const controls = ["", ...this.#drawControls(width)];
    // A line that has scrolled away cannot be changed, so of an unfinished block only the end that fits is shown.
    const answer = renderer.answer?.render(width) ?? [];
    const overflow = Math.max(0, answer.length + controls.length - screen.terminal.rows);
    return [...answer.slice(overflow), ...controls];
  }

  /** Whether the editor has the keys, and its list of completions is open. */
  get #isCompleting(): boolean {
    return this.#composer.editor.isShowingAutocomplete() && (!this.#question || this.#draftHasFocus);
  }

  /** Handles the keys that work whatever has the focus, and says whether this was one. */
  #handleShortcut(data: string): boolean {
    const { conversation, screen, send } = this.#parts;
    if (matchesKey(data, "ctrl+c")) this.#interrupt();
    else if (matchesKey(data, "ctrl+o")) send({ text: this.#nextOutput() });
    else if (matchesKey(data, "ctrl+z") && process.platform !== "win32") void screen.suspend();
    else if (matchesKey(data, "ctrl+d") && this.#isNothingTyped) conversation.quit();
    else if (matchesKey(data, "escape") && !this.#isCompleting) this.#declineOrCancel();
    else if (matchesKey(data, "ctrl+s")) this.#sendNow();
    else return false;
    return true;
  }

  get #isNothingTyped(): boolean {
    return this.#composer.isEmpty && !this.#question?.box.choices.text;
  }

  #declineOrCancel(): void {
    if (this.#question) this.#question.decline();
    else this.#parts.conversation.cancel();
  }

  /** With nothing to cancel, Ctrl+C leaves only from an empty editor. */
  #interrupt(): void {
    const { conversation } = this.#parts;
    if (conversation.status().busy || this.#composer.isEmpty) conversation.interrupt();
    else this.#composer.editor.discard();
  }

  #sendNow(): void {
    this.#composer.editor.send();
    this.#draftHasFocus = false;
    this.#question?.box.restartEnterGuard();
    sendQueuedNow(this.#parts.conversation);
  }

  #drawControls(width: number): string[] {
    const { conversation, screen, renderer, theme } = this.#parts;
    const status = conversation.status();
    const { editor, isEmpty } = this.#composer;
    editor.focused = !this.#question || this.#draftHasFocus;
    if (!this.#question)
      return [...drawActivity(status, renderer, theme, width), ...editor.render(width), drawStatusLine(status, theme)];

    // The question's own rule serves as the draft's upper border.
    const draft = isEmpty ? [] : editor.render(width).slice(1);
    const below = [...draft, drawStatusLine(status, theme)];
    const height = screen.terminal.rows - below.length - 1;
    return [...this.#question.box.render(width, height, !this.#draftHasFocus), ...below];
  }

  #handleKeyDuringQuestion(data: string, box: QuestionBox): void {
    const { text, isWriting } = box.choices;
    const entersAnswer = !this.#draftHasFocus && isWriting && matchesKey(data, "enter");
    if (entersAnswer && isCommandNotAnswer(text, box.question)) {
      box.choices.clearText();
      this.#parts.send({ text });
      box.restartEnterGuard();
      return;
    }
    if (!this.#draftHasFocus && box.handleInput(data)) return;

    // Text that the question has no use for is the start of the next prompt.
    this.#composer.handleInput(data);
    this.#draftHasFocus = !this.#composer.isEmpty;
    box.restartEnterGuard();
  }
}
