import type { Conversation } from "../app/conversation.ts";
import { ACTIVITIES } from "../app/messages.ts";
import type { Event, PastEvent } from "../core/events.ts";
import { createEventDrawer, describeProgress } from "./draw-event.ts";
import { createControlEscaper, escapeControls, toJsonLine } from "./escape.ts";
import { drawOutput, pickLastLines, RunningOutput } from "./excerpt.ts";
import { m } from "./messages.ts";
import { drawPrompt, splitPastEvents } from "./past.ts";
import { joinRows, markRows, type ScreenRow } from "./rows.ts";
import { createTheme } from "./theme.ts";

const REPORT_MS = 5000;
/** Lines cannot be taken back, so a running command gets only a few of them this often. */
const OUTPUT_MS = 1000;
const OUTPUT_LINES = 5;

interface Options {
  json?: boolean;
  /** All but answers and commands' results goes to standard error. */
  answerOnly?: boolean;
  /** Writes to standard output, for a view that shares it with a prompt. */
  write?(text: string): void;
}

/** Prints a conversation's events as lines, or as JSON Lines. */
export function printEvents(conversation: Conversation, options: Options): void {
  const { json, answerOnly, write = (text) => process.stdout.write(text) } = options;
  if (json) {
    conversation.subscribe((event) => write(toJsonLine(event)));
    return;
  }
  const theme = createTheme(() => conversation.project, answerOnly ? process.stderr : process.stdout);
  const forExcerpt = new RunningOutput();
  const describe = createEventDrawer(theme, {
    output: forExcerpt,
    wholeOutput: answerOnly ? undefined : m.commandShowsOutput,
  });
  const output = lineOutput(write, answerOnly);
  const stage = (parts: string[]) => markRows(theme.muted("·"), parts.join(" · "), theme.muted);
  const stageOf = (event: Event): ScreenRow[] => {
    if (event.type === "request") return stage([m.call(event.call, event.limit), m.context(event)].map(theme.t));
    const told = event.type === "activity" && ["waiting", "reasoning", "cancelling"].includes(event.activity);
    return told ? stage([theme.t(ACTIVITIES[event.activity])]) : [];
  };

  /** Progress that changes too often for a line of its own, such as a countdown. The next report tells the latest. */
  let passing: string[] = [];
  const report = setInterval(() => {
    const status = conversation.status();
    if (status.busy && status.activity !== "asking")
      output.aside(stage([...passing, ...describeProgress(status, theme)]));
  }, REPORT_MS).unref();

  const unshown = new RunningOutput();
  const timers = new Map<string, NodeJS.Timeout>();
  const streamed = new Set<string>();
  const showOutput = (id: string) => {
    streamed.add(id);
    timers.delete(id);
    output.aside(drawOutput(pickLastLines(unshown.take(id), OUTPUT_LINES), theme, { cut: true }));
  };

  function redraw(events: readonly PastEvent[]): void {
    const { earlier, recent } = splitPastEvents(events, theme);
    output.aside(earlier);
    for (const event of recent) {
      if (event.type === "text") output.answer(event.text);
      else output.aside(event.type === "prompt" ? drawPrompt(event.text, theme) : describe(event));
      output.endAnswer();
    }
  }

  conversation.subscribe((event) => {
    passing = event.type === "progress" && event.transient ? [event.message] : [];
    if (passing.length) return;
    report.refresh();
    if (event.type === "output") {
      unshown.add(event);
      if (!timers.has(event.id)) timers.set(event.id, setTimeout(showOutput, OUTPUT_MS, event.id));
    }
    if (event.type === "tool") {
      clearTimeout(timers.get(event.id));
      if (streamed.has(event.id) && event.state !== "failed") {
        // Its last lines follow those already shown, and are not told a second time.
        showOutput(event.id);
        forExcerpt.take(event.id);
      }
      timers.delete(event.id);
      streamed.delete(event.id);
      unshown.take(event.id);
    }
    if (event.type === "resumed" && !answerOnly) redraw(event.events);
    if (event.type === "text") return output.answer(event.text);
    if (["request", "tool", "command", "ended"].includes(event.type)) output.endAnswer();
    if (event.type === "command" && event.message) write(`${escapeControls(event.message)}\n`);
    output.aside([...stageOf(event), ...describe(event)]);
  });
}

/** Keeps other lines from starting in the middle of an answer's line, and out of an answer that a script reads. */
function lineOutput(write: (text: string) => void, apart = false) {
  const sameScreen = process.stdout.isTTY && process.stderr.isTTY;
  const clean = createControlEscaper();
  let midLine = false;
  const endAnswer = () => {
    if (midLine) write("\n");
    midLine = false;
  };
  return {
    endAnswer,
    answer(piece: string) {
      const text = clean(piece);
      if (text) midLine = !text.endsWith("\n");
      write(text);
    },
    aside(rows: ScreenRow[]) {
      if (rows.length === 0) return;
      if (!apart || sameScreen) endAnswer();
      if (apart) process.stderr.write(joinRows(rows));
      else write(joinRows(rows));
    },
  };
}
