// Editors render text as Markdown. Only the model's answer is meant as that; all else must show as it is.
import { resolve } from "node:path";
import type { ToolCallContent } from "@agentclientprotocol/sdk";
import { parsePatch } from "diff";
import { escapeControls } from "../terminal/escape.ts";

/** A code block that nothing in the text can close. */
export function toSafeCodeBlock(text: string, language = ""): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const marks = "`".repeat(longest + 1);
  return `${marks}${language}\n${escapeControls(text).trimEnd()}\n${marks}`;
}

/** Signs that Markdown would act on. An underscore inside a word, as in `kd_check`, needs no escape. */
const MARKDOWN_SIGN = /[\\`*<[~&]|^[#>]|(?<![\p{L}\p{N}])_/gu;

/** Shows one line as a paragraph, and several as a block, since they may be laid out in columns. */
export function toMarkdown(text: string): string {
  if (text.trim().includes("\n")) return toSafeCodeBlock(text);
  return escapeControls(text).replace(MARKDOWN_SIGN, "\\$&");
}

export const toTextContent = (text: string): ToolCallContent => ({ type: "content", content: { type: "text", text } });

/** A unified diff as the editor's own, a hunk at a time. One that was cut short is shown as text. */
export function toDiffContent(diff: string, dir: string): ToolCallContent[] {
  const content: ToolCallContent[] = [];
  for (const { oldFileName, newFileName = "", hunks } of parseOrNothing(diff)) {
    const path = resolve(dir, newFileName.replace(/^b\//, ""));
    for (const { lines } of hunks) {
      const oldText = oldFileName === "/dev/null" ? null : readSide(lines, "-");
      content.push({ type: "diff", path, oldText, newText: readSide(lines, "+") });
    }
  }
  return content.length > 0 ? content : [toTextContent(toSafeCodeBlock(diff, "diff"))];
}

/** The text of a hunk before the change ("-") or after it ("+"). */
function readSide(lines: string[], sign: "-" | "+"): string {
  const kept = lines.filter((line) => line[0] === " " || line[0] === sign);
  return kept.map((line) => `${line.slice(1)}\n`).join("");
}

function parseOrNothing(diff: string) {
  try {
    return parsePatch(diff);
  } catch {
    return [];
  }
}
