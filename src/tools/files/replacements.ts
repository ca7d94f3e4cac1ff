import { Failure } from "../../core/failure.ts";
import { m } from "../messages.ts";

import { type MaskedFile, unmask } from "./masked-file.ts";

/** A stretch of the masked text, and the text to put there. */
export interface Replacement {
  start: number;
  end: number;
  text: string;
}

/** The stored text with the replacements made. New text takes the line ends and the secrets of what it replaces. */
export function applyReplacements(
  view: MaskedFile,
  replacements: readonly Replacement[],
  eolOfNewFile: string,
): string {
  const parts: string[] = [];
  let copied = 0;
  let lineEnd = -1;
  let eol = eolOfNewFile;
  for (const replacement of replacements) {
    const { start, end } = replacement;
    if (cutsMask(view, start) || cutsMask(view, end)) throw new Failure("invalid_input", m.maskCut);
    const from = view.toStored(start);
    const to = view.toStored(end);

    // Looking for a line's end anew for each of many replacements in one long line would cost their product.
    if (lineEnd < from) {
      lineEnd = view.stored.indexOf("\n", from);
      if (lineEnd < 0) lineEnd = view.stored.length;
      eol = findLineEnding(view.stored, from) ?? eolOfNewFile;
    }

    const newText = applyLineEndings(unmask(view, replacement.text), view.stored.slice(from, to), eol);
    parts.push(view.stored.slice(copied, from), newText);
    copied = to;
  }

  // One join makes one copy, which matters for a file of many megabytes.
  parts.push(view.stored.slice(copied));
  return parts.join("");
}

function cutsMask(view: MaskedFile, offset: number): boolean {
  const before = view.secrets[view.masksBefore(offset) - 1];
  return before !== undefined && offset < before.at + before.mask.length;
}

/** The end of the line that holds an offset, or of the one before where it has none. */
function findLineEnding(text: string, offset: number): string | undefined {
  const next = text.indexOf("\n", offset);
  const at = next < 0 ? text.lastIndexOf("\n") : next;
  if (at < 0) return undefined;
  return text[at - 1] === "\r" ? "\r\n" : "\n";
}

/** Where line ends are mixed, a line that stays keeps its own, and a new one follows the line above it. */
function applyLineEndings(text: string, replaced: string, eol: string): string {
  const hasMixedEnds = replaced.includes("\r\n") && /(?<!\r)\n/.test(replaced);
  if (!hasMixedEnds) return text.replaceAll("\n", eol);

  // For each line's text, the ends that it had. They are listed backwards, so that `pop` gives them in order.
  const ends = new Map<string, string[]>();
  for (const line of replaced.split("\n").slice(0, -1).reverse()) {
    const content = line.replace(/\r$/, "");
    const known = ends.get(content) ?? [];
    known.push(content === line ? "\n" : "\r\n");
    ends.set(content, known);
  }

  const lines = text.split("\n");
  const unfinished = lines.pop();
  let last = eol;
  const ended = lines.map((line) => {
    last = ends.get(line)?.pop() ?? last;
    return line + last;
  });
  return ended.join("") + unfinished;
}
