// What a single line of a log looks like when it starts, continues or ends a trace. traces.ts puts the lines together.
import { joinPatterns } from "../../core/patterns.ts";

/** Only this much of a line is matched or kept. */
export const MAX_TEXT = 2000;

export const GRADLE_FAILURE = "* What went wrong:";
export const PYTHON_TRACEBACK = "Traceback (most recent call last)";
export const CAUSED_BY = "Caused by: ";
/** .NET puts this before an inner exception. */
export const INNER_ARROW = "---> ";

const EXCEPTION_WORD = /Exception|Error|Throwable|Fault|Failure/;

/** A line that has none of these cannot start a trace or add a cause, so the dearer patterns below are spared. */
export const MAY_BE_MARKER = joinPatterns([
  EXCEPTION_WORD,
  /What went wrong|Caused by|Suppressed: |Traceback|---(?:>|\s*$)/,
  /ERROR|FATAL|SEVERE|严重/,
]);

/** A full class name with what may follow an exception's: "a.b.KDException: ...", but not "a.b.ErrorCode.get". */
const QUALIFIED_EXCEPTION =
  /(?<![\w$.])(?:[A-Za-z_][\w$]{0,60}\.){1,15}[A-Z][\w$`]{0,80}?(?<=Exception|Error|Throwable|Fault|Failure)(?:\$\w+)?(?=[:：]|\s*$| \(0x| ---> |`\d| at \w+\.java:)/;
/** A simple class name counts only at the start of a line and with a message: "KDException: ...". */
const BARE_EXCEPTION = /^\s*[A-Z]\w{0,60}(?:Exception|Error)[:：] ?\S/;
/** The last line of a traceback, such as "KeyError: 'FQty'", perhaps after a logger's prefix. */
const PYTHON_EXCEPTION = /(?:^|[\]|] |\d )(?<text>[\w.]{0,80}(?:Error|Exception|Exit|Interrupt|Iteration)(?::.*)?)$/;
/** "12:00:01 ERROR [main] a.B : disk full" gives the text "disk full". */
const LOGGED_ERROR = /^.{0,80}?(?<![\w=])(?:ERROR|FATAL|SEVERE|严重)\b[\]:\s-]*(?:.{0,200}? : +)?(?<text>.*\p{L}.*)/u;
const ROUTINE_RECORD = /^.{0,80}?\b(?:TRACE|DEBUG|INFO)\b/;
/** Enterprise's error dialog and many handlers label the message, as in "错误信息：...", apart from the frames. */
const LABELLED_MESSAGE = /^\s*(?:(?:错误|异常)(?:信息|消息|描述)|(?:Error |Exception )?Message) ?[:：]\s*(?<text>\S.*)/;

/** A date, a time or a level opens the line, so it is a new record of the log and no part of a message. */
export const STARTS_RECORD = /^\W{0,2}(?:\d{2,4}[-/:]\d\d[-/:]\d\d|(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL)\b)/;
/** A blank line, a ruler such as "=====", or a title such as "堆栈信息：". */
export const HEADING = /^(?:[\s=*_-]*|.{0,30}(?:堆栈.{0,2}|[Ss]tack ?[Tt]race) ?[:：]?\s*)$/;
/** Java's "Suppressed: ..." and the numbered exceptions of a .NET AggregateException. Neither is the cause. */
export const SUPPRESSED = /Suppressed: |---> \((?:Inner Exception|内部异常) #/;
/** "--- End of inner exception stack trace ---". */
export const DOTNET_DIVIDER = /--- .* ---\s*$/;
/** Java's "... 12 more". */
export const OMITTED_FRAMES = /^\s*\.\.\. \d+ /;
/** Gradle gives a failed test's exception on one line: "java.lang.AssertionError at OrderTest.java:12". */
export const FAILED_TEST = / at \w+\.java:\d+$/;
/** A class name with no message after it. */
export const ONLY_A_NAME = /^[\w$.]+:?$/;

/** The column at which an exception's name starts, or -1. */
export function findExceptionStart(line: string): number {
  if (BARE_EXCEPTION.test(line)) return 0;
  return EXCEPTION_WORD.test(line) ? line.search(QUALIFIED_EXCEPTION) : -1;
}

/** "INFO registered a.b.KDException" names the class and reports no error. */
export const isPassingMention = (line: string, start: number): boolean =>
  start > 0 && ROUTINE_RECORD.test(line.slice(0, start)) && /^[\w$.]+\s*$/.test(line.slice(start));

export const readPythonException = (line: string) => PYTHON_EXCEPTION.exec(line.slice(0, MAX_TEXT))?.groups?.text;

export const readLoggedError = (line: string) => LOGGED_ERROR.exec(line.slice(0, MAX_TEXT))?.groups?.text;

export const readLabelledMessage = (line: string) => LABELLED_MESSAGE.exec(line)?.groups?.text;

/** A name in brackets, as loggers print a thread, or a container's name before a bar. A bracketed time is no name. */
const WRITER_NAME = /[[(][A-Za-z][^\])]{0,80}[\])]|^[\w.-]+ +\|/g;
const MAX_PREFIX = 200;

/**
 * Who wrote the line, by what stands before `column`. It is empty where the line does not say.
 * "12:00:01 ERROR [stderr] (task-1) at a.B.c(B.java:1)" gives "[stderr](task-1)".
 */
export function readWriter(line: string, column: number): string {
  const prefix = line.slice(0, Math.min(column, MAX_PREFIX));
  return prefix.match(WRITER_NAME)?.join("") ?? "";
}
