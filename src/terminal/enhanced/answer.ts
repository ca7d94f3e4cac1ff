import { Markdown, type MarkdownTheme } from "@earendil-works/pi-tui/dist/components/markdown.js";
import { joinPatterns } from "../../core/patterns.ts";
import { drawDiffLine } from "../diff.ts";
import { createControlEscaper } from "../escape.ts";
import { indentRows, markRows, noPaint } from "../rows.ts";
import type { Theme } from "../theme.ts";
import { type AnswerBlock, BlockSplitter } from "./blocks.ts";
import { CodeHighlighter } from "./syntax.ts";
import type { Transcript } from "./transcript.ts";
import { wrapRows } from "./wrap.ts";

/** Dollar signs are far more often a shell's than a formula's, and a backslash a Windows path's than an escape. */
const OPTIONS = { renderLatex: false, preserveOrderedListMarkers: true, preserveBackslashEscapes: true };
const MARGIN = "  ";
/** A block that matches is shown as it was written, and not as Markdown. */
const UNSUITED = joinPatterns(
  [
    /^(?:[ \t]{0,9}(?:>|[-+*] |\d{1,9}[.)] )){20}/, // Twenty nested quotations or lists could overflow the parser's stack.
    /[*_[~]{40}/, // So could forty nested marks.
    /<!--/, // Markdown would hide a comment,
    /^ {0,3}\[[^\]\n]{1,200}\]:/, // and the definition of a link.
  ],
  "m",
);

/** One reply of the model, as Markdown. Finished blocks go to the transcript; the rest is drawn for each frame. */
export class MarkdownAnswer {
  readonly #transcript: Transcript;
  readonly #theme: Theme;
  readonly #blocks = new BlockSplitter();
  readonly #escape = createControlEscaper();
  #begun = false;
  #syntax: CodeHighlighter | undefined;

  constructor(transcript: Transcript, theme: Theme) {
    this.#transcript = transcript;
    this.#theme = theme;
  }

  push(piece: string): void {
    const text = this.#begun ? this.#escape(piece) : this.#escape(piece).trimStart();
    if (!text) return;
    this.#begun = true;
    this.#transcript.open("answer");
    this.#moveToTranscript(this.#blocks.push(text));
  }

  /** Moves the rest to the transcript, so that something can follow it. */
  flush(): void {
    this.#moveToTranscript(this.#blocks.flush());
  }

  render(width: number): string[] {
    return this.#blocks.rest.flatMap((block) => drawBlock(this.#highlight(block, "preview"), width, this.#theme));
  }

  #moveToTranscript(blocks: AnswerBlock[]): void {
    const theme = this.#theme;
    for (const block of blocks) {
      if (block.kind !== "code") this.#syntax = undefined;
      const coloured = this.#highlight(block, "line");
      this.#transcript.add("answer", (width) => drawBlock(coloured, width, theme));
    }
  }

  #highlight(block: AnswerBlock, as: "line" | "preview"): AnswerBlock {
    if (block.kind !== "code" || isDiff(block)) return block;
    this.#syntax ??= new CodeHighlighter(this.#theme);
    return { ...block, text: this.#syntax[as](block.text, block.language) };
  }
}

const isDiff = ({ language, text }: Extract<AnswerBlock, { kind: "code" }>) =>
  language === "diff" && /^[-+ ]/.test(text);

function drawBlock(block: AnswerBlock, width: number, theme: Theme): string[] {
  if (block.kind === "code") {
    const rows = isDiff(block) ? [drawDiffLine(block.text, theme)] : [{ mark: "", text: block.text }];
    return wrapRows(indentRows(indentRows(rows)), width);
  }
  if (block.kind === "markup") return wrapRows([{ mark: MARGIN, text: theme.muted(block.text) }], width);
  if (UNSUITED.test(block.text)) return wrapRows(markRows(" ", block.text), width);
  const lines = new Markdown(block.text, 0, 0, toMarkdownTheme(theme), undefined, OPTIONS).render(
    width - MARGIN.length,
  );
  return lines.map((line) => (MARGIN + line).trimEnd());
}

function toMarkdownTheme(theme: Theme): MarkdownTheme {
  const { accent, muted, bold, italic, strikethrough, underline } = theme;
  return {
    heading: accent,
    link: noPaint,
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
      const syntax = new CodeHighlighter(theme);
      return code.split("\n").map((line) => syntax.line(line, language));
    },
  };
}
