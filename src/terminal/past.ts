// A resumed conversation, as the views draw it again.
import type { PastEvent } from "../core/events.ts";
import type { Look } from "./look.ts";
import { m } from "./messages.ts";
import { leadingRows, marked, type ScreenRow } from "./rows.ts";

/** Drawing thousands of steps would take seconds, and nobody scrolls back that far. */
const REDRAWN_EVENTS = 100;
const PROMPT_LINES = 12;

/** The events to draw, and the row that stands for the earlier ones. */
export function splitPast(
  events: readonly PastEvent[],
  { t, muted }: Look,
): { earlier: ScreenRow[]; recent: PastEvent[] } {
  const hidden = events.length - REDRAWN_EVENTS;
  const earlier = hidden > 0 ? marked(muted("…"), t(m.earlierNotShown(hidden)), muted) : [];
  return { earlier, recent: events.slice(-REDRAWN_EVENTS) };
}

/** What the user typed. */
export const promptRows = (text: string, look: Look): ScreenRow[] =>
  leadingRows(look.accent("›"), text, PROMPT_LINES, look.bold, look);
