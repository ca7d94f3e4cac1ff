// The wording of events, for every view.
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

interface Options {
  output?: RunningOutput;
  /** How to see all of a command's output, where there is a way. */
  wholeOutput?: Phrase;
}

/** Gives the rows that an event leaves on the screen. Answers, and what only shows for a while, are the view's. */
export function createEventDrawer(theme: Theme, { output = new RunningOutput(), wholeOutput }: Options = {}) {
  const { t, muted, warning, bad } = theme;
  const waiting = new Set<number>();
  let ledger: string | undefined;

  function ended({ input, status, reason, message, facts }: Extract<Event, { type: "ended" }>): ScreenRow[] {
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

  function tool(event: ToolEvent): ScreenRow[] {
    const text = output.take(event.id);
    // The list itself is shown.
    if (event.name === "todo" && ["started", "done"].includes(event.state)) return [];
    if (!event.typed || event.name !== "bash")
      return drawToolCall(event, excerpt(text, event.state === "failed"), theme);
    // Of `!command`, the user has typed the line and is given all the output.
    return event.diff ? indentRows(drawDiffPreview(event.diff, undefined, theme)) : [];
  }

  function excerpt(text: string, failed: boolean): ScreenRow[] {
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
        return tool(event);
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
        return ended(event);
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
export const describeProgress = ({ activity, elapsedMs, calls, limit }: ConversationStatus, { t }: Theme): string[] => [
  t(activity === "idle" ? m.working : ACTIVITIES[activity]),
  formatSeconds(elapsedMs),
  ...(calls ? [t(m.call(calls, limit))] : []),
];

export const abbreviateHome = (path: string): string =>
  path.startsWith(homedir() + sep) ? `~${path.slice(homedir().length)}` : path;

function drawToolCall(event: ToolEvent, output: ScreenRow[], theme: Theme): ScreenRow[] {
  const { state, reason, diff } = event;
  const [mark, paint] = (
    {
      started: ["▸", theme.muted],
      done: ["✓", theme.good],
      denied: ["⊘", theme.warning],
      failed: ["✗", theme.bad],
      cancelled: ["■", theme.warning],
    } as const
  )[state];
  const outcome = paint(`${theme.t(STATES[state])}${reason ? ` [${reason}]` : ""}`);
  const repeatsState = event.message?.replace(/[.。]$/, "").toLowerCase() === theme.t(STATES[state]);
  const message = repeatsState ? "" : (event.message ?? "");
  const brief = message.length <= 60 && !message.includes("\n");
  const summary = message && brief ? theme.muted(` · ${toSafeLine(message)}`) : "";
  const details = [
    ...(brief
      ? []
      : limitRows(markRows(theme.muted("└"), shortenLongLines(message), theme.muted), SUMMARY_LINES, theme)),
    ...(diff ? drawDiffPreview(diff, event.subject, theme) : []),
  ];
  return [
    { mark: `${paint(mark)} `, text: `${drawToolTitle(event, theme)} ${outcome}${summary}` },
    ...output,
    ...indentRows(details),
  ];
}
