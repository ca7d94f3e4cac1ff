import { MENTION } from "../../core/mentions.ts";
import { type CommandArguments, formatAppendedArguments } from "./arguments.ts";
import { assignArguments, fillPlaceholders, listPlaceholders } from "./placeholders.ts";
import { bindSpan, type Shell, type ShellSpan } from "./span.ts";

/** A prompt is its pieces joined, with each span replaced by its output, and the files attached. */
export interface Expansion {
  pieces: (string | ShellSpan)[];
  files: string[];
}

const FENCE = /^[ \t>]*(?:[-*+] +|\d+\. +)?(`{3,}(?=[^`]*$)|~{3,})(.*)/;
// Inline code is matched so that what it holds is passed over.
const MARKUP = new RegExp(
  ["(?<!\\S)!`(?<span>[^`]+)`", "(?<!`)(?<ticks>`+)(?!`).{0,2000}?(?<!`)\\k<ticks>(?!`)", MENTION.source].join("|"),
  "g",
);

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
  pieces.push(
    fillPlaceholders(template.slice(copied), values) +
      (listPlaceholders(template).length ? "" : formatAppendedArguments(args)),
  );
  return { pieces, files };
}

/** A code fence holds none, unless it opens with Claude Code's `!`, which makes the whole of it one span. */
function* findMarkup(template: string): Generator<{ start: number; end: number; span?: string; path?: string }> {
  let fence: { marks: string; runs: boolean; start: number; body: number } | undefined;
  for (const { 0: line, index: start } of template.matchAll(/.+/g)) {
    const [, marks, after = ""] = line.match(FENCE) ?? [];
    const end = start + line.length;
    if (fence) {
      if (!marks?.startsWith(fence.marks) || after.trim()) continue;
      if (fence.runs) yield { start: fence.start, end, span: template.slice(fence.body, start).trim() };
      fence = undefined;
    } else if (marks) fence = { marks, runs: line.trim() === "```!", start, body: end };
    else {
      for (const { 0: markup, index, groups: { span, quoted, bare } = {} } of line.matchAll(MARKUP))
        yield { start: start + index, end: start + index + markup.length, span, path: quoted ?? bare };
    }
  }
}
