// Reads a tool's output for what went wrong, in any language and for any build tool.
import { stripVTControlCharacters } from "node:util";
import { joinPatterns } from "../../core/patterns.ts";
import { shortenMiddle } from "../../core/shorten.ts";

const SAMPLE_START = 1500;
const SAMPLE_END = 2500;
const LONGEST_LINE = 300;

/** What differs between two runs that went the same way. Other numbers stay, since 3 failures and then 2 is progress. */
const VOLATILE = joinPatterns(
  [
    /\b\d{4}[-/]\d\d[-/]\d\d(?:T|\b)/, // 2026-01-02
    /\d\d?:\d\d(?::\d\d)?(?:[.,]\d{1,9})?(?![\d:])/, // 10:00:03.15
    /\b\d{1,9}(?:[.,]\d{1,9})? ?(?:(?:[mµun]?s|secs?|seconds?|min|minutes?)\b|毫?秒)/, // 1.2 s
    /(?:duration|elapsed|time|took|pid|seed)(?:_ms)?[ :=]{1,3}[\d.]{1,20}/, // pid=4711
    /\b0x[\da-f]{4,16}\b/, // 0x7f3a1c
    /\b[\da-f]{8}(?:-[\da-f]{4,12}){4}\b/, // a UUID
    /\b\d{10,20}\b/, // a clock reading: 1767225600
    /\b(?=\d{0,64}[a-f])(?=[a-f]{0,64}\d)[\da-f]{7,64}\b/, // a hash, with letters and digits: 42249b9
    /[\\/]te?mp[\\/][\w.-]{1,60}(?=[\\/])|[\\/]tmp[\w.-]{4,20}/, // /tmp/run7
  ],
  "gi",
);

