import type { ConversationStatus } from "../../app/status.ts";
import { describeProgress, toolTitle } from "../describe.ts";
import { GAP, outputRows, pickLastLines } from "../excerpt.ts";
import { oneLine } from "../harmless.ts";
import type { Look } from "../look.ts";
import { m } from "../messages.ts";
import type { ScreenRow } from "../rows.ts";
import { todoRows } from "../todos.ts";
import type { Feed } from "./feed.ts";
import { wrap } from "./wrap.ts";

export const SPIN_MS = 100;
const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
/** A local command that ends within this time shows no spinner. */
const INSTANT_MS = 300;
const SHOWN_AT_MOST = 4;
const LIVE_LINES = 6;
const TODOS_SHOWN = 5;

/** Above the editor: the to-do list, the tools that run, what the execution is doing, and what waits. */
export function activityLines(status: ConversationStatus, feed: Feed, look: Look, width: number): string[] {
  const isInstant = status.activity === "idle" && status.elapsedMs < INSTANT_MS;
  if (!status.busy || isInstant) return wrap(queueRows(status, look), width);
  const isPlanned = status.calls > 0 && status.todos.some((item) => item.status !== "done");
  const todos = isPlanned ? todoRows(status.todos, look, TODOS_SHOWN) : [];
  return wrap([...todos, ...workRows(feed, look), spinnerRow(status, look), ...queueRows(status, look)], width);
}

function workRows({ tools, output, progress }: Feed, look: Look): ScreenRow[] {
  const { t, accent, muted } = look;
  const running = [...tools.values()].slice(-SHOWN_AT_MOST);
  const rows = running.flatMap((tool) => {
    const lines = pickLastLines(output.get(tool.id), Math.floor(LIVE_LINES / running.length));
    const explained = lines.map((line) => (line === GAP ? `${GAP} ${t(m.keyShowsOutput)}` : line));
    const title = { mark: `${accent("▸")} `, text: toolTitle(tool, look), cut: true };
    return [title, ...outputRows(explained, look, { cut: true })];
  });
  return progress ? [...rows, { mark: muted(tools.size ? "  └ " : "· "), text: muted(oneLine(progress)) }] : rows;
}

function spinnerRow(status: ConversationStatus, look: Look): ScreenRow {
  const { t, accent, muted, warning } = look;
  const cancelling = status.activity === "cancelling";
  const paint = cancelling ? warning : accent;
  const [activity = "", ...facts] = describeProgress(status, look);
  const spinner = SPINNER[Math.floor(status.elapsedMs / SPIN_MS) % SPINNER.length];
  const hint = t(cancelling ? m.leavesAfterCleanup : m.escCancels);
  return { mark: paint(`${spinner} `), text: paint(activity) + muted(["", ...facts, hint].join(" · ")), cut: true };
}

function queueRows({ queue, busy, calls }: ConversationStatus, { t, muted }: Look): ScreenRow[] {
  const rows = queue.items
    .slice(-SHOWN_AT_MOST)
    .map((item) => ({ mark: muted("↳ "), text: muted(t(m.queued) + oneLine(item)), cut: true }));
  if (rows.length > 0 && !busy) return [...rows, { mark: "  ", text: muted(t(m.sendsPaused)) }];
  // Only prompts can be handed to an execution, and only to one that has a model.
  const canSteer = !queue.paused && calls > 0 && queue.items.some((item) => !/^[/!]/.test(item));
  return canSteer ? [...rows, { mark: "  ", text: muted(t(m.sendsNow)) }] : rows;
}

/** The last line. What matters most comes first, since a narrow screen cuts off the end. */
export function statusLine(
  { badges, queue, context, model }: ConversationStatus,
  { t, accent, muted, warning }: Look,
): string {
  const queued = queue.items.length;
  const parts = [
    ...badges.map((badge) => accent(oneLine(badge))),
    queued > 0 && warning(t(queue.paused ? m.queuePaused(queued) : m.queue(queued))),
    context && (context.estimate > 0.7 * context.window ? warning : muted)(t(m.context(context))),
    model ? muted(oneLine(model)) : warning(t(m.noModel)),
  ];
  return `  ${parts.filter(Boolean).join(muted(" · "))}`;
}
