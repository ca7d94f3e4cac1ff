import { type Frame, parseFrame } from "./frame.ts";
import {
  CAUSED_BY,
  DOTNET_DIVIDER,
  FAILED_TEST,
  findExceptionStart,
  GRADLE_FAILURE,
  HEADING,
  INNER_ARROW,
  isPassingMention,
  MAX_TEXT,
  MAY_BE_MARKER,
  OMITTED_FRAMES,
  ONLY_A_NAME,
  PYTHON_TRACEBACK,
  readLabelledMessage,
  readLoggedError,
  readPythonException,
  readWriter,
  STARTS_RECORD,
  SUPPRESSED,
} from "./trace-lines.ts";

/** One exception of a chain. */
export interface ChainedException {
  /** Its type and message. */
  text: string;
  /** The innermost first. */
  frames: Frame[];
}

export interface Trace {
  /** `logged` is an error record of the log with no exception to it. */
  kind: "exception" | "logged";
  line: number;
  /** The outermost first. */
  causes: ChainedException[];
}

const MAX_CAUSES = 50;
const MAX_FRAMES = 400;
const MAX_MESSAGE_LINES = 4;
/** How many other lines may stand before a trace's first frame, as a long SQL message does, and between two frames. */
const GAP = { before: 40, between: 3 };
/** A labelled message belongs to frames that start within this many lines of it. */
const MESSAGE_REACH = 8;
/** How many threads' traces may wait for their next line at one time, and for how many lines. */
const MAX_PAUSED = { traces: 32, lines: 100 };

/** A trace to which the next lines may still add. */
interface OpenTrace extends Trace {
  /** The thread or container that writes it, where its lines say so. */
  writer: string;
  /** How many other lines have come since the last one that belonged to it. */
  gap: number;
  hasFrames: boolean;
  isPython?: boolean;
  isGradle?: boolean;
  /** The column of a "Suppressed:", while its block lasts. */
  suppressedColumn?: number;
}

