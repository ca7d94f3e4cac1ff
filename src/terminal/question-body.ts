import type { Question } from "../core/ask.ts";
import { drawDiff } from "./diff.ts";
import { markRows, type ScreenRow, splitEscapedLines } from "./rows.ts";
import type { Theme } from "./theme.ts";

/** What a question is about, whole. */
export function drawQuestionBody({ body }: Question, theme: Theme): ScreenRow[] {
  if (!body) return [];
  const text = theme.t(body.text);
  if (body.format === "diff") return drawDiff(text, theme);
  if (body.format === "command") return markRows(theme.muted("$"), text, theme.bold);
  return splitEscapedLines(text).map((line) => ({ mark: "", text: line }));
}
