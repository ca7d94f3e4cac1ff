import type { Question } from "../core/ask.ts";
import { diffRows } from "./diff.ts";
import type { Look } from "./look.ts";
import { marked, type ScreenRow, splitHarmless } from "./rows.ts";

/** What a question is about, whole. */
export function bodyRows({ body }: Question, look: Look): ScreenRow[] {
  if (!body) return [];
  const text = look.t(body.text);
  if (body.format === "diff") return diffRows(text, look);
  if (body.format === "command") return marked(look.muted("$"), text, look.bold);
  return splitHarmless(text).map((line) => ({ mark: "", text: line }));
}