/** Finds Java, .NET and Python traces, a line at a time. What it hands on still holds slices of the log. */
export function createTraceReader(onTrace: (trace: Trace) => void) {
  let open: OpenTrace | undefined;
  /** The traces that another thread's lines have interrupted, by their writer. */
  const paused = new Map<string, { trace: OpenTrace; line: number }>();
  let currentLine = 0;
  let current = "";
  let previous = "";
  let labelled = { text: "", line: -Infinity };

  function close() {
    if (open) onTrace(open);
    open = undefined;
  }

  /** Goes on with the trace of whoever wrote the current line, whose own text starts at `column`. */
  function switchWriter(column: number, isNewTrace = false): string {
    const writer = readWriter(current, column);
    if (!writer || writer === open?.writer) return writer;

    for (const [name, { line }] of paused) {
      if (currentLine - line > MAX_PAUSED.lines) closePaused(name);
    }
    const resumed = paused.get(writer)?.trace;
    if (!resumed && !(isNewTrace && open?.writer)) return writer;
    paused.delete(writer);
    pause();
    open = resumed;
    return writer;
  }

  function pause() {
    if (!open?.writer) return close();
    closePaused(open.writer);
    const [oldest = ""] = paused.keys();
    if (paused.size === MAX_PAUSED.traces) closePaused(oldest);
    paused.set(open.writer, { trace: open, line: currentLine });
    open = undefined;
  }

  function closePaused(writer: string) {
    const trace = paused.get(writer)?.trace;
    if (trace) onTrace(trace);
    paused.delete(writer);
  }

  /** A logger announces an error, often with its message, just before the trace itself. That is one error, not two. */
  function isAnnouncement(trace: OpenTrace, message: string | undefined): boolean {
    const isJustBefore = !trace.hasFrames && trace.gap <= 1 && !STARTS_RECORD.test(current);
    const repeatsMessage = trace.causes[0]?.text === message && STARTS_RECORD.test(previous);
    return isJustBefore && (trace.kind === "logged" || repeatsMessage);
  }

  /** `column` is where the trace's own text starts in the current line. */
  function begin(kind: Trace["kind"], texts: string[], line: number, column: number): OpenTrace {
    if (open && kind === "exception" && isAnnouncement(open, texts[0])) open = undefined;
    const writer = switchWriter(column, true);
    close();
    open = { kind, line, writer, causes: texts.map(createCause), gap: 0, hasFrames: false };
    return open;
  }

  function addFrame(frame: Frame, line: number) {
    const column = current.indexOf(frame.text);
    switchWriter(column);
    if (open?.isGradle) close();
    // Frames with no exception above them take a labelled message close by, or else the line before.
    const message = line - labelled.line <= MESSAGE_REACH ? labelled.text : previous;
    const trace = open ?? begin("exception", [message], line, column);
    trace.kind = "exception";
    trace.gap = 0;
    trace.hasFrames = true;

    const frames = trace.causes.at(-1)?.frames;
    if (trace.suppressedColumn !== undefined || !frames) return;
    if (frame.text.startsWith("File ")) {
      // Python prints the innermost frame last.
      trace.isPython = true;
      frames.unshift(frame);
      frames.length = Math.min(frames.length, MAX_FRAMES);
    } else if (frames.length < MAX_FRAMES) {
      frames.push(frame);
    }
  }

  // Each of the following `read` functions says whether the line was its kind of line.

  /** Reads a line that starts, continues or ends a trace, and is no frame. */
  function readMarker(text: string, line: number): boolean {
    if (text.includes(PYTHON_TRACEBACK)) {
      const trace = begin("exception", [""], line, text.indexOf(PYTHON_TRACEBACK));
      trace.isPython = true;
      return true;
    }
    if (text.endsWith(GRADLE_FAILURE)) {
      const trace = begin("logged", [], line, 0);
      trace.isGradle = true;
      return true;
    }
    if (open?.isGradle) return false;
    if (readTracebackEnd(text) || readCausedBy(text, line) || readSuppressed(text)) return true;
    if (open?.hasFrames && DOTNET_DIVIDER.test(text.slice(-200))) return true;
    return readError(text, line);
  }

  function readTracebackEnd(text: string): boolean {
    const cause = open?.isPython ? open.causes[0] : undefined;
    const raised = cause && readPythonException(text);
    if (!raised) return false;
    cause.text = raised;
    close();
    return true;
  }

  function readCausedBy(text: string, line: number): boolean {
    const column = text.indexOf(CAUSED_BY);
    if (column < 0) return false;

    switchWriter(column);
    const cause = text.slice(column + CAUSED_BY.length);
    // A "Caused by" that is indented as far as a "Suppressed:" belongs to the suppressed exception.
    const isSuppressed = column >= (open?.suppressedColumn ?? Infinity);
    if (!open) begin("exception", [cause], line, column);
    else if (!isSuppressed && !text.includes("CIRCULAR REFERENCE")) addCauses(open, [cause]);
    return true;
  }

  function readSuppressed(text: string): boolean {
    const column = text.search(SUPPRESSED);
    if (column < 0) return false;

    switchWriter(column);
    if (!open) return false;
    open.gap = 0;
    open.suppressedColumn = Math.min(column, open.suppressedColumn ?? column);
    return true;
  }

  /** Reads an exception with its message, or a record of the level ERROR. */
  function readError(text: string, line: number): boolean {
    const start = findExceptionStart(text);
    if (start < 0) {
      const message = readLoggedError(text);
      if (message) begin("logged", [message], line, text.length);
      return Boolean(message);
    }
    if (isPassingMention(text, start)) return false;

    const exception = text.slice(start);
    const unfinished = open && !STARTS_RECORD.test(text) && findCauseAwaitingMessage(open);
    const arrow = text.indexOf(INNER_ARROW);
    const isInner = arrow >= 0 && arrow < start;
    if (unfinished) unfinished.text = withMessage(unfinished.text, exception);
    else if (open && !open.hasFrames && isInner) addCauses(open, splitChain(exception));
    else begin("exception", splitChain(exception), line, start);
    return true;
  }

  /** Gradle gives each deeper cause a line that starts with ">", up to a blank one. */
  function addGradleCause(trace: OpenTrace, text: string) {
    const isBlank = !/\p{L}{2}/u.test(text);
    if (isBlank || trace.causes.length === MAX_CAUSES) return close();

    const deeper = /(?:^|\s)> (.+)/.exec(text)?.[1];
    if (deeper || trace.causes.length === 0) {
      trace.causes.push(createCause(deeper ?? text));
      return;
    }
    trace.gap++;
    if (trace.gap > GAP.before) close();
  }

  /** Any other line is more of the message, or counts towards the gap that ends the trace. */
  function addOtherLine(trace: OpenTrace, text: string) {
    if (trace.isGradle) return addGradleCause(trace, text);
    const cause = trace.causes.at(-1);
    if (!trace.hasFrames && FAILED_TEST.test(cause?.text ?? "")) return close();
    // A Python exception may have any name, such as "Refused: no stock".
    if (trace.isPython && cause?.frames.length && /^[\w.]+(?::|$)/.test(text)) {
      cause.text = createCause(text).text;
      return close();
    }
    if (OMITTED_FRAMES.test(text)) return;

    trace.gap++;
    const awaitsFrames = trace.kind === "exception" && !cause?.frames.length;
    if (cause && awaitsFrames && !trace.isPython) {
      // After two more records of the log, the frames will not come.
      if (STARTS_RECORD.test(text)) trace.gap += GAP.before / 2;
      else if (trace.gap <= MAX_MESSAGE_LINES && !HEADING.test(text)) cause.text = withMessage(cause.text, text);
    }
    if (trace.gap > (awaitsFrames ? GAP.before : GAP.between)) close();
  }

  return {
    /** Says whether the line was a frame. */
    push(text: string, line: number): boolean {
      current = text;
      currentLine = line;
      const frame = parseFrame(text);
      if (frame) {
        addFrame(frame, line);
        return true;
      }

      const isMarker = MAY_BE_MARKER.test(text) && readMarker(text, line);
      if (!isMarker && open) addOtherLine(open, text);
      if (!HEADING.test(text)) previous = text;
      const message = readLabelledMessage(text);
      if (message) labelled = { text: message, line };
      return false;
    },
    end() {
      for (const writer of paused.keys()) closePaused(writer);
      close();
    },
  };
}

