import { Markdown, type MarkdownTheme } from "@earendil-works/pi-tui/dist/components/markdown.js";
import { diffLineRow } from "../diff.ts";
import { harmlessStream } from "../harmless.ts";
import type { Look } from "../look.ts";
import { asIs, indented, marked } from "../rows.ts";
import { type AnswerBlock, Blocks } from "./blocks.ts";
import { Syntax } from "./syntax.ts";
import type { Transcript } from "./transcript.ts";
import { wrap } from "./wrap.ts";

/** Dollar signs are far more often a shell's than a formula's, and a backslash a Windows path's than an escape. */
const OPTIONS = { renderLatex: false, preserveOrderedListMarkers: true, preserveBackslashEscapes: true };
const MARGIN = "  ";
/** Shown as written: nesting that would overflow the parser's stack, and what it would hide, a comment or a link's definition. */
const UNSUITED = /^(?:[ \t]{0,9}(?:>|[-+*] |\d{1,9}[.)] )){20}|[*_[~]{40}|<!--|^ {0,3}\[[^\]\n]{1,200}\]:/m;

/** One reply of the model, as Markdown. Finished blocks go to the transcript; the rest is drawn for each frame. */
export class Answer {
  readonly #transcript: Transcript;
  readonly #look: Look;
  readonly #blocks = new Blocks();
  readonly #clean = harmlessStream();
  #begun = false;
  #syntax: Syntax | undefined;

  constructor(transcript: Transcript, look: Look) {
    this.#transcript = transcript;
    this.#look = look;
  }

  push(piece: string): void {
    const text = this.#begun ? this.#clean(piece) : this.#clean(piece).trimStart();
    if (!text) return;
    this.#begun = true;
    this.#transcript.open("answer");
    this.#keep(this.#blocks.push(text));
  }

  /** Moves the rest to the transcript, so that something can follow it. */
  flush(): void {
    this.#keep(this.#blocks.flush());
  }

  render(width: number): string[] {
    return this.#blocks.rest.flatMap((block) => draw(this.#coloured(block, "preview"), width, this.#look));
  }

  #keep(blocks: AnswerBlock[]): void {
    const look = this.#look;
    for (const block of blocks) {
      if (block.kind !== "code") this.#syntax = undefined;
      const coloured = this.#coloured(block, "line");
      this.#transcript.add("answer", (width) => draw(coloured, width, look));
    }
  }

  #coloured(block: AnswerBlock, as: "line" | "preview"): AnswerBlock {
    if (block.kind !== "code" || isDiff(block)) return block;
    this.#syntax ??= new Syntax(this.#look);
    return { ...block, text: this.#syntax[as](block.text, block.language) };
  }
}

const isDiff = ({ language, text }: Extract<AnswerBlock, { kind: "code" }>) =>
  language === "diff" && /^[-+ ]/.test(text);

function draw(block: AnswerBlock, width: number, look: Look): string[] {
  if (block.kind === "code") {
    const rows = isDiff(block) ? [diffLineRow(block.text, look)] : [{ mark: "", text: block.text }];
    return wrap(indented(indented(rows)), width);
  }
  if (block.kind === "markup") return wrap([{ mark: MARGIN, text: look.muted(block.text) }], width);
  if (UNSUITED.test(block.text)) return wrap(marked(" ", block.text), width);
  const lines = new Markdown(block.text, 0, 0, themeOf(look), undefined, OPTIONS).render(width - MARGIN.length);
  return lines.map((line) => (MARGIN + line).trimEnd());
}

function themeOf(look: Look): MarkdownTheme {
  const { accent, muted, bold, italic, strikethrough, underline } = look;
  return {
    heading: accent,
    link: asIs,
    linkUrl: muted,
    code: accent,
    codeBlock: accent,
    codeBlockBorder: muted,
    quote: muted,
    quoteBorder: muted,
    hr: muted,
    listBullet: accent,
    bold,
    italic,
    strikethrough,
    underline,
    // For code within a list or a quotation.
    highlightCode(code, language = "") {
      const syntax = new Syntax(look);
      return code.split("\n").map((line) => syntax.line(line, language));
    },
  };
}
