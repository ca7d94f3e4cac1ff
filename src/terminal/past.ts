// A resumed conversation, as the views draw it again.
import type { PastEvent } from "../core/events.ts";
import { m } from "./messages.ts";
import { drawFirstLines, markRows, type ScreenRow } from "./rows.ts";
import type { Theme } from "./theme.ts";

/** Drawing thousands of steps would take seconds, and nobody scrolls back that far. */
const REDRAWN_EVENTS = 100;
const PROMPT_LINES = 12;

/** The events to draw, and the row that stands for the earlier ones. */
export function splitPastEvents(
  events: readonly PastEvent[],
  { t, muted }: Theme,
): { earlier: ScreenRow[]; recent: PastEvent[] } {
  const hidden = events.length - REDRAWN_EVENTS;
  const earlier = hidden > 0 ? markRows(muted("…"), t(m.earlierNotShown(hidden)), muted) : [];
  return { earlier, recent: events.slice(-REDRAWN_EVENTS) };
}

/** What the user typed. */
export const drawPrompt = (text: string, theme: Theme): ScreenRow[] =>
  drawFirstLines(theme.accent("›"), text, PROMPT_LINES, theme.bold, theme);
