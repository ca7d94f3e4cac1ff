// The wording of events, for every view.
import { homedir } from "node:os";
import { sep } from "node:path";
import { ACTIVITIES, describeEffect, describeExecutionFacts, seconds } from "../app/messages.ts";
import type { ConversationStatus } from "../app/status.ts";
import type { Event } from "../core/events.ts";
import type { Phrase } from "../core/language.ts";
import { changeRows } from "./diff.ts";
import { GAP, outputRows, pickLastLines, pickTellingLines, RunningOutput } from "./excerpt.ts";
import { oneLine } from "./harmless.ts";
import type { Look } from "./look.ts";
import { m, STATES } from "./messages.ts";
import { abridged, clipped, indented, marked, type ScreenRow } from "./rows.ts";
import { todoRows } from "./todos.ts";

export type ToolEvent = Extract<Event, { type: "tool" }>;

const SUMMARY_LINES = 8;
const OUTPUT_LINES = 3;

interface Options {
  output?: RunningOutput;
  /** How to see all of a command's output, where there is a way. */
  wholeOutput?: Phrase;
}

/** Gives the rows that an event leaves on the screen. Answers, and what only shows for a while, are the view's. */
export function describer(look: Look, { output = new RunningOutput(), wholeOutput }: Options = {}) {
  const { t, muted, warning, bad } = look;
  const waiting = new Set<number>();
  let ledger: string | undefined;

  function ended({ input, status, reason, message, facts }: Extract<Event, { type: "ended" }>): ScreenRow[] {
    // Of an input that was dropped from the queue there is nothing to tell.
    if (waiting.delete(input)) return [];
    const rows = status === "cancelled" ? marked(warning("■"), t(m.cancelled), warning) : [];
    if (reason) rows.push(...marked(bad("✗"), `[${reason}] ${message ?? ""}`, bad));
    // With no model call there is nothing to account for; /details still has the id.
    if (!facts || (facts.calls === 0 && facts.unknownWrites === 0)) return rows;
    rows.push(...marked(muted("─"), t(describeExecutionFacts(facts)), facts.unknownWrites ? warning : muted));
    if (facts.ledger !== ledger) rows.push(...marked(" ", t(m.ledger(shortPath(facts.ledger))), muted));
    ledger = facts.ledger;
    return rows;
  }

  function tool(event: ToolEvent): ScreenRow[] {
    const text = output.take(event.id);
    // The list itself is shown.
    if (event.name === "todo" && ["started", "done"].includes(event.state)) return [];
    if (!event.typed || event.name !== "bash") return toolRows(event, excerpt(text, event.state === "failed"), look);
    // Of `!command`, the user has typed the line and is given all the output.
    return event.diff ? indented(changeRows(event.diff, undefined, look)) : [];
  }

  function excerpt(text: string, failed: boolean): ScreenRow[] {
    const lines = failed ? pickTellingLines(text) : pickLastLines(text, OUTPUT_LINES);
    const gap = lines.indexOf(GAP);
    const rows = outputRows(lines, look, { cut: !failed });
    if (gap < 0 || !wholeOutput) return rows;
    return rows.toSpliced(gap, 1, ...outputRows([`${GAP} ${t(wholeOutput)}`], look, { cut: true }));
  }

  return (event: Event): ScreenRow[] => {
    switch (event.type) {
      case "started":
        waiting.delete(event.input);
        return [];
      case "queued":
        waiting.add(event.input);
        return marked(muted("↳"), event.message, muted);
      case "tool":
        return tool(event);
      case "output":
        output.add(event);
        return [];
      case "progress":
        return event.transient ? [] : marked(muted("·"), event.message, muted);
      case "summary":
      case "steered":
        return marked(muted("·"), event.message, muted);
      case "notice":
        return event.level === "warning"
          ? marked(warning("!"), event.message, warning)
          : marked(look.accent("·"), event.message);
      case "todos":
        return todoRows(event.items, look);
      case "resumed":
        return marked(look.accent("·"), event.message);
      case "finding":
        return marked(look.notable("◆"), `[${event.kind}] ${event.message}`, look.notable);
      case "ended":
        return ended(event);
      default:
        return [];
    }
  };
}

export function toolTitle({ agent, name, subject, effect }: ToolEvent, { t, bold, muted, notable }: Look): string {
  const parts = [agent && notable(`[${oneLine(agent)}]`), bold(oneLine(name)), subject && oneLine(subject)];
  return [...parts, muted(`(${t(describeEffect({ name, effect }))})`)].filter(Boolean).join(" ");
}

/** What a running execution is doing, for how long, and at which call. */
export const describeProgress = ({ activity, elapsedMs, calls, limit }: ConversationStatus, { t }: Look): string[] => [
  t(activity === "idle" ? m.working : ACTIVITIES[activity]),
  seconds(elapsedMs),
  ...(calls ? [t(m.call(calls, limit))] : []),
];

export const shortPath = (path: string): string =>
  path.startsWith(homedir() + sep) ? `~${path.slice(homedir().length)}` : path;

function toolRows(event: ToolEvent, output: ScreenRow[], look: Look): ScreenRow[] {
  const { state, reason, diff } = event;
  const [mark, paint] = (
    {
      started: ["▸", look.muted],
      done: ["✓", look.good],
      denied: ["⊘", look.warning],
      failed: ["✗", look.bad],
      cancelled: ["■", look.warning],
    } as const
  )[state];
  const outcome = paint(`${look.t(STATES[state])}${reason ? ` [${reason}]` : ""}`);
  const repeatsState = event.message?.replace(/[.。]$/, "").toLowerCase() === look.t(STATES[state]);
  const message = repeatsState ? "" : (event.message ?? "");
  const brief = message.length <= 60 && !message.includes("\n");
  const summary = message && brief ? look.muted(` · ${oneLine(message)}`) : "";
  const details = [
    ...(brief ? [] : clipped(marked(look.muted("└"), abridged(message), look.muted), SUMMARY_LINES, look)),
    ...(diff ? changeRows(diff, event.subject, look) : []),
  ];
  return [
    { mark: `${paint(mark)} `, text: `${toolTitle(event, look)} ${outcome}${summary}` },
    ...output,
    ...indented(details),
  ];
}
