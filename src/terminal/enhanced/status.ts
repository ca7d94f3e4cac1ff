import type { ConversationStatus } from "../../app/status.ts";
import { describeProgress, drawToolTitle } from "../draw-event.ts";
import { toSafeLine } from "../escape.ts";
import { drawOutput, GAP, pickLastLines } from "../excerpt.ts";
import { m } from "../messages.ts";
import type { ScreenRow } from "../rows.ts";
import type { Theme } from "../theme.ts";
import { drawTodos } from "../todos.ts";
import type { EventRenderer } from "./event-renderer.ts";
import { wrapRows } from "./wrap.ts";

export const SPIN_MS = 100;
const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
/** A local command that ends within this time shows no spinner. */
const INSTANT_MS = 300;
const SHOWN_AT_MOST = 4;
const LIVE_LINES = 6;
const TODOS_SHOWN = 5;
const NEARLY_FULL = 0.7;

/** Above the editor: the to-do list, the tools that run, what the execution is doing, and what waits. */
export function drawActivity(
  status: ConversationStatus,
  renderer: EventRenderer,
  theme: Theme,
  width: number,
): string[] {
  const isInstant = status.activity === "idle" && status.elapsedMs < INSTANT_MS;
  if (!status.busy || isInstant) return wrapRows(drawQueue(status, theme), width);
  const isPlanned = status.calls > 0 && status.todos.some((item) => item.status !== "done");
  const todos = isPlanned ? drawTodos(status.todos, theme, TODOS_SHOWN) : [];
  return wrapRows(
    [...todos, ...drawRunningTools(renderer, theme), drawSpinner(status, theme), ...drawQueue(status, theme)],
    width,
  );
}

function drawRunningTools({ tools, output, progress }: EventRenderer, theme: Theme): ScreenRow[] {
  const { t, accent, muted } = theme;
  const running = [...tools.values()].slice(-SHOWN_AT_MOST);
  const rows = running.flatMap((tool) => {
    const lines = pickLastLines(output.get(tool.id), Math.floor(LIVE_LINES / running.length));
    const explained = lines.map((line) => (line === GAP ? `${GAP} ${t(m.keyShowsOutput)}` : line));
    const title = { mark: `${accent("▸")} `, text: drawToolTitle(tool, theme), cut: true };
    return [title, ...drawOutput(explained, theme, { cut: true })];
  });
  return progress ? [...rows, { mark: muted(tools.size ? "  └ " : "· "), text: muted(toSafeLine(progress)) }] : rows;
}

function drawSpinner(status: ConversationStatus, theme: Theme): ScreenRow {
  const { t, accent, muted, warning } = theme;
  const cancelling = status.activity === "cancelling";
  const paint = cancelling ? warning : accent;
  const [activity = "", ...facts] = describeProgress(status, theme);
  const spinner = SPINNER[Math.floor(status.elapsedMs / SPIN_MS) % SPINNER.length];
  const hint = t(cancelling ? m.leavesAfterCleanup : m.escCancels);
  return { mark: paint(`${spinner} `), text: paint(activity) + muted(["", ...facts, hint].join(" · ")), cut: true };
}

function drawQueue({ queue, busy, calls }: ConversationStatus, { t, muted }: Theme): ScreenRow[] {
  const rows = queue.items
    .slice(-SHOWN_AT_MOST)
    .map((item) => ({ mark: muted("↳ "), text: muted(t(m.queued) + toSafeLine(item)), cut: true }));
  if (rows.length > 0 && !busy) return [...rows, { mark: "  ", text: muted(t(m.sendsPaused)) }];
  // Only prompts can be handed to an execution, and only to one that has a model.
  const canSteer = !queue.paused && calls > 0 && queue.items.some((item) => !/^[/!]/.test(item));
  return canSteer ? [...rows, { mark: "  ", text: muted(t(m.sendsNow)) }] : rows;
}

/** The last line. What matters most comes first, since a narrow screen cuts off the end. */
export function drawStatusLine(
  { badges, queue, context, model }: ConversationStatus,
  { t, accent, muted, warning }: Theme,
): string {
  const queued = queue.items.length;
  const parts = badges.map((badge) => accent(toSafeLine(badge)));
  if (queued > 0) parts.push(warning(t(queue.paused ? m.queuePaused(queued) : m.queue(queued))));
  if (context) {
    const paint = context.estimate > NEARLY_FULL * context.window ? warning : muted;
    parts.push(paint(t(m.context(context))));
  }
  parts.push(model ? muted(toSafeLine(model)) : warning(t(m.noModel)));
  return `  ${parts.filter(Boolean).join(muted(" · "))}`;
}
