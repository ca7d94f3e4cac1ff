// Turns events into rows of text. The enhanced view and the plain one both draw them in this way.
import { homedir } from "node:os";
import { sep } from "node:path";
import { ACTIVITIES, describeEffect, describeExecutionFacts, formatSeconds } from "../app/messages.ts";
import type { ConversationStatus } from "../app/status.ts";
import type { Event } from "../core/events.ts";
import type { Phrase } from "../core/language.ts";
import { drawDiffPreview } from "./diff.ts";
import { toSafeLine } from "./escape.ts";
import { drawOutput, GAP, pickErrorLines, pickLastLines, RunningOutput } from "./excerpt.ts";
import { m, STATES } from "./messages.ts";
import { indentRows, limitRows, markRows, type ScreenRow, shortenLongLines } from "./rows.ts";
import type { Theme } from "./theme.ts";
import { drawTodos } from "./todos.ts";

export type ToolEvent = Extract<Event, { type: "tool" }>;

const SUMMARY_LINES = 8;
const OUTPUT_LINES = 3;
/** A summary of up to this length stands on the tool's own line. */
const BRIEF_SUMMARY = 60;

const STATE_MARKS = {
  started: { mark: "▸", colour: "muted" },
  done: { mark: "✓", colour: "good" },
  denied: { mark: "⊘", colour: "warning" },
  failed: { mark: "✗", colour: "bad" },
  cancelled: { mark: "■", colour: "warning" },
} as const;

interface Options {
  output?: RunningOutput;
  /** How to see all of a command's output, where there is a way. */
  wholeOutput?: Phrase;
}

/** Gives the rows that an event leaves on the screen for good. Each view draws answers and passing states itself. */
export function createEventDrawer(theme: Theme, { output = new RunningOutput(), wholeOutput }: Options = {}) {
  const { t, muted, warning, bad } = theme;
  const waiting = new Set<number>();
  let ledger: string | undefined;

  function drawEnding({ input, status, reason, message, facts }: Extract<Event, { type: "ended" }>): ScreenRow[] {
    // Of an input that was dropped from the queue there is nothing to tell.
    if (waiting.delete(input)) return [];

    const rows = status === "cancelled" ? markRows(warning("■"), t(m.cancelled), warning) : [];
    if (reason) rows.push(...markRows(bad("✗"), `[${reason}] ${message ?? ""}`, bad));
    // With no model call there is nothing to account for; /details still has the id.
    if (!facts || (facts.calls === 0 && facts.unknownWrites === 0)) return rows;
    rows.push(...markRows(muted("─"), t(describeExecutionFacts(facts)), facts.unknownWrites ? warning : muted));
    if (facts.ledger !== ledger) rows.push(...markRows(" ", t(m.ledger(abbreviateHome(facts.ledger))), muted));
    ledger = facts.ledger;
    return rows;
  }

  function drawToolEvent(event: ToolEvent): ScreenRow[] {
    const text = output.take(event.id);
    // The to-do list itself is drawn, so its call is not.
    if (event.name === "todo" && ["started", "done"].includes(event.state)) return [];

    // For `!command`, the user has typed the line and is given all the output, so only its changes are left to show.
    const isTypedCommand = event.typed && event.name === "bash";
    if (isTypedCommand) return event.diff ? indentRows(drawDiffPreview(event.diff, undefined, theme)) : [];
    return drawToolCall(event, drawExcerpt(text, event.state === "failed"), theme);
  }

  function drawExcerpt(text: string, failed: boolean): ScreenRow[] {
    const lines = failed ? pickErrorLines(text) : pickLastLines(text, OUTPUT_LINES);
    const gap = lines.indexOf(GAP);
    const rows = drawOutput(lines, theme, { cut: !failed });
    if (gap < 0 || !wholeOutput) return rows;
    return rows.toSpliced(gap, 1, ...drawOutput([`${GAP} ${t(wholeOutput)}`], theme, { cut: true }));
  }

  return (event: Event): ScreenRow[] => {
    switch (event.type) {
      case "started":
        waiting.delete(event.input);
        return [];
      case "queued":
        waiting.add(event.input);
        return markRows(muted("↳"), event.message, muted);
      case "tool":
        return drawToolEvent(event);
      case "output":
        output.add(event);
        return [];
      case "progress":
        return event.transient ? [] : markRows(muted("·"), event.message, muted);
      case "summary":
      case "steered":
        return markRows(muted("·"), event.message, muted);
      case "notice":
        return event.level === "warning"
          ? markRows(warning("!"), event.message, warning)
          : markRows(theme.accent("·"), event.message);
      case "todos":
        return drawTodos(event.items, theme);
      case "resumed":
        return markRows(theme.accent("·"), event.message);
      case "finding":
        return markRows(theme.notable("◆"), `[${event.kind}] ${event.message}`, theme.notable);
      case "ended":
        return drawEnding(event);
      default:
        return [];
    }
  };
}

export function drawToolTitle({ agent, name, subject, effect }: ToolEvent, { t, bold, muted, notable }: Theme): string {
  const parts = [agent && notable(`[${toSafeLine(agent)}]`), bold(toSafeLine(name)), subject && toSafeLine(subject)];
  return [...parts, muted(`(${t(describeEffect({ name, effect }))})`)].filter(Boolean).join(" ");
}

/** What a running execution is doing, for how long, and at which call. */
export function describeProgress({ activity, elapsedMs, calls, limit }: ConversationStatus, { t }: Theme): string[] {
  const parts = [t(activity === "idle" ? m.working : ACTIVITIES[activity]), formatSeconds(elapsedMs)];
  if (calls > 0) parts.push(t(m.call(calls, limit)));
  return parts;
}

export const abbreviateHome = (path: string): string =>
  path.startsWith(homedir() + sep) ? `~${path.slice(homedir().length)}` : path;

function drawToolCall(event: ToolEvent, output: ScreenRow[], theme: Theme): ScreenRow[] {
  const { state, reason, diff, message = "" } = event;
  const { mark, colour } = STATE_MARKS[state];
  const paint = theme[colour];
  const stateName = theme.t(STATES[state]);
  let title = `${drawToolTitle(event, theme)} ${paint(reason ? `${stateName} [${reason}]` : stateName)}`;

  const details: ScreenRow[] = [];
  const repeatsState = message.replace(/[.。]$/, "").toLowerCase() === stateName;
  const isBrief = message.length <= BRIEF_SUMMARY && !message.includes("\n");
  if (!isBrief) {
    const summary = markRows(theme.muted("└"), shortenLongLines(message), theme.muted);
    details.push(...limitRows(summary, SUMMARY_LINES, theme));
  } else if (message && !repeatsState) {
    title += theme.muted(` · ${toSafeLine(message)}`);
  }
  if (diff) details.push(...drawDiffPreview(diff, event.subject, theme));

  return [{ mark: `${paint(mark)} `, text: title }, ...output, ...indentRows(details)];
}
