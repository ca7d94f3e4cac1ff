import { matchesKey } from "@earendil-works/pi-tui/dist/keys.js";
import type { Conversation } from "../../app/conversation.ts";
import type { InputLine } from "../../app/dispatch.ts";
import { loadInputHistory } from "../../app/input-history/index.ts";
import { toFailure } from "../../core/failure.ts";
import type { Image } from "../../core/tool.ts";
import { escapeControls } from "../escape.ts";
import { markRows } from "../rows.ts";
import type { Theme } from "../theme.ts";
import { PromptEditor } from "./editor.ts";
import type { EventRenderer } from "./event-renderer.ts";
import { mentionDraggedImage, readClipboard } from "./images.ts";
import { getPastedText, getTypedText } from "./keys.ts";
import type { Screen } from "./screen.ts";

/** The parts of the enhanced view that its components share. */
export interface ViewParts {
  conversation: Conversation;
  screen: Screen;
  renderer: EventRenderer;
  theme: Theme;
  send(line: InputLine): void;
}

/** What the user is writing in one project: its text, its screenshots, and the history of what they sent. */
export class Composer {
  readonly editor: PromptEditor;
  readonly #parts: ViewParts;
  /** By the marker that stands for each in the text. They are kept, so that an input from the history has them too. */
  readonly #images = new Map<string, Image>();

  constructor(parts: ViewParts) {
    const { screen, theme, conversation, send } = parts;
    this.#parts = parts;
    this.editor = new PromptEditor(screen, theme, (text) => {
      const images = [...this.#images].flatMap(([marker, image]) => (text.includes(marker) ? image : []));
      send({ text, images });
    });
    void loadInputHistory(conversation.project).then((inputs) => this.editor.loadHistory(inputs));
    void import("./completion.ts").then(({ createCompletion }) =>
      this.editor.setAutocompleteProvider(createCompletion(conversation, theme)),
    );
  }

  get isEmpty(): boolean {
    return this.editor.getText() === "";
  }

  handleInput(data: string): void {
    const pasted = getPastedText(data);
    // Some terminals keep Ctrl+V for themselves, and paste nothing when the clipboard holds an image.
    if (pasted === "" || matchesKey(data, "ctrl+v") || matchesKey(data, "alt+v")) void this.#pasteClipboard();
    else if (pasted) this.#paste(pasted);
    else this.editor.handleInput(getTypedText(data) === data ? escapeControls(data) : data);
  }

  #paste(text: string): void {
    const draft = this.editor.getText();
    // After a command, a path is its argument.
    const mention = draft.startsWith("/") ? undefined : mentionDraggedImage(text);
    const spaceBefore = /\S$/.test(draft) ? " " : "";
    this.editor.paste(mention ? `${spaceBefore}${mention} ` : text);
  }

  async #pasteClipboard(): Promise<void> {
    const { screen, renderer, theme } = this.#parts;
    try {
      const content = await readClipboard();
      if (typeof content === "string") this.#paste(content);
      else {
        const marker = `[image #${this.#images.size + 1}]`;
        this.#images.set(marker, content);
        this.editor.insertTextAtCursor(`${marker} `);
      }
    } catch (error) {
      const { t, warning } = theme;
      renderer.show(markRows(warning("!"), t(toFailure(error).text), warning));
    }
    screen.requestRender();
  }
}
