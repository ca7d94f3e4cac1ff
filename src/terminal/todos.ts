import type { Todo } from "../core/feature-log.ts";
import { oneLine } from "./harmless.ts";
import type { Look } from "./look.ts";
import { m } from "./messages.ts";
import type { ScreenRow } from "./rows.ts";

/** The model's to-do list. With `limit`, only so many items around the current one show, each on one line. */
export function todoRows(items: readonly Todo[], look: Look, limit?: number): ScreenRow[] {
  if (items.length === 0) return [];
  const { t, accent, muted } = look;
  const done = items.filter(({ status }) => status === "done").length;
  const count = limit ?? items.length;
  const current = items.findIndex(({ status }) => status !== "done");
  const first = Math.max(0, Math.min(current - 1, items.length - count));
  return [
    { mark: `${accent("≡")} `, text: muted(t(m.todos(done, items.length))) },
    ...items.slice(first, first + count).map((item) => ({ ...drawItem(item, look), cut: limit !== undefined })),
  ];
}

function drawItem({ text, status }: Todo, { accent, bold, good, muted }: Look): ScreenRow {
  if (status === "done") return { mark: `  ${good("✓")} `, text: muted(oneLine(text)) };
  if (status === "doing") return { mark: `  ${accent("▸")} `, text: bold(oneLine(text)) };
  return { mark: `  ${muted("○")} `, text: oneLine(text) };
}
