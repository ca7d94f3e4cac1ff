import { type Frame, parseFrame } from "./frame.ts";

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
const MAX_TEXT = 2000;
/** How many other lines may stand before a trace's first frame, as a long SQL message does, and between two frames. */
const GAP = { before: 40, between: 3 };
const MESSAGE_REACH = 8;

const EXCEPTION =
  /(?<![\w$.])(?:[A-Za-z_][\w$]{0,60}\.){1,15}[A-Z][\w$`]{0,80}?(?<=Exception|Error|Throwable|Fault|Failure)(?:\$\w+)?(?=[:：]|\s*$| \(0x| ---> |`\d| at \w+\.java:)/;
const EXCEPTION_WORD = /Exception|Error|Throwable|Fault|Failure/;
const BARE_EXCEPTION = /^\s*[A-Z]\w{0,60}(?:Exception|Error)[:：] ?\S/;
const ONLY_A_NAME = /^[\w$.]+:?$/;
const PYTHON_EXCEPTION = /(?:^|[\]|] |\d )(?<text>[\w.]{0,80}(?:Error|Exception|Exit|Interrupt|Iteration)(?::.*)?)$/;
const LOGGED_ERROR = /^.{0,80}?(?<![\w=])(?:ERROR|FATAL|SEVERE|严重)\b[\]:\s-]*(?:.{0,200}? : +)?(?<text>.*\p{L}.*)/u;
const STARTS_RECORD = /^\W{0,2}(?:\d{2,4}[-/:]\d\d[-/:]\d\d|(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL)\b)/;
const ROUTINE_RECORD = /^.{0,80}?\b(?:TRACE|DEBUG|INFO)\b/;
/** Enterprise's error dialog and many handlers label the message, and put other fields between it and the frames. */
const LABELLED_MESSAGE = /^\s*(?:(?:错误|异常)(?:信息|消息|描述)|(?:Error |Exception )?Message) ?[:：]\s*(?<text>\S.*)/;
const HEADING = /^(?:[\s=*_-]*|.{0,30}(?:堆栈.{0,2}|[Ss]tack ?[Tt]race) ?[:：]?\s*)$/;
const GRADLE_FAILURE = "* What went wrong:";
const MARKER =
  /What went wrong|Exception|Error|Throwable|Fault|Failure|Caused by|Suppressed: |Traceback|---(?:>|\s*$)|ERROR|FATAL|SEVERE|严重/;

interface OpenTrace extends Trace {
  /** Other lines since the last that belonged to it. */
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
  let current = "";
  let previous = "";
  let labelled = { text: "", line: -Infinity };

  function close() {
    if (open) onTrace(open);
    open = undefined;
  }

  function begin(kind: Trace["kind"], texts: string[], line: number): OpenTrace {
    // A logger announces an error, often with its message, just before the trace itself.
    const isNext = open && !open.hasFrames && open.gap <= 1 && kind === "exception" && !STARTS_RECORD.test(current);
    const announced = open?.kind === "logged" || (open?.causes[0]?.text === texts[0] && STARTS_RECORD.test(previous));
    if (!(isNext && announced)) close();
    open = { kind, line, causes: texts.map(createCause), gap: 0, hasFrames: false };
    return open;
  }

  function addFrame(frame: Frame, line: number) {
    if (open?.isGradle) close();
    const trace = open ?? begin("exception", [line - labelled.line <= MESSAGE_REACH ? labelled.text : previous], line);
    Object.assign(trace, { kind: "exception", gap: 0, hasFrames: true });
    const frames = trace.causes.at(-1)?.frames;
    if (trace.suppressedColumn !== undefined || !frames) return;
    if (frame.text.startsWith("File ")) {
      trace.isPython = true;
      frames.unshift(frame);
      frames.length = Math.min(frames.length, MAX_FRAMES);
    } else if (frames.length < MAX_FRAMES) frames.push(frame);
  }

  function addCauses(trace: OpenTrace, texts: string[]) {
    // Of a longer chain the middle goes, since the deepest cause matters most.
    trace.causes.push(...texts.map(createCause));
    trace.causes.splice(1, Math.max(0, trace.causes.length - MAX_CAUSES));
    Object.assign(trace, { kind: "exception", gap: 0, aside: undefined });
  }

