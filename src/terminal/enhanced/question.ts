import { type KeyId, matchesKey } from "@earendil-works/pi-tui/dist/keys.js";
import type { Question } from "../../core/ask.ts";
import { joinPhrases } from "../../core/language.ts";
import { m } from "../messages.ts";
import { drawQuestionBody } from "../question-body.ts";
import { indentRows, markRows, type ScreenRow } from "../rows.ts";
import type { Theme } from "../theme.ts";
import { Choices } from "./choices.ts";
import { wrapRows } from "./wrap.ts";

/** Enter answers only after this long without one, so that a key meant for something else cannot. */
const GUARD_MS = 400;
const TITLE_LINES = 4;

/** An approval or a question. It always fits the screen: a long diff or command is paged, from its first line. */
export class QuestionBox {
  readonly choices: Choices;
  readonly question: Question;
  readonly #theme: Theme;
  readonly #finish: (values?: string[]) => void;
  readonly #guard: NodeJS.Timeout;
  #acceptsEnter = false;
  #layout: { width: number; title: string[]; body: string[] } | undefined;
  #top = 0;
  #page = 1;

  constructor(question: Question, theme: Theme, finish: (values?: string[]) => void, onEnterAccepted: () => void) {
    this.question = question;
    this.#theme = theme;
    this.#finish = finish;
    this.choices = new Choices(question, theme);
    this.#guard = setTimeout(() => {
      this.#acceptsEnter = true;
      onEnterAccepted();
    }, GUARD_MS);
  }

  /** Starts the time in which Enter does not answer. */
  restartEnterGuard(): void {
    this.#acceptsEnter = false;
    this.#guard.refresh();
  }

  /** False for text that is not meant for the question. */
  handleInput(data: string): boolean {
    const isPagingKey = (pageKey: KeyId, arrow: KeyId) =>
      matchesKey(data, pageKey) || (!this.choices.isWriting && matchesKey(data, arrow));

    if (isPagingKey("pageDown", "right")) this.#top += this.#page;
    else if (isPagingKey("pageUp", "left")) this.#top = Math.max(0, this.#top - this.#page);
    else if (matchesKey(data, "enter")) this.#handleEnter();
    else return this.choices.handleInput(data);
    return true;
  }

  #handleEnter(): void {
    const { text, values } = this.choices;
    // Nothing can be chosen by accident where there are no options.
    if (this.question.options.length === 0) this.#finish(text.trim() ? values : undefined);
    else if (!this.#acceptsEnter) this.restartEnterGuard();
    else if (values.length > 0) this.#finish(values);
  }

  render(width: number, height: number, focused: boolean): string[] {
    const { accent, muted } = this.#theme;
    const { title, body } = this.#layOut(width);
    const choices = this.choices.render(width, Math.max(2, Math.floor(height / 2) - 3), focused);
    const hint = wrapRows(markRows(" ", this.#describeKeys(focused), muted), width);
    const room = height - title.length - choices.length - hint.length - 3;
    const rule = accent("─".repeat(width));
    return [rule, ...title, ...this.#drawPage(body, room, width), ...choices, ...hint, rule];
  }

  /** What stays in the transcript. An approved change or command shows there anyway, as a tool's line. */
  drawRecord(values: string[] | undefined): ScreenRow[] {
    const { t, accent, muted } = this.#theme;
    const { title, body } = this.question;
    const answer = this.#describeAnswer(values);
    const about = body?.format === "text" ? drawQuestionBody(this.question, this.#theme) : [];
    return [...markRows(accent("?"), t(title)), ...indentRows([...about, ...markRows(muted("└"), answer, muted)])];
  }

  #describeAnswer(values: string[] | undefined): string {
    const { t } = this.#theme;
    const { options, secret } = this.question;
    if (!values) return t(m.declined);
    if (secret) return "********";
    return values.map((value) => t(options.find((option) => option.value === value)?.label ?? value)).join(", ");
  }

  #layOut(width: number) {
    if (this.#layout?.width === width) return this.#layout;
    const { t, accent, bold } = this.#theme;
    const title = wrapRows(markRows(accent("?"), t(this.question.title), bold), width);
    const body = wrapRows(indentRows(drawQuestionBody(this.question, this.#theme)), width);
    this.#layout = { width, title: title.slice(0, TITLE_LINES), body: [...title.slice(TITLE_LINES), ...body] };
    return this.#layout;
  }

  #drawPage(body: string[], room: number, width: number): string[] {
    if (body.length <= Math.max(room, 1)) return body.length ? [...body, ""] : [];
    const { t, warning } = this.#theme;
    const where = (from: number, to: number) =>
      wrapRows(markRows(" ", t(m.page(from, to, body.length)), warning), width);
    this.#page = Math.max(1, room + 1 - where(body.length, body.length).length);
    this.#top = Math.min(this.#top, body.length - this.#page);
    return [...body.slice(this.#top, this.#top + this.#page), ...where(this.#top + 1, this.#top + this.#page)];
  }

  #describeKeys(focused: boolean): string {
    const { options, multiple } = this.question;
    if (!focused) return this.#theme.t(m.toQuestion);

    const hasOptions = options.length > 0;
    const canConfirm = this.#acceptsEnter || !hasOptions;
    return this.#theme.t(joinPhrases([hasOptions && m.choose, multiple && m.tick, canConfirm && m.confirm], " · "));
  }
}
