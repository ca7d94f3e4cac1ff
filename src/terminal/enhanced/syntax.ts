import { noPaint } from "../rows.ts";
import type { Paint, Theme } from "../theme.ts";
import { highlighter } from "./highlighter.js";

const COLOURS: Record<string, Exclude<keyof Theme, "t">> = {
  keyword: "notable",
  meta: "notable",
  name: "notable",
  string: "good",
  regexp: "good",
  comment: "muted",
  number: "warning",
  literal: "warning",
  type: "accent",
  title: "accent",
  attr: "accent",
  built_in: "accent",
  variable: "accent",
};
const ENTITIES: Record<string, string> = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#x27;": "'" };

/** One piece of the highlighter's HTML: an opening tag with its scope, a closing tag, a line break or text. */
const HTML_PIECE = /<span class="(?:hljs-)?([^" ]*)[^>]*>|<\/span>|\n|[^<\n]+/g;

/** Grammars backtrack, so no more than this many characters are parsed for one line. */
const MAX_PARSED = 2000;

/** Colours one block of code line by line, as it streams. */
export class CodeHighlighter {
  readonly #theme: Theme;
  /** The lines since a comment or string began that has not ended. */
  #open = "";

  constructor(theme: Theme) {
    this.#theme = theme;
  }

  /** A whole line, which the next one follows. */
  line(text: string, language: string): string {
    const { coloured, open } = this.#parse(text, language);
    this.#open = open ? `${this.#open}${text}\n` : "";
    return coloured;
  }

  /** A line that is still growing. */
  preview(text: string, language: string): string {
    return this.#parse(text, language).coloured;
  }

  #parse(text: string, language: string): { coloured: string; open: boolean } {
    const code = `${this.#open}${text}\n`;
    if (code.length > MAX_PARSED || !highlighter.getLanguage(language))
      return { coloured: this.#theme.accent(text), open: false };
    const { value: html } = highlighter.highlight(code, { language, ignoreIllegals: true });
    return this.#paintLastLine(html);
  }

  /** `open` says that a scope, such as a comment, goes on past the line's end. */
  #paintLastLine(html: string): { coloured: string; open: boolean } {
    const paints: Paint[] = [];
    let lastLine = { coloured: "", open: false };
    let line = "";

    for (const [piece, scope] of html.matchAll(HTML_PIECE)) {
      const paint = paints.at(-1) ?? noPaint;
      if (scope !== undefined) {
        const colour = COLOURS[scope];
        paints.push(colour ? this.#theme[colour] : paint);
      } else if (piece === "</span>") {
        paints.pop();
      } else if (piece === "\n") {
        lastLine = { coloured: line, open: paints.length > 0 };
        line = "";
      } else {
        line += paint(piece.replace(/&[#\w]+;/g, (entity) => ENTITIES[entity] ?? entity));
      }
    }
    return lastLine;
  }
}
