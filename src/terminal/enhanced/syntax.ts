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
    const paints: Paint[] = [];
    let [coloured, line, open] = ["", "", false];
    for (const [piece, scope] of html.matchAll(/<span class="(?:hljs-)?([^" ]*)[^>]*>|<\/span>|\n|[^<\n]+/g)) {
      const paint = paints.at(-1) ?? noPaint;
      const colour = scope && COLOURS[scope];
      if (scope !== undefined) paints.push(colour ? this.#theme[colour] : paint);
      else if (piece === "</span>") paints.pop();
      else if (piece === "\n") [coloured, line, open] = [line, "", paints.length > 0];
      else line += paint(piece.replace(/&[#\w]+;/g, (entity) => ENTITIES[entity] ?? entity));
    }
    return { coloured, open };
  }
}
