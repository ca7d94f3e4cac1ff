import type { Conversation } from "../app/conversation.ts";
import { ACTIVITIES } from "../app/messages.ts";
import type { Event, PastEvent } from "../core/events.ts";
import { createEventDrawer, describeProgress, type ToolEvent } from "./draw-event.ts";
import { createControlEscaper, escapeControls, toJsonLine } from "./escape.ts";
import { drawOutput, pickLastLines, RunningOutput } from "./excerpt.ts";
import { m } from "./messages.ts";
import { drawPrompt, splitPastEvents } from "./past.ts";
import { joinRows, markRows, type ScreenRow } from "./rows.ts";
import { createTheme, type Theme } from "./theme.ts";

const REPORT_MS = 5000;
/** Lines cannot be taken back, so a running command gets only a few of them this often. */
const OUTPUT_MS = 1000;
const OUTPUT_LINES = 5;
const ENDS_AN_ANSWER = ["request", "tool", "command", "ended"];
const ANNOUNCED_ACTIVITIES = ["waiting", "reasoning", "cancelling"];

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
  const printer = createPrinter(write, answerOnly);
  const outputForExcerpt = new RunningOutput();
  const liveOutput = createLiveOutput(printer, theme, outputForExcerpt);
  const wholeOutput = answerOnly ? undefined : m.commandShowsOutput;
  const drawEvent = createEventDrawer(theme, { output: outputForExcerpt, wholeOutput });

  /** Progress that changes too often for a line of its own, such as a countdown. The next report tells the latest. */
  let transientProgress: string[] = [];
  const reportTimer = setInterval(() => {
    const status = conversation.status();
    if (!status.busy || status.activity === "asking") return;
    printer.printRows(drawProgress([...transientProgress, ...describeProgress(status, theme)], theme));
  }, REPORT_MS).unref();

  function redraw(events: readonly PastEvent[]): void {
    const { earlier, recent } = splitPastEvents(events, theme);
    printer.printRows(earlier);
    for (const event of recent) {
      if (event.type === "text") printer.printAnswer(event.text);
      else if (event.type === "prompt") printer.printRows(drawPrompt(event.text, theme));
      else printer.printRows(drawEvent(event));
      printer.endAnswer();
    }
  }

  conversation.subscribe((event) => {
    if (event.type === "progress" && event.transient) {
      transientProgress = [event.message];
      return;
    }
    transientProgress = [];
    reportTimer.refresh();

    if (event.type === "text") {
      if (event.replaces) printer.withdrawAnswer();
      printer.printAnswer(event.text);
      return;
    }
    if (event.type === "output") liveOutput.add(event);
    if (event.type === "tool") liveOutput.finish(event);
    if (event.type === "resumed" && !answerOnly) redraw(event.events);

    if (ENDS_AN_ANSWER.includes(event.type)) printer.endAnswer();
    if (event.type === "command" && event.message) write(`${escapeControls(event.message)}\n`);
    printer.printRows([...drawActivityChange(event, theme), ...drawEvent(event)]);
  });
}

const drawProgress = (parts: string[], { muted }: Theme) => markRows(muted("·"), parts.join(" · "), muted);

/** With no status line here, each request and each wait gets a line of its own. */
function drawActivityChange(event: Event, theme: Theme): ScreenRow[] {
  const { t } = theme;
  if (event.type === "request") return drawProgress([t(m.call(event.call, event.limit)), t(m.context(event))], theme);
  if (event.type !== "activity" || !ANNOUNCED_ACTIVITIES.includes(event.activity)) return [];
  return drawProgress([t(ACTIVITIES[event.activity])], theme);
}

/** Prints the newest lines of each running command, once a second. */
function createLiveOutput(printer: Printer, theme: Theme, outputForExcerpt: RunningOutput) {
  const unprinted = new RunningOutput();
  const timers = new Map<string, NodeJS.Timeout>();
  const hasPrinted = new Set<string>();

  function print(id: string): void {
    hasPrinted.add(id);
    timers.delete(id);
    printer.printRows(drawOutput(pickLastLines(unprinted.take(id), OUTPUT_LINES), theme, { cut: true }));
  }

  return {
    add(event: { id: string; text: string }): void {
      unprinted.add(event);
      if (!timers.has(event.id)) timers.set(event.id, setTimeout(print, OUTPUT_MS, event.id));
    },
    finish({ id, state }: ToolEvent): void {
      clearTimeout(timers.get(id));
      if (hasPrinted.has(id) && state !== "failed") {
        // Its last lines follow those already printed, and the call's own rows must not repeat them.
        print(id);
        outputForExcerpt.take(id);
      }
      timers.delete(id);
      hasPrinted.delete(id);
      unprinted.take(id);
    },
  };
}

interface Printer {
  printAnswer(piece: string): void;
  /** Ends the answer's last line, where the model did not. */
  endAnswer(): void;
  /** The reply so far was reasoning. A script never gets it; on a screen, the answer starts on a new line. */
  withdrawAnswer(): void;
  printRows(rows: ScreenRow[]): void;
}

/** Keeps rows from starting in the middle of an answer's line, and out of an answer that a script reads. */
function createPrinter(write: (text: string) => void, rowsToStderr = false): Printer {
  const sharesScreen = !rowsToStderr || (process.stdout.isTTY && process.stderr.isTTY);
  const escapePiece = createControlEscaper();
  // A script gets each reply when it is whole, since until then its start may turn out to be reasoning.
  const waitsForWholeReply = rowsToStderr && !process.stdout.isTTY;
  let unwritten = "";
  let isMidLine = false;

  function endAnswer(): void {
    if (unwritten) write(unwritten);
    if (isMidLine) write("\n");
    unwritten = "";
    isMidLine = false;
  }

  return {
    endAnswer,
    printAnswer(piece) {
      const text = escapePiece(piece);
      if (text) isMidLine = !text.endsWith("\n");
      if (waitsForWholeReply) unwritten += text;
      else write(text);
    },
    withdrawAnswer() {
      if (waitsForWholeReply) isMidLine = false;
      unwritten = "";
      endAnswer();
    },
    printRows(rows) {
      if (rows.length === 0) return;
      if (sharesScreen) endAnswer();
      if (rowsToStderr) process.stderr.write(joinRows(rows));
      else write(joinRows(rows));
    },
  };
}