  /** Whether the line starts, continues or ends a trace. */
  function isMarker(text: string, line: number): boolean {
    if (text.includes("Traceback (most recent call last)")) {
      begin("exception", [""], line).isPython = true;
      return true;
    }
    if (text.endsWith(GRADLE_FAILURE)) {
      begin("logged", [], line).isGradle = true;
      return true;
    }
    if (open?.isGradle) return false;
    const raised = open?.isPython && PYTHON_EXCEPTION.exec(text.slice(0, MAX_TEXT))?.groups?.text;
    if (raised && open?.causes[0]) {
      open.causes[0].text = raised;
      close();
      return true;
    }
    const causedBy = text.indexOf("Caused by: ");
    if (causedBy >= 0) {
      const cause = [text.slice(causedBy + "Caused by: ".length)];
      if (!open) begin("exception", cause, line);
      else if (causedBy < (open.suppressedColumn ?? Infinity) && !text.includes("CIRCULAR REFERENCE"))
        addCauses(open, cause);
      return true;
    }
    const aside = text.search(/Suppressed: |---> \((?:Inner Exception|内部异常) #/);
    if (open && aside >= 0) {
      Object.assign(open, { gap: 0, aside: Math.min(aside, open.suppressedColumn ?? aside) });
      return true;
    }
    if (open?.hasFrames && /--- .* ---\s*$/.test(text.slice(-200))) return true;
    const start = BARE_EXCEPTION.test(text) ? 0 : EXCEPTION_WORD.test(text) ? text.search(EXCEPTION) : -1;
    // A routine record that merely names an exception's class is no error.
    if (start > 0 && ROUTINE_RECORD.test(text.slice(0, start)) && /^[\w$.]+\s*$/.test(text.slice(start))) return false;
    const cause = open?.kind === "exception" && open.gap === 0 ? open.causes.at(-1) : undefined;
    // A cause that is only a class's name has its message on the next line, which may name an exception too.
    if (cause && start >= 0 && !cause.frames.length && !STARTS_RECORD.test(text) && isUnfinished(open, cause)) {
      cause.text = withMessage(cause.text, text.slice(start));
      return true;
    }
    const inner = text.indexOf("---> ");
    if (open && !open.hasFrames && inner >= 0 && start > inner) addCauses(open, splitChain(text.slice(start)));
    else if (start >= 0) begin("exception", splitChain(text.slice(start)), line);
    else {
      const logged = LOGGED_ERROR.exec(text.slice(0, MAX_TEXT))?.groups?.text;
      if (!logged) return false;
      begin("logged", [logged], line);
    }
    return true;
  }

  /** Gradle gives each deeper cause a line that starts with ">", up to a blank one. */
  function addGradleCause(trace: OpenTrace, text: string) {
    if (!/\p{L}{2}/u.test(text) || trace.causes.length === MAX_CAUSES) return close();
    const deeper = /(?:^|\s)> (.+)/.exec(text)?.[1];
    if (deeper || !trace.causes.length) trace.causes.push(createCause(deeper ?? text));
    else if (++trace.gap > GAP.before) close();
  }

  function addOther(trace: OpenTrace, text: string) {
    if (trace.isGradle) return addGradleCause(trace, text);
    // Gradle gives a failed test's exception on one line, with no frames to follow.
    if (!trace.hasFrames && / at \w+\.java:\d+$/.test(trace.causes.at(-1)?.text ?? "")) return close();
    const cause = trace.causes.at(-1);
    const awaitsFrames = trace.kind === "exception" && !cause?.frames.length;
    if (trace.isPython && cause?.frames.length && /^[\w.]+(?::|$)/.test(text)) {
      cause.text = createCause(text).text;
      return close();
    }
    if (/^\s*\.\.\. \d+ /.test(text)) return;
    trace.gap++;
    if (cause && awaitsFrames && !trace.isPython) {
      if (STARTS_RECORD.test(text)) trace.gap += GAP.before / 2;
      else if (trace.gap <= MAX_MESSAGE_LINES && !HEADING.test(text)) cause.text = withMessage(cause.text, text);
    }
    if (trace.gap > (awaitsFrames ? GAP.before : GAP.between)) close();
  }

  return {
    /** Says whether the line was a frame. */
    push(text: string, line: number): boolean {
      current = text;
      const frame = parseFrame(text);
      if (frame) addFrame(frame, line);
      else if (!(MARKER.test(text) && isMarker(text, line)) && open) addOther(open, text);
      if (frame) return true;
      if (!HEADING.test(text)) previous = text;
      const message = LABELLED_MESSAGE.exec(text)?.groups?.text;
      if (message) labelled = { text: message, line };
      return false;
    },
    end: close,
  };
}

const createCause = (text: string): ChainedException => ({ text: text.slice(0, MAX_TEXT).trim(), frames: [] });

/** Two bare names in a row at the top of a trace are two errors; a colon, or a "Caused by" above, promises more. */
const isUnfinished = (trace: Trace | undefined, { text }: ChainedException) =>
  ONLY_A_NAME.test(text) && (text.endsWith(":") || Number(trace?.causes.length) > 1);

/** A message that starts below its exception's name joins that line, since a summary shows the first line alone. */
function withMessage(before: string, line: string): string {
  const message = createCause(line).text;
  if (!ONLY_A_NAME.test(before)) return `${before}\n${message}`;
  const name = before.replace(/:$/, "");
  return message.startsWith(name) ? message : `${name}: ${message}`;
}

/** .NET prints a whole chain on one line. */
const splitChain = (text: string) => text.split(" ---> ").slice(-MAX_CAUSES);
