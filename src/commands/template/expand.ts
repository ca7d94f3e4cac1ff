import { MENTION } from "../../core/mentions.ts";
import { joinPatterns } from "../../core/patterns.ts";
import { type CommandArguments, formatAppendedArguments } from "./arguments.ts";
import { assignArguments, fillPlaceholders, listPlaceholders } from "./placeholders.ts";
import { bindSpan, type Shell, type ShellSpan } from "./span.ts";

/** A prompt is its pieces joined, with each span replaced by its output, and the files attached. */
export interface Expansion {
  pieces: (string | ShellSpan)[];
  files: string[];
}

/** A code fence's line, also in a quotation or a list: "- ```js" gives "```" and "js". */
const FENCE = /^[ \t>]*(?:[-*+] +|\d+\. +)?(`{3,}(?=[^`]*$)|~{3,})(.*)/;

const MARKUP = joinPatterns(
  [
    /(?<!\S)!`(?<span>[^`]+)`/, // !`git log`
    /(?<!`)(?<ticks>`+)(?!`).{0,2000}?(?<!`)\k<ticks>(?!`)/, // Inline code is matched so that what it holds is passed over.
    MENTION, // @src/Order.java
  ],
  "g",
);

/** A shell span or an attached path, with its place in the template. Inline code has neither. */
interface Markup {
  start: number;
  end: number;
  span?: string;
  path?: string;
}

/** Only the template is ever searched for markup. What fills a placeholder is copied, and never looked at again. */
export function expandTemplate(template: string, args: CommandArguments, shell: Shell): Expansion {
  const values = assignArguments(template, args);
  const pieces: Expansion["pieces"] = [];
  const files: string[] = [];
  let copied = 0;
  for (const { start, end, span, path } of findMarkup(template)) {
    if (path) files.push(fillPlaceholders(path, values));
    if (!span) continue;
    pieces.push(fillPlaceholders(template.slice(copied, start), values), bindSpan(span, values, shell));
    copied = end;
  }

  const hasPlaceholders = listPlaceholders(template).length > 0;
  const appended = hasPlaceholders ? "" : formatAppendedArguments(args);
  pieces.push(fillPlaceholders(template.slice(copied), values) + appended);
  return { pieces, files };
}

/** A code fence holds no markup, unless it opens with Claude Code's `!`, which makes the whole of it one span. */
function* findMarkup(template: string): Generator<Markup> {
  let fence: { marks: string; isSpan: boolean; start: number; bodyStart: number } | undefined;

  for (const { 0: line, index: start } of template.matchAll(/.+/g)) {
    const [, marks, afterMarks = ""] = line.match(FENCE) ?? [];
    const end = start + line.length;

    if (fence) {
      const closesFence = marks?.startsWith(fence.marks) && !afterMarks.trim();
      if (!closesFence) continue;
      if (fence.isSpan) yield { start: fence.start, end, span: template.slice(fence.bodyStart, start).trim() };
      fence = undefined;
    } else if (marks) {
      fence = { marks, isSpan: line.trim() === "```!", start, bodyStart: end };
    } else {
      yield* findInlineMarkup(line, start);
    }
  }
}

function* findInlineMarkup(line: string, lineStart: number): Generator<Markup> {
  for (const match of line.matchAll(MARKUP)) {
    const { span, quoted, bare } = match.groups ?? {};
    const start = lineStart + match.index;
    yield { start, end: start + match[0].length, span, path: quoted ?? bare };
  }
}