function addCauses(trace: OpenTrace, texts: string[]) {
  trace.causes.push(...texts.map(createCause));
  // A chain that is too long loses its middle, since the deepest cause matters most.
  trace.causes.splice(1, Math.max(0, trace.causes.length - MAX_CAUSES));
  trace.kind = "exception";
  trace.gap = 0;
  trace.suppressedColumn = undefined;
}

const createCause = (text: string): ChainedException => ({ text: text.slice(0, MAX_TEXT).trim(), frames: [] });

/**
 * A cause that is only a class's name may have its message on the next line, which may name an exception too.
 * A colon after the name, or a "Caused by" before it, promises that. Two bare names in a row are two errors.
 */
function findCauseAwaitingMessage({ kind, gap, causes }: OpenTrace): ChainedException | undefined {
  const cause = causes.at(-1);
  const isOnLineBefore = kind === "exception" && gap === 0 && cause?.frames.length === 0;
  if (!isOnLineBefore || !ONLY_A_NAME.test(cause.text)) return undefined;
  return cause.text.endsWith(":") || causes.length > 1 ? cause : undefined;
}

/** A message that starts below its exception's name joins that line, since a summary shows the first line alone. */
function withMessage(before: string, line: string): string {
  const message = createCause(line).text;
  if (!ONLY_A_NAME.test(before)) return `${before}\n${message}`;
  const name = before.replace(/:$/, "");
  return message.startsWith(name) ? message : `${name}: ${message}`;
}

/** .NET prints a whole chain on one line. */
const splitChain = (text: string) => text.split(" ---> ").slice(-MAX_CAUSES);
