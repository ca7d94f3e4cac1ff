import type { AutocompleteProvider } from "@earendil-works/pi-tui/dist/autocomplete.js";
import { Editor } from "@earendil-works/pi-tui/dist/components/editor.js";
import { matchesKey } from "@earendil-works/pi-tui/dist/keys.js";
import type { TUI } from "@earendil-works/pi-tui/dist/tui.js";
import { countLines } from "../rows.ts";
import type { Theme } from "../theme.ts";
import { cleanPaste, wrapAsPaste } from "./keys.ts";

const PADDING = 2;
/** Stands for a pasted tab, which pi-tui would turn into spaces: a copied table or Makefile needs its tabs. */
const TAB = "⇥";
/** A longer paste shows as a marker. These are pi-tui's own limits and its own form of marker. */
const PASTE_LINES = 10;
const PASTE_LENGTH = 1000;
const MARKER = /\[paste #\d+ (?:\+\d+ lines|\d+ chars)\]/g;
const LEFT = "\x1b[D";
const DELETE = "\x1b[3~";

/** pi-tui's editor, with kcode's own rules for Enter, for completion and for long pastes. */
export class PromptEditor extends Editor {
  readonly #theme: Theme;
  /** The text for which Enter takes the highlighted completion. For any other, the list is stale or only a hint. */
  #completable: string | undefined;
  /**
   * Long pastes, by their markers. pi-tui would split one into characters, copy it at every key for undo, and lay all
   * of it out when it comes back from the history. Here the history keeps the marker.
   */
  readonly #pastes = new Map<string, string>();

  constructor(tui: TUI, theme: Theme, send: (text: string) => void) {
    const { accent, muted } = theme;
    const selectList = { selectedPrefix: accent, selectedText: accent, description: muted, scrollInfo: muted };
    const editorTheme = { borderColor: muted, selectList: { ...selectList, noMatch: muted } };
    super(tui, editorTheme, { paddingX: PADDING, autocompleteMaxVisible: 8 });
    this.#theme = theme;
    this.onSubmit = send;
    // This makes the cursor step over a marker as over one character.
    Object.assign(this, { validPasteIds: () => new Set([...this.#pastes.keys()].map((_, index) => index + 1)) });
  }

  override setAutocompleteProvider(provider: AutocompleteProvider): void {
    super.setAutocompleteProvider({
      ...provider,
      getSuggestions: async (...args) => {
        const text = this.getText();
        const found = await provider.getSuggestions(...args);
        const unfinished = found?.prefix && !found.items.some(({ value }) => value.trimEnd() === found.prefix);
        this.#completable = unfinished ? text : undefined;
        return found;
      },
    });
  }

  override handleInput(data: string): void {
    const listed = this.isShowingAutocomplete();
    if (listed && (matchesKey(data, "up") || matchesKey(data, "down"))) this.#completable = this.getText();

    const isEnter = matchesKey(data, "enter");
    const asksToComplete = matchesKey(data, "tab") || (isEnter && this.#completable === this.getText());
    if (data === "\n" || matchesKey(data, "alt+enter")) this.insertTextAtCursor("\n");
    else if (listed && asksToComplete) this.#complete();
    else if (isEnter) this.send();
    else if (matchesKey(data, "backspace") && this.#followsMarker()) this.#deleteMarker();
    else super.handleInput(data);
  }

  paste(text: string): void {
    const clean = cleanPaste(text);
    const lines = countLines(clean);
    if (lines <= PASTE_LINES && clean.length <= PASTE_LENGTH) {
      super.handleInput(wrapAsPaste(clean.replaceAll("\t", TAB)));
      return;
    }
    const size = lines > PASTE_LINES ? `+${lines} lines` : `${clean.length} chars`;
    const marker = `[paste #${this.#pastes.size + 1} ${size}]`;
    this.#pastes.set(marker, clean);
    this.insertTextAtCursor(marker);
  }

  override getExpandedText(): string {
    return this.getText()
      .replaceAll(TAB, "\t")
      .replace(MARKER, (marker) => this.#pastes.get(marker) ?? marker);
  }

  /** Puts the inputs of earlier conversations behind ↑, the oldest first. */
  loadHistory(inputs: readonly string[]): void {
    for (const input of inputs) this.addToHistory(cleanPaste(input).replaceAll("\t", TAB));
  }

  /** Empties the editor. ↑ brings the text back. */
  discard(): string {
    const text = this.getExpandedText().trimEnd();
    this.addToHistory(this.getText());
    this.setText("");
    return text;
  }

  override render(width: number): string[] {
    const [border = "", first = "", ...rest] = super.render(width);
    return [border, `${this.#theme.accent("›")} ${first.slice(PADDING)}`, ...rest];
  }

  /** Completing never sends: "/u" must not run /undo. A folder opens at once. */
  #complete(): void {
    super.handleInput("\t");
    if (this.getText().endsWith("/")) super.handleInput("\t");
  }

  /** pi-tui would drop a leading space, which marks "/usr/bin" as a prompt, and the backslash that ends "D:\". */
  send(): void {
    const text = this.discard();
    if (text) this.onSubmit?.(text);
  }

  #followsMarker(): boolean {
    const { line, col } = this.getCursor();
    const before = this.getLines()[line]?.slice(0, col) ?? "";
    return [...this.#pastes.keys()].some((marker) => before.endsWith(marker));
  }

  /** Backspace would have pi-tui give the later markers new numbers. */
  #deleteMarker(): void {
    super.handleInput(LEFT);
    super.handleInput(DELETE);
  }
}