/** An edit moves an error to another line, and it is still the same error: "line 12", "第 12" or "Order.java:12:5". */
const POSITION = /(\bline |行号? ?|第 ?)\d{1,7}|(\.[a-z]{1,6})(?::\[?|\()[\d#]{1,7}(?:[:,] ?\d{1,5})?/gi;

const ERROR_WORD = joinPatterns(
  [
    /error|exception|fail|fatal|panic|assert|expected|undefined|denied|refused|timed out/,
    /cannot|can't|could not|unable to|not found|no such|no module|错误|异常|失败|无法|找不到|不存在/,
  ],
  "i",
);

/** Lines that tell one error from another without an error word. */
const ERROR_DETAIL = joinPatterns(
  [
    /^(?:symbol|location|符号|位置)/, // symbol: method getText()
    /^(?:actual|received|got|but was|E |[+-] )/, // Received: 41
    /^\S{1,200}\.\w{1,6}:[\d#]/, // order.test.js:12
    /\d+ pass|pass\w{0,3}:? \d/, // 7 passing
  ],
  "i",
);

/** Lines around an error that are the same for all errors, or that change with every edit. */
const BOILERPLATE = joinPatterns(
  [
    /^(?:at |在 [\w.]+\(|File "|raise |except |throw |\w* *Traceback)/, // at erp.Order.total(Order.java:7)
    /^\[(?:No output|Jupyter )/,
    /^\[?(?:the )?(?:command |process )?(?:(?:failed|finished|exited) with )?(?:exit ?)?(?:code|status):? \d/, // Exit code 1
  ],
  "i",
);

const DECORATION = joinPatterns(
  [
    /^\d{0,7} *\||^[\^~]+$/, // a compiler's picture of the source: "12 | total += x"
    /\bPASSED\b|\.\.\. ok$|^[✓✔]/, // a test that passed
    /^[=_]{5,} \D/, // a test runner's heading: "===== FAILURES ====="
  ],
  "",
);

const FAILURE_COUNT = /\d (?:failed|errors?)\b/;

/** Beside a count of failures, the other counts only say how many tests were added or chosen: ", 8 passed". */
const OTHER_COUNTS = /,? ?\b\d{1,7} (?:passed|skipped|deselected|warnings?)\b,?/g;

/** A failure that a pipe or a trailing `echo` may have hidden from the exit status. */
const PLAIN_FAILURE = joinPatterns(
  [
    /^(?:Traceback \(most recent|Exception in thread|[\w.]{0,80}(?:Error|Exception):)/, // KeyError: 'id'
    /^(?:Caught|Got) (?:an )?(?:[Ee]rror|[Ee]xception)/,
    /^(?:FAIL(?:ED|URE)?\b|Fail(?:ure|ed)(?::| with)|[❌✗])|\b[1-9]\d* (?:failed|failing)\b/, // 2 failed
    /^(?:(?:\[\w+\] )?BUILD FAIL|Build FAILED|npm (?:ERR!|error))/, // [INFO] BUILD FAILURE
    /^error(?:\[E\d+\])?:|: error(?: [A-Z]{2}\d+)?:/, // Plugin.cs(3,5): error CS0103:
  ],
  "m",
);

const PLAIN_SUCCESS =
  /\b(?:ok|pass(?:ed|ing)?|succe\w+|done|skipped|fixed|correct(?:ly)?|complete\w*|finished)\b|[✓✔✅]|成功|通过|完成|正确/i;

/** The code that a traceback quotes. It changes with the caller, so it is left out, unless it is an assertion. */
const QUOTED_CODE = joinPatterns(
  [
    /^ *File ".*(?:\n {4}(?! *(?:self\.)?assert).*)*/, // Python: the "File" line and the indented ones under it
    /^(?: {4,6}|-{2,4}> )\d{1,5} (?!pass|fail).*/, // a notebook: "----> 3 import erfa"
  ],
  "gm",
);

/** The mark where an output's middle was left out, such as "[…]". The lines on both sides of it are cut short. */
const GAP_MARK = /^\[(?:…|\.\.\.)[^\]]*\]$/;

/** Errors that no amount of waiting cures. */
const CODE_ERROR =
  /syntax ?error|cannot find symbol|找不到符号|compil\w+ (?:error|fail)|error [TC]S\d|(?:Name|Type|Reference|Assertion)Error/i;

const STACK_TRACE = /Traceback \(most recent|^[ \t]{1,16}at \S/m;

/** In Java, C# and JavaScript the function that threw comes first: "  at erp.Order.total(" gives "erp.Order.total". */
const FIRST_FRAME = /^[ \t]{1,16}(?:at|在) ([\w.$<>]{1,200}) ?\(/m;

/** In Python it comes last: ", line 9, in total" gives "total". */
const PYTHON_FRAME = /, line \d+, in (\S{1,100})/g;

/** All that is ever read of an output, so that a huge one costs no more than a short one. */
export function sampleOutput(output: string): string {
  return stripVTControlCharacters(shortenMiddle(output, SAMPLE_START, SAMPLE_END)).replaceAll("\r\n", "\n");
}

/** Tells apart long outputs whose samples are alike. It is rough, since the width of a time changes the length too. */
export function measureRoughly(output: string): number {
  return output.length > SAMPLE_START + SAMPLE_END ? Math.floor(output.length / 64) : 0;
}

/** "Done in 1.2 s" becomes "Done in #". */
export const maskVolatile = (text: string): string => text.replace(VOLATILE, "#");

/** Keeps only the error itself: "Order.java:12: error" becomes "Order.java#: error". */
export function normaliseErrorLine(line: string): string {
  const withoutCounts = FAILURE_COUNT.test(line) ? line.replace(OTHER_COUNTS, "").replace(/={2,}/g, "") : line;
  return withoutCounts.replace(POSITION, "$1$2#");
}

/** Empty where the sample has no stack trace, or where a script's top level threw. */
export function findThrowingFunction(sample: string): string {
  const first = sample.match(FIRST_FRAME)?.[1];
  if (first) return first;
  const last = [...sample.matchAll(PYTHON_FRAME)].at(-1)?.[1] ?? "";
  return last.replace("<module>", "");
}

export const looksFailed = (sample: string): boolean => PLAIN_FAILURE.test(sample);

export const looksSuccessful = (sample: string): boolean => PLAIN_SUCCESS.test(sample);

export const hasStackTrace = (sample: string): boolean => STACK_TRACE.test(sample);

export const hasErrorWord = (line: string): boolean => ERROR_WORD.test(line);

export const hasCodeError = (errors: readonly string[]): boolean => errors.some((line) => CODE_ERROR.test(line));

/** The lines of a text, without empty ones, stack frames, quoted code and decoration. */
export function listMessageLines(text: string): string[] {
  const lines = text
    .replace(QUOTED_CODE, "")
    .split("\n")
    .map((line) => line.trim().slice(0, LONGEST_LINE));
  const isCutShort = (index: number) => [-1, 0, 1].some((offset) => GAP_MARK.test(lines[index + offset] ?? ""));
  return lines.filter((line, index) => line && !BOILERPLATE.test(line) && !DECORATION.test(line) && !isCutShort(index));
}

/** The lines that say what went wrong, or all of them where none stands out. */
export function selectErrorLines(lines: readonly string[]): string[] {
  const isError = lines.map(hasErrorWord);
  if (!isError.includes(true)) return [...lines];
  const continuesError = (index: number) => isError[index - 1] && lines[index - 1]?.endsWith(":");
  return lines.filter((line, index) => isError[index] || continuesError(index) || ERROR_DETAIL.test(line));
}

/** A failed step's errors, as they were written. */
export const listErrorLines = (output: string): string[] => selectErrorLines(listMessageLines(sampleOutput(output)));
