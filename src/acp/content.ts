// Editors render text as Markdown. Only the model's answer is meant as that; all else must show as it is.
import { resolve } from "node:path";
import type { ToolCallContent } from "@agentclientprotocol/sdk";
import { parsePatch } from "diff";
import { escapeControls } from "../terminal/escape.ts";

/** A code block that nothing in the text can close. */
export function toCodeBlock(text: string, language = ""): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const marks = "`".repeat(longest + 1);
  return `${marks}${language}\n${escapeControls(text).trimEnd()}\n${marks}`;
}

/** One line as a paragraph, and several as a block, since they may be laid out in columns. */
export function toMarkdown(text: string): string {
  if (text.trim().includes("\n")) return toCodeBlock(text);
  return escapeControls(text).replace(/[\\`*<[~&]|^[#>]|(?<![\p{L}\p{N}])_/gu, "\\$&");
}

export const toTextContent = (text: string): ToolCallContent => ({ type: "content", content: { type: "text", text } });

/** A unified diff as the editor's own, a hunk at a time. One that was cut short is shown as text. */
export function toDiffContent(diff: string, dir: string): ToolCallContent[] {
  const hunks = parseOrNothing(diff).flatMap(({ oldFileName, newFileName = "", hunks }) =>
    hunks.map(({ lines }): ToolCallContent => {
      const side = (sign: string) =>
        lines.flatMap((line) => (line[0] === " " || line[0] === sign ? `${line.slice(1)}\n` : [])).join("");
      const path = resolve(dir, newFileName.replace(/^b\//, ""));
      return { type: "diff", path, oldText: oldFileName === "/dev/null" ? null : side("-"), newText: side("+") };
    }),
  );
  return hunks.length > 0 ? hunks : [toTextContent(toCodeBlock(diff, "diff"))];
}

function parseOrNothing(diff: string) {
  try {
    return parsePatch(diff);
  } catch {
    return [];
  }
}
