import { Input } from "@earendil-works/pi-tui/dist/components/input.js";
import { matchesKey } from "@earendil-works/pi-tui/dist/keys.js";
import { CURSOR_MARKER } from "@earendil-works/pi-tui/dist/tui.js";
import type { Question } from "../../core/ask.ts";
import { toSafeLine } from "../escape.ts";
import { m } from "../messages.ts";
import { noPaint } from "../rows.ts";
import { isSearched, SHORT_LIST, searchOptions } from "../search.ts";
import type { Theme } from "../theme.ts";
import { getPastedText, getTypedText, wrapAsPaste } from "./keys.ts";
import { fitToWidth, wrapRows } from "./wrap.ts";

type Option = Question["options"][number];

/** A question's options, and below them the line for an answer of the user's own, or for words to search by. */
export class Choices {
  readonly #question: Question;
  readonly #theme: Theme;
  readonly #input: Input;
  readonly #ticked = new Set<Option>();
  #index = 0;
  /** The number that the last key chose. If more is typed, it was the start of an answer such as "30 days". */
  #lastDigit = "";

  constructor(question: Question, theme: Theme) {
    this.#question = question;
    this.#theme = theme;
    const forOwnAnswer = question.options.length ? m.ownAnswer : m.typeAnswer;
    const placeholder = theme.t(question.custom ? forOwnAnswer : m.typeToSearch);
    this.#input = new Input({ prompt: "", placeholder, placeholderStyle: theme.muted });
  }

  get text(): string {
    return this.#input.getValue();
  }

  get isWriting(): boolean {
    return Boolean(this.#question.custom) && this.#index === this.#options.length;
  }

  /** What Enter would answer. Where nothing is ticked or typed, that is the highlighted option. */
  get values(): string[] {
    const { options, multiple } = this.#question;
    const values = options.filter((option) => this.#ticked.has(option)).map(({ value }) => value);
    const ownAnswer = this.text.trim();
    if (ownAnswer && (multiple || this.isWriting)) values.push(ownAnswer);
    if (values.length > 0) return values;

    const highlighted = this.#options[this.#index];
    return highlighted ? [highlighted.value] : [];
  }

  /** False for text that is of no use here. No key but Enter answers, so a stray one does no harm. */
  handleInput(data: string): boolean {
    const lastDigit = this.#lastDigit;
    this.#lastDigit = "";

    if (matchesKey(data, "up")) this.#move(-1);
    else if (matchesKey(data, "down") || matchesKey(data, "tab")) this.#move(1);
    else if (this.isWriting || this.#onlySearches) this.#write(data);
    else return this.#handleTextOnOption(getTypedText(data), lastDigit);
    return true;
  }

  clearText(): void {
    this.#input.setValue("");
    this.#index = 0;
  }

  /** At most `height` options, around the highlighted one, which alone is shown whole. */
  render(width: number, height: number, focused: boolean): string[] {
    const options = this.#options;
    const count = Math.min(SHORT_LIST, height);
    const first = Math.max(0, Math.min(this.#index - Math.floor(count / 2), options.length - count));
    const lines = options.slice(first, first + count).flatMap((option, offset) => {
      const highlighted = focused && first + offset === this.#index;
      const row = this.#drawOption(option, first + offset, highlighted);
      return highlighted ? wrapRows([row], width).slice(0, height) : fitToWidth(row.mark + row.text, width);
    });

    const position = `  (${Math.min(this.#index + 1, options.length)}/${options.length})`;
    if (options.length > count) lines.push(this.#theme.muted(position));
    if (this.#onlySearches) return [...this.#keepHeight(lines, count), this.#drawSearchLine(width, focused)];
    return this.#question.custom ? [...lines, this.#drawInputLine(width, focused && this.isWriting)] : lines;
  }

  get #options(): readonly Option[] {
    const { options } = this.#question;
    return isSearched(this.#question) ? searchOptions(options, this.text, this.#theme) : options;
  }

  /** What is typed is no answer, so the highlight stays among the options. */
  get #onlySearches(): boolean {
    return isSearched(this.#question) && !this.#question.custom;
  }

  get #numbered(): boolean {
    return this.#question.options.length <= SHORT_LIST && !isSearched(this.#question);
  }

  #move(step: 1 | -1): void {
    const rows = Math.max(1, this.#options.length + (this.#question.custom ? 1 : 0));
    this.#index = (this.#index + rows + step) % rows;
  }

  /** Text that is typed while an option is highlighted ticks it, goes to another, or starts an answer. */
  #handleTextOnOption(typed: string | undefined, lastDigit: string): boolean {
    if (typed === undefined) return true;
    const { multiple, custom } = this.#question;
    const continuesAnswer = custom && lastDigit !== "";

    if (typed === " " && multiple) this.#tick();
    else if (this.#isNumber(typed) && !continuesAnswer) this.#goTo(typed);
    else if (custom) this.#write(wrapAsPaste(lastDigit + typed));
    else return false;
    return true;
  }

  #isNumber(typed: string): boolean {
    return this.#numbered && /^[1-9]$/.test(typed) && Number(typed) <= this.#options.length;
  }

  #goTo(digit: string): void {
    this.#index = Number(digit) - 1;
    if (this.#question.multiple) this.#tick();
    else this.#lastDigit = digit;
  }

  #tick(): void {
    const option = this.#options[this.#index];
    if (!option) return;
    if (this.#ticked.has(option)) this.#ticked.delete(option);
    else this.#ticked.add(option);
  }

  #write(data: string): void {
    const pasted = getPastedText(data);
    const before = this.text;
    this.#input.handleInput(pasted === undefined ? data : wrapAsPaste(pasted.replace(/[\r\n]+/g, " ")));
    if (!this.#onlySearches) this.#index = this.#options.length;
    else if (this.text !== before) this.#index = 0;
  }

  /** The line that is being typed in must not jump as the list narrows. */
  #keepHeight(lines: string[], count: number): string[] {
    const all = this.#question.options.length;
    const shown = lines.length ? lines : [this.#theme.muted(`  ${this.#theme.t(m.noMatch)}`)];
    const missing = Math.min(all, count + 1) - shown.length;
    return [...shown, ...Array<string>(Math.max(0, missing)).fill("")];
  }

  #drawSearchLine(width: number, focused: boolean): string {
    this.#input.focused = focused;
    return `${this.#theme.accent("/")} ${this.#input.render(width - 2)[0]}`;
  }

  #drawOption(option: Option, index: number, highlighted: boolean) {
    const { t, accent, muted, good } = this.#theme;
    const number = this.#numbered ? muted(`${index + 1}. `) : "";
    const tickBox = this.#ticked.has(option) ? good("[x] ") : "[ ] ";
    const box = this.#question.multiple ? tickBox : "";
    const description = option.description ? muted(`  ${toSafeLine(t(option.description), Infinity)}`) : "";
    const label = (highlighted ? accent : noPaint)(toSafeLine(t(option.label), Infinity));
    return { mark: `${highlighted ? accent("›") : " "} ${number}${box}`, text: label + description };
  }

  #drawInputLine(width: number, active: boolean): string {
    const { t, accent, muted } = this.#theme;
    if (!active) return `  ${this.#question.secret || !this.text ? muted(t(m.ownAnswer)) : toSafeLine(this.text)}`;
    if (this.#question.secret)
      return `${accent("›")} ${"*".repeat(Math.min(this.text.length, width - 3))}${CURSOR_MARKER}`;
    this.#input.focused = true;
    return `${accent("›")} ${this.#input.render(width - 2)[0]}`;
  }
}
