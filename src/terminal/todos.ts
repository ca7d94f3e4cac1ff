import type { Todo } from "../core/feature-log.ts";
import { toSafeLine } from "./escape.ts";
import { m } from "./messages.ts";
import type { ScreenRow } from "./rows.ts";
import type { Theme } from "./theme.ts";

/** The model's to-do list. With `limit`, only so many items around the current one show, each on one line. */
export function drawTodos(items: readonly Todo[], theme: Theme, limit?: number): ScreenRow[] {
  if (items.length === 0) return [];
  const { t, accent, muted } = theme;
  const done = items.filter(({ status }) => status === "done").length;
  const count = limit ?? items.length;
  const current = items.findIndex(({ status }) => status !== "done");
  const first = Math.max(0, Math.min(current - 1, items.length - count));
  return [
    { mark: `${accent("≡")} `, text: muted(t(m.todos(done, items.length))) },
    ...items.slice(first, first + count).map((item) => ({ ...drawItem(item, theme), cut: limit !== undefined })),
  ];
}

function drawItem({ text, status }: Todo, { accent, bold, good, muted }: Theme): ScreenRow {
  if (status === "done") return { mark: `  ${good("✓")} `, text: muted(toSafeLine(text)) };
  if (status === "doing") return { mark: `  ${accent("▸")} `, text: bold(toSafeLine(text)) };
  return { mark: `  ${muted("○")} `, text: toSafeLine(text) };
}
