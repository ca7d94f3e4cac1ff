/** A part of an answer that can be drawn by itself. Code comes line by line; markup, such as a fence, is shown as it is. */
export type AnswerBlock = { kind: "prose" | "markup"; text: string } | { kind: "code"; text: string; language: string };

/** Past this many characters a block is ended at the next place that will do. */
const LONG_BLOCK = 3000;
/** The line that opens a block of code: its marks, then its language. */
const FENCE = /^(`{3,}(?=[^`]*$)|~{3,})\s*(\S*)/;
/** The line under a table's head, such as `|---|:--:|`. */
const TABLE_RULE = /^\|?\s*:?-+:?\s*\|/;
const BLANK_LINE: AnswerBlock = { kind: "markup", text: "" };

/** Cuts streamed Markdown into finished blocks and a short rest, so that only the rest is parsed for each frame. */
export class BlockSplitter {
  #prose: string[] = [];
  #size = 0;
  #line = "";
  #fence: { marks: string; language: string } | undefined;

  /** Gives the blocks that this text finishes. */
  push(text: string): AnswerBlock[] {
    const finished: AnswerBlock[] = [];
    for (const [index, part] of text.split("\n").entries()) {
      const followsLineBreak = index > 0;
      if (followsLineBreak) {
        finished.push(...this.#addLine(this.#line));
        this.#line = "";
      }
      this.#line += part;
      while (this.#line.length > LONG_BLOCK) finished.push(...this.#breakLongLine());
    }
    return finished;
  }

  /** Gives the rest as finished. Code that goes on afterwards is still code. */
  flush(): AnswerBlock[] {
    const { rest } = this;
    this.#prose = [];
    this.#size = 0;
    this.#line = "";
    return rest;
  }

  /** What is not finished yet. */
  get rest(): AnswerBlock[] {
    if (this.#fence) return this.#line ? [this.#readFencedLine(this.#line, this.#fence)] : [];
    const text = [...this.#prose, this.#line].join("\n").trimEnd();
    return text ? [{ kind: "prose", text }] : [];
  }

  /** Finishes the start of a very long line, at the end of a word or a sentence where one is near. */
  #breakLongLine(): AnswerBlock[] {
    const start = this.#line.slice(0, LONG_BLOCK).replace(/[\ud800-\udbff]$/, "");
    const lastBreak = Math.max(start.lastIndexOf(" "), start.lastIndexOf("。")) + 1;
    const end = lastBreak > LONG_BLOCK / 2 ? lastBreak : start.length;
    this.#line = this.#line.slice(end);
    return [...this.#addLine(start.slice(0, end)), ...this.#endProse()];
  }

  #addLine(line: string): AnswerBlock[] {
    if (this.#fence) {
      const block = this.#readFencedLine(line, this.#fence);
      if (block.kind === "markup") this.#fence = undefined;
      return [block];
    }
    const [, marks, language = ""] = line.match(FENCE) ?? [];
    if (marks) {
      this.#fence = { marks, language };
      return [...this.#endProse(), { kind: "markup", text: line }];
    }
    const finished = this.#endProseBefore(line);
    this.#prose.push(line);
    this.#size += line.length + 1;
    return finished;
  }

  /** Prose ends at a blank line, or once it is long. An indented line belongs to what is above, so it ends prose last. */
  #endProseBefore(line: string): AnswerBlock[] {
    const isUnindented = /^\S/.test(line);
    const followsBlankLine = this.#prose.at(-1)?.trim() === "";
    if (isUnindented && followsBlankLine) return this.#endProse();
    if (this.#size < (isUnindented ? LONG_BLOCK : 4 * LONG_BLOCK)) return [];

    // A long table goes on as another with the same head.
    const rule = this.#prose.findIndex((earlier) => TABLE_RULE.test(earlier));
    const head = rule > 0 && line.includes("|") ? this.#prose.slice(rule - 1, rule + 1) : [];
    const finished = this.#endProse();
    this.#prose = head;
    return finished;
  }

  #endProse(): AnswerBlock[] {
    const text = this.#prose.join("\n").trimEnd();
    const blocks: AnswerBlock[] = [];
    if (text) blocks.push({ kind: "prose", text });
    if (this.#prose.at(-1)?.trim() === "") blocks.push(BLANK_LINE);

    this.#prose = [];
    this.#size = 0;
    return blocks;
  }

  #readFencedLine(text: string, { marks, language }: { marks: string; language: string }): AnswerBlock {
    const closes = /^ {0,3}(`+|~+)\s*$/.test(text) && text.trim().startsWith(marks);
    return closes ? { kind: "markup", text } : { kind: "code", text, language };
  }
}
